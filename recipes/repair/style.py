"""Telling an informal line from an edited one, by logistic regression on its bare words and its shape."""

import random
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import optimize, sparse, special

from chuviet._files import read_lines
from chuviet.text import strip, tokens
from recipes.text.corpus import domain_files

# Lines of each domain. Fiction and subtitles show that conversation alone is no sign of haste.
INFORMAL = {"social": 16_000, "forums": 5_000, "reviews": 5_000}
EDITED = {
    "news_baomoi": 5_000, "news_dantri": 3_000, "news_vnexpress": 4_000, "legal": 2_000, "literature": 8_000,
    "wiki": 3_000, "fiction": 3_000, "talk": 2_000,
}  # fmt: skip
STEP = 5  # lines apart
TOKENS = 60  # as in native/repair/spellings.cpp
CARELESS = 0.03  # the share of edited lines that lose their capital, and of those that lose their last sign
LEAST_SIGHTINGS, PENALTY, LEAST_WEIGHT = 8, 0.15, 0.3


def features(line: str) -> Counter[str]:
    read = tokens(line)[:TOKENS]
    words = [token.text for token in read if token.kind == "word"]
    found = Counter({"<line>": 1})
    for word in words:
        found[strip(word).lower()] += (len(word) <= 12) / (len(words) + 1) ** 0.5
    found["<lower-start>"] = bool(words) and words[0][0].islower()
    found["<open-end>"] = 0 < len(read) < TOKENS and read[-1].text[0] not in '.!?:;"”…'
    found["<symbol>"] = any(token.kind == "symbol" for token in read)
    return +found


def style_weights(data: Path) -> dict[str, float]:
    files, rng = domain_files(data, "train"), random.Random(0)
    examples, labels = [], []
    for name, size in (INFORMAL | EDITED).items():
        for line in islice(read_lines(files[name]), 0, size * STEP, STEP):
            if name in EDITED:
                line = line.lower() if rng.random() < CARELESS else line
                line = line.rstrip(".!?") if rng.random() < CARELESS else line
            examples.append(features(line))
            labels.append(name in INFORMAL)
    seen = Counter(feature for example in examples for feature in example)
    columns = {name: at for at, name in enumerate(sorted(n for n in seen if seen[n] >= LEAST_SIGHTINGS))}
    cells = [(x, row, columns[n]) for row, one in enumerate(examples) for n, x in one.items() if n in columns]
    values, *places = zip(*cells, strict=True)
    matrix, truth = sparse.csr_array((values, places), dtype=float), np.array(labels)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = matrix @ weights
        value = (np.logaddexp(0, odds) - truth * odds).sum() + PENALTY * weights @ weights
        return value, matrix.T @ (special.expit(odds) - truth) + 2 * PENALTY * weights

    fitted = optimize.minimize(
        loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B", options={"maxiter": 100}
    ).x
    return {
        name: fitted[at] for name, at in columns.items() if abs(fitted[at]) >= LEAST_WEIGHT or "<" in name
    }
