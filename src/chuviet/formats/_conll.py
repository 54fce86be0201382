"""A word a line with its tags in columns: CoNLL, VLSP 2016, and conlleval's input."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import NamedTuple

from chuviet.formats._annotated import Span, quoted
from chuviet.formats._records import UNREAD_COLUMNS, Lines, Place, Record, Settings
from chuviet.formats._tags import decode, from_words, is_tag, joined_words, split_joint, to_tags

_SAMPLE_ROWS = 1000
_MARKUP = re.compile(r"</?(s|title|editor)>|#( |$)", re.IGNORECASE)
_PROSE = re.compile(r"(<(title|editor)>|# [^=\t]+=)[^\t]*$", re.IGNORECASE)  # which may end in U-23 or B-52
_BOUNDARIES = ("-DOCSTART-", "-X-")
_PHRASES = ("NP", "VP", "PP", "AP", "NC", "ADJP", "ADVP")


class _Row(NamedTuple):
    place: Place
    cells: list[str]
    """Empty between sentences."""


class _Layout(NamedTuple):
    width: int
    word: int
    tags: list[int]


def cells_of(line: str) -> list[str]:
    """Tabs part the cells if there are any, as a word may then hold spaces. Markup has no cells."""
    line = line.rstrip()
    if "\t" in line.lstrip():
        cells = [cell.strip(" ") for cell in line.split("\t")]
    else:
        cells = [cell for cell in line.replace("\t", " ").split(" ") if cell]
    if len(cells) == 1 and line[0] in " \t" and is_tag(cells[0]):
        return ["", *cells]  # its word was a space or a BOM
    if not cells or _is_boundary(cells[0]) or _PROSE.match(line):
        return []
    return [] if _MARKUP.match(line) and not any(map(is_tag, cells[1:][-2:])) else cells


def _is_boundary(word: str) -> bool:
    return word.partition(" ")[0] in _BOUNDARIES


def read(lines: Lines, settings: Settings) -> Iterator[Record]:
    sample, sentences = _sentences(lines)
    if not sample:
        return
    layout = _layout(sample)
    used = (layout.word, *layout.tags)
    if any(cell.strip("_") for row in sample for index, cell in enumerate(row.cells) if index not in used):
        settings.notes.add(UNREAD_COLUMNS, sample[0].place.file)
    for sentence in sentences:
        _check_width(sentence, layout.width)
        rows = []
        for row in sentence:
            if row.cells[layout.word].strip():
                rows.append(row)
            else:
                settings.notes.add("rows skipped, as they have no word", row.place)
        if rows:
            tags = [[tag for index in layout.tags for tag in split_joint(cells[index])] for _, cells in rows]
            words = (cells[layout.word].strip() for _, cells in rows)
            yield Record(from_words(words, tags, [row.place for row in rows], settings), rows[0].place)


def read_paired(lines: Lines, settings: Settings) -> Iterator[tuple[list[Span], list[Span]]]:
    """Each sentence's gold and predicted entities, from the last two columns and counted in words."""
    sample, sentences = _sentences(lines)
    width = _usual_width(sample) if sample else 0
    for rows in sentences:
        _check_width(rows, width)
        if width < 3:
            raise rows[0].place.error("expected a word, then its gold tag and its predicted tag")
        places = [row.place for row in rows]
        gold, found = (
            decode((row.cells[index] for row in rows), places, settings.notes) for index in (-2, -1)
        )
        yield gold, found


def _sentences(lines: Lines) -> tuple[list[_Row], Iterator[list[_Row]]]:
    """The first rows, to learn the columns from, and every sentence."""
    rows = (_Row(place, cells_of(line)) for place, line in lines)
    sentences = (list(group) for filled, group in groupby(rows, lambda row: bool(row.cells)) if filled)
    first = list(islice(sentences, _SAMPLE_ROWS // 10))
    return list(islice(chain.from_iterable(first), _SAMPLE_ROWS)), chain(first, sentences)


def _usual_width(sample: list[_Row]) -> int:
    # A title has no tag, so it does not set the width of even the shortest file.
    tagged = [row for row in sample if any(map(is_tag, row.cells[1:]))]
    return Counter(len(row.cells) for row in tagged or sample).most_common(1)[0][0]


def _check_width(rows: list[_Row], width: int) -> None:
    for place, cells in rows:
        if len(cells) != width:
            advice = "; a word that holds spaces needs tabs between the columns" * (len(cells) > width)
            raise place.error(
                f"{len(cells)} column{'s' * (len(cells) > 1)}, but other rows have {width}{advice}"
            )


def _layout(sample: list[_Row]) -> _Layout:
    width = _usual_width(sample)
    if width == 1:
        raise sample[0].place.error("expected a word and its tag, with a tab or spaces between them")
    columns = list(zip(*(row.cells for row in sample if len(row.cells) == width), strict=True))
    if len(columns[0]) >= 10 and len(set(columns[0])) > 2 and all(map(is_tag, columns[0])):
        raise sample[0].place.error("the first column holds tags; it must hold the words")
    # By majority, so that a mistyped tag is refused with its line and does not hide its column.
    tags = [index for index in range(1, width) if 2 * sum(map(is_tag, columns[index])) >= len(columns[index])]
    follows_pos = len(tags) > 1 and tags[0] > 1 and set(columns[tags[0] - 1]) != {"_"}
    if follows_pos and any(tag[2:].upper() in _PHRASES for tag in columns[tags[0]]):
        del tags[0]  # chunks
    tags = tags or [width - 1]
    word = next((index for index in range(tags[0]) if any(columns[index])), 0)  # past a sheet's margin
    numbered = tags[0] > word + 1 and columns[word][:2] == ("1", "2") and all(map(str.isdigit, columns[word]))
    return _Layout(width, word + (numbered and set(columns[word + 1]) != {"_"}), tags)


def _tagged_words(record: Record, settings: Settings) -> Iterator[tuple[str, list[str]]]:
    for word, tags in zip(joined_words(record, settings), to_tags(record, settings), strict=True):
        if _is_boundary(word):
            raise record.place.error(f"the word {quoted(word)} would be read back as the end of a sentence")
        yield word, tags


def write(records: Iterable[Record], settings: Settings) -> Iterator[str]:
    """A tag column for each level. The deepest may come last, so the rows wait in a temporary file."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as waiting:
        levels = settings.levels or 1
        for record in records:
            for word, tags in _tagged_words(record, settings):
                levels = max(levels, len(tags))
                waiting.write("\t".join([word, *tags]) + "\n")
            waiting.write("\n")
        waiting.seek(0)
        for row in waiting:
            yield row if row == "\n" else row[:-1] + "\tO" * (levels - row.count("\t")) + "\n"


def write_vlsp2016(records: Iterable[Record], settings: Settings) -> Iterator[str]:
    """Parts of speech and chunks are unknown, and written as `_`."""
    settings = replace(settings, levels=min(settings.levels or 2, 2))
    for record in records:
        rows = _tagged_words(record, settings)
        lines = ("\t".join([word, "_", "_", *tags, "O", "O"][:5]) + "\n" for word, tags in rows)
        yield f"<s>\n{''.join(lines)}</s>\n"
