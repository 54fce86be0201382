"""Telling informal and literary lines from others, by logistic regression on their bare words and shape."""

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
LITERARY = ["literature", "fiction"]
MOST_LINES = 200_000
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


def regression(matrix: sparse.csr_array, truth: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = matrix @ weights
        value = (np.logaddexp(0, odds) - truth * odds).sum() + PENALTY * weights @ weights
        return value, matrix.T @ (special.expit(odds) - truth) + 2 * PENALTY * weights

    return optimize.minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x


def style_weights(data: Path) -> dict[str, tuple[float, float]]:
    """What each feature says for an informal line, and among edited lines, for a literary one."""
    files, rng = domain_files(data, "train"), random.Random(0)
    examples, domains = [], []
    for name, size in (INFORMAL | EDITED).items():
        lines = list(islice(read_lines(files[name]), MOST_LINES))
        for line in rng.sample(lines, min(size, len(lines))):
            if name in EDITED:
                line = line.lower() if rng.random() < CARELESS else line
                line = line.rstrip(".!?") if rng.random() < CARELESS else line
            examples.append(features(line))
            domains.append(name)
    seen = Counter(feature for example in examples for feature in example)
    columns = {name: at for at, name in enumerate(sorted(n for n in seen if seen[n] >= LEAST_SIGHTINGS))}
    cells = [(x, row, columns[n]) for row, one in enumerate(examples) for n, x in one.items() if n in columns]
    values, *places = zip(*cells, strict=True)
    matrix, is_informal = sparse.csr_array((values, places), dtype=float), np.isin(domains, list(INFORMAL))
    informal = regression(matrix, is_informal)
    literary = regression(matrix[~is_informal], np.isin(domains, LITERARY)[~is_informal])
    weights = {name: (informal[at], literary[at]) for name, at in columns.items()}
    return {
        name: pair for name, pair in weights.items() if max(map(abs, pair)) >= LEAST_WEIGHT or "<" in name
    }
