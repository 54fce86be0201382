"""Addresses, personal names, bank notes and orders, which the corpus has too few of.

A line's split is a hash of the parts that it combines, not of its wording. So dev and test hold new
combinations of known parts, in the same templates as training: they flatter real input a little.
"""

import hashlib
import random
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from recipes.text.addresses import Addresses
from recipes.text.banks import bank_line, order_line
from recipes.text.names import Names
from recipes.text.transfers import transfer_note

SPLITS = ("train", "dev", "test")
LINES = {
    "addresses": 200_000, "units": 150_000, "names": 300_000, "name_parts": 60_000, "transfers": 60_000,
    "banks": 100_000, "orders": 40_000,
}  # fmt: skip
HELD_OUT_PERCENT = 2
SEED = 0

# Makes one line, and returns the combination that it spells, then the line.
Generator = Callable[[random.Random], tuple[str, str]]


def split_of(combination: str) -> str:
    digest = hashlib.sha256(combination.lower().encode()).digest()
    bucket = int.from_bytes(digest[:4], "big") % 100 // HELD_OUT_PERCENT
    return {0: "dev", 1: "test"}.get(bucket, "train")


def write_generated(data: Path, output: Path, mined_names: Sequence[str] = (), *, scale: float = 1.0) -> None:
    """Write OUTPUT/{train,dev,test}/KIND.txt as accented text, for each kind of LINES."""
    names, addresses = Names(data / "name_components.tsv", mined_names), Addresses(data / "places")
    generators: dict[str, Generator] = {
        "addresses": addresses.line,
        "units": addresses.units_line,
        "names": names.line,
        "name_parts": names.part,
        "transfers": partial(transfer_note, names),
        "banks": partial(bank_line, names),
        "orders": partial(order_line, names, addresses),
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
