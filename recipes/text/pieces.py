"""Lines that are no sentences, as in headings, cells and searches: clauses, and runs of a few words."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from chuviet import Segmenter

LINES_PER_SOURCE = 20  # one line in this many is cut up
BREAK = re.compile(r"(?<!\S)[^\w\s<]+(?!\S)")
LONGEST_CLAUSE = 8
RUN_LENGTHS = (1, 1, 2, 2, 3, 4, 5)
CAPITALISED = 0.5
JOINER = "~"


def pieces(segmented: str, rng: random.Random) -> Iterator[list[str]]:
    for clause in BREAK.split(segmented):
        words = clause.split()
        while words:
            length = len(words) if len(words) <= LONGEST_CLAUSE else rng.choice(RUN_LENGTHS)
            piece, words = words[:length], words[length:]
            # A common syllable on its own is rarely anybody's heading.
            if len(piece) > 1 or JOINER in piece[0]:
                yield piece


def write_pieces(files: dict[str, Path], output: Path) -> None:
    """From files of keys, by domain, to one."""
    rng, segmenter = random.Random(0), Segmenter()
    with output.open("w", encoding="utf-8") as stream:
        for file in files.values():
            lines = file.read_text(encoding="utf-8").splitlines()[::LINES_PER_SOURCE]
            for line in segmenter.join([line for line in lines if JOINER not in line], JOINER):
                for piece in pieces(line, rng):
                    text = " ".join(piece).replace(JOINER, " ")
                    print(text[0].upper() + text[1:] if rng.random() < CAPITALISED else text, file=stream)
