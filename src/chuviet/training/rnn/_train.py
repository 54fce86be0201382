"""From a corpus to a saved recurrent LanguageModel."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from chuviet._extras import require
from chuviet._files import AnyPath, is_stream, name_of
from chuviet._progress import stage
from chuviet.errors import InputError
from chuviet.lm._corpus import Corpus, CorpusLike
from chuviet.lm._model import LanguageModel, read_held_out
from chuviet.lm._plots import check_plot, plot_learning_curve
from chuviet.lm._preparation import Preparation, Units, split_sentences
from chuviet.lm._storage import check_neural_destination
from chuviet.lm.counts._counting import allowed_words, holds_counts
from chuviet.lm.rnn._model import StoredRnn, write_rnn
from chuviet.store._building import build
from chuviet.training._checkpoint import checkpoint_beside
from chuviet.training.rnn._options import Cell, RnnOptions, RnnProgress
from chuviet.training.rnn._run import fit

_PROGRESS_STEPS = 10_000


def train_rnn(
    corpus: CorpusLike,
    cell: Cell = "lstm",
    *,
    dev: CorpusLike | None = None,
    size: int = RnnOptions.size,
    layers: int = RnnOptions.layers,
    tied: bool = RnnOptions.tied,
    epochs: int = RnnOptions.epochs,
    minutes: float | None = None,
    patience: int = RnnOptions.patience,
    dropout: float = RnnOptions.dropout,
    learning_rate: float | None = None,
    batch_size: int = RnnOptions.batch_size,
    bptt: int = RnnOptions.bptt,
    seed: int = RnnOptions.seed,
    units: Units = "words",
    vietnamese: bool = False,
    lowercase: bool = False,
    min_count: int = RnnOptions.min_count,
    vocabulary_size: int = RnnOptions.max_vocabulary,
    vocabulary: AnyPath | Iterable[str] | None = None,
    encoding: str = "utf-8",
    output: AnyPath | None = None,
    checkpoint: AnyPath | None = None,
    plot: AnyPath | None = None,
    device: str | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> LanguageModel:
    """Train a recurrent model, and return its best epoch. `chuviet lm train --help` explains each option.

    `corpus` is as for LanguageModel.train. The same call resumes an interrupted run from `checkpoint`.
    By default that is `output` + ".checkpoint", which is removed once the model is saved.
    """
    options = RnnOptions(
        cell, size, layers, tied, min_count, vocabulary_size, epochs, minutes, patience,
        batch_size=batch_size, bptt=bptt, learning_rate=learning_rate, dropout=dropout,
        seed=seed, device=device,
    )  # fmt: skip
    preparation = Preparation(units, vietnamese, lowercase).check()
    model_path, plot_path = (Path(path) if path else None for path in (output, plot))
    own_checkpoint = None if checkpoint else checkpoint_beside(model_path)
    checkpoint_path = Path(checkpoint) if checkpoint else own_checkpoint
    text = Corpus(corpus, encoding)
    for path in (model_path, plot_path, checkpoint_path):
        text.protect(path)
    _check_outputs(model_path, plot_path, checkpoint_path)
    for file in filter(holds_counts, text.files):
        raise InputError(f"{file} is a model or counts file, and an RNN learns from text")

    require("torch", "train")
    from chuviet.training._device import torch_threads

    with torch_threads(threads):
        allowed = allowed_words(vocabulary, preparation, encoding)
        sentences = _Sentences(text.blocks(), preparation, allowed)
        check = (
            None if dev is None else _Sentences(read_held_out(dev, encoding, output), preparation, allowed)
        )
        with stage(f"Training {cell.upper()}", _PROGRESS_STEPS, shown=progress) as advance:
            onnx, words, report = fit(
                sentences, options, dev=check, checkpoint=checkpoint_path, progress=_bar(advance)
            )
    manifest = {
        "preparation": preparation._asdict(),
        "sources": [name_of(Path(file.name)) for file in text.files],
        "options": report.pop("options"),
        "training": report,
    }
    container = build(partial(write_rnn, onnx=onnx, vocabulary=words, manifest=manifest), model_path)
    if plot_path:
        plot_learning_curve(report, cell.upper(), plot_path)
    if own_checkpoint:
        own_checkpoint.unlink(missing_ok=True)  # `fit` has refused one that is not this run's
    return LanguageModel._of(StoredRnn(container))


def _check_outputs(model: Path | None, plot: Path | None, checkpoint: Path | None) -> None:
    """Refuse now what would otherwise fail after hours of work."""
    if model:
        check_neural_destination(model)
        if is_stream(model):
            raise InputError(f"cannot write {model}: a model in training needs an ordinary file")
    if plot:
        check_plot(plot)
    named = [path.resolve() for path in (model, plot, checkpoint) if path]
    if len(set(named)) < len(named):
        raise InputError("the model, the checkpoint and the plot each need a file of their own")


class _Sentences:
    """Held in memory, since training reads them twice and a pipe can be read only once."""

    def __init__(self, blocks: Iterable[bytes], preparation: Preparation, allowed: str | None) -> None:
        self._blocks = [preparation.apply(block) for block in blocks]
        self._allowed = None if allowed is None else set(allowed.split(" "))

    def __iter__(self) -> Iterator[list[str]]:
        allowed = self._allowed
        for block in self._blocks:
            for words in split_sentences(block):
                yield words if allowed is None else [word if word in allowed else "<unk>" for word in words]


def _bar(advance: Callable[[int], None]) -> Callable[[RnnProgress], None]:
    shown = 0

    def update(progress: RnnProgress) -> None:
        nonlocal shown
        reached = int(progress.fraction * _PROGRESS_STEPS)
        advance(reached - shown)
        shown = reached

    return update
