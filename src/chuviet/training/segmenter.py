"""Making a segmenter from a user's own segmented text."""

import os
from pathlib import Path

from chuviet._files import AnyPath, protect_inputs
from chuviet.errors import InputError
from chuviet.formats._segmented import check_visible, line_of, read_segmented, words_of
from chuviet.lm._corpus import Corpus, CorpusLike
from chuviet.lm._storage import check_destination
from chuviet.store._container import is_container
from chuviet.tasks._segmentation_model import SegmenterModel, bundled_segmenter
from chuviet.training.segmenter_passes import Schedule, fit, fit_new, labelled

MAX_EPOCHS = 1000


def train_segmenter(
    corpus: CorpusLike,
    output: AnyPath,
    *,
    base: AnyPath | None = None,
    full: bool = False,
    joiner: str = "_",
    epochs: int | None = None,
    encoding: str = "utf-8",
    progress: bool = False,
) -> int:
    """Adapt a segmenter to segmented text, or with `full`, train a new one on that text alone.

    `corpus` is files or folders, lines with `joiner` inside their words, or lists of words.
    `base` is the segmenter to adapt, by default the bundled one. Returns the number of sentences.
    """
    if full and base:
        raise InputError("a base is for adapting, not for training in full")
    if epochs is not None and not 1 <= epochs <= MAX_EPOCHS:
        raise InputError(f"epochs must be from 1 to {MAX_EPOCHS}")
    check_visible(joiner)
    path = Path(output)
    check_destination(path, compact=True)
    protect_inputs(path, [Path(base) if base else None])
    if not isinstance(corpus, str | os.PathLike):
        corpus = [
            item if isinstance(item, str | os.PathLike) else line_of(list(item), joiner) for item in corpus
        ]  # type: ignore[assignment]
    text = Corpus(corpus, encoding)
    text.protect(path)
    sentences = _sentences(text, joiner)
    if full:
        model = fit_new(sentences, Schedule(epochs or 10, 0.1, 0.1), 16, progress=progress)
    else:
        start = SegmenterModel.open(Path(base)) if base else bundled_segmenter()
        model = fit(start, sentences, Schedule(epochs or 10, 0.1, 0.1), progress=progress)
    model.save(path, {"sentences": len(sentences), "full": full})
    return len(sentences)


def _sentences(text: Corpus, joiner: str) -> list[str]:
    sentences: list[list[str]] = []
    for file in text.files:
        if is_container(file):
            raise InputError(f"{file} is a model or counts file, not text")
        sentences += read_segmented(file, joiner, text.encoding)
    if not text.files:
        lines = (line for block in text.blocks() for line in block.decode().split("\n"))
        sentences += (words_of(line, joiner) for line in lines if line.strip())
    if not any(" " in word for words in sentences for word in words):
        raise InputError(f"{text.name} has no word of several syllables, such as học{joiner}sinh")
    return list(map(labelled, sentences))
