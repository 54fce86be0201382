"""Greedy, beam and exact Viterbi search, n-best paths and posteriors, over native/search."""

import math
import sys
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, NamedTuple, TypeAlias

from chuviet import _native
from chuviet.errors import InputError
from chuviet.lm.ngram._model import Ngram

Search: TypeAlias = Literal["greedy", "beam", "viterbi"]

DEFAULT_BEAM = 12
MAX_BEAM = 10_000
# The default beam also drops states this far (log10) behind the best. A beam given by number does not.
DEFAULT_THRESHOLD = 3.0


class Path(NamedTuple):
    score: float
    choices: list[int]
    """The place of the chosen option in each row."""


class Decoded(NamedTuple):
    paths: list[Path]
    posteriors: list[list[float]]
    total: float
    """log10 of the probability of all paths searched."""


def search_options(search: Search, beam: int | None, *, markers: bool = True) -> _native.SearchOptions:
    if search not in ("greedy", "beam", "viterbi"):
        raise InputError(f"search must be greedy, beam or viterbi, not {search!r}")
    if beam is not None and search != "beam":
        raise InputError(f"a beam width has no meaning in {search} search")
    if beam is not None and not 1 <= beam <= MAX_BEAM:
        raise InputError(f"the beam must be from 1 to {MAX_BEAM:,}, not {beam}")
    width = {"greedy": 1, "beam": beam or DEFAULT_BEAM, "viterbi": sys.maxsize}[search]
    threshold = DEFAULT_THRESHOLD if search == "beam" and beam is None else math.inf
    return _native.SearchOptions(width, threshold, markers, markers)


def decode(
    model: Ngram, rows: Sequence[Sequence[tuple[int, float]]], options: _native.SearchOptions, count: int = 1
) -> Decoded:
    """Each row holds a position's options: a word id, and a log10 score to add to the model's."""
    orders = [sorted(range(len(row)), key=row.__getitem__) for row in rows]
    in_order = [[row[place] for place in order] for row, order in zip(rows, orders, strict=True)]
    paths, flat_posteriors, total = _native.decode(model.native, in_order, options, count)
    places = [place for order in orders for place in order]
    posteriors = [
        [share for _, share in sorted(zip(order, flat_posteriors[end - len(order) : end], strict=True))]
        for order, end in zip(orders, accumulate(map(len, orders)), strict=True)
    ]
    return Decoded(
        [Path(score, [places[option] for option in chosen]) for score, chosen in paths], posteriors, total
    )
