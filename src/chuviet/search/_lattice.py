"""Greedy, beam and exact Viterbi search, n-best paths and posteriors, over native/search."""

import math
import sys
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from chuviet import _native
from chuviet.errors import InputError
from chuviet.lm.ngram._model import Ngram

Search: TypeAlias = Literal["greedy", "beam", "viterbi"]

DEFAULT_BEAM = 12  # the width of the beam search over KenLM that docs/benchmarks.md compares with
MAX_BEAM = 10_000
# The default beam also drops states this far (log10) behind the best. A beam given by number does not.
DEFAULT_THRESHOLD = 3.0


class Row(NamedTuple):
    """Arcs from one node to a later one. Nodes are offsets of the input, or any numbers in their order."""

    start: int
    end: int
    arcs: Sequence[tuple[int, float]]
    """Each is a word id, and a log10 score to add to the model's."""


class Path(NamedTuple):
    score: float
    arcs: list[tuple[int, int]]
    """Each is the number of a row, and a place in that row."""


class Decoded(NamedTuple):
    paths: list[Path]
    posteriors: list[list[float]]
    """By row and place, the share of all paths searched that take an arc."""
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


def decode(model: Ngram, rows: Sequence[Row], options: _native.SearchOptions, count: int = 1) -> Decoded:
    """The `count` best paths from node 0 to the last node. Rows and their arcs may be in any order."""
    paths, posteriors, total = _native.decode(model.native, rows, options, count)
    return Decoded([Path(*path) for path in paths], posteriors, total)
