"""Running a command for its time and peak memory, and printing tables."""

import lzma
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

CHUVIET = (sys.executable, "-m", "chuviet")


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def then(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.megabytes, other.megabytes))


def run(*command: object, stdin: Path | None = None, stdout: Path | None = None, repeat: int = 1) -> Cost:
    """The fastest of `repeat` runs. GNU time reads the memory, as a forked Python's would count ours."""
    costs = []
    for _ in range(repeat):
        with Path(stdin or os.devnull).open("rb") as source, Path(stdout or os.devnull).open("wb") as sink:
            start = time.perf_counter()
            result = subprocess.run(
                ["time", "-f", "\n%M", *map(str, command)], stdin=source, stdout=sink, stderr=subprocess.PIPE
            )
            seconds = time.perf_counter() - start
        if result.returncode:
            sys.exit(result.stderr.decode())
        costs.append(Cost(seconds, int(result.stderr.split()[-1]) / 1024))
    return min(costs)


def unpack(data: Path, split: str, output: Path, *, every: int = 1) -> Path:
    """Every so many lines of a split of the corpus, as one file."""
    if not output.exists():
        with output.open("wb") as file:
            for packed in sorted((data / "corpus" / split).glob("*.txt.xz")):
                with lzma.open(packed) as lines:
                    file.writelines(line for number, line in enumerate(lines, 1) if number % every == 0)
    return output


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
