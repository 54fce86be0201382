"""What adapting to a domain gains, for a base that was trained without it.

    python -m benchmarks.adaptation SHARED WORK

Law is left out of a new n-gram base. The bundled network has read law, so it is measured on the
Vietnamese treebank, whose source is in no part of the corpus.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import CHUVIET, print_table, run
from chuviet import Restorer, evaluate_restoration
from chuviet._files import read_lines


def measure(shared: Path, work: Path) -> Iterator[tuple[str, ...]]:
    data, base, text, adapted = shared / "data", work / "without-law.lm", work / "own.txt", work / "own.lm"
    if not base.exists():
        recipe = [sys.executable, "-m", "recipes.restorer", data, work, "--without", "legal", "-o", base]
        subprocess.run(recipe, check=True)
    law = list(read_lines(data / "corpus" / "train" / "legal.txt.xz"))
    treebank = [line.replace("_", " ") for line in read_lines(data / "segment" / "vtb-train.txt")]
    for name, lines, start in (("legal", law[::40], base), ("legal", law, base), ("vtb", treebank, None)):
        text.write_text("\n".join(lines), encoding="utf-8")
        cost = run(*CHUVIET, "train", "restorer", text, "-o", adapted, *(("--base", start) if start else ()))
        gold = list(read_lines(shared / "eval" / "restore" / f"{name}.txt"))
        for fast in (True,) if start else (True, False):
            before, after = (evaluate_restoration(gold, Restorer(m, fast=fast)) for m in (start, adapted))
            yield (
                name + ", `--fast`" * fast,
                f"{sum(len(line.split()) for line in lines):,}",
                f"{cost.seconds:.0f} s",
                f"{before.syllable_accuracy:.2f}",
                f"{after.syllable_accuracy:.2f}",
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    print_table(
        ("Test file", "Words given", "Time", "Before", "After"), measure(options.shared, options.work)
    )


if __name__ == "__main__":
    main()
