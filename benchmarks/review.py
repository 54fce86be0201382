"""Names and addresses in several columns, how well a review finds errors, and what a memory does.

    python -m benchmarks.review NAMES ADDRESSES REVIEWS WORK [--lines N] [--tables NAME...]

The first three are accented text, an item a line. `weights` tunes the memory, so give it dev text.
"""

import argparse
import csv
import random
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from benchmarks.measure import print_table
from chuviet import normalize, restore_file, strip
from chuviet._files import read_lines
from chuviet.tasks.restorer import _memory
from recipes.text.names import LEAD_INS

CORRECTED = 400
GRID = [(0, 0, 0), (0, 0, 4), (0, 1, 4), (0.3, 1, 4), (0.6, 2, 4), (0.3, 1, 6)]
HEADERS = {"Names": "ho ten", "Addresses": "dia chi", "Reviews": "noi dung"}
Texts = dict[str, list[str]]
Table = Sequence[Sequence[str]]


def write(path: Path, rows: Table) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [list(map(normalize, row)) for row in csv.reader(file)][1:]


def restored(work: Path, header: Sequence[str], gold: Table, **options: object) -> list[list[str]]:
    rows = [[str(number), *map(strip, row)] for number, row in enumerate(gold)]
    source = write(work / "bare.csv", [["id", *header], *rows])
    restore_file(source, work / "restored.csv", **{"column": header} | options)
    return [row[1:] for row in read(work / "restored.csv")]


def restored_lines(work: Path, kind: str, gold: list[str], **options: object) -> list[str]:
    return [cell for (cell,) in restored(work, [HEADERS[kind]], [[line] for line in gold], **options)]


def share_right(results: Sequence[object], gold: Sequence[object]) -> str:
    return f"{100 * fmean(one == other for one, other in zip(results, gold, strict=True)):.1f}"


def wrong_syllables(results: list[str], gold: list[str]) -> int:
    return sum(map(str.__ne__, " ".join(results).split(), " ".join(gold).split()))


def columns(texts: Texts, work: Path) -> None:
    names = [[words[0], " ".join(words[1:-1]), words[-1]] for words in map(str.split, texts["Names"])]
    parts = [re.split(", | - ", line) for line in texts["Addresses"]]
    addresses = [[", ".join(each[:-3]), *each[-3:]] for each in parts if len(each) >= 3]
    rows = []
    for kind, header, separator, gold in (
        ("Names", ["ho", "ten dem", "ten"], " ", names),
        ("Addresses", ["dia chi", "phuong", "quan", "tinh"], ", ", addresses),
    ):
        whole = [separator.join(filter(None, row)) for row in gold]
        one_cell = share_right(restored_lines(work, kind, whole), whole)
        apart = [share_right(restored(work, header, gold, field=field), gold) for field in (None, "text")]
        rows.append((f"{kind} ({len(gold):,})", one_cell, *apart))
    print_table(("Wholly right, %", "One cell", "Columns", "Columns, `--field text`"), rows)


def reviewed(work: Path, kind: str, gold: list[str]) -> tuple[list[str], list[int]]:
    """The results, and the numbers of the lines in the review, in its order."""
    results = restored_lines(work, kind, gold, review=work / "review.csv")
    return results, [int(re.findall(r"\d+", place)[0]) - 2 for place, *_ in read(work / "review.csv")]


def corrections(work: Path, lines: list[str]) -> Path:
    return write(work / "memory.csv", [["input", "result"], *([strip(line), line] for line in lines)])


def review(texts: Texts, work: Path) -> None:
    rows = []
    for kind, gold in texts.items():
        results, order = reviewed(work, kind, gold)
        wrong = {number for number, line in enumerate(gold) if results[number] != line}
        again = restored_lines(work, kind, gold, memory=corrections(work, [gold[number] for number in order]))
        found = [len(wrong.intersection(some)) / len(wrong) for some in (order[: len(gold) // 2], order)]
        shares = [f"{100 * share:.1f}" for share in (len(wrong) / len(gold), len(order) / len(gold), *found)]
        right = share_right([again[number] for number in order], [gold[number] for number in order])
        rows.append((f"{kind} ({len(gold):,})", *shares, right))
    print_table(
        ("%", "Wrong", "Listed", "Of the wrong: in the first half", "Listed", "Right once corrected"), rows
    )


def trials(texts: Texts, work: Path) -> Iterator[tuple[str, Path, list[str]]]:
    """A memory of the most doubtful lines of a third of each text, and the rest of it."""
    for kind, gold in texts.items():
        old, new = gold[: len(gold) // 3], gold[len(gold) // 3 :]
        order = reviewed(work, kind, old)[1]
        order += sorted(set(range(len(old))) - set(order))
        yield kind, corrections(work, [old[number] for number in order[:CORRECTED]]), new


def memory(texts: Texts, work: Path) -> None:
    rows = []
    for kind, file, new in trials(texts, work):
        results = [restored_lines(work, kind, new, memory=files) for files in ([], [file])]
        rows.append((f"{kind} ({len(new):,})", *(wrong_syllables(each, new) for each in results)))
    print_table(("Wrong syllables in new text", "No memory", f"{CORRECTED} corrected lines"), rows)

    rows = [
        ("Bank notes", *(notes_right(texts, work, remembered=remembered) for remembered in (False, True)))
    ]
    print_table(("Wholly right, %", "No memory", "The name is remembered"), rows)


def notes_right(texts: Texts, work: Path, *, remembered: bool) -> str:
    names = texts["Names"][:CORRECTED]
    notes, files = [f"{name.upper()} chuyển tiền" for name in names], [corrections(work, names)] * remembered
    return share_right(restored_lines(work, "Reviews", notes, memory=files), notes)


def weights(texts: Texts, work: Path) -> None:
    grid = [_memory.Weights(*each) for each in GRID]
    errors: dict[_memory.Weights, list[object]] = {each: [] for each in grid}
    for kind, file, new in trials(texts, work):
        for each in grid:
            with patch.object(_memory, "WEIGHTS", each):
                errors[each].append(wrong_syllables(restored_lines(work, kind, new, memory=file), new))
    for each in grid:
        with patch.object(_memory, "WEIGHTS", each):
            errors[each].append(notes_right(texts, work, remembered=True))
    print_table(
        ("Wrong syllables", *texts, "Bank notes right, %"),
        [(each, *counts) for each, counts in errors.items()],
    )


TABLES: dict[str, Callable[[Texts, Path], None]] = {
    table.__name__: table for table in (columns, review, memory, weights)
}


def sample(file: Path, count: int, keep: Callable[[str], object]) -> list[str]:
    """Lines whose letters differ, as a review lists the same letters once."""
    lines = [line for line in map(normalize, read_lines(file)) if not line.isascii() and keep(line)]
    random.Random(0).shuffle(lines)
    return list({strip(line).lower(): line for line in lines}.values())[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("names", "addresses", "reviews", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--lines", type=int, default=3000, help="of each text")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=["columns", "review", "memory"])
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    lead_ins = tuple(f"{lead_in} " for lead_in in LEAD_INS)
    texts = {
        "Names": sample(
            options.names, options.lines, lambda line: " " in line and not line.startswith(lead_ins)
        ),
        "Addresses": sample(options.addresses, options.lines, lambda line: ":" not in line),
        "Reviews": sample(options.reviews, options.lines, lambda line: line[0].isalnum()),
    }
    for name in options.tables:
        TABLES[name](texts, options.work)


if __name__ == "__main__":
    main()
