"""Making a segmenter from a user's own segmented text."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import cast

from chuviet._files import AnyPath, name_of, protect_inputs
from chuviet.errors import InputError
from chuviet.formats.entities._segmented import check_joined, check_visible, line_of, read_segmented, words_of
from chuviet.lm._corpus import Corpus, CorpusLike
from chuviet.lm.ngram._saving import check_destination
from chuviet.store._container import is_container
from chuviet.tasks.segmenter._model import SegmenterModel, bundled_segmenter
from chuviet.tasks.segmenter._segmenter import Word
from chuviet.training.segmenter._passes import Schedule, fit, fit_new, labelled

MAX_EPOCHS = 1000
BUCKET_BITS = 18  # 1 MiB of weights in the file, and 256 MiB while training
# By default, enough passes to read this many sentences, within these limits. No tuning is on record.
_SENTENCES_READ, _LEAST_EPOCHS, _MOST_EPOCHS = 100_000, 2, 10
# Adapting is gentler than learning from nothing. No tuning is on record.
_ADAPTING, _FROM_NOTHING = partial(Schedule, rate=0.1, dropout=0.1), partial(Schedule, rate=0.2, dropout=0.2)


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
    text = Corpus(_with_joiners(corpus, joiner), encoding)
    text.protect(path)
    start = None if full else SegmenterModel.open(Path(base)) if base else bundled_segmenter()
    sentences = _sentences(text, joiner)
    epochs = epochs or min(max(_SENTENCES_READ // len(sentences), _LEAST_EPOCHS), _MOST_EPOCHS)
    if start:
        model = fit(start, sentences, _ADAPTING(epochs), progress=progress)
    else:
        bucket_bits = min(sum(map(len, sentences)).bit_length(), BUCKET_BITS)
        model = fit_new(sentences, _FROM_NOTHING(epochs), bucket_bits, progress=progress)
    model.save(path, {"sentences": len(sentences), "epochs": epochs, "full": full})
    return len(sentences)


def _with_joiners(corpus: CorpusLike, joiner: str) -> CorpusLike:
    """Corpus would put spaces between listed words, which have spaces of their own."""
    if isinstance(corpus, str | os.PathLike):
        return corpus

    def line(words: Iterable[str | Word]) -> str:
        return line_of((word.text if isinstance(word, Word) else word for word in words), joiner)

    items = [item if isinstance(item, str | os.PathLike) else line(item) for item in corpus]
    return cast(CorpusLike, items)


def _sentences(text: Corpus, joiner: str) -> list[str]:
    def checked(sentences: Iterable[list[str]], name: str) -> list[str]:
        kept = list(map(labelled, sentences))
        # Each file by itself, as one that is not segmented would teach that no syllables join.
        if kept or len(text.files) < 2:
            check_joined([line_of(sentence.split("  "), joiner) for sentence in kept], joiner, name)
        return kept

    if not text.files:
        lines = (line for block in text.blocks() for line in block.decode().split("\n"))
        return checked((words_of(line, joiner) for line in lines if line.strip()), text.name)
    sentences: list[str] = []
    for file in text.files:
        if is_container(file):
            raise InputError(f"{file} is a model or counts file, not text")
        sentences += checked(read_segmented(file, joiner, text.encoding), name_of(file))
    if not sentences:
        raise InputError(f"{text.name} is empty")
    return sentences
