"""Between spans and a tag for each word."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from chuviet._unicode import normal_form
from chuviet.errors import InputError
from chuviet.formats.entities._annotated import (
    BETWEEN_WORDS,
    MAX_DEPTH,
    TOO_DEEP,
    Annotated,
    Span,
    checked_label,
    depths,
    described,
    nested,
    quoted,
)
from chuviet.formats.entities._records import Notes, Place, Record, Scheme, Settings

REPAIRED = "I- or E- tags that continue nothing, read as the start of an entity as conlleval does"
_TAG = re.compile(r"O|[BIESLUM][-_].+", re.IGNORECASE)
_JOINT = re.compile(r"[|+](?=[BIESLUM]-|O(?:$|[|+]))")
_SPACE = re.compile(f"[{BETWEEN_WORDS}]*")
_SYNONYMS = {"L": "E", "U": "S", "M": "I"}


def is_tag(cell: str) -> bool:
    return bool(_TAG.fullmatch(cell))


def split_joint(cell: str) -> list[str]:
    """`B-ORG+B-LOC` and `B-ORG|B-LOC` are two levels."""
    return _JOINT.split(cell, MAX_DEPTH)


@lru_cache(maxsize=1 << 10)
def _parse(tag: str) -> tuple[str, str]:
    if not is_tag(tag):
        raise InputError(f"{quoted(tag)} is not a tag such as O, B-PER or I-PER")
    prefix = tag[0].upper()
    return _SYNONYMS.get(prefix, prefix), checked_label(tag[2:]) if tag[1:] else ""


def decode(tags: Iterable[str], places: Iterable[Place], notes: Notes) -> list[Span]:
    """One level's entities, counted in words."""
    spans: list[Span] = []
    open_label = ""
    for index, (tag, place) in enumerate(zip(tags, places, strict=True)):
        try:
            prefix, label = _parse(tag)
        except InputError as error:
            raise place.error(error) from None
        if prefix in "IE" and label == open_label:
            spans[-1] = Span(spans[-1].start, index + 1, label)
        elif label:
            spans.append(Span(index, index + 1, label))
            if prefix in "IE":
                notes.add(REPAIRED, place, tag)
        open_label = label if prefix in "BI" else ""
    return spans


def from_tags(
    text: str,
    words: Sequence[tuple[int, int]],
    tags: Sequence[Sequence[str]],
    places: Sequence[Place],
    notes: Notes,
) -> list[Span]:
    """`tags` has each word's levels, outer first."""
    for levels, place in zip(tags, places, strict=True):
        if len(levels) > MAX_DEPTH:
            raise place.error(TOO_DEEP)
    spans = [
        Span(words[first][0], words[stop - 1][1], label)
        for level in zip_longest(*tags, fillvalue="O")
        for first, stop, label in decode(level, places, notes)
    ]
    with places[0].blamed():
        return nested(text, spans)


def to_tags(record: Record, settings: Settings, most_levels: int = MAX_DEPTH) -> list[list[str]]:
    """Each word's tags, outer first, less the O tags that would follow. No word may cross a span's edge."""
    text, spans, words = record.item
    assert words is not None
    starts, ends = [start for start, _ in words], [end for _, end in words]
    tags: list[list[str]] = [[] for _ in words]
    for span, depth in zip(spans, depths(spans), strict=True):
        first, stop = bisect_left(starts, span.start), bisect_right(ends, span.end)
        if first >= stop:
            settings.lose("entities", "an entity holds no word", record.place, described(text, span))
        elif settings.levels is not None and depth >= settings.levels:
            kind = f"entities dropped, as --levels is {settings.levels}"
            settings.notes.add(kind, record.place, described(text, span))
        elif depth >= most_levels:
            kind, remedy = f"an entity lies deeper than the format's {most_levels} levels", "use --to conll"
            settings.lose("entities", kind, record.place, described(text, span), remedy)
        elif len(split_joint(f"B-{span.label}")) > 1:
            raise record.place.error(f"the label {quoted(span.label)} would be read back as two tags")
        else:
            for index, tag in enumerate(_encode(span.label, stop - first, settings.scheme), first):
                tags[index].append(tag)
    return tags


def _encode(label: str, length: int, scheme: Scheme) -> list[str]:
    prefixes = ["B", *"I" * (length - 1)]
    if scheme == "bioes":
        prefixes[-1] = "E" if length > 1 else "S"
    return [f"{prefix}-{label}" for prefix in prefixes]


def in_scheme(tags: Sequence[Sequence[str]], place: Place, scheme: Scheme) -> list[list[str]]:
    """Tags that were read, with each entity left in its own column."""
    levels = []
    for level in zip_longest(*tags, fillvalue="O"):
        written = ["O"] * len(level)
        for first, stop, label in decode(level, [place] * len(level), Notes()):
            written[first:stop] = _encode(label, stop - first, scheme)
        levels.append(written)
    return [[level[index] for level in levels] for index in range(len(tags))]


def skip_blank_word(tags: Sequence[str], place: Place, settings: Settings) -> None:
    if opening := [tag for tag in tags if is_tag(tag) and tag[0].upper() in "BSU"]:
        settings.lose(
            "entities", "an entity starts at a blank word", place, quoted(opening[0]), "move its tag"
        )
    else:
        settings.notes.add("blank words skipped", place)


def spaced(word: str, joiner: str) -> str:
    """`Hà_Nội` as `Hà Nội`. Addresses, and words such as `_` and `a__b`, keep their joiners."""
    if joiner not in word or "@" in word or "://" in word:
        return word
    syllables = word.split(joiner)
    return " ".join(syllables) if all(syllables) else word


def joined_words(record: Record, settings: Settings) -> Iterator[str]:
    text, _, words = record.item
    for start, end in words or ():
        syllables = text[start:end].split()
        word = settings.joiner.join(syllables)
        if spaced(word, settings.joiner) != " ".join(syllables):
            kind = f"the joiner {quoted(settings.joiner)} in a word would be read back as a space"
            settings.lose("spacing", kind, record.place, quoted(text[start:end]), "use --joiner ' '")
        yield word


def from_words(
    words: Iterable[str], tags: Sequence[Sequence[str]], places: Sequence[Place], settings: Settings
) -> Annotated:
    """The text is the words with a space between them."""
    forms = [spaced(word, settings.joiner) for word in words]
    text, extents, start = " ".join(forms), [], 0
    for form in forms:
        extents.append((start, start + len(form)))
        start += len(form) + 1
    return Annotated(text, from_tags(text, extents, tags, places, settings.notes), extents)


def text_with_words(text: str, forms: list[str], joiner: str) -> tuple[str, list[tuple[int, int]] | None]:
    """The text, in its words' Unicode form if that is all that differs, and where they stand in it."""
    if words := find_words(text, forms, joiner):
        return text, words
    for other in (normal_form("NFC", text), normal_form("NFD", text)):
        if words := find_words(other, forms, joiner):
            return other, words
    return text, None


def find_words(text: str, forms: list[str], joiner: str) -> list[tuple[int, int]] | None:
    """Where each form stands, if the text is just these forms and white space."""

    def after_space(position: int) -> int:
        space = _SPACE.match(text, position)
        return space.end() if space else position

    def start_of(piece: str, position: int) -> int:
        return position if text.startswith(piece[0], position) else after_space(position)

    def end_of(form: str, position: int) -> int:
        """0 if the form does not stand there."""
        for syllable in form.split():
            position = start_of(syllable, position)
            if not text.startswith(syllable, position):
                return 0
            position += len(syllable)
        return position

    words, end = [], 0
    for form in forms:
        start = start_of(form, end)
        if not (end := end_of(form, start) or end_of(spaced(form, joiner), start)):
            return None
        words.append((start, end))
    return words if after_space(end) == len(text) else None
