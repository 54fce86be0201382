"""Parity with KenLM's estimator, where lmplz is on PATH."""

import shutil
import subprocess

import pytest

from tests.lm.reference import Backoff
from tests.lm.samples import as_backoff, sentences, train, write_lines

pytestmark = pytest.mark.skipif(not shutil.which("lmplz"), reason="lmplz is not on PATH")


@pytest.mark.parametrize(
    ("order", "prune"), [(1, []), (2, []), (5, []), (3, [0, 1]), (3, [2, 2, 3]), (5, [0, 0, 1, 2])]
)
def test_same_ngrams_probabilities_and_backoffs(tmp_path, order, prune):
    # lmplz miscounts the suffixes of its very last n-gram, unless the last new word occurs once.
    corpus = write_lines(tmp_path / "corpus.txt", [*sentences(1, 1500, words=900), "", "từ0 cuối"])
    command = ["lmplz", "-o", order, "-S", "40M", "-T", tmp_path, "--discount_fallback", "--text", corpus]
    command += ["--arpa", tmp_path / "theirs.arpa", *(["--prune", *prune] if prune else [])]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    theirs = Backoff.read(tmp_path / "theirs.arpa").entries
    ours = as_backoff(train(corpus, order, prune=prune), tmp_path).entries
    assert ours.keys() == theirs.keys()
    assert max(abs(a - b) for ngram in ours for a, b in zip(ours[ngram], theirs[ngram], strict=True)) < 1e-4
