"""JSON Lines: {"text": …, "entities": [{"start", "end", "label"}]}, or {"words": […], "tags": […]}."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, pairwise, repeat
from typing import Any

from chuviet.errors import InputError
from chuviet.formats.entities._annotated import Annotated, Span, checked_label, described, nested, quoted
from chuviet.formats.entities._offsets import check_counting
from chuviet.formats.entities._records import Lines, Place, Record, Settings
from chuviet.formats.entities._tags import (
    from_tags,
    from_words,
    skip_blank_word,
    split_joint,
    text_with_words,
)
from chuviet.formats.entities._unread_labels import holds_tags, may_hold_entities

_TAGGED_WORDS = (("words", "tags"), ("tokens", "tags"), ("tokens", "ner_tags"))
_WORD_KEYS = ("start", "end", "text")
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
            words, tags = map(fields.pop, keys)
            record = Record(_tagged_words(place, words, tags, fields.get("text"), settings), place, fields)
            if settings.target != "jsonl" or "columns" in settings.drop:
                _check_unread(record, holds_tags, settings)
            yield _with_columns(record, len(words), settings)
            continue
        is_labelled = fields.get("entities") is not None
        with place.blamed():
            record = _record(place, fields, fields.get("text", known_text), bool(settings.gold_texts))
        text, spans, words = record.item
        if not is_labelled:
            _check_unread(record, may_hold_entities, settings)
            if "entities" not in fields and words is None:
                settings.notes.add('lines read as having no entities, as they lack "entities"', place)
        for span in spans:
            if text[span.start].isspace() or text[span.end - 1].isspace():
                settings.notes.add(_SPACE_AT_EDGE, place, described(text, span))
        yield _with_columns(record, len(words or ()), settings)


def _check_unread(record: Record, is_suspect: Callable[[Any], bool], settings: Settings) -> None:
    for fields in (record.fields, *record.word_fields):
        for key, value in fields.items():
            if key not in _WORD_KEYS and is_suspect(value):
                remedy = 'list them under "entities" as [start, end, label]'
                settings.lose(
                    "entities", "a key that is not read may hold entities", record.place, quoted(key), remedy
                )
                return


def _with_columns(record: Record, words_read: int, settings: Settings) -> Record:
    """A key of a word is a column, and so is a list with an item for each word."""
    word_keys = dict.fromkeys(key for fields in record.word_fields for key in fields if key not in _WORD_KEYS)
    if not settings.keeps_columns("jsonl"):
        return record._replace(fields={**record.fields, **word_keys}, word_fields=())  # to be reported
    lists = [value for key, value in record.fields.items() if key != "entities" and isinstance(value, list)]
    has_columns = bool(word_keys) or any(len(value) == words_read > 0 for value in lists)
    unchanged = len(record.item.words or ()) == words_read
    return record._replace(
        word_fields=record.word_fields or [{}] * (words_read * unchanged), has_columns=has_columns
    )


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


def _tagged_words(place: Place, words: Any, tags: Any, text: Any, settings: Settings) -> Annotated:
    if not all(isinstance(items, list) and all(map(_is_text, items)) for items in (words, tags)):
        raise place.error("the words and the tags must be lists of strings")
    if len(words) != len(tags):
        raise place.error(f"{len(words)} words, but {len(tags)} tags")
    forms, levels = [], []
    for word, tag in zip(words, tags, strict=True):
        if word.strip():
            forms.append(word.strip())
            levels.append(split_joint(tag))
        else:
            skip_blank_word(split_joint(tag), place, settings)
    places = [place] * len(forms)
    if _is_text(text) and text.strip():
        text, extents = text_with_words(text, forms, settings.joiner)
        if extents:
            return Annotated(text, from_tags(text, extents, levels, places, settings.notes), extents)
        settings.lose("text", 'the words are read, and "text" differs from them', place, quoted(text))
    return from_words(forms, levels, places, settings) if forms else Annotated("", [], [])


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
    # An entity that spells out its text has been checked against it.
    unchecked = [span for span, entity in span_fields.items() if not isinstance(entity.get("text"), str)]
    check_counting(text, unchecked, predicted=predicted)
    spans = nested(text, span_fields, may_cross=predicted)

    words, word_fields = None, []
    listed = fields.get("words")
    if isinstance(listed, list) and all(isinstance(word, dict) for word in listed):
        word_fields = fields.pop("words")
        words = [_extent(text, word, "a word") for word in word_fields]
        unchecked = [
            Span(*extent, "the word")
            for extent, word in zip(words, word_fields, strict=True)
            if "text" not in word
        ]
        check_counting(text, unchecked, predicted=predicted)
        if any(before[1] > after[0] for before, after in pairwise(words)):
            raise InputError("the words overlap, or are out of order")
    for start, end, *_ in (*spans, *(words or ())):
        if not predicted and text[start:end].isspace():
            raise InputError(f"there is only white space from {start} to {end}{_nfd_advice(text)}")
    return Record(
        Annotated(text, spans, words), place, fields, [span_fields[span] for span in spans], word_fields
    )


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


def _check_other_offsets(record: Record, settings: Settings) -> None:
    for key, value in record.fields.items():
        if key not in ("text", "entities") and may_hold_entities(value):
            settings.lose(
                "columns", "a key may hold offsets, which cannot follow the text", record.place, quoted(key)
            )


def _objects(
    text: str, extents: Iterable[dict[str, Any]], fields: Iterable[Mapping[str, Any]]
) -> list[dict[str, Any]]:
    return [
        {**others, **extent} | ({"text": text[extent["start"] : extent["end"]]} if "text" in others else {})
        for extent, others in zip(extents, chain(fields, repeat({})), strict=False)
    ]


def write(records: Iterable[Record], settings: Settings) -> Iterator[str]:
    for record in records:
        text, spans, words = record.item
        if not (record.word_fields and record.whole):
            settings.lose_columns(record)
        if not settings.keeps_columns("jsonl"):
            record = Record(record.item, record.place)
        elif len(text) != len(str(record.fields.get("text", text))):
            _check_other_offsets(record, settings)
        entities = _objects(text, map(Span._asdict, spans), record.span_fields)
        value = {**record.fields, "text": text, "entities": entities}
        if words is not None:
            extents = ({"start": start, "end": end} for start, end in words)
            value["words"] = _objects(text, extents, record.word_fields)
        line = json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS)
        yield line.encode("utf-8", "backslashreplace").decode() + "\n"
