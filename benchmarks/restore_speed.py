"""Speed, start-up and memory of restoration, beside a Python beam search over the kenlm module.

    python -m benchmarks.restore_speed DATA WORK [--huge]

Needs build_binary and GNU time on PATH, and the kenlm module.
"""

import argparse
import re
import sys
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from benchmarks.kenlm_beam import PythonBeam
from benchmarks.measure import CHUVIET, print_table, run, unpack
from chuviet import strip

SYLLABLE = re.compile(r"[^\W\d_]+")

Row = tuple[str, str, str]


def syllables_a_second(peer: PythonBeam, lines: list[str]) -> float:
    start = time.perf_counter()
    for line in lines:
        peer.restore(line)
    return len(SYLLABLE.findall("\n".join(lines))) / (time.perf_counter() - start)


def speed(options: tuple[str, ...], text: str, source: Path, baseline: float) -> Iterator[Row]:
    restore = (*CHUVIET, "restore", *options)
    source.write_text(text, encoding="utf-8")
    syllables = len(SYLLABLE.findall(text))
    one, two = (syllables / run(*restore, "-i", source, "--threads", n, repeat=3).seconds for n in (1, 2))
    yield "One thread", f"{one:,.0f} syllables/s", f"{one / baseline:.1f} × the Python beam"
    yield "Two threads", f"{two:,.0f} syllables/s", f"{two / one:.2f} × one thread"

    sentence = run(*restore, "toi yeu viet nam", repeat=10).seconds
    numpy = run(sys.executable, "-c", "import numpy", repeat=10).seconds
    yield "One sentence", f"{sentence:.3f} s", f"{sentence / numpy:.2f} × `import numpy`"


def growth(options: tuple[str, ...], text: str, source: Path, sizes: list[int]) -> Iterator[Row]:
    encoded = text.encode("ascii", "ignore")
    for megabytes, one_line in [*((size, False) for size in sizes), (1, True), (10, True)]:
        piece = encoded.replace(b"\n", b" ") if one_line else encoded
        with source.open("wb") as file:
            while (missing := megabytes * 10**6 - file.tell()) > 0:
                file.write(piece[:missing])
        cost = run(*CHUVIET, "restore", *options, "-i", source)
        name = f"{megabytes:,} MB{' in one line' * one_line}"
        yield name, f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB of memory", ""


def measure(data: Path, work: Path, huge: bool) -> Iterator[tuple[str, ...]]:
    bare = strip(unpack(data, "dev", work / "dev.txt").read_text(encoding="utf-8"))
    peer = PythonBeam(data, work)
    baseline = max(syllables_a_second(peer, bare.splitlines()[::50]) for _ in range(3))
    yield "Python beam", "One thread", f"{baseline:,.0f} syllables/s", ""

    source = work / "bare.txt"
    for name, options, copies, sizes in (
        ("`--fast`", ("--fast",), 4, [1, 1000 if huge else 100]),
        ("Default", (), 1, [1, 30]),
    ):
        for row in chain(
            speed(options, bare * copies, source, baseline), growth(options, bare, source, sizes)
        ):
            yield name, *row
    source.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--huge", action="store_true", help="give --fast 1 GB, not 100 MB")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    print_table(("Restorer", "Job", "Result", "Ratio"), measure(options.data, options.work, options.huge))


if __name__ == "__main__":
    main()
