"""Making a restorer from a user's own accented text."""

import math
import tempfile
import zlib
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from chuviet._extras import require
from chuviet._files import AnyPath
from chuviet._parallel import thread_count
from chuviet._progress import stage
from chuviet.errors import InputError, ModelError
from chuviet.lm._corpus import Corpus, CorpusLike
from chuviet.lm.ngram._saving import check_destination
from chuviet.tasks.restorer._array_names import CASE_SHARES, ENGLISH
from chuviet.tasks.restorer._model import RestorerModel, bundled_model
from chuviet.tasks.restorer._restorer import open_restorer
from chuviet.training.restorer._adaptation import adapt_network
from chuviet.training.restorer._ngrams import adapt_ngrams, likeliest_weight, train_ngrams
from chuviet.training.restorer._text import find_slips, is_fully_accented, model_sentences

NGRAM_BYTES = 32_000_000
# No tuning is on record for these three.
DEFAULT_WEIGHT = 0.3  # of a text that is too short to tune its own weight on
PASSES, ANNEALED_SHARE = 3, 0.8  # the rates fall over this last share of the passes
# With fewer held-out sentences than this, a tuned weight would be noise.
LEAST_DEV, MOST_DEV = 20, 5000


class RestorerTraining(NamedTuple):
    sentences: int
    skipped_sentences: int
    """Left out because they lack marks."""
    weight: float
    """The text's share of the n-gram model: 1 for a restorer trained in full."""


def train_restorer(
    corpus: CorpusLike,
    output: AnyPath,
    *,
    base: AnyPath | None = None,
    full: bool = False,
    fast: bool = False,
    weight: float | None = None,
    minutes: float | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    progress: bool = False,
) -> RestorerTraining:
    """Adapt a restorer to accented text, or with `full`, train a new one on that text alone.

    `base` is the restorer to adapt, by default the bundled one, and `weight` the text's share, by default
    tuned. `fast` leaves the network out.
    A new network needs the `train` extra, trains for three passes or `minutes`, and resumes if stopped.
    """
    new_network = full and not fast
    if full and (base or weight is not None):
        raise InputError("a base and a weight are for adapting, not for training in full")
    if weight is not None and not 0 < weight < 1:
        raise InputError("the weight must be between 0 and 1")
    if minutes is not None and not (new_network and minutes > 0):
        raise InputError("minutes limit the training of a new network, and must be above 0")
    for module in ("torch", "onnx") if new_network else ():
        require(module, "train")
    text, path, workers = Corpus(corpus, encoding), Path(output), thread_count(threads)
    check_destination(path, compact=True)
    text.protect(path)
    sentences, skipped = _accented_sentences(text)
    start, checkpoint = _open_base(base), path.with_name(f"{path.name}.work") / "checkpoint.pt"

    with tempfile.TemporaryDirectory() as name:
        file = _write_lines(Path(name, "all.txt"), sentences)
        with stage("Training n-grams", shown=progress):
            if full:
                weight, ngrams = 1.0, train_ngrams([file], NGRAM_BYTES, workers)
                # Few corpora quote enough English to learn it from.
                ngrams = ngrams._replace(facts={**ngrams.facts, ENGLISH: start.english})
            else:
                train, dev = _held_apart(sentences)
                weight = weight or (likeliest_weight(start, train, dev, workers) if dev else DEFAULT_WEIGHT)
                ngrams = adapt_ngrams(start, file, weight, workers)
        network = {}
        if not (fast or full) and start.network_arrays:
            network = adapt_network(start.network_arrays, sentences, weight)
        elif new_network:
            network = _train_network(file, checkpoint, minutes or math.inf, threads, progress)
    ngrams.save(path, network)
    if new_network:
        checkpoint.unlink()
        with suppress(OSError):  # the user keeps something there
            checkpoint.parent.rmdir()
    return RestorerTraining(len(sentences), skipped, weight)


def _open_base(path: AnyPath | None) -> RestorerModel:
    model, rescoring = open_restorer(path)
    if rescoring or CASE_SHARES not in model.ngram.extras:
        raise ModelError(f"{path} is not a restorer; make one with `chuviet train restorer`")
    return model


def _accented_sentences(text: Corpus) -> tuple[list[str], int]:
    ngram = bundled_model().ngram
    frequencies = memoryview(ngram.native.distribution(ngram.state_after([], bos=False))).cast("f")
    counts = Counter(
        {word: round(10 ** (8 + log)) for word, log in zip(ngram.words, frequencies, strict=True)}
    )
    slips = find_slips(counts)
    found = dict.fromkeys(model_sentences(text.blocks()))
    kept = [sentence for sentence in found if is_fully_accented(sentence, slips)]
    if all(map(str.isascii, kept)):
        raise InputError(f"{text.name} has no fully accented Vietnamese sentence to learn from")
    return kept, len(found) - len(kept)


def _held_apart(sentences: list[str]) -> tuple[list[str], list[str]]:
    """About a tenth for dev, chosen by hash so that every run holds out the same sentences."""
    every = max(10, len(sentences) // MOST_DEV)
    train: list[str] = []
    dev: list[str] = []
    for sentence in sentences:
        (train if zlib.crc32(sentence.encode()) % every else dev).append(sentence)
    return (train, dev) if len(dev) >= LEAST_DEV else (sentences, [])


def _write_lines(file: Path, lines: list[str]) -> Path:
    with file.open("w", encoding="utf-8") as stream:
        stream.writelines(f"{line}\n" for line in lines)
    return file


def _train_network(
    file: Path, checkpoint: Path, minutes: float, threads: int | None, progress: bool
) -> dict[str, bytes]:
    from chuviet.training._device import torch_threads
    from chuviet.training.restorer import _corpus
    from chuviet.training.restorer._loop import Trainer
    from chuviet.training.restorer._schedule import Progress, Settings

    trainer = Trainer(_corpus.Corpus.read({"text": file}), Settings(), checkpoint)
    with torch_threads(threads), stage("Training the network", 1000, shown=progress) as advance:
        shown = 0

        def show(state: Progress) -> None:
            nonlocal shown
            advance(round(1000 * state.done) - shown)
            shown = round(1000 * state.done)

        tokens = PASSES * trainer.pass_tokens
        trainer.finish(seconds=60 * minutes, tokens=tokens, annealed=ANNEALED_SHARE, on_turn=show)
    return trainer.exported().to_buffers()
