"""JSON Lines: {"text": …, "entities": [{"start", "end", "label"}]}, or {"words": […], "tags": […]}."""

import json
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

from chuviet.errors import InputError
from chuviet.formats._annotated import Annotated, Span, checked_label, described, nested, quoted
from chuviet.formats._records import Lines, Place, Record, Settings
from chuviet.formats._tags import from_words, split_joint

_TAGGED_WORDS = (("words", "tags"), ("tokens", "tags"), ("tokens", "ner_tags"))
_INSIDE_A_LETTER = (
    "entities that part a letter from its mark, as if the text became NFD after it was labelled"
)
_SPACE_AT_EDGE = "entities that start or end with white space, which no tagger or column of tags keeps"
_ARRAY_ADVICE = "`jq -c '.[]'` makes them from an array"
# Some readers break lines at these too.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def read(lines: Lines, settings: Settings) -> Iterator[Record]:
    texts = iter(settings.gold_texts)
    for place, line in lines:
        if not line.strip():
            continue
        fields, known_text = _object(place, line), next(texts, None)
        keys = next((pair for pair in _TAGGED_WORDS if all(key in fields for key in pair)), None)
        if keys and "entities" not in fields:
            yield Record(
                _tagged_words(place, fields.pop(keys[0]), fields.pop(keys[1]), settings), place, fields
            )
            continue
        if "entities" not in fields and "words" not in fields:
            settings.notes.add('lines read as having no entities, as they lack "entities"', place)
        with place.blamed():
            record = _record(place, fields, fields.get("text", known_text), bool(settings.gold_texts))
        text, spans, _ = record.item
        for span in spans:
            if _parts_a_letter(text, span.start) or _parts_a_letter(text, span.end):
                settings.notes.add(_INSIDE_A_LETTER, place, described(text, span))
            elif text[span.start].isspace() or text[span.end - 1].isspace():
                settings.notes.add(_SPACE_AT_EDGE, place, described(text, span))
        yield record


def _parts_a_letter(text: str, edge: int) -> bool:
    return 0 < edge < len(text) and unicodedata.combining(text[edge]) > 0 and not text[edge - 1].isspace()


def _object(place: Place, line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        cause = _ARRAY_ADVICE if line.lstrip().startswith("[") else f"{error.msg}: column {error.colno}"
        raise place.error(f"expected a JSON object on each line; {cause}") from None
    except (ValueError, RecursionError):
        raise place.error("its JSON nests too deeply, or holds too long a number") from None
    if not isinstance(value, dict):
        raise place.error(f"expected a JSON object on each line; {_ARRAY_ADVICE}")
    return value


def _is_text(value: object) -> bool:
    """JSON can also spell half a surrogate pair, which no other format can hold."""
    return isinstance(value, str) and value.encode("utf-8", "replace").decode() == value


def _tagged_words(place: Place, words: Any, tags: Any, settings: Settings) -> Annotated:
    if not all(isinstance(items, list) and all(map(_is_text, items)) for items in (words, tags)):
        raise place.error("the words and the tags must be lists of strings")
    if len(words) != len(tags):
        raise place.error(f"{len(words)} words, but {len(tags)} tags")
    kept = [index for index, word in enumerate(words) if word.strip()]
    if len(kept) < len(words):
        settings.notes.add("lines whose blank words were skipped", place)
    if not kept:
        return Annotated("", [], [])
    levels = [split_joint(tags[index]) for index in kept]
    return from_words((words[index].strip() for index in kept), levels, [place] * len(kept), settings)


def _record(place: Place, fields: dict[str, Any], text: Any, predicted: bool) -> Record:
    if not _is_text(text):
        raise InputError('expected "text", a string of whole Unicode characters')
    entities = fields.get("entities")
    if not isinstance(entities, list | None):
        raise InputError('"entities" must be a list')
    span_fields = {}
    for entity in entities or ():
        if isinstance(entity, list) and len(entity) == len(Span._fields):
            entity = dict(zip(Span._fields, entity, strict=True))
        start, end = _extent(text, entity, "an entity")
        if not isinstance(entity.get("label"), str):
            raise InputError('an entity needs a "label", which is a string')
        span_fields[Span(start, end, checked_label(entity["label"]))] = entity
    spans = nested(text, span_fields, may_cross=predicted)

    words = None
    listed = fields.get("words")
    if isinstance(listed, list) and all(isinstance(word, dict) for word in listed):
        words = [_extent(text, word, "a word") for word in fields.pop("words")]
        if any(before[1] > after[0] for before, after in pairwise(words)):
            raise InputError("the words overlap, or are out of order")
    for start, end, *_ in (*spans, *(words or ())):
        if not predicted and text[start:end].isspace():
            raise InputError(f"there is only white space from {start} to {end}{_nfd_advice(text)}")
    return Record(Annotated(text, spans, words), place, fields, [span_fields[span] for span in spans])


def _nfd_advice(text: str) -> str:
    return (
        "" if unicodedata.is_normalized("NFC", text) else "; did the text become NFD after it was labelled?"
    )


def _is_whole(number: object) -> bool:
    """pandas writes 3.0 in a column that has gaps."""
    return type(number) is int or (isinstance(number, float) and number.is_integer())


def _extent(text: str, value: Any, what: str) -> tuple[int, int]:
    if not isinstance(value, dict) or not all(_is_whole(value.get(key)) for key in ("start", "end")):
        raise InputError(f'{what} needs a "start" and an "end", which are whole numbers')
    start, end = int(value["start"]), int(value["end"])
    if not (0 <= start <= len(text) and 0 <= end <= len(text)):
        raise InputError(f"{what} from {start} to {end} is outside the text, of {len(text)} code points")
    if start >= end:
        raise InputError(f"{what} from {start} to {end} must end after it starts")
    said = value.get("text")
    if isinstance(said, str) and said != text[start:end]:
        raise InputError(
            f"{what} says {quoted(said)}, but from {start} to {end} the text is {quoted(text[start:end])}; "
            f"offsets count code points, and the end is excluded{_nfd_advice(text)}"
        )
    return start, end


def other_keys(record: Record) -> list[str]:
    """What JSON said of a text or its entities that only JSON can hold."""
    keys = chain(record.fields, *record.span_fields)
    return [key for key in dict.fromkeys(keys) if key not in ("text", "entities", *Span._fields)]


def write(records: Iterable[Record], settings: Settings) -> Iterator[str]:
    for (text, spans, words), _, fields, span_fields in records:
        entities = [
            {**others, **span._asdict()} | ({"text": text[span.start : span.end]} if "text" in others else {})
            for span, others in zip(spans, span_fields or [{}] * len(spans), strict=True)
        ]
        value = {**fields, "text": text, "entities": entities}
        if words is not None:
            value["words"] = [{"start": start, "end": end} for start, end in words]
        line = json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS)
        yield line.encode("utf-8", "backslashreplace").decode() + "\n"
