"""The options, the start and the progress line that the restorer's and the suggester's networks share."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

from chuviet.store._container import Container
from chuviet.training.restorer._schedule import Progress, Schedule

HOW_IT_RUNS = """
The rates hold until the network has seen --tokens in all, and then fall to 0 in --minutes. So `--tokens 0`
finishes a checkpoint as it stands, and a larger number carries a finished one on. Without a checkpoint,
`--start` carries on from a network that this recipe wrote. A GPU is used if there is one.
"""


def run_parser(
    summary: str, sizes: Iterable[str], size: str, tokens: float, output: Path
) -> argparse.ArgumentParser:
    """The last three are defaults."""
    parser = argparse.ArgumentParser(
        description=summary + HOW_IT_RUNS, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds corpus/")
    parser.add_argument("work", type=Path, help="a folder for the prepared text and checkpoints")
    parser.add_argument("--tokens", type=float, default=tokens, help="hold the rates until this many in all")
    parser.add_argument("--minutes", type=float, default=60, help="then anneal for this long")
    parser.add_argument("--annealed", type=float, default=1, help="or only for this last share of that time")
    parser.add_argument("--size", choices=list(sizes), default=size)
    parser.add_argument("--start", type=Path, metavar="NETWORK", help="if there is no checkpoint")
    parser.add_argument("--open-only", action="store_true", help="use the openly licensed files alone")
    parser.add_argument("--output", "-o", type=Path, default=output)
    return parser


def checkpoint_and_start(options: argparse.Namespace, name: str) -> tuple[Path, Container | None]:
    """The network to start from counts only while there is no checkpoint."""
    checkpoint = options.work / f"{'open-' * options.open_only}{name}-{options.size}.pt"
    return checkpoint, Container.open(options.start) if options.start and not checkpoint.exists() else None


def progress_after(network: Container) -> Progress:
    return Progress(**network.manifest["progress"] | {"done": 0.0, "warm_steps": 0})


def run(trainer: Schedule, options: argparse.Namespace, measure: Callable[[], str], every: int) -> None:
    """Print a line after each turn. `measure` adds to it once in `every` so many tokens, and at the end."""
    measured = trainer.progress.tokens // every

    def show(progress: Progress) -> None:
        nonlocal measured
        hours = progress.cpu_seconds / 3600
        line = f"{progress.tokens:,} tokens, {hours:.2f} CPU hours, loss {progress.loss:.4f}"
        if progress.done == 1 or progress.tokens // every > measured:
            line, measured = f"{line}, {measure()}", progress.tokens // every
        print(line, flush=True)

    trainer.hold(options.tokens, show)
    trainer.finish(seconds=60 * options.minutes, annealed=options.annealed, on_turn=show)
