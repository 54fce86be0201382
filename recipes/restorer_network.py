"""Train the restorer's network. Run it again to resume.

python -m recipes.restorer_network DATA WORK [--start NETWORK] [--open-only] [-o FILE]

`--start` also takes a network of a smaller size, and widens it.
"""

from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from chuviet._files import atomic_file
from chuviet.store._container import Container, ContainerWriter
from chuviet.tasks.restorer._model import BUNDLED_NETWORK
from chuviet.tasks.restorer._network_weights import NetworkWeights
from chuviet.training._device import choose_device, torch_threads
from chuviet.training.restorer._corpus import Corpus
from chuviet.training.restorer._export import load_exported
from chuviet.training.restorer._loop import Trainer
from chuviet.training.restorer._network import Architecture, RestorerNetwork
from chuviet.training.restorer._optimiser import Rates
from chuviet.training.restorer._schedule import Settings
from recipes.long_run import checkpoint_and_start, progress_after, run, run_parser
from recipes.restorer_growth import grow
from recipes.text.corpus import RESTORER_WEIGHTS, prepared_text

TABLES = Architecture(pair_width=64, words=11_000, pairs=200_000)
SIZES = {  # each has the blocks of the one before, so that a network can grow
    "small": replace(TABLES, pair_width=48),
    "medium": replace(TABLES, width=192, blocks=("conv:1", "lstm:160", "conv:2", "mlp:288")),
    "large": replace(
        TABLES,
        width=192,
        blocks=("conv:1", "mlp:384", "lstm:160", "conv:1", "mlp:384", "attention:4", "conv:2", "mlp:384"),
    ),
}
TOKENS = 1e9  # about 20 CPU hours of the large network, on a processor with bfloat16
# A batch's tokens, a step's batches and a turn's tokens. A GPU needs large batches, or it waits for Python.
CPU_SIZES, GPU_SIZES = (2_048, 8, 2_000_000), (32_768, 4, 24_000_000)
MATRIX_DECAY = 0.1
# Over this many tokens, about four passes, a pair's row fades: too soon to learn its sentences by heart.
PAIR_MEMORY = 650e6
RECORD_TURNS, RECORD_TOKENS = 10, 10_000
SQUARES = "training.squares."


def settings_for(size: str) -> Settings:
    batch_tokens, step_batches, turn_tokens = CPU_SIZES if choose_device().type == "cpu" else GPU_SIZES
    rates = Rates(decay=MATRIX_DECAY, pair_decay=batch_tokens * step_batches / PAIR_MEMORY)
    return Settings(SIZES[size], rates, RESTORER_WEIGHTS, batch_tokens, step_batches, turn_tokens)


def started_from(network: Container, train: Corpus, settings: Settings, checkpoint: Path) -> Trainer:
    made, shapes = network.manifest.get("architecture", {}), list(SIZES.values())
    made = made | {"blocks": tuple(made.get("blocks", ()))}
    smaller = shapes[: shapes.index(settings.architecture) + 1]
    if not (shape := next((shape for shape in smaller if asdict(shape) == made), None)):
        raise SystemExit(f"{network.name} is not a network of this size or a smaller one")
    weights = NetworkWeights.from_buffers(network.arrays)
    trainer = Trainer(train, settings, checkpoint, weights.vocabulary)
    model = RestorerNetwork(shape, weights.vocabulary)
    load_exported(model, weights)
    grow(model, trainer.model)
    # A gradient is a mean over its step, so its squares shrink as the steps grow.
    shrunk = (network.manifest["batch_tokens"] * network.manifest["step_batches"] / settings.step_tokens) ** 2
    for name, squares in trainer.optimiser.row_squares.items():
        squares.copy_(shrunk * torch.tensor(np.frombuffer(network.arrays[SQUARES + name], "<f4")))
    trainer.progress = progress_after(network)
    return trainer


def write_network(trainer: Trainer, settings: Settings, sources: list[str], output: Path) -> None:
    arrays = trainer.exported().to_buffers()
    for name, squares in trainer.optimiser.row_squares.items():
        arrays[SQUARES + name] = squares.cpu().numpy().astype("<f4").tobytes()
    facts = {"sources": sources, **asdict(settings), "progress": asdict(trainer.progress)}
    with atomic_file(output) as file:
        writer = ContainerWriter(file)
        for name, data in arrays.items():
            writer.add(name, data)
        writer.finish({"kind": "a restorer's network", **facts})


def main() -> None:
    parser = run_parser(__doc__, SIZES, "large", TOKENS, BUNDLED_NETWORK)
    parser.add_argument("--processes", type=int, default=1, help="of one thread each, if there is no GPU")
    options = parser.parse_args()
    train, dev = (
        Corpus.read(prepared_text(options.data, split, options.work, open_only=options.open_only))
        for split in ("train", "dev")
    )
    settings = settings_for(options.size)
    checkpoint, start = checkpoint_and_start(options, "network")
    trainer = (
        started_from(start, train, settings, checkpoint) if start else Trainer(train, settings, checkpoint)
    )
    processes = options.processes if choose_device().type == "cpu" else 1
    trainer.gradients.share_among(processes)

    def dev_accuracy() -> str:
        return f"dev accuracy {fmean(trainer.record(dev, RECORD_TOKENS).values()):.2f}"

    with torch_threads(1 if processes > 1 else None):
        run(trainer, options, dev_accuracy, RECORD_TURNS * settings.turn_tokens)
    write_network(trainer, settings, list(train.domains), options.output)


if __name__ == "__main__":
    main()
