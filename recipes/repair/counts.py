"""The text that spellings are learned from, and its counts."""

from collections import Counter
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from chuviet._files import read_blocks
from chuviet.text import normalize
from chuviet.training.restorer._text import model_sentences
from recipes.text.corpus import among, domain_files, prepared_text

# One sentence in this many is read. Reviews of restaurants would drown the comments.
INFORMAL = {"social": 1, "forums": 1, "reviews_jobs": 2, "reviews": 4}
EDITED, EDITED_STEP, MODELLED_STEP = ("news", "legal", "literature"), 8, 40


class Counts(NamedTuple):
    sentences: list[list[str]]
    """The informal text as it was typed, as keys in lower case."""
    informal: Counter[str]
    pairs: Counter[tuple[str, str]]
    """Of the informal text."""
    edited: Counter[str]
    """In its own letter case."""
    modelled: Counter[str]
    """Of the text that the n-grams learned from."""
    headwords: set[str]
    """Wiktionary's, in lower case."""
    dictionary: set[str]
    """Their syllables."""


def _sampled(files: dict[str, Path], step: int) -> str:
    pieces = []
    for file in files.values():
        with file.open("rb") as stream:
            pieces.append(b"".join(islice(stream, 0, None, step)).decode())
    return "".join(pieces)


def dictionary(data: Path) -> tuple[set[str], set[str]]:
    text = (data / "segment" / "wiktionary-words.txt").read_text(encoding="utf-8")
    text = normalize(text).lower().replace("_", " ")
    return set(text.splitlines()), set(text.split())


def count(data: Path, work: Path) -> Counts:
    files, prepared = domain_files(data, "train"), prepared_text(data, "train", work)
    sentences = [
        line.lower().split()
        for name, step in INFORMAL.items()
        for line in islice(model_sentences(read_blocks(files[name])), 0, None, step)
    ]
    informal: Counter[str] = Counter()
    for sentence in sentences:
        informal.update(sentence)
    pairs = Counter(chain.from_iterable(map(pairwise, sentences)))
    edited = Counter(_sampled(among(prepared, EDITED), EDITED_STEP).split())
    modelled = Counter(_sampled(prepared, MODELLED_STEP).lower().split())
    return Counts(sentences, informal, pairs, edited, modelled, *dictionary(data))
