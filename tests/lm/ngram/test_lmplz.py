"""Parity with KenLM's estimator: with models that it made, and with lmplz itself where it is on PATH."""

import shutil

import pytest

from tests.lm.ngram.lmplz import CORPUS, ORDERS_AND_THRESHOLDS, estimate, kept_model, write_corpus
from tests.lm.reference import Backoff
from tests.lm.samples import as_backoff, train

pytestmark = pytest.mark.parametrize(("order", "prune"), ORDERS_AND_THRESHOLDS)


def check_same_ngrams_probabilities_and_backoffs(model, arpa, folder):
    ours, theirs = as_backoff(model, folder).entries, Backoff.read(arpa).entries
    assert ours.keys() == theirs.keys()
    assert max(abs(a - b) for ngram in ours for a, b in zip(ours[ngram], theirs[ngram], strict=True)) < 1e-4


def test_kept_models(tmp_path, order, prune):
    model = train(CORPUS, order, prune=prune)
    check_same_ngrams_probabilities_and_backoffs(model, kept_model(order, prune), tmp_path)


@pytest.mark.skipif(not shutil.which("lmplz"), reason="lmplz is not on PATH")
def test_a_larger_corpus(tmp_path, order, prune):
    corpus = write_corpus(tmp_path / "corpus.txt", 1500, words=900)
    theirs = estimate(corpus, order, prune, tmp_path / "theirs.arpa")
    check_same_ngrams_probabilities_and_backoffs(train(corpus, order, prune=prune), theirs, tmp_path)
