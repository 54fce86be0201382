"""Text as word ids, and its division into batches for truncated back-propagation."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from chuviet.lm.rnn._network import BOS, EOS, MARKERS, UNK, word_ids

Sentences = Iterable[Sequence[str]]


def build_vocabulary(sentences: Sentences, min_count: int, limit: int) -> list[str]:
    """The markers, then the words from most to least frequent."""
    counts = Counter(word for words in sentences for word in words)
    words = [word for word, count in counts.most_common() if count >= min_count and word not in MARKERS]
    return [*MARKERS, *words[:limit]]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Lines of word ids end to end, each closed by `</s>`."""

    ids: NDArray[np.int32]

    @classmethod
    def encode(cls, sentences: Sentences, vocabulary: Sequence[str]) -> "Corpus":
        index = word_ids(vocabulary)
        ids = array("i")
        for words in sentences:
            ids.extend([index.get(word, UNK) for word in words])
            ids.append(EOS)
        return cls(np.frombuffer(ids, np.int32))

    @cached_property
    def bounds(self) -> NDArray[np.int64]:
        """Line i is `ids[bounds[i] : bounds[i + 1]]`."""
        return np.concatenate([[0], np.flatnonzero(self.ids == EOS) + 1])

    @property
    def lines(self) -> int:
        return len(self.bounds) - 1

    def split(self, line: int) -> tuple["Corpus", "Corpus"]:
        return Corpus(self.ids[: self.bounds[line]]), Corpus(self.ids[self.bounds[line] :])

    def sample(self, tokens: int) -> list[NDArray[np.int32]]:
        """Evenly spaced lines with about `tokens` tokens in all, or every line if there are no more."""
        count = min(self.lines, max(1, self.lines * tokens // len(self.ids)))
        picked = np.arange(count) * self.lines // count
        return [self.ids[self.bounds[line] : self.bounds[line + 1]] for line in picked]


class Epoch:
    """One pass over a corpus, as shuffled passages of a few consecutive lines.

    A passage starts from a blank state and `<s>`; its later lines follow `</s>` with the state carried.
    One model thus learns both to score a line alone and to use the lines before it.

    A passage is filled up to whole chunks of `bptt` words with the text that follows it, so some words are
    read twice. Resets then fall only between chunks, which lets torch use its fused kernels, and no work
    goes to padding.
    """

    def __init__(
        self, corpus: Corpus, batch_size: int, bptt: int, passage_words: int, random: np.random.Generator
    ) -> None:
        self._ids = corpus.ids
        self._offsets = np.arange(bptt)[:, None]
        # Lines open a passage by lot. Any rule that looked at their lengths would skew the model's idea of
        # when a line read alone ends. Even among very long lines, half must follow another.
        opens = random.random(corpus.lines) < min(0.5, len(corpus.ids) / corpus.lines / passage_words)
        opens[0] = True
        edges = corpus.bounds[np.append(opens, True)]
        order = random.permutation(len(edges) - 1)
        chunks = -(-np.diff(edges)[order] // bptt)
        within = np.arange(chunks.sum()) - np.repeat(chunks.cumsum() - chunks, chunks)
        starts, fresh = np.repeat(edges[order], chunks) + within * bptt, within == 0

        # Each row of the batch reads its own run of chunks. The first chunks recur to fill the last row.
        rows = min(batch_size, len(starts))
        shape = (rows, -(-len(starts) // rows))
        self._starts, self._fresh = np.resize(starts, shape), np.resize(fresh, shape)

    def __len__(self) -> int:
        return int(self._starts.shape[1])

    def batch(self, step: int) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.bool_]]:
        """Inputs and targets [bptt, rows], and whether each row starts a passage [rows]."""
        places = self._starts[:, step] + self._offsets
        inputs = self._ids[(places - 1) % len(self._ids)].astype(np.int64)
        targets = self._ids[places % len(self._ids)].astype(np.int64)
        fresh = self._fresh[:, step]
        inputs[0, fresh] = BOS
        return inputs, targets, fresh
