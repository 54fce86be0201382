"""The full Vietnamese names that a corpus mentions, as the bundled tagger finds them."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from chuviet import entities, normalize
from chuviet._files import read_blocks
from chuviet.text import syllable

_CAPITALS = "".join(letter for letter in map(chr, range(0x1EFA)) if letter.isupper())
# With two syllables, a family name cannot be told from a middle name.
CAPITALISED = re.compile(rf"(?<!\w)(?:[{_CAPITALS}][^\W\d_]{{0,6}} ){{2,}}[{_CAPITALS}]\w*")
LONGEST = 5
CONTEXT = 16  # characters on each side, which keep the tagger's work small
LEAST_SCORE = 0.9


@cache
def _is_name_syllable(word: str) -> bool:
    return word.istitle() and syllable(word) is not None


def mine_names(files: Iterable[Path]) -> Counter[str]:
    """How often each is mentioned. The tagger judges a run of capitals once, where it first stands."""
    runs: Counter[str] = Counter()
    mentions: dict[str, str] = {}
    for file in files:
        for text in map(bytes.decode, read_blocks(file)):
            for run in CAPITALISED.finditer(text):
                runs[run[0]] += 1
                if runs[run[0]] == 1 and all(map(_is_name_syllable, run[0].split())):
                    before = text[max(0, run.start() - CONTEXT) : run.start()].rpartition("\n")[2]
                    after = text[run.end() : run.end() + CONTEXT].partition("\n")[0]
                    mentions[run[0]] = before.partition(" ")[2] + run[0] + after.rpartition(" ")[0]
    names: Counter[str] = Counter()
    for run, found in zip(mentions, entities(iter(mentions.values())), strict=True):
        for entity in found:
            is_name = entity.label == "PER" and entity.score >= LEAST_SCORE and run.endswith(entity.text)
            if is_name and 3 <= len(entity.text.split()) <= LONGEST:
                names[normalize(entity.text)] += runs[run]
    return names
