"""Language models for any language: train, score, generate, prune, mix and convert."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from chuviet._forks import no_fork as _no_fork

if TYPE_CHECKING:
    from chuviet.lm._compare import Comparison, compare
    from chuviet.lm._corpus import split_corpus
    from chuviet.lm._model import LanguageModel
    from chuviet.lm._results import NextWord, Perplexity, WordScore
    from chuviet.lm.counts._counts import NgramCounts

__all__ = [
    "Comparison",
    "LanguageModel",
    "NextWord",
    "NgramCounts",
    "Perplexity",
    "WordScore",
    "compare",
    "split_corpus",
]

# Searched in this order on first use. The later ones import NumPy, which restoring does without.
_HOMES = ("_results", "_corpus", "_model", "counts._counts", "_compare")


@_no_fork
def __getattr__(name: str) -> Any:
    for home in _HOMES if name in __all__ else ():
        module = import_module(f"chuviet.lm.{home}")
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module 'chuviet.lm' has no attribute {name!r}")
