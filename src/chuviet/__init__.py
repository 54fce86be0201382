"""Vietnamese as people really type it: diacritic restoration on a fast language-model toolkit."""

import os as _os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from chuviet._forks import no_fork as _no_fork

if TYPE_CHECKING:
    from chuviet.errors import ChuvietError, ChuvietWarning, InputError, ModelError
    from chuviet.lm import LanguageModel
    from chuviet.tasks._entities import Entities, Entity, Tagger, entities
    from chuviet.tasks._entity_metric import EntityScore, evaluate_entities
    from chuviet.tasks._restoration import Alternative, Restoration, RestoredSyllable, Restorer, restore
    from chuviet.tasks._restoration_metric import RestorationScore, evaluate_restoration
    from chuviet.tasks._segmentation import Segmentation, Segmenter, Word, segment
    from chuviet.tasks._segmentation_metric import SegmentationScore, evaluate_segmentation
    from chuviet.tasks._suggestion import Suggester, Suggestion, suggest
    from chuviet.tasks._word_vectors import WordVectors
    from chuviet.text import normalize, strip
    from chuviet.training.embeddings import train_embeddings
    from chuviet.training.restorer import RestorerTraining, train_restorer
    from chuviet.training.segmenter import train_segmenter
    from chuviet.training.tagger import train_tagger

# Or importing ONNX Runtime would store a device id and report to Microsoft. Child processes inherit this.
_os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.1.0"
__all__ = [
    "Alternative",
    "ChuvietError",
    "ChuvietWarning",
    "Entities",
    "Entity",
    "EntityScore",
    "InputError",
    "LanguageModel",
    "ModelError",
    "Restoration",
    "RestorationScore",
    "RestoredSyllable",
    "Restorer",
    "RestorerTraining",
    "Segmentation",
    "SegmentationScore",
    "Segmenter",
    "Suggester",
    "Suggestion",
    "Tagger",
    "Word",
    "WordVectors",
    "entities",
    "evaluate_entities",
    "evaluate_restoration",
    "evaluate_segmentation",
    "normalize",
    "restore",
    "segment",
    "strip",
    "suggest",
    "train_embeddings",
    "train_restorer",
    "train_segmenter",
    "train_tagger",
]

# Each is imported on first use, so that importing chuviet costs nothing.
_HOMES = {
    "errors": ("ChuvietError", "ChuvietWarning", "InputError", "ModelError"),
    "lm": ("LanguageModel",),
    "tasks._entities": ("Entities", "Entity", "Tagger", "entities"),
    "tasks._entity_metric": ("EntityScore", "evaluate_entities"),
    "tasks._restoration": ("Alternative", "Restoration", "RestoredSyllable", "Restorer", "restore"),
    "tasks._restoration_metric": ("RestorationScore", "evaluate_restoration"),
    "tasks._segmentation": ("Segmentation", "Segmenter", "Word", "segment"),
    "tasks._segmentation_metric": ("SegmentationScore", "evaluate_segmentation"),
    "tasks._suggestion": ("Suggester", "Suggestion", "suggest"),
    "tasks._word_vectors": ("WordVectors",),
    "text": ("normalize", "strip"),
    "training.embeddings": ("train_embeddings",),
    "training.restorer": ("RestorerTraining", "train_restorer"),
    "training.segmenter": ("train_segmenter",),
    "training.tagger": ("train_tagger",),
}


@_no_fork
def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"chuviet.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'chuviet' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
