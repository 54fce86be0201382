"""Start a restorer's network from a smaller one, so that it scores about as well before its first step.

A new unit copies an old one and nothing reads it yet, and a new block adds nothing yet. Only the layer norms
see a difference, and none if the width is a multiple of the old one.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from chuviet.training.restorer._network import Convolution, Recurrent, RestorerNetwork

# How many like parts lie end to end, by a piece of the weight's name.
OUTPUT_PARTS = {"lstm.": 4, "mix.": 2, "1.0.": 2}
INPUT_PARTS = {"join.weight": 2, "mix.weight": 3, "1.out.weight": 2}


def _parts(name: str, table: dict[str, int]) -> int:
    return next((parts for mark, parts in table.items() if mark in name), 1)


def _repeated(old: Tensor, size: int, axis: int, parts: int = 1) -> Tensor:
    units = torch.arange(size // parts) % (old.shape[axis] // parts)
    return old.unflatten(axis, (parts, -1)).index_select(axis + 1, units).flatten(axis, axis + 1)


def _widen(old: nn.Module, new: nn.Module, prefix: str = "") -> None:
    for name, weight in new.named_parameters():
        grown = _repeated(old.get_parameter(name), len(weight), 0, _parts(prefix + name, OUTPUT_PARTS))
        if weight.dim() == 2:
            parts = _parts(prefix + name, INPUT_PARTS)
            added = (weight.shape[1] - grown.shape[1]) // parts
            grown = functional.pad(grown.unflatten(1, (parts, -1)), (0, added)).flatten(1)
        weight.copy_(grown)


def _silence(layer: nn.Module) -> None:
    if isinstance(layer, Convolution):
        outputs = [weight.chunk(2)[0] for weight in layer.mix.parameters()]  # the gates stay random
    else:
        outputs = (layer.out if isinstance(layer, Recurrent) else layer[-1]).parameters()
    for weight in outputs:
        weight.zero_()


def _kind(block: nn.Module) -> tuple[type, int | None]:
    return type(block[1]), getattr(block[1], "dilation", None)


@torch.no_grad()
def grow(old: RestorerNetwork, new: RestorerNetwork) -> None:
    """Both have one vocabulary. The blocks of `old` are among those of `new`, in their order."""
    for name, table in new.tables.items():
        table.weight.copy_(_repeated(old.tables[name].weight, table.embedding_dim, 1))
    for name in ("join", "norm", "out"):
        _widen(getattr(old.encoder, name), getattr(new.encoder, name), f"{name}.")
    waiting = list(old.encoder.blocks)
    for block in new.encoder.blocks:
        if waiting and _kind(waiting[0]) == _kind(block):
            _widen(waiting.pop(0), block)
        else:
            _silence(block[1])
    assert not waiting
