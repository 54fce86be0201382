"""Smoothing parameters that make dev text likeliest, from each dev token's counts at every order."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from chuviet.errors import InputError
from chuviet.lm._arrays import Array
from chuviet.lm._preparation import split_words
from chuviet.lm.counts._trie import CountTrie
from chuviet.lm.ngram._model import BEGIN, END, UNKNOWN
from chuviet.store._container import Container


def tune(smoothing: str, counts: Container, dev: list[bytes]) -> dict[str, Any]:
    trie = CountTrie(counts)
    # Only add-k gives an unseen word any probability; the others have nothing to learn from one.
    tokens = _DevTokens(trie, dev, keep_unseen=smoothing == "add-k")
    if smoothing == "add-k":
        count, total, size = tokens.counts[-1], tokens.totals[-1], trie.size(0) - 1
        return {"k": _maximise(lambda k: (count + k) / (total + k * size), 1e-9, 1e3)}
    if smoothing == "bucketed":
        return {"gamma": _maximise(tokens.bucketed, 1e-3, 1e7)}
    if smoothing == "linear":
        return {"weights": tokens.linear_weights()}
    assert smoothing == "katz", f"{smoothing} has a parameter, and no way to tune it"
    katz = tokens.katz()
    return {
        "beta": max((tenths / 10 for tenths in range(1, 10)), key=lambda beta: _log_likelihood(katz(beta)))
    }


def _log_likelihood(probs: Array) -> float:
    return float(np.log(np.maximum(probs, 1e-300)).sum())


def _maximise(probs: Callable[[float], Array], low: float, high: float) -> float:
    """Golden-section search on a logarithmic scale."""
    ratio = (math.sqrt(5) - 1) / 2
    while high / low > 1.001:
        left, right = high * (low / high) ** ratio, low * (high / low) ** ratio
        low, high = (
            (low, right) if _log_likelihood(probs(left)) >= _log_likelihood(probs(right)) else (left, high)
        )
    return float(f"{low:.3g}")


class _DevTokens:
    """For each level and predicted token: the n-gram's count, and its context's node and count."""

    def __init__(self, trie: CountTrie, dev: list[bytes], *, keep_unseen: bool) -> None:
        self._trie = trie
        ids: list[int] = []
        for block in dev:
            for line in trie.preparation.apply(block).removesuffix(b"\n").split(b"\n"):
                ids += [BEGIN, *(trie.ids.get(word, UNKNOWN) for word in split_words(line)), END]
        words = nodes = np.array(ids)
        depth = np.arange(len(words))
        depth -= np.maximum.accumulate(np.where(words == BEGIN, depth, 0))
        unigrams = trie.levels[0]["count"]
        used = (words != BEGIN) & (keep_unseen | (unigrams[words] > 0))
        if not used.any():
            raise InputError("the dev text has no word in common with the training text")

        self.counts = [unigrams[words][used].astype(float)]
        self.totals = [np.full(used.sum(), float(unigrams.sum() - unigrams[BEGIN]))]
        self.contexts = [np.zeros(used.sum(), int)]
        for level in range(1, trie.order):
            padded = depth < level  # then the longest real context stands in
            contexts = np.where(padded, -1, np.roll(nodes, 1))
            nodes = trie.find(level, contexts, words)
            begin, end = trie.children(level - 1, contexts)
            totals = np.where(begin < end, trie.counts(level - 1, contexts), 0)
            self.counts.append(np.where(padded[used], self.counts[-1], trie.counts(level, nodes)[used]))
            self.totals.append(np.where(padded[used], self.totals[-1], totals[used]))
            self.contexts.append(np.where(begin < end, contexts, -1)[used])

    def bucketed(self, gamma: float) -> Array:
        probs: Array = self.counts[0] / self.totals[0]
        for count, total in zip(self.counts[1:], self.totals[1:], strict=True):
            probs = (count + gamma * probs) / (total + gamma)
        return probs

    def linear_weights(self) -> list[float]:
        """EM on each order's share of what the higher orders leave. An unseen context takes none."""
        seen = np.array(self.totals) > 0
        estimates = np.array(self.counts) / np.maximum(self.totals, 1)
        shares = 1 / np.arange(1, len(seen) + 1)
        for _ in range(500):
            credit = _weights(seen * shares[:, None]) * estimates
            chosen = credit / credit.sum(axis=0)
            reached = (np.cumsum(chosen, axis=0) * seen).sum(axis=1)
            updated = np.clip(chosen.sum(axis=1) / np.maximum(reached, 1e-300), 0, 1 - 1e-6)
            updated[0] = 1
            settled, shares = np.abs(updated - shares).max() < 1e-6, updated
            if settled:
                break
        return [float(weight) for weight in _weights(shares)[::-1]]

    def katz(self) -> Callable[[float], Array]:
        sums = [self._follower_sums(level) for level in range(1, self._trie.order)]

        def probs_at(beta: float) -> Array:
            probs: Array = self.counts[0] / self.totals[0]
            for level, (types, listed, lower_listed) in enumerate(sums, 1):
                count, total = self.counts[level], np.maximum(self.totals[level], 1)
                freed = 1 - (listed - beta * types) / total
                lower = (lower_listed - beta * types * (level > 1)) / np.maximum(self.totals[level - 1], 1)
                discounted = (count - beta) / total
                here = np.where(count > 0, discounted, probs * freed / np.maximum(1 - lower, 1e-6))
                here = np.where(1 - lower > 1e-6, here, discounted / np.maximum(1 - freed, 1e-300))
                probs = np.where(self.contexts[level] >= 0, here, probs)
            return probs

        return probs_at

    def _follower_sums(self, level: int) -> Array:
        """For each token's context: how many followers it has, their counts, and those of their suffixes."""
        trie = self._trie
        contexts, example, by_token = np.unique(self.contexts[level], return_index=True, return_inverse=True)
        begin, end = trie.children(level - 1, contexts)
        owner = np.repeat(np.arange(len(contexts)), end - begin)
        followers = np.arange(len(owner)) + (end - np.cumsum(end - begin))[owner]
        words = trie.levels[level]["word"][followers]
        suffixes = (
            words if level == 1 else trie.find(level - 1, self.contexts[level - 1][example][owner], words)
        )
        columns = (np.ones(len(owner)), trie.counts(level, followers), trie.counts(level - 1, suffixes))
        return np.array(
            [np.bincount(owner, column.astype(float), len(contexts))[by_token] for column in columns]
        )


def _weights(shares: Array) -> Array:
    """Each order's weight in the whole, lowest order first."""
    left = np.cumprod(1 - shares[:0:-1], axis=0)[::-1]
    return np.asarray(shares * np.concatenate([left, np.ones_like(shares[:1])]))
