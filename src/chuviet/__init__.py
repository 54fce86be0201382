"""Vietnamese as people really type it: diacritic restoration on a fast language-model toolkit."""

import os as _os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from chuviet._forks import no_fork as _no_fork

if TYPE_CHECKING:
    from chuviet.errors import ChuvietError, ChuvietWarning, InputError, ModelError
    from chuviet.lm import LanguageModel
    from chuviet.tasks.embeddings._vectors import WordVectors
    from chuviet.tasks.restorer._metric import RestorationScore, evaluate_restoration
    from chuviet.tasks.restorer._restorer import Alternative, Restoration, RestoredSyllable, Restorer, restore
    from chuviet.tasks.segmenter._metric import SegmentationScore, evaluate_segmentation
    from chuviet.tasks.segmenter._segmenter import Segmentation, Segmenter, Word, segment
    from chuviet.tasks.suggester._suggester import Suggester, Suggestion, suggest
    from chuviet.tasks.tagger._metric import EntityScore, evaluate_entities
    from chuviet.tasks.tagger._tagger import Entities, Entity, Tagger, entities
    from chuviet.text import normalize, strip
    from chuviet.training.embeddings._train import train_embeddings
    from chuviet.training.restorer._train import RestorerTraining, train_restorer
    from chuviet.training.segmenter._train import train_segmenter
    from chuviet.training.tagger._train import train_tagger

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
    "tasks.tagger._tagger": ("Entities", "Entity", "Tagger", "entities"),
    "tasks.tagger._metric": ("EntityScore", "evaluate_entities"),
    "tasks.restorer._restorer": ("Alternative", "Restoration", "RestoredSyllable", "Restorer", "restore"),
    "tasks.restorer._metric": ("RestorationScore", "evaluate_restoration"),
    "tasks.segmenter._segmenter": ("Segmentation", "Segmenter", "Word", "segment"),
    "tasks.segmenter._metric": ("SegmentationScore", "evaluate_segmentation"),
    "tasks.suggester._suggester": ("Suggester", "Suggestion", "suggest"),
    "tasks.embeddings._vectors": ("WordVectors",),
    "text": ("normalize", "strip"),
    "training.embeddings._train": ("train_embeddings",),
    "training.restorer._train": ("RestorerTraining", "train_restorer"),
    "training.segmenter._train": ("train_segmenter",),
    "training.tagger._train": ("train_tagger",),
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
