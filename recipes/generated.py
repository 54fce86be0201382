"""Generate addresses, personal names and transfer notes, which the corpus has too few of.

    python -m recipes.generated DATA OUTPUT

A line's split is a hash of the parts that it combines, not of its wording. So dev and test hold new
combinations of known parts, in the same templates as training: they flatter real input a little.
"""

import argparse
import hashlib
import random
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from recipes.generated_addresses import Addresses
from recipes.generated_names import Names
from recipes.generated_transfers import transfer_note

SPLITS = ("train", "dev", "test")
LINES = {"addresses": 150_000, "names": 80_000, "transfers": 40_000}
HELD_OUT_PERCENT = 2
SEED = 0

# Makes one line, and returns the combination that it spells, then the line.
Generator = Callable[[random.Random], tuple[str, str]]


def split_of(combination: str) -> str:
    digest = hashlib.sha256(combination.lower().encode()).digest()
    bucket = int.from_bytes(digest[:4], "big") % 100 // HELD_OUT_PERCENT
    return {0: "dev", 1: "test"}.get(bucket, "train")


def write_generated(data: Path, output: Path, *, scale: float = 1.0) -> None:
    """Write OUTPUT/{train,dev,test}/{addresses,names,transfers}.txt as accented text."""
    names = Names(data / "name_components.tsv")
    generators: dict[str, Generator] = {
        "addresses": Addresses(data / "places").line,
        "names": names.line,
        "transfers": partial(transfer_note, names),
    }
    for split in SPLITS:
        (output / split).mkdir(parents=True, exist_ok=True)
    for kind, generate in generators.items():
        rng = random.Random(f"{SEED} {kind}")
        with ExitStack() as stack:
            files = {
                split: stack.enter_context((output / split / f"{kind}.txt").open("w", encoding="utf-8"))
                for split in SPLITS
            }
            for _ in range(round(LINES[kind] * scale)):
                combination, line = generate(rng)
                print(line, file=files[split_of(combination)])


def main() -> None:
    parser = argparse.ArgumentParser(description="Generate addresses, names and transfer notes.")
    parser.add_argument("data", type=Path, help="the folder that holds places/ and name_components.tsv")
    parser.add_argument("output", type=Path)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of lines")
    options = parser.parse_args()
    write_generated(options.data, options.output, scale=options.scale)


if __name__ == "__main__":
    main()
