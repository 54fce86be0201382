"""Seeded inputs, and ways to look at a model."""

import random
import warnings
from itertools import accumulate
from pathlib import Path

from chuviet import ChuvietWarning, LanguageModel
from tests.lm.reference import Backoff

SAVED = Path(__file__).parents[1] / "store" / "version_1"


def sentences(seed, count=150, words=40, longest=9, grammar=0):
    """Zipfian words, half of them set by the word before, so that every order has something to learn."""
    rng = random.Random(seed)
    ranks, weights = range(words), list(accumulate(1 / (rank + 1) ** 1.3 for rank in range(words)))
    lines = []
    for _ in range(count):
        line = rng.choices(ranks, cum_weights=weights, k=rng.randint(1, longest))
        for place in range(1, len(line)):
            if rng.random() < 0.5:
                line[place] = (line[place - 1] * 7 + 1 + grammar + rng.randrange(2)) % words
        lines.append(" ".join(f"từ{rank}" for rank in line))
    return lines


def train(corpus, order=None, **options):
    """LanguageModel.train without the warning about small corpora."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ChuvietWarning)
        return LanguageModel.train(corpus, order, **options)


def write_lines(path, lines):
    path.write_bytes("".join(line + "\n" for line in lines).encode())
    return path


def histories(lines):
    """Every beginning of each line, some with an unknown word."""
    starts = {tuple(line.split()[:length]) for line in lines for length in range(7)}
    return sorted(starts | {("<unk>",), ("từ0", "<unk>"), ("<unk>", "từ0"), ("<unk>", "từ0", "từ1")})


def distribution(model, history, bos=True):
    listed = dict(model.next(" ".join(history), None, bos=bos))
    return {word: listed.get(word, 0) for word in model.vocabulary if word != "<s>"}


def arrays(model):
    """A model's bytes, without the manifest that names its sources."""
    return {name: bytes(data) for name, data in model._ngram.container.arrays.items()}


def as_backoff(model, folder):
    model.save(folder / "exported.arpa")
    return Backoff.read(folder / "exported.arpa")


def random_backoff(seed, order, words="abcde", size=60):
    """Not normalised, in no order, and with most prefixes and suffixes missing."""
    rng = random.Random(seed)

    def entry(length):
        backoff = rng.choice([0, -rng.random(), -rng.random(), rng.random() / 50]) if length < order else 0
        return round(-0.2 - 3 * rng.random(), 4), round(backoff, 4)

    entries = {(word,): entry(1) for word in ["<unk>", "<s>", "</s>", *words]}
    for _ in range(size * (order - 1)):
        ngram = rng.choices([*words, "<unk>"], k=rng.randint(2, order))
        ngram[0] = rng.choice([ngram[0]] * 3 + ["<s>"])
        ngram[-1] = rng.choice([ngram[-1]] * 5 + ["</s>"])
        entries[tuple(ngram)] = entry(len(ngram))
    return Backoff(entries, order)
