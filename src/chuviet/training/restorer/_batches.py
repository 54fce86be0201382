"""Accented sentences turned into what people type, in batches without padding."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chuviet.tasks._mark_classes import CASELESS, CLASS_LAYOUT, LOWER, TITLE, UPPER
from chuviet.tasks._vector_table import Indices
from chuviet.tasks.restorer._network_features import WINDOW, Tokens, Vocabulary, spans
from chuviet.training.restorer._corpus import Corpus, sentence_spans

# Shares of sentences.
RECASED = {LOWER: 0.25, UPPER: 0.07, TITLE: 0.02}
# Of those in lower case, the share whose first capital a phone's keyboard supplies.
FIRST_CAPITAL = 0.25
UNPUNCTUATED = 0.15
# Marks on words here and there, on all that comes before or after some place, and on some of the clauses.
PARTLY_MARKED, SIDE_MARKED, CLAUSES_MARKED = 0.06, 0.02, 0.03
# Of the words that keep marks, the share that keeps only some: "viêt" or "viẹt" for "việt".
HALF_MARKED = 0.25


class Batch(NamedTuple):
    tokens: Tokens
    targets: Indices  # the right class of each token


class Sentences(NamedTuple):
    """Sentences laid end to end."""

    tokens: Tokens
    targets: Indices
    lengths: Indices

    def batches(self, size: int) -> Iterator[Batch]:
        """Batches of at most about `size` tokens, from the shortest sentences to the longest."""
        # A long sentence becomes pieces of even length, so that none is left without context.
        whole = self.lengths[self.lengths > 0]
        pieces = -(-whole // WINDOW)
        lengths = (np.repeat(whole, pieces) + spans(np.zeros_like(pieces), pieces)) // np.repeat(
            pieces, pieces
        )
        starts = np.cumsum(lengths) - lengths
        for length in np.unique(lengths):
            group = starts[lengths == length]
            for part in np.array_split(group, min(len(group), -(-len(group) * length // size))):
                positions = part + np.arange(length)[:, None]
                yield Batch(self.tokens.take(positions), self.targets[positions])


class Typist:
    """Draws a corpus's sentences, and takes marks, case and punctuation off them."""

    def __init__(self, corpus: Corpus, vocabulary: Vocabulary) -> None:
        self._corpus = corpus
        self._spans = {name: sentence_spans(text) for name, text in corpus.domains.items()}
        self._accented = Tokens(*np.array([vocabulary.describe(key) for key in corpus.keys]).T.copy())
        self._is_sign = np.array([not any(map(str.isalpha, key)) for key in corpus.keys])

    def stripped(self, domain: str, tokens: int | None = None) -> Sentences:
        """A domain, or an even sample of about `tokens` tokens, as written but without marks."""
        text = self._corpus.domains[domain]
        stride = max(1, len(text) // tokens) if tokens else 1
        starts, lengths = (array[::stride] for array in self._spans[domain])
        words, cases, targets = self._accented.take(text[spans(starts, lengths)].astype(np.int64))
        return Sentences(Tokens(words, cases, np.zeros_like(targets)), targets, lengths)

    def draw(self, weights: Mapping[str, float], tokens: int, turn: int, seed: int) -> Sentences:
        """About `tokens` tokens. Turn after turn, a domain repeats nothing until all of it was seen.

        The result depends on the arguments alone, so a resumed run needs only the turn's number.
        """
        total = self._corpus.weighted_size(weights)
        keys, lengths = [], []
        for number, (name, text) in enumerate(self._corpus.domains.items()):
            starts, sizes = self._spans[name]
            quota = int(np.ceil(len(starts) * weights.get(name, 1.0) * tokens / total))
            order = np.random.default_rng([seed, number]).permutation(len(starts))
            chosen = order.take(np.arange(turn * quota, (turn + 1) * quota) % max(len(order), 1))
            keys.append(text[spans(starts[chosen], sizes[chosen])])
            lengths.append(sizes[chosen])
        rng = np.random.default_rng([seed, turn, 1])
        all_lengths = np.concatenate(lengths)
        order = rng.permutation(len(all_lengths))
        positions = spans((np.cumsum(all_lengths) - all_lengths)[order], all_lengths[order])
        return self._type(np.concatenate(keys)[positions], all_lengths[order], rng)

    def _type(self, keys: NDArray[np.int32], lengths: Indices, rng: np.random.Generator) -> Sentences:
        count = len(lengths)
        owners = np.repeat(np.arange(count), lengths)
        kept = ~(self._is_sign[keys] & (rng.random(count) < UNPUNCTUATED)[owners])
        owners = owners[kept]
        words, cases, targets = self._accented.take(keys[kept].astype(np.int64))

        recased = rng.choice([*RECASED, -1], count, p=[*RECASED.values(), 1 - sum(RECASED.values())])[owners]
        cases = np.where((recased >= 0) & (cases != CASELESS), recased, cases)

        lengths = np.bincount(owners, minlength=count)
        places = spans(np.zeros_like(lengths), lengths)
        opening = (places == 0) & (cases == LOWER) & (recased == LOWER)
        cases[opening & (rng.random(count) < FIRST_CAPITAL)[owners]] = TITLE

        marked_share = rng.random(count) * (rng.random(count) < PARTLY_MARKED)
        marked = np.flatnonzero(rng.random(len(owners)) < marked_share[owners])
        parts = np.stack(np.unravel_index(targets[marked], CLASS_LAYOUT))
        parts[(rng.random(len(marked)) < HALF_MARKED) & (rng.random(parts.shape) < 0.5)] = 0
        marks = np.zeros_like(targets)
        marks[marked] = np.ravel_multi_index(tuple(parts), CLASS_LAYOUT)
        side = (places < (rng.random(count) * lengths)[owners]) ^ (rng.random(count) < 0.5)[owners]
        marks = np.where(side & (rng.random(count) < SIDE_MARKED)[owners], targets, marks)
        clause = (rng.random(len(keys) + 1) < 0.5)[np.cumsum(self._is_sign[keys[kept]])]
        marks = np.where(clause & (rng.random(count) < CLAUSES_MARKED)[owners], targets, marks)
        return Sentences(Tokens(words, cases, marks), targets, lengths)
