"""KenLM's estimator, and what version 0.3.0 of it made of a small generated corpus, in lmplz_models/.

With lmplz on PATH, `python -m tests.lm.ngram.lmplz` writes that folder again.
"""

import subprocess
import tempfile
from pathlib import Path

from tests.lm.samples import sentences, write_lines

FOLDER = Path(__file__).with_name("lmplz_models")
CORPUS = FOLDER / "corpus.txt"
ORDERS_AND_THRESHOLDS = [(1, []), (2, []), (5, []), (3, [0, 1]), (3, [2, 2, 3]), (5, [0, 0, 1, 2])]


def write_corpus(path, count, words):
    # lmplz miscounts the suffixes of its very last n-gram, unless the last new word occurs once.
    return write_lines(path, [*sentences(1, count, words=words), "", "từ0 cuối"])


def estimate(corpus, order, prune, arpa):
    with tempfile.TemporaryDirectory() as scratch:
        command = ["lmplz", "-o", order, "-S", "40M", "-T", scratch, "--discount_fallback", "--text", corpus]
        command += ["--arpa", arpa, *(["--prune", *prune] if prune else [])]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return arpa


def kept_model(order, prune):
    return FOLDER / f"order{order}{'-prune' * bool(prune)}{''.join(map(str, prune))}.arpa"


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    write_corpus(CORPUS, 100, words=150)
    for order, prune in ORDERS_AND_THRESHOLDS:
        estimate(CORPUS, order, prune, kept_model(order, prune))
