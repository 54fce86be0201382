"""Pictures of counts and perplexities, drawn without a display."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from chuviet._extras import require
from chuviet._files import atomic_file, check_output
from chuviet.errors import InputError
from chuviet.lm._arrays import Array

_MAX_LABELLED_WORDS = 150


def check_plot(path: Path) -> None:
    require("matplotlib", "plot")
    if path.suffix.lower() not in (".png", ".svg", ".pdf", ".jpg", ".jpeg"):
        raise InputError(f"{path}: a plot's name must end in .png, .svg, .pdf or .jpg")
    check_output(path)


def _new_axes(path: Path, size: tuple[float, float]) -> Any:
    check_plot(path)
    return require("matplotlib.figure", "plot").Figure(figsize=size, layout="constrained").subplots()


def _save(axes: Any, path: Path) -> None:
    with atomic_file(path) as file:
        axes.figure.savefig(file, format=path.suffix[1:].lower(), dpi=120)


def plot_heat_map(words: list[str], counts: Array, path: Path) -> None:
    side = 3 + 0.2 * min(len(words), _MAX_LABELLED_WORDS)
    axes = _new_axes(path, (side + 1, side))
    scale = require("matplotlib.colors", "plot").LogNorm(1, max(int(counts.max()), 2))
    axes.figure.colorbar(axes.imshow(counts, norm=scale), label="count")
    if len(words) <= _MAX_LABELLED_WORDS:
        # Words are the user's text: a pair of dollar signs must not become a formula.
        axes.set_xticks(range(len(words)), words, rotation=90, parse_math=False)
        axes.set_yticks(range(len(words)), words, parse_math=False)
    axes.set(xlabel="next word", ylabel="word")
    _save(axes, path)


def plot_learning_curve(report: Mapping[str, Any], title: str, path: Path) -> None:
    axes = _new_axes(path, (6, 4))
    curve = report["curve"]
    epochs = [point["epoch"] for point in curve]
    for key, label in (("train_perplexity", "training sample"), ("dev_perplexity", "dev")):
        axes.plot(epochs, [point[key] for point in curve], marker="o", label=label)
    kept = f"kept: epoch {report['best_epoch']}, {report['dev_perplexity']:.1f}"
    axes.axvline(report["best_epoch"], color="grey", linestyle=":", label=kept)
    axes.set(xlabel="epoch", ylabel="perplexity, each line alone", title=title)
    axes.locator_params("x", integer=True, min_n_ticks=1)
    axes.legend()
    _save(axes, path)


def plot_perplexities(
    by_method: Mapping[str, Mapping[int, float]], by_model: Mapping[str, float], path: Path
) -> None:
    """A finished model is drawn as a level line across the orders."""
    axes = _new_axes(path, (7, 4.5))
    for method, by_order in by_method.items():
        finite = {order: value for order, value in by_order.items() if math.isfinite(value)}
        label = method if len(finite) == len(by_order) else f"{method} (infinite where not drawn)"
        axes.plot(list(finite), list(finite.values()), marker="o", label=label)
    orders = sorted({order for by_order in by_method.values() for order in by_order})
    for name, value in by_model.items():
        if math.isfinite(value):
            axes.plot([orders[0] - 0.2, orders[-1] + 0.2], [value] * 2, "--", label=name.replace("$", r"\$"))
    axes.set(xlabel="order", ylabel="perplexity without unknown words", xticks=orders)
    if any(len(line.get_xdata()) for line in axes.lines):
        axes.set_yscale("log")
    axes.legend()
    _save(axes, path)
