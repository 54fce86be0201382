"""One training run, from lists of words to an ONNX graph. torch is imported only when training starts."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from chuviet._extras import require
from chuviet.errors import InputError
from chuviet.lm.rnn._network import MARKERS
from chuviet.training._checkpoint import Checkpoint
from chuviet.training.rnn._data import Corpus, Sentences, build_vocabulary
from chuviet.training.rnn._options import RnnOptions, RnnProgress, TrainedRnn

_HELD_OUT_SHARE = 0.05
_HELD_OUT_LINES = 2_000
_MAX_WEIGHTS = 500_000_000  # An ONNX graph holds at most 2 GB.
# A run may resume with other values of these: for longer, elsewhere, or more gently after diverging.
_FREE_OPTIONS = ("epochs", "minutes", "patience", "device", "learning_rate")


def fit(
    sentences: Sentences,
    options: RnnOptions | None = None,
    *,
    dev: Sentences | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Callable[[RnnProgress], None] | None = None,
) -> TrainedRnn:
    """Train on `sentences`, token lists that are read twice, and return the epoch that did best on `dev`.

    Without `dev`, the last 5% of the lines (at most 2,000) are held out; a text of under 20 lines is
    checked against itself. Perplexities in the report are exact, with each line read alone.

    The run is saved to `checkpoint` every minute and after every epoch, and resumes from it if it exists.
    The file is left in place: delete it once the model is safely stored.
    """
    torch = require("torch", "train")
    require("onnx", "train")
    from chuviet.training.rnn._export import export
    from chuviet.training.rnn._loop import Trainer

    options = options or RnnOptions()
    vocabulary, train = _read(sentences, options)
    train, check, dev_source = _choose_dev(train, dev, vocabulary)
    file = Checkpoint(Path(checkpoint) if checkpoint else None, _identity(options, vocabulary, train, check))
    _check_size(options, len(vocabulary))
    with torch.random.fork_rng():  # The trainer reseeds torch; leave the caller's random numbers alone.
        trainer = Trainer(options, len(vocabulary), train, check, file)
        resumed_at = trainer.position.total_steps
        stopped_by = trainer.run(progress or (lambda _: None))

    position = trainer.position
    report = {
        "options": asdict(options) | {"learning_rate": options.peak_rate, "device": str(trainer.device)},
        "weights": sum(weight.numel() for weight in trainer.best.parameters()),
        "tokens": len(train.ids),
        "dev_source": dev_source,
        "dev_perplexity": position.curve[position.best_epoch - 1]["dev_perplexity"],
        "best_epoch": position.best_epoch,
        "stopped_by": stopped_by,
        "resumed_at_step": resumed_at,
        "seconds": round(position.seconds, 1),
        "curve": position.curve,
    }
    return TrainedRnn(export(trainer.best), vocabulary, report)


def _identity(options: RnnOptions, vocabulary: list[str], *texts: Corpus) -> dict[str, Any]:
    digest = hashlib.sha256(ascii(vocabulary).encode())
    for text in texts:
        digest.update(hashlib.sha256(text.ids.data).digest())
    fixed = {name: value for name, value in asdict(options).items() if name not in _FREE_OPTIONS}
    return fixed | {"text": digest.hexdigest()}


def _read(sentences: Sentences, options: RnnOptions) -> tuple[list[str], Corpus]:
    vocabulary = build_vocabulary(sentences, options.min_count, options.max_vocabulary)
    if len(vocabulary) == len(MARKERS):
        if options.min_count == 1 or not any(sentences):
            raise InputError("the training text has no words")
        raise InputError(
            f"no word occurs {options.min_count} times in the text: add text or lower the minimum count"
        )
    return vocabulary, Corpus.encode(sentences, vocabulary)


def _check_size(options: RnnOptions, words: int) -> None:
    gates = {"rnn": 1, "gru": 3, "lstm": 4}[options.cell]
    weights = options.size * (words * (1 if options.tied else 2) + options.layers * gates * 2 * options.size)
    if weights > _MAX_WEIGHTS:
        raise InputError(
            f"this network would have {weights:,} weights, and the limit is {_MAX_WEIGHTS:,}: "
            "lower its size, layers or vocabulary size"
        )


def _choose_dev(train: Corpus, dev: Sentences | None, vocabulary: list[str]) -> tuple[Corpus, Corpus, str]:
    """The text to train on, the text to check against, and where the latter came from."""
    if dev is not None:
        given = Corpus.encode(dev, vocabulary)
        if len(given.ids) == given.lines:
            raise InputError("the dev text has no words")
        return train, given, "given"
    held_out = min(int(train.lines * _HELD_OUT_SHARE), _HELD_OUT_LINES)
    if held_out:
        return *train.split(train.lines - held_out), "held out"
    return train, train, "training text"
