"""Rebuild the bundled restorer's topics, which native/restore/topics/context.h describes.

python -m recipes.restorer_topics DATA WORK [--open-only] [-o FILE]
"""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chuviet import _native
from chuviet._files import atomic_file
from chuviet.lm.ngram._model import BEGIN
from chuviet.store._container import ContainerWriter
from chuviet.tasks._vector_table import Table
from chuviet.tasks.restorer._array_names import TOPICS
from chuviet.tasks.restorer._model import BUNDLED_TOPICS
from chuviet.tasks.restorer._network_features import spans
from chuviet.training.restorer._corpus import Corpus, sentence_spans
from recipes.text.corpus import RESTORER_WEIGHTS, prepared_text

MARKERS = ("<unk>", "<s>", "</s>")
WORDS, PAIRS = 8_000, 100_000
LEAST_PAIR_COUNT = 8
PASSES = 6
FIRST_RATE, LAST_RATE = 0.1, 0.005
VECTOR_DEVIATION, MIX_DEVIATION = 0.03, 0.25
PIECES = 32  # of a pass, so that its positions need little memory

Text = NDArray[np.uint16]


def commonest_words(corpus: Corpus) -> tuple[list[str], Text]:
    """In lower case, after the markers, and the row of each of the corpus's keys."""
    words, key_words = np.unique([key.lower() for key in corpus.keys[1:]], return_inverse=True)
    counts = np.bincount(key_words, corpus.key_counts(RESTORER_WEIGHTS)[1:])
    kept = np.argsort(-counts, kind="stable")[:WORDS]
    rows = np.zeros(len(words), np.uint16)
    rows[kept] = len(MARKERS) + np.arange(len(kept))
    return [*MARKERS, *words[kept].tolist()], np.insert(rows[key_words], 0, BEGIN)


def drawn(corpus: Corpus, key_rows: Text, rng: np.random.Generator) -> Text:
    """The sentences in a random order, each about as often as the weight of its domain."""
    whole = np.concatenate([key_rows[text] for text in corpus.domains.values()])
    offset, chosen = 0, []
    for name, text in corpus.domains.items():
        starts, lengths = sentence_spans(text)
        repeats = (RESTORER_WEIGHTS.get(name, 1.0) + rng.random(len(starts))).astype(int)
        chosen.append(np.stack([starts + offset, lengths + 1], axis=1).repeat(repeats, axis=0))
        offset += len(text)
    sentences = np.concatenate(chosen)
    pieces = np.array_split(sentences[rng.permutation(len(sentences))], PIECES)
    return np.concatenate([key_rows[:1], *(whole[spans(*piece.T)] for piece in pieces)])


def telling_pairs(text: Text, words: list[str]) -> NDArray[np.uint32]:
    """The codes of pairs that are common, and far commoner than chance. Most are words of two syllables."""
    counts = np.zeros(len(words) ** 2, np.int32)
    for piece in np.array_split(text, PIECES):
        codes, found = np.unique(piece[:-1].astype(np.int32) * len(words) + piece[1:], return_counts=True)
        counts[codes] += found
    codes = np.flatnonzero(counts >= LEAST_PAIR_COUNT)
    lefts, rights = np.divmod(codes, len(words))
    shares = np.bincount(lefts, counts[codes], len(words)) / len(text)
    is_word = np.array([word.isalpha() for word in words])
    lift = np.log(counts[codes] / len(text) / (shares[lefts] * shares[rights]).clip(min=1e-18)).clip(min=0)
    worth = counts[codes] * lift * is_word[lefts] * is_word[rights]
    best = np.argsort(-worth, kind="stable")[: min(PAIRS, np.count_nonzero(worth))]
    return np.sort(codes[best]).astype("<u4")


def train(corpus: Corpus, passes: int) -> dict[str, bytes]:
    rng = np.random.default_rng(0)
    words, key_rows = commonest_words(corpus)
    pairs = telling_pairs(drawn(corpus, key_rows, rng), words)
    mixes = rng.normal(MIX_DEVIATION, MIX_DEVIATION / 2, _native.TOPIC_MIXES_SHAPE).astype("<f4")
    vectors = rng.normal(0, VECTOR_DEVIATION, (len(words) + len(pairs), mixes.shape[1])).astype("<f4")
    trainer = _native.TopicTrainer(pairs, vectors, mixes)
    for number, rates in enumerate(pairwise(np.linspace(FIRST_RATE, LAST_RATE, passes + 1)), 1):
        score = trainer.learn(drawn(corpus, key_rows, rng), *rates)
        print(f"pass {number}: mean score {score:.4f}", flush=True)
    arrays = "\n".join(words).encode(), pairs, *Table.quantise(vectors), mixes
    return dict(zip(TOPICS, map(bytes, arrays), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled restorer's topics.")
    parser.add_argument("data", type=Path, help="the folder that holds corpus/")
    parser.add_argument("work", type=Path, help="a folder for the prepared text")
    parser.add_argument("--passes", type=int, default=PASSES)
    parser.add_argument("--open-only", action="store_true", help="use the openly licensed files alone")
    parser.add_argument("--output", "-o", type=Path, default=BUNDLED_TOPICS)
    options = parser.parse_args()

    corpus = Corpus.read(prepared_text(options.data, "train", options.work, open_only=options.open_only))
    arrays = train(corpus, options.passes)
    with atomic_file(options.output) as file:
        writer = ContainerWriter(file)
        for name, data in arrays.items():
            writer.add(name, data)
        writer.finish(
            {"kind": "a restorer's topics", "sources": list(corpus.domains), "passes": options.passes}
        )


if __name__ == "__main__":
    main()
