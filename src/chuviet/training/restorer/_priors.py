"""Adapting the network without torch: it keeps what it knows of context, and learns how common forms are."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from chuviet.tasks._mark_classes import CLASSES
from chuviet.tasks._vector_table import Table
from chuviet.tasks.restorer._network_weights import NetworkWeights

# A word seen this often in the user's text gets half of their weight.
HALF_TRUST = 3


def shift_priors(
    arrays: Mapping[str, memoryview], sentences: Iterable[str], weight: float
) -> dict[str, bytes]:
    """Move each word's shares of its forms, by `weight`, toward those in `sentences` of keys."""
    network = NetworkWeights.from_buffers(arrays)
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
        form_classes=np.nonzero(is_form)[1],
        form_priors=np.log(shares[is_form]).astype(np.float32),
    )
    tables = network.tables | {"forms": Table(forms.values[rows], forms.scales[rows] * (rows >= 0))}
    return NetworkWeights(vocabulary, tables, network.encoder).to_buffers()
