"""The learning curve of an RNN training report. Needs matplotlib, but not torch."""

import os
from collections.abc import Mapping
from typing import Any

from chuviet.errors import ChuvietError
from chuviet.training import require_extra


def require_plotting() -> None:
    """Call before training, so that a missing matplotlib is not found out an hour later."""
    require_extra("plot", "plotting a learning curve", "matplotlib")


def plot_learning_curve(report: Mapping[str, Any], path: str | os.PathLike[str]) -> None:
    """Draw perplexity by epoch, in the image format that the suffix of `path` names."""
    require_plotting()
    from matplotlib.figure import Figure  # Unlike pyplot, it needs no display and keeps no global state.
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    curve = report["curve"]
    epochs = [point["epoch"] for point in curve]
    for key, label in (("train_perplexity", "training sample"), ("dev_perplexity", "dev")):
        axes.plot(epochs, [point[key] for point in curve], marker="o", label=label)
    kept = f"kept: epoch {report['best_epoch']}, {report['dev_perplexity']:.1f}"
    axes.axvline(report["best_epoch"], color="grey", linestyle=":", label=kept)
    axes.set(xlabel="epoch", ylabel="perplexity, each line alone", title=report["options"]["cell"].upper())
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.grid(alpha=0.3)
    axes.legend()
    try:
        figure.savefig(path, dpi=150)
    except (OSError, ValueError) as error:
        raise ChuvietError(f"cannot write the plot {path}: {error}") from error
