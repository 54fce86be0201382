"""Next words, and sentences made of them."""

import math
import random
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from chuviet.lm._arrays import Array
from chuviet.lm._predictor import Predictor, checked_scores
from chuviet.lm.ngram._model import BEGIN, END, UNKNOWN


def log_probs(model: Predictor, state: Any, *, unknown: bool) -> Array:
    """By word id. <s> never follows anything, and <unk> is no word to say."""
    values = model.distribution(state)
    values[[BEGIN] if unknown else [BEGIN, UNKNOWN]] = -math.inf
    return checked_scores(values, model.container)


def best(values: Array, count: int) -> Array:
    """The places of the `count` highest finite values, best first, and ties by place."""
    cut = np.partition(values, -count)[-count] if count < len(values) else -math.inf
    places = np.flatnonzero((values >= cut) & (values > -math.inf))
    return np.asarray(places[np.argsort(-values[places], kind="stable")[:count]])


def sample(
    model: Predictor,
    state: Any,
    max_words: int,
    rng: random.Random,
    temperature: float,
    top_k: int | None,
) -> list[int]:
    words: list[int] = []
    while len(words) < max_words:
        values = log_probs(model, state, unknown=False)
        choices = best(values, top_k) if top_k else np.flatnonzero(values > -math.inf)
        if not len(choices):
            break
        with np.errstate(over="ignore"):
            totals = np.cumsum(10 ** ((values[choices].astype(float) - values.max()) / temperature))
        word = int(choices[np.searchsorted(totals, rng.random() * totals[-1], side="right")])
        if word == END:
            break
        words.append(word)
        state = model.advance(state, model.words[word])
    return words


class _Partial(NamedTuple):
    score: float
    words: list[int]
    state: Any


def beam_search(model: Predictor, state: Any, max_words: int, width: int) -> list[int]:
    """The likeliest ending found. A width of 1 is greedy."""
    beam = [_Partial(0.0, [], state)]
    finished = _Partial(-math.inf, [], state)
    for _ in range(max_words):
        extensions = []
        for partial in beam:
            values = log_probs(model, partial.state, unknown=False)
            extensions += [
                (partial.score + float(values[word]), int(word), partial) for word in best(values, width)
            ]
        extensions.sort(key=lambda extension: -extension[0])
        by_state: dict[Hashable, _Partial] = {}
        for score, word, partial in extensions:
            if score <= finished.score or len(by_state) == width:
                break
            if word == END:
                finished = partial._replace(score=score)
            else:
                after = model.advance(partial.state, model.words[word])
                by_state.setdefault(model.state_key(after), _Partial(score, [*partial.words, word], after))
        if not by_state:
            break
        beam = list(by_state.values())
    return (finished if finished.score > -math.inf else beam[0]).words
