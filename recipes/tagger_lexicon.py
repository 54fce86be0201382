"""The tagger's lexicon: names and words of the corpus, each with a vector of the contexts that it has.

A name is a run of capitalised tokens. The vectors are the truncated SVD of positive PMI with the tokens
on each side, which tells "ông X" from "tỉnh X" without any labels.
"""

import csv
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.vq import kmeans2, vq

from chuviet import _native
from chuviet._files import read_lines
from chuviet.tasks.tagger._lexicon import (
    LONGEST,
    VECTOR_WIDTH,
    Lexicon,
    PhraseTable,
    phrase_keys,
    token_hashes,
)
from chuviet.text import normalize, tokens

# No tuning is on record for the sizes, steps and weights here.
NAMES, WORDS = 300_000, 45_000
CONTEXTS = 12_000  # the commonest tokens; all others count as one
# What each context counts for in a phrase's vector, beside the next token's 1.
PREVIOUS_WEIGHT, SECOND_NEXT_WEIGHT, FAR_WEIGHT = 1.5, 0.7, 0.5
CONTEXT_POWER = 0.75  # flattens the contexts' counts, as in word2vec's negative sampling
# More occurrences of a phrase than this add time and no knowledge.
ENOUGH = 1_500
CHUNK = 1 << 22
CAPITAL_SHARES = (0.02, 0.15, 0.45, 0.75, 0.95)
NAME_COUNTS = (4, 12, 60)  # with those shares, the steps of a name's strength
PADDING = [0] * 4  # token 0 parts the sentences, and is as wide as a context


class Corpus(NamedTuple):
    ids: np.ndarray
    types: list[str]

    @classmethod
    def read(cls, lines: Iterable[str]) -> "Corpus":
        numbers = defaultdict(count().__next__)
        numbers["\n"]
        ids = array("i", PADDING)
        for line in lines:
            text = normalize(line)
            for sentence in _native.sentences(text.encode()):
                ids.extend([numbers[text[start:end]] for start, end, _ in sentence] + PADDING)
        return cls(np.frombuffer(ids, np.int32), list(numbers))


class Occurrences(NamedTuple):
    keys: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    def where(self, wanted: np.ndarray) -> "Occurrences":
        return Occurrences(*(column[wanted] for column in self))

    @classmethod
    def joined(cls, parts: Iterable["Occurrences"]) -> "Occurrences":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def _phrases(corpus: Corpus, single: np.ndarray, several: np.ndarray) -> Iterator[Occurrences]:
    """Every phrase of every length, a chunk at a time."""
    for offset in range(0, len(corpus.ids), CHUNK):
        ids = corpus.ids[offset : offset + CHUNK]
        for length, keys in enumerate(phrase_keys(single[ids], several[ids]), 1):
            starts = np.arange(offset, offset + len(keys), dtype=np.int32)
            yield Occurrences(keys, starts, np.broadcast_to(np.int8(length), len(keys)))


def _among(keys: np.ndarray, phrases: Iterable[Occurrences]) -> Iterator[Occurrences]:
    sieve = np.zeros(1 << 24, bool)
    sieve[keys >> 8] = True
    for part in phrases:
        likely = part.where(np.flatnonzero(sieve[part.keys >> 8]))
        yield likely.where(keys[np.searchsorted(keys, likely.keys).clip(max=len(keys) - 1)] == likely.keys)


def _listed_keys(phrases: Iterable[str], *, bare: bool) -> np.ndarray:
    keys = []
    for phrase in phrases:
        marked, stripped = token_hashes([token.text for token in tokens(normalize(phrase))])
        if 1 < len(marked) <= LONGEST:
            keys.append(list(phrase_keys(marked, stripped if bare else marked))[len(marked) - 1][0])
    return np.unique(np.array(keys, np.uint32))


def _place_names(places: Path) -> set[str]:
    rows = (row for file in places.glob("*.tsv") for row in csv.DictReader(read_lines(file), delimiter="\t"))
    return {row.get(column) or "" for row in rows for column in ("province", "district", "ward", "street")}


def _commonest(keys: np.ndarray, counts: np.ndarray, limit: int) -> np.ndarray:
    return keys[np.argsort(-counts, kind="stable")[:limit]]


def _names(corpus: Corpus, places: Path) -> tuple[np.ndarray, np.ndarray, Occurrences]:
    marked, bare = token_hashes(corpus.types)
    capital = np.array([word != word.lower() for word in corpus.types])[corpus.ids]
    edges = np.flatnonzero(np.diff(capital.view(np.int8))) + 1
    run_lengths = np.zeros(len(capital), np.int8)
    run_lengths[edges[::2]] = (edges[1::2] - edges[::2]).clip(max=LONGEST + 1)
    first = np.roll(corpus.ids == 0, 1)
    # A sentence's first capital proves nothing, unless the word is seldom seen without one.
    sure = _mostly_capitalised(corpus, marked, first)[corpus.ids] | ~first
    runs = Occurrences.joined(
        part.where(np.flatnonzero((run_lengths[part.starts] == part.lengths) & sure[part.starts]))
        for part in _phrases(corpus, marked, bare)
    )
    keys, counts = np.unique(runs.keys, return_counts=True)
    listed = _listed_keys(_place_names(places), bare=True)
    keys = np.union1d(np.union1d(_commonest(keys, counts, NAMES), listed), np.zeros(1, np.uint32))

    # A listed place counts as one sighting.
    capitalised, total = np.isin(keys, listed) * np.ones((2, 1))
    for part in _among(keys, _phrases(corpus, marked, bare)):
        part = part.where(sure[part.starts])
        rows = np.searchsorted(keys, part.keys)
        total += np.bincount(rows, minlength=len(keys))
        whole = capital[part.starts] & capital[part.starts + part.lengths - 1]
        capitalised += np.bincount(rows[whole], minlength=len(keys))
    shares = capitalised / total.clip(min=1)
    strengths = 1 + 4 * np.digitize(shares, CAPITAL_SHARES) + np.digitize(capitalised, NAME_COUNTS)
    return keys, (strengths * (keys > 0)).astype(np.uint8), next(_among(keys, [runs]))


def _mostly_capitalised(corpus: Corpus, marked: np.ndarray, first: np.ndarray) -> np.ndarray:
    inside = np.bincount(corpus.ids[~first], minlength=len(corpus.types))
    groups = np.unique(marked, return_inverse=True)[1]
    return 2 * inside >= np.bincount(groups, inside)[groups]


def _words(corpus: Corpus, dictionary: Path, rng: np.random.Generator) -> tuple[np.ndarray, Occurrences]:
    marked = token_hashes(corpus.types)[0]
    plain = np.array([word == word.lower() for word in corpus.types])
    plain[0] = False
    listed = _listed_keys((word for word in read_lines(dictionary) if word.islower()), bare=False)
    singles = next(phrase_keys(marked, marked))[plain]
    singles = _commonest(singles, np.bincount(corpus.ids)[plain], WORDS - len(listed))
    keys = np.union1d(np.union1d(singles, listed), np.zeros(1, np.uint32))
    found = Occurrences.joined(
        _thinned(part.where(plain[corpus.ids[part.starts]]), ENOUGH * CHUNK * 4 / len(corpus.ids), rng)
        for part in _among(keys, _phrases(corpus, marked, marked))
    )
    return keys, found


def _thinned(found: Occurrences, limit: float, rng: np.random.Generator) -> Occurrences:
    _, rows, counts = np.unique(found.keys, return_inverse=True, return_counts=True)
    return found.where(rng.random(len(rows)) * counts[rows] < limit)


def _vectors(corpus: Corpus, keys: np.ndarray, found: Occurrences, rng: np.random.Generator) -> np.ndarray:
    ranks = np.argsort(np.argsort(-np.bincount(corpus.ids))).clip(max=CONTEXTS - 1).astype(np.int32)
    rows, last = np.searchsorted(keys, found.keys).astype(np.int32), found.starts + found.lengths - 1

    def block(*positions: np.ndarray) -> sparse.csr_array:
        columns = ranks[corpus.ids[np.concatenate(positions)]]
        ones = np.ones(len(columns), np.float32)
        counts = sparse.csr_array((ones, (np.tile(rows, len(positions)), columns)), (len(keys), CONTEXTS))
        contexts = counts.sum(axis=0) ** CONTEXT_POWER
        expected = np.repeat(counts.sum(axis=1), np.diff(counts.indptr)) * contexts[counts.indices]
        # Unlike plain PMI, this gives a context seen once less say than one seen often.
        counts.data = np.log(counts.data * contexts.sum() / expected).clip(min=0) * np.log1p(counts.data)
        counts.eliminate_zeros()
        return counts

    start = found.starts
    before, after = block(start - 1) * PREVIOUS_WEIGHT, block(last + 1)
    near = [before, after, block(start - 2), block(last + 2) * SECOND_NEXT_WEIGHT]
    far = block(start - 3, start - 4, last + 3, last + 4) * FAR_WEIGHT
    matrix = sparse.hstack([*near, far], format="csr")
    norms = np.sqrt(matrix.multiply(matrix).sum(axis=1)).clip(min=1e-9)
    matrix = (sparse.diags_array(1 / norms) @ matrix).astype(np.float32)
    basis = rng.standard_normal((matrix.shape[1], VECTOR_WIDTH + 16), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis))[0]
    left, values, _ = np.linalg.svd(matrix @ basis, full_matrices=False)
    vectors = (left * values**0.5)[:, :VECTOR_WIDTH]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return vectors * VECTOR_WIDTH**0.5 / 2


def _quantised(keys: np.ndarray, strengths: np.ndarray, vectors: np.ndarray, parts: int) -> PhraseTable:
    # Each part gets an equal share of the leading dimensions.
    pieces = [np.ascontiguousarray(vectors[:, part::parts]) for part in range(parts)]
    centres = [
        kmeans2(piece[:: 1 + len(piece) // 40_000], 256, minit="points", seed=0)[0] for piece in pieces
    ]
    codes = [vq(piece, centre)[0] for piece, centre in zip(pieces, centres, strict=True)]
    return PhraseTable(
        keys, strengths, np.stack(codes, axis=1).astype(np.uint8), np.array(centres, np.float32)
    )


def build_lexicon(corpus: Corpus, data: Path) -> Lexicon:
    rng = np.random.default_rng(0)
    keys, strengths, found = _names(corpus, data / "places")
    names = _quantised(keys, strengths, _vectors(corpus, keys, _thinned(found, ENOUGH, rng), rng), 8)
    keys, found = _words(corpus, data / "segment" / "wiktionary-words.txt", rng)
    vectors = _vectors(corpus, keys, _thinned(found, ENOUGH, rng), rng)
    return Lexicon(names, _quantised(keys, np.zeros(len(keys), np.uint8), vectors, 16))
