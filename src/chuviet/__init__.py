"""Vietnamese as people really type it: diacritic restoration on a fast language-model toolkit."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chuviet.errors import ChuvietError, ChuvietWarning, InputError, ModelError
    from chuviet.lm import LanguageModel
    from chuviet.tasks._restoration import Alternative, Restoration, RestoredSyllable, Restorer, restore
    from chuviet.tasks._restoration_metric import RestorationScore, evaluate_restoration
    from chuviet.tasks._suggestion import Suggester, Suggestion, suggest
    from chuviet.text import normalize, strip
    from chuviet.training.restorer import RestorerTraining, train_restorer

__version__ = "0.1.0"
__all__ = [
    "Alternative",
    "ChuvietError",
    "ChuvietWarning",
    "InputError",
    "LanguageModel",
    "ModelError",
    "Restoration",
    "RestorationScore",
    "RestoredSyllable",
    "Restorer",
    "RestorerTraining",
    "Suggester",
    "Suggestion",
    "evaluate_restoration",
    "normalize",
    "restore",
    "strip",
    "suggest",
    "train_restorer",
]

# Searched in this order on first use, so that importing chuviet costs nothing.
_HOMES = (
    "errors",
    "text",
    "tasks._restoration",
    "tasks._restoration_metric",
    "tasks._suggestion",
    "lm",
    "training.restorer",
)


def __getattr__(name: str) -> Any:
    for home in _HOMES if name in __all__ else ():
        module = import_module(f"chuviet.{home}")
        if hasattr(module, name):
            globals()[name] = getattr(module, name)
            return globals()[name]
    raise AttributeError(f"module 'chuviet' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
