"""Adapting the network without torch: its encoder stays, and it learns which forms the user chooses."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from chuviet.tasks._mark_classes import CLASSES
from chuviet.tasks._vector_table import Table
from chuviet.tasks.restorer._network import Network
from chuviet.tasks.restorer._network_features import WINDOW
from chuviet.tasks.restorer._network_weights import NetworkWeights
from chuviet.text import strip

# A word seen this often in the user's text gets half of their weight.
HALF_TRUST = 3
# The penalty on moving a form's vector. Chosen on dev; at a tenth of it, the network forgets other text.
STIFFNESS = 0.3
STEPS = 10
MOST_TOKENS = 200_000  # that the network reads, which takes some seconds

Floats = NDArray[np.float32]


def adapt_network(arrays: Mapping[str, memoryview], sentences: list[str], weight: float) -> dict[str, bytes]:
    """`sentences` are of keys, and `weight` is their share of the n-grams."""
    network = shift_priors(NetworkWeights.from_buffers(arrays), sentences, weight)
    return fit_forms(network, sentences, weight).to_buffers()


def shift_priors(network: NetworkWeights, sentences: Iterable[str], weight: float) -> NetworkWeights:
    """Move each word's shares of its forms, by `weight`, toward those in `sentences` of keys."""
    vocabulary = network.vocabulary
    form_counts = np.diff(vocabulary.form_starts)
    known = np.repeat(np.arange(len(form_counts)), form_counts), vocabulary.form_classes
    shares, seen = np.zeros((2, len(form_counts), CLASSES))
    shares[known] = np.exp(vocabulary.form_priors)
    for key, count in Counter(key for sentence in sentences for key in sentence.split()).items():
        word, _, marks = vocabulary.describe(key)
        seen[word, marks] += count
    seen[form_counts == 0] = 0  # the network has no opinion on these words
    totals = seen.sum(axis=1, keepdims=True)
    shares += weight * (seen - totals * shares) / (totals + HALF_TRUST)

    # A form that is new to the network gets a zero vector, so that its share alone scores it.
    rows = np.full(shares.shape, -1)
    rows[known] = np.arange(len(vocabulary.form_classes))
    is_form = shares > 0
    forms, rows = network.tables["forms"], rows[is_form]
    vocabulary = replace(
        vocabulary,
        form_starts=np.concatenate([[0], np.cumsum(is_form.sum(axis=1))]),
        form_classes=np.flatnonzero(is_form) % CLASSES,
        form_priors=np.log(shares[is_form]).astype(np.float32),
    )
    tables = network.tables | {"forms": Table(forms.values[rows], forms.scales[rows] * (rows >= 0))}
    return NetworkWeights(vocabulary, tables, network.encoder)


def fit_forms(network: NetworkWeights, sentences: list[str], weight: float) -> NetworkWeights:
    """Move the forms' vectors, so that each form is chosen in contexts like those that the user gave it."""
    vocabulary, sample = network.vocabulary, _sample(sentences)
    words, _, marks = np.array([vocabulary.describe(key) for keys in sample for key in keys]).T
    states = Network(network).states([list(map(strip, keys)) for keys in sample])
    vectors = network.tables["forms"].rows(np.arange(len(vocabulary.form_classes)))
    order = np.argsort(words, kind="stable")
    for tokens in np.split(order, np.flatnonzero(np.diff(words[order])) + 1):
        word = words[tokens[0]]
        forms = slice(*vocabulary.form_starts[word : word + 2])
        if forms.stop - forms.start > 1:
            right = marks[tokens, None] == vocabulary.form_classes[forms]
            scores = states[tokens] @ vectors[forms].T + vocabulary.form_priors[forms]
            vectors[forms] += _correction(states[tokens], scores, right, STIFFNESS / weight)
    return replace(network, tables=network.tables | {"forms": Table.quantise(vectors)})


def _sample(sentences: list[str]) -> list[list[str]]:
    """In pieces, since a text without full stops is one sentence."""
    tokens = sum(sentence.count(" ") + 1 for sentence in sentences)
    pieces = (
        keys[at : at + WINDOW] for keys in map(str.split, sentences) for at in range(0, len(keys), WINDOW)
    )
    return list(islice(pieces, 0, None, math.ceil(tokens / MOST_TOKENS)))


def _correction(states: Floats, scores: Floats, right: NDArray[np.bool_], stiffness: float) -> Floats:
    """Softmax regression with a penalty on the change, by steps that cannot overshoot (Böhning 1992)."""
    stiffness *= float(np.square(states).sum(axis=1).mean())
    inverse = np.linalg.inv(states.T @ states / 2 + stiffness * np.eye(states.shape[1], dtype=np.float32))
    change = np.zeros((scores.shape[1], states.shape[1]), np.float32)
    for _ in range(STEPS):
        moved = scores + states @ change.T
        odds = np.exp(moved - moved.max(axis=1, keepdims=True))
        misses = right - odds / odds.sum(axis=1, keepdims=True)
        change += (misses.T @ states - stiffness * change) @ inverse
    return change
