"""Perplexity by order and smoothing method."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from chuviet._files import AnyPath
from chuviet._progress import stage
from chuviet.errors import InputError
from chuviet.lm._corpus import Corpus, CorpusLike
from chuviet.lm._model import LanguageModel, read_held_out
from chuviet.lm._plots import check_plot, plot_perplexities
from chuviet.lm._results import Perplexity
from chuviet.lm.counts._counting import CountingOptions, count
from chuviet.lm.counts._counts import NgramCounts
from chuviet.lm.ngram._smoothing import PARAMETER, Smoothing, check_parameters
from chuviet.lm.ngram._training import estimate
from chuviet.lm.ngram._tuning import tune
from chuviet.store._building import build


class Comparison(NamedTuple):
    name: str
    """The smoothing method, or a finished model's name."""
    order: int | None
    parameters: dict[str, Any]
    result: Perplexity


def compare(
    corpus: CorpusLike | NgramCounts,
    test: CorpusLike,
    *,
    orders: Sequence[int] = (1, 2, 3),
    methods: Sequence[Smoothing] = get_args(Smoothing),
    models: Mapping[str, LanguageModel] | None = None,
    dev: CorpusLike | None = None,
    plot: AnyPath | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    progress: bool = False,
) -> list[Comparison]:
    """Train each method at each order, tuned on `dev` if given, and measure it on `test`.

    `models` adds a row for each finished model, such as an RNN, under its name.
    For other units or a limited vocabulary, pass NgramCounts made with them.
    """
    if not orders or not methods:
        raise InputError("there is nothing to compare: give at least one order and one method")
    for method in methods:
        check_parameters(method, {})
    if plot:
        check_plot(Path(plot))
    test_blocks = read_held_out(test, encoding)
    dev_blocks = None if dev is None else read_held_out(dev, encoding)
    if not isinstance(corpus, NgramCounts):
        corpus = NgramCounts(corpus, max(orders), encoding=encoding, threads=threads, progress=progress)

    rows = []
    with stage("Comparing", len(orders) * len(methods) + len(models or ()), shown=progress) as advance:
        finished = []
        for name, model in (models or {}).items():
            finished.append(_measure(name, model, test_blocks))
            advance(1)
        for order in sorted(set(orders)):
            with count(Corpus(()), CountingOptions(order, threads=threads), [corpus._container]) as counted:
                counts = build(counted.write)
                for method in dict.fromkeys(methods):
                    tuned = tune(method, counts, dev_blocks) if dev_blocks and method in PARAMETER else {}
                    model = LanguageModel._of(estimate(counted, method, tuned, consume=False))
                    rows.append(_measure(method, model, test_blocks))
                    _require_comparable(finished, rows[-1].result)
                    advance(1)
    if plot:
        by_method = {
            str(method): {
                row.order or 0: row.result.perplexity_without_oov for row in rows if row.name == method
            }
            for method in methods
        }
        by_model = {row.name: row.result.perplexity_without_oov for row in finished}
        plot_perplexities(by_method, by_model, Path(plot))
    return rows + finished


def _require_comparable(finished: list[Comparison], trained: Perplexity) -> None:
    for name, _, _, result in finished:
        if (result.tokens, result.oov) != (trained.tokens, trained.oov):
            raise InputError(
                f"{name} is not comparable: {result.oov:,} of its {result.tokens:,} test tokens are unknown, "
                f"against {trained.oov:,} of {trained.tokens:,}; give the text, --units, --lowercase, "
                "--vietnamese, --min-count and --vocab-size that it was trained with"
            )


def _measure(name: str, model: LanguageModel, blocks: list[bytes]) -> Comparison:
    totals = (Perplexity(*model._score_lines(block).totals()) for block in blocks)
    return Comparison(name, model.order, model.info.get("parameters", {}), sum(totals, Perplexity()))
