"""A text command over a column of a CSV file, beside the same text as plain lines.

    python -m benchmarks.tables DATA WORK [--rows N] [--repeat N]

Needs GNU time on PATH.
"""

import argparse
import csv
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import CHUVIET, print_table, run, unpack
from chuviet import strip

# Each command, and whether it is given text without marks.
COMMANDS = {"restore": True, "restore --fast": True, "normalize": False, "strip": False}
WORDS = 8  # as in an address; the shorter the cells, the more the table itself costs


def write_inputs(texts: list[str], rows: int, work: Path) -> tuple[Path, Path]:
    lines, table = work / "cells.txt", work / "cells.csv"
    with lines.open("w", encoding="utf-8") as plain, table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("id", "date", "text", "amount"))
        for number, text in enumerate(islice(cycle(texts), rows)):
            plain.write(text + "\n")
            writer.writerow((f"{number:07}", "2025-01-31", text, number % 9973))
    return lines, table


def measure(data: Path, work: Path, commands: list[str], rows: int, repeat: int) -> Iterator[tuple[str, ...]]:
    sentences = unpack(data, "dev", work / "dev.txt").read_text(encoding="utf-8").splitlines()
    marked = [" ".join(sentence.split()[:WORDS]) for sentence in sentences]
    for name in commands:
        texts = list(map(strip, marked)) if COMMANDS[name] else marked
        command = (*CHUVIET, *name.split(), "--threads", 1, "-i")
        _, table = write_inputs(texts, rows // 10, work)
        tenth = run(*command, table, "--column", "text")
        lines, table = write_inputs(texts, rows, work)
        plain = run(*command, lines, repeat=repeat)
        column = run(*command, table, "--column", "text", repeat=repeat)
        yield (
            f"`{name}`",
            f"{plain.seconds:.1f} s",
            f"{column.seconds:.1f} s",
            f"{plain.seconds / column.seconds:.2f}",
            f"{tenth.megabytes:.0f} MB, {column.megabytes:.0f} MB",
        )
        lines.unlink()
        table.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeat", type=int, default=3, help="take the fastest of this many runs")
    parser.add_argument("--only", action="append", choices=COMMANDS, help="leave out the other commands")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    print_table(
        ("Command", "Lines", "CSV", "Speed of CSV ÷ lines", "Memory: a tenth of the rows, all"),
        measure(options.data, options.work, options.only or list(COMMANDS), options.rows, options.repeat),
    )


if __name__ == "__main__":
    main()
