"""CoNLL-U's words. It has no column for entities, so they go in MISC: NER=B-ORG|NER2=B-LOC."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from chuviet.formats._annotated import BETWEEN_WORDS, MAX_DEPTH, TOO_DEEP, Annotated, quoted
from chuviet.formats._plain_text import on_one_line
from chuviet.formats._records import UNREAD_COLUMNS, Lines, Place, Record, Settings
from chuviet.formats._tags import from_tags, is_tag, spaced, to_tags

ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_TEXT = re.compile(r"#\s*text\s*=(.*)", re.DOTALL)
_ENTITY = re.compile(r"(?:NER?|(name))([1-9][0-9]{0,8})?=(.*)", re.IGNORECASE)
_SPACE = re.compile(f"[{BETWEEN_WORDS}]*")


def read(lines: Lines, settings: Settings) -> Iterator[Record]:
    noted = False
    for filled, group in groupby(lines, lambda line: bool(line[1].strip())):
        text, rows = "", []
        for place, line in group if filled else ():
            if not line.startswith("#"):
                rows.append((place, _cells(place, line)))
            elif comment := _TEXT.match(line):
                text = comment[1].strip()
        if not noted and any(set(cells[2:9]) != {"_"} for _, cells in rows):
            settings.notes.add(UNREAD_COLUMNS, rows[0][0].file)
            noted = True
        if rows:
            yield Record(_sentence(text, rows, settings), rows[0][0])


def _cells(place: Place, line: str) -> list[str]:
    cells = [cell.strip() for cell in line.strip().split("\t")]
    if len(cells) != 10:
        raise place.error(f"CoNLL-U has 10 columns with tabs between them, not {len(cells)}")
    if not cells[1]:
        raise place.error("the row has no word")
    return cells


def _sentence(text: str, rows: list[tuple[Place, list[str]]], settings: Settings) -> Annotated:
    # One written token may hold several of the treebank's words, which then share its place in the text.
    tokens: list[tuple[str, bool]] = []
    owners, tags, places = list[int](), list[list[str]](), list[Place]()
    covered = 0
    for place, cells in rows:
        if not (number := ID.fullmatch(cells[0])):
            raise place.error(f"{quoted(cells[0])} is not a word's number")
        if number[2] == ".":
            continue
        if int(number[1]) != len(owners) + 1:
            raise place.error(
                f"word {len(owners) + 1} should come next, or a blank line; not word {number[1]}"
            )
        misc = cells[9].split("|")
        if len(owners) >= covered:
            tokens.append((cells[1], "SpaceAfter=No" not in misc))
        if number[2]:
            covered = int(number[3])
        else:
            owners.append(len(tokens) - 1)
            tags.append(_tags(place, misc))
            places.append(place)
    if not owners:
        raise rows[0][0].error("the sentence has no words")

    words = _find(text, [form for form, _ in tokens], settings.joiner)
    if words is None:
        if text:
            settings.notes.add("sentences rebuilt from their words, as `# text` differs", places[0])
        tokens = [(spaced(form, settings.joiner), space) for form, space in tokens]
        text = "".join(form + " " * space for form, space in tokens).rstrip()
        words, start = [], 0
        for form, space in tokens:
            words.append((start, start + len(form)))
            start += len(form) + space
    spans = from_tags(text, [words[owner] for owner in owners], tags, places, settings.notes)
    return Annotated(text, spans, words)


def _tags(place: Place, misc: list[str]) -> list[str]:
    levels = {}
    for entity in filter(None, map(_ENTITY.fullmatch, misc)):
        if entity[1] and not is_tag(entity[3]):
            continue  # some treebanks' `name` is a tag, and others' is a name
        level = int(entity[2] or 1)
        if level > MAX_DEPTH:
            raise place.error(TOO_DEEP)
        levels[level] = entity[3]
    return [levels.get(level, "O") for level in range(1, max(levels, default=0) + 1)]


def _find(text: str, forms: list[str], joiner: str) -> list[tuple[int, int]] | None:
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


def write(records: Iterable[Record], settings: Settings) -> Iterator[str]:
    for sentence_id, record in enumerate(records, 1):
        text = on_one_line(record, settings.notes)
        for span in record.item.spans:
            if "|" in span.label:
                raise record.place.error(f"CoNLL-U cannot hold the label {quoted(span.label)}")
        lines = [f"# sent_id = {sentence_id}", f"# text = {text.strip()}"]
        rows = zip(record.item.words or (), to_tags(record, settings), strict=True)
        for number, ((start, end), tags) in enumerate(rows, 1):
            misc = [f"NER{level if level > 1 else ''}={tag}" for level, tag in enumerate(tags, 1)]
            if text[end : end + 1].strip():
                misc.append("SpaceAfter=No")
            form = " ".join(text[start:end].split())
            lines.append("\t".join([str(number), form, *"_" * 7, "|".join(misc) or "_"]))
        yield "\n".join(lines) + "\n\n"
