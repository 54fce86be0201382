"""Making an entity tagger from a user's own labelled text."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_args

import xxhash

from chuviet._extras import require
from chuviet._files import AnyPath, name_of, protect_inputs
from chuviet._parallel import thread_count
from chuviet.errors import InputError
from chuviet.formats.entities._annotated import described
from chuviet.formats.entities._files import entity_files, read_records
from chuviet.formats.entities._records import Notes, Record, Settings
from chuviet.lm._storage import check_neural_destination
from chuviet.training._checkpoint import Checkpoint, checkpoint_beside

if TYPE_CHECKING:
    from chuviet.tasks.embeddings import WordVectors

Design: TypeAlias = Literal["spans", "crf"]
MAX_LABELS = 200
MAX_SEED = 2**32 - 1
# By default there are this many passes, or on little data enough more to see this many tokens.
EPOCHS, MOST_EPOCHS, LEAST_TOKENS = 15, 60, 400_000


class TaggerTraining(NamedTuple):
    sentences: int
    labels: list[str]
    epoch: int
    """The one that was kept, from 1."""
    dev_f1: float | None


def train_tagger(
    data: AnyPath | Iterable[AnyPath],
    output: AnyPath,
    *,
    dev: AnyPath | None = None,
    design: Design = "spans",
    characters: bool = True,
    segment: bool = False,
    vectors: "AnyPath | WordVectors | None" = None,
    as_written: bool = False,
    drop_entities: bool = False,
    epochs: int | None = None,
    seed: int = 0,
    encoding: str = "utf-8",
    threads: int | None = None,
    progress: bool = False,
    on_epoch: Callable[[int, float, float | None], None] | None = None,
) -> TaggerTraining:
    """Train on entity files or folders, with any labels, and save a model for `Tagger`.

    "spans" is the bundled model's design, with its lexicon; "crf" is a plain BiLSTM-CRF. Unless `as_written`,
    it also learns from copies without marks or capitals. The best epoch on `dev` is kept, or else the last.
    `on_epoch` gets each epoch's number, loss and dev F1. Needs the `train` extra.
    An entity that cannot be learned, such as a span's second label, is refused unless `drop_entities`.
    The same call resumes a stopped run from `output` + ".checkpoint", which is removed at the end.
    """
    if design not in get_args(Design):
        raise InputError(f"the design must be spans or crf, not {design!r}")
    if epochs is not None and epochs < 1:
        raise InputError(f"epochs must be at least 1, not {epochs}")
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"seed must be from 0 to {MAX_SEED:,}, not {seed}")
    workers, path = thread_count(threads), Path(output)
    files = [Path(data)] if isinstance(data, str | PathLike) else list(map(Path, data))
    dev_files = [] if dev is None else [Path(dev)]
    vector_files = [Path(vectors)] if isinstance(vectors, str | PathLike) else []
    check_neural_destination(path)
    checkpoint_path = checkpoint_beside(path)
    for written in (path, checkpoint_path):
        protect_inputs(written, [*files, *dev_files, *vector_files])
    settings = Settings()
    train_items = _read(files, encoding, settings)
    dev_items = _read(dev_files, encoding, settings) if dev_files else []
    labels = _labels(train_items)
    if len(labels) > MAX_LABELS:
        raise InputError(f"{_names(files)} has {len(labels):,} labels; the limit is {MAX_LABELS}")
    if dev_items and set(labels).isdisjoint(_labels(dev_items)):
        raise InputError(f"{_names(dev_files)} has none of the training labels: {', '.join(labels)}")
    if isinstance(vectors, str | PathLike):
        from chuviet.tasks.embeddings import WordVectors

        vectors = WordVectors.load(vectors)
    require("onnx", "train")
    torch = require("torch", "train")

    from chuviet.tasks.tagger._reading import Reading
    from chuviet.training._device import torch_threads, without_denormals
    from chuviet.training.tagger._examples import examples_of, spelled
    from chuviet.training.tagger._export import save_tagger
    from chuviet.training.tagger._fitting import fit, new_network

    reading = Reading(segmented=segment, restored=not as_written)
    # A label that only the dev data has can only be missed.
    known = labels + [label for label in _labels(dev_items) if label not in labels]
    train = []
    for record in train_items:
        examples = list(examples_of(record.item, known, reading))
        if sum(len(example.mentions) for example in examples) < len(record.item.spans):
            _leave_out(record, drop_entities, settings.notes)
        train += examples
    held_out = [
        each for record in dev_items for each in examples_of(record.item, known, reading, held_out=True)
    ]
    settings.notes.warn()
    if not any(example.mentions for example in train):
        raise InputError(f"{_names(files)} has no entity that holds a word")
    tokens = sum(len(example.words) for example in train)
    epochs = epochs or min(max(EPOCHS, math.ceil(LEAST_TOKENS / tokens)), MOST_EPOCHS)
    identity = {
        "data": _digest(labels, *train),
        "dev_data": _digest(*held_out),
        "vectors": _digest(vectors.words, xxhash.xxh3_128_hexdigest(vectors.vectors.tobytes()))
        if vectors
        else None,
        "design": design,
        "characters": characters,
        "segment": segment,
        "as_written": as_written,
        "epochs": epochs,
        "seed": seed,
    }
    checkpoint = Checkpoint(checkpoint_path, identity)
    with torch_threads(workers), without_denormals(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = new_network(spelled(train, reading), len(labels), design == "crf", characters, vectors)
        epoch, f1 = fit(network, train, held_out, reading, epochs, seed, checkpoint, progress, on_epoch)
    facts = {"design": design, "data": [file.name for file in files], "epoch": epoch, "seed": seed}
    save_tagger(network, labels, reading, path, facts)
    if checkpoint_path:
        checkpoint_path.unlink(missing_ok=True)  # `fit` has refused one that is not this run's
    return TaggerTraining(len(train), labels, epoch, f1)


def _digest(*parts: object) -> str:
    digest = xxhash.xxh3_128()
    for part in parts:
        digest.update(ascii(part).encode())
    return digest.hexdigest()


def _read(paths: list[Path], encoding: str, settings: Settings) -> list[Record]:
    files = [file for path in paths for file in entity_files(path, settings, encoding)]
    read = read_records(files, None, encoding, settings)
    records = [Record(record.item, record.place) for record in read]
    if not any(record.item.spans for record in records):
        raise InputError(f"{_names(paths)} has no labelled entities")
    return records


def _leave_out(record: Record, is_accepted: bool, notes: Notes) -> None:
    text, spans, _ = record.item
    cause, detail = "an entity holds no word, shares all its words with another or is too long to learn", ""
    for first, second in pairwise(spans):
        if first[:2] == second[:2]:
            cause, detail = (
                "a tagger learns only the first label of a span",
                f" ({described(text, first)} and {second.label})",
            )
            break
    if not is_accepted:
        raise record.place.error(
            f"{cause}{detail}; correct the labels, or accept the loss with --drop-entities"
        )
    notes.add(cause, f"{record.place}{detail}")


def _labels(records: list[Record]) -> list[str]:
    return sorted({span.label for record in records for span in record.item.spans})


def _names(files: list[Path]) -> str:
    return ", ".join(map(name_of, files)) or "the data"
