"""Tune the repairer's costs on damaged dev text, one at a time. It prints them, for _weights.py.

python -m recipes.repairer_weights DATA [--costs tokens|ngrams|network] [--only COST...] [--lines N]
"""

import argparse
import math
import random
from collections import defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, TypeVar

from benchmarks.repair_damage import WORD, Damage
from chuviet import _native
from chuviet._files import read_lines
from chuviet.search._lattice import search_options
from chuviet.tasks.repairer._weights import (
    BUNDLED_SPELLINGS,
    BY_NGRAMS,
    TOKENS,
    WITH_NETWORK,
    MarkCosts,
    TokenCosts,
    marking_engine,
)
from chuviet.tasks.restorer._model import bundled_model
from chuviet.text import normalize, strip
from recipes.text.corpus import domain_files

Costs = TypeVar("Costs", TokenCosts, MarkCosts)

SEARCH = search_options("beam", None)
NEWS, CONVERSATION = ("news_baomoi", "news_dantri", "news_vnexpress"), ("fiction", "speech", "talk")
# What each kind of line weighs. Spoiling a right one is far worse than missing an error.
RIGHT_NEWS, RIGHT_LITERATURE, COMMENTS = 20.0, 8.0, 1.0
ONE_ERROR = {"wrong_mark": 1.0, "hook_for_tilde": 0.3, "regional": 0.3, "slip": 0.2}
# For each word of a comment. These are rough estimates, as no labelled comments may be trained on.
# Short forms take the table's rates.
COMMENT_ERRORS = {"wrong_mark": 0.004, "hook_for_tilde": 0.03, "regional": 0.004, "slip": 0.003}
GLUED, DROP_RATES = 0.002, [0.0] * 10 + [0.03] * 7 + [0.4, 1.0, 1.0]
STEPS = {"dropped": 0.4, "informal": 0.6, "sharpness": 0.1}
STEP, LEAST_GAIN = 0.6, 0.008  # a smaller gain is one sentence of news


class Trial(NamedTuple):
    weight: float
    typed: list[str]
    right: list[str]


def short_forms() -> dict[str, list[tuple[str, float]]]:
    """For each meaning of one or two words: its forms, and about how often each takes its place."""
    forms = defaultdict(list)
    for row in (line.split("\t") for line in read_lines(BUNDLED_SPELLINGS)):
        for meaning, score in zip(row[6::2], row[7::2], strict=True) if row[0] == "form" else ():
            forms[meaning.lower().lstrip("!")].append((row[1], min(10 ** (int(score) / 100), 0.3)))
    return forms


def as_comment(line: str, damage: Damage, forms: dict[str, list[tuple[str, float]]]) -> str:
    rng, words, typed = damage.rng, line.split(), ""
    drop_rate = rng.choice(DROP_RATES)
    while words:
        size = 2 if " ".join(words[:2]) in forms and rng.random() < 0.5 else 1
        word, words = " ".join(words[:size]), words[size:]
        rates = list(forms.get(word, ()))
        for kind, rate in COMMENT_ERRORS.items() if size == 1 and word.isalpha() else ():
            rates += [
                (other, rate / len(others)) for others in [getattr(damage, kind)(word)] for other in others
            ]
        word = next((other for other, rate in rates if rng.random() < rate), word)
        typed += (strip(word) if rng.random() < drop_rate else word) + " " * (rng.random() > GLUED)
    return typed.strip()


def make_trials(data: Path, size: int) -> list[Trial]:
    files, rng = domain_files(data, "dev"), random.Random(0)

    def lines(*names: str) -> list[str]:
        found = [normalize(line) for name in names for line in read_lines(files[name])]
        return rng.sample(found, len(found))

    news, forms = lines(*NEWS), short_forms()
    damage, literature = Damage(news), lines("literature")[:size]
    trials = [Trial(RIGHT_NEWS, news[:size], news[:size]), Trial(RIGHT_LITERATURE, literature, literature)]
    for kind, weight in ONE_ERROR.items():
        right = rng.sample(news, int(size * weight / 2.5))
        trials.append(Trial(weight, [damage.one_word(line, kind) for line in right], right))
    right = [" ".join(WORD.findall(line.lower())[:30]) for line in lines(*CONVERSATION)[:size]]
    return [*trials, Trial(COMMENTS, [as_comment(line, damage, forms) for line in right], right)]


@cache
def errors(got: str, right: str) -> int:
    opcodes = SequenceMatcher(
        None, *(WORD.findall(text.lower()) for text in (got, right)), autojunk=False
    ).get_opcodes()
    return sum(max(end - start, last - first) for tag, start, end, first, last in opcodes if tag != "equal")


def loss(engine: _native.Repairer, trials: list[Trial]) -> float:
    """Errors in a line."""
    total = 0.0
    for weight, typed, right in trials:
        repaired = normalize(engine.repair("\n".join(typed).encode(), SEARCH).decode()).split("\n")
        total += weight * fmean(
            errors(*pair) if pair[0] != pair[1] else 0 for pair in zip(repaired, right, strict=True)
        )
    return total


def surprise(engine: _native.Repairer, trials: list[Trial]) -> float:
    """The log loss of the last pass's confidences, as forecasts that each edit is right."""
    losses = []
    for _, typed, right in trials:
        for line, meant in zip(typed, right, strict=True):
            for _, _, word, _, confidence in engine.stages(line.encode(), SEARCH)[2]:
                is_right = normalize(word).lower() in WORD.findall(meant.lower())
                losses.append(-math.log(max(confidence if is_right else 1 - confidence, 1e-4)))
    return fmean(losses)


def tune(costs: Costs, name: str, cost_of: Callable[[Costs], float]) -> Costs:
    start, least = costs, cost_of(costs)
    for change in (step := STEPS.get(name, STEP), -step):
        while True:
            moved = costs._replace(**{name: round(getattr(costs, name) + change, 2)})
            print(
                f"{name} = {getattr(moved, name)}: {(found := cost_of(moved)):.4f} against {least:.4f}",
                flush=True,
            )
            if found > least - LEAST_GAIN:
                break
            costs, least = moved, found
        if costs != start:
            break
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description="Tune the repairer's costs on dev text.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--costs", choices=("tokens", "ngrams", "network"), default="network")
    parser.add_argument("--only", nargs="+", choices=TokenCosts._fields + MarkCosts._fields)
    parser.add_argument("--lines", type=int, default=2500, help="of each kind of right text")
    options = parser.parse_args()

    trials, table = make_trials(options.data, options.lines), BUNDLED_SPELLINGS.read_bytes()
    model = bundled_model()
    if options.costs == "network":
        # The network reads the same text each time, and is most of the work.
        scorer = model.network.scorer
        model.network.scorer = lambda *weights: cache(scorer(*weights))
    restorer = marking_engine(model, fast=options.costs != "network")
    costs = {"tokens": TOKENS, "ngrams": BY_NGRAMS, "network": WITH_NETWORK}[options.costs]

    @cache
    def measured(measure: Callable[..., float], tried: TokenCosts | MarkCosts) -> float:
        chosen = {
            "tokens": (tried, BY_NGRAMS, BY_NGRAMS),
            "ngrams": (TOKENS, tried, tried),
            "network": (TOKENS, BY_NGRAMS, tried),
        }
        return measure(
            _native.Repairer(restorer, table, [], *chosen[options.costs], True, True, True), trials
        )

    for name in costs._fields:
        left = name == "distrust" and options.costs != "network"
        if name in options.only if options.only else not left:
            measure = surprise if name == "sharpness" else loss
            costs = tune(costs, name, lambda tried, measure=measure: measured(measure, tried))
    print(costs)


if __name__ == "__main__":
    main()
