"""Tune the restorer's weights on dev text, one at a time. It prints the values for tasks/restorer/_model.py.

python -m recipes.restorer_weights DATA WORK [--fast] [--only WEIGHT...]
"""

import argparse
import math
import random
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from statistics import fmean

from chuviet._files import read_lines
from chuviet.search._lattice import search_options
from chuviet.tasks.restorer._model import FAST, HYBRID, Engine, Weights, bundled_model
from chuviet.tasks.restorer._network import Network
from chuviet.text import normalize, strip
from chuviet.training.restorer._words import english_runs
from recipes.restorer import OBJECTIVE
from recipes.text.corpus import among, domain_files, prepared_text

WORD = re.compile(r"[^\W\d_]+")
STEPS = {
    "network": 0.3,
    "network_prior": 0.15,
    "network_floor": 3.0,
    "topic_words": 0.1,
    "topic_pairs": 0.1,
    "letter_case": 0.15,
    "unknown_word": 0.7,
    "english_bias": 0.15,
    "english_switch": 0.4,
    "accented_margin": 0.7,
    "clause_margin": 1.0,
    "unsplit_cost": 1.0,
    "names": 1.0,
}
# The share of each kind of input that we expect. Changing a right word costs more than missing a mark.
BARE, HALF_MARKED, ACCENTED, ENGLISH = 1.0, 0.1, 3.0, 0.05
CLAUSE = re.compile(r"[^,:;\n]+")
SEARCH = search_options("beam", None)

Trial = tuple[float, bytes, list[str]]  # share, input, the right words


def sample(file: Path, characters: int) -> str:
    lines = list(read_lines(file))
    return normalize("\n".join(lines[:: max(1, sum(map(len, lines)) // max(characters, 1))]))


def shares_of(files: dict[str, Path]) -> dict[Path, float]:
    """Informal text is half of the objective, as it is for the n-grams."""
    shares = dict.fromkeys(files.values(), 0.0)
    for prefixes, share in OBJECTIVE.items():
        domains = among(files, prefixes) or files
        for file in domains.values():
            shares[file] += share / len(domains)
    return shares


def make_trials(data: Path, work: Path, characters: int) -> list[Trial]:
    keys = prepared_text(data, "dev", work)
    generated = {file.stem: file for file in sorted((work / "generated" / "dev").glob("*.txt"))}
    rng = random.Random(0)
    trials = []
    for file, share in shares_of(domain_files(data, "dev") | generated).items():
        # More text where it counts for more, so that no one file's noise decides.
        text = sample(file, round(characters * share))
        part = sample(file, round(characters * share / 4))
        lines = part.split("\n")
        half = "\n".join(
            pieces.sub(lambda piece: strip(piece[0]) if rng.random() < 0.5 else piece[0], line)
            for pieces, line in zip(rng.choices((WORD, CLAUSE), k=len(lines)), lines, strict=True)
        )
        trials += [
            (BARE * share, strip(text), text),
            (HALF_MARKED * share, half, part),
            (ACCENTED * share, part, part),
        ]
    english = "\n".join(map(" ".join, english_runs(keys.values(), bundled_model().ngram.words)))
    trials.append((ENGLISH, english, english))
    return [(share, typed.encode(), WORD.findall(right)) for share, typed, right in trials]


def remember_scores(network: Network) -> None:
    """Most weights do not change what the network says, and asking it takes nearly all the time."""
    ask = lru_cache(512)(network.log_probabilities)

    def remembered(sentences: Sequence[Sequence[str]], prior: float, floor: float) -> object:
        return ask(tuple(map(tuple, sentences)), prior, floor).copy()

    network.log_probabilities = remembered


def errors(engine: Engine, trials: list[Trial]) -> float:
    """Per cent."""
    return 100 * sum(
        share * fmean(map(str.__ne__, right, WORD.findall(engine.restore(typed, SEARCH).decode())))
        for share, typed, right in trials
    )


def surprise(engine: Engine, trials: list[Trial]) -> float:
    """The log loss of the confidences, as forecasts that each syllable is right."""
    losses = []
    for _, typed, right in trials[:-1:3]:  # the bare ones
        text = typed.decode()
        places = {word.start(): gold for word, gold in zip(WORD.finditer(text), right, strict=True)}
        for start, _, word, confidence in engine.analyse(typed, SEARCH, 1)[0]:
            forecast = confidence if places.get(start, word) == word else 1 - confidence
            losses.append(-math.log(max(forecast, 1e-4)))
    return fmean(losses)


def tune(weights: Weights, name: str, step: float, trials: list[Trial]) -> Weights:
    def cost(candidate: Weights) -> float:
        engine = bundled_model().engine(fast=False, weights=candidate)
        result = (surprise if name == "sharpness" else errors)(engine, trials)
        print(f"{name} = {getattr(candidate, name)}: {result:.4f}", flush=True)
        return result

    start, least = weights, cost(weights)
    for change in (step, -step):
        while (
            found := cost(moved := weights._replace(**{name: round(getattr(weights, name) + change, 2)}))
        ) < least:
            weights, least = moved, found
        if weights != start:
            break
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description="Tune the restorer's weights on dev text.")
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--fast", action="store_true", help="tune the n-gram restorer")
    parser.add_argument("--only", nargs="+", choices=Weights._fields, default=Weights._fields)
    parser.add_argument("--characters", type=int, default=2_000_000, help="of bare text in all")
    options = parser.parse_args()

    trials = make_trials(options.data, options.work, options.characters)
    weights = FAST if options.fast else HYBRID
    remember_scores(bundled_model().network)
    for name, step in (STEPS | {"sharpness": 0.05}).items():
        if name in options.only and not (options.fast and name.startswith(("network", "topic"))):
            weights = tune(weights, name, step, trials)
    print(weights)


if __name__ == "__main__":
    main()
