"""Start a restorer's network from a smaller one, so that it scores about as well before its first step.

A new unit copies an old one and nothing reads it yet, and a new block adds nothing yet. Only the layer norms
see a difference, and none if the width is a multiple of the old one.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from chuviet.training.restorer._network import Attention, Convolution, Gated, Recurrent, RestorerNetwork


def _repeated(old: Tensor, size: int, axis: int, parts: int = 1) -> Tensor:
    units = torch.arange(size // parts) % (old.shape[axis] // parts)
    return old.unflatten(axis, (parts, -1)).index_select(axis + 1, units).flatten(axis, axis + 1)


def _widen(old: nn.Module, new: nn.Module, outputs: int = 1, inputs: int = 1) -> None:
    """Its outputs and its inputs are so many like parts, end to end."""
    for name, weight in new.named_parameters():
        grown = _repeated(old.get_parameter(name), len(weight), 0, outputs)
        if weight.dim() == 2:
            added = (weight.shape[1] - grown.shape[1]) // inputs
            grown = functional.pad(grown.unflatten(1, (inputs, -1)), (0, added)).flatten(1)
        weight.copy_(grown)


def _widen_layer(old: nn.Module, new: nn.Module) -> None:
    if isinstance(new, Convolution):
        _widen(old.mix, new.mix, outputs=2, inputs=3)  # values and gates, of three tokens
    elif isinstance(new, Recurrent):
        _widen(old.lstm, new.lstm, outputs=4)  # gates
        _widen(old.out, new.out, inputs=2)  # directions
    elif isinstance(new, Attention):
        _widen(old.mix, new.mix, outputs=3)  # queries, keys and values
        _widen(old.out, new.out)
    else:
        _widen(old[0], new[0], outputs=2)
        _widen(old[-1], new[-1])


def _silence(layer: nn.Module) -> None:
    if isinstance(layer, Convolution):
        outputs = [weight.chunk(2)[0] for weight in layer.mix.parameters()]  # the gates stay random
    else:
        outputs = (layer[-1] if isinstance(layer, Gated) else layer.out).parameters()
    for weight in outputs:
        weight.zero_()


def _grows_into(old: nn.Module, new: nn.Module) -> bool:
    match old, new:
        case Convolution(), Convolution():
            return old.dilation == new.dilation
        case Attention(), Attention():
            return old.heads == new.heads
    return type(old) is type(new)


@torch.no_grad()
def grow(old: RestorerNetwork, new: RestorerNetwork) -> None:
    """Both have one vocabulary. The blocks of `old` are among those of `new`, in their order."""
    for name, table in new.tables.items():
        table.weight.copy_(_repeated(old.tables[name].weight, table.embedding_dim, 1))
    _widen(old.encoder.join, new.encoder.join, inputs=2)  # the pairs on either side
    _widen(old.encoder.norm, new.encoder.norm)
    _widen(old.encoder.out, new.encoder.out)
    waiting = list(old.encoder.blocks)
    for block in new.encoder.blocks:
        if waiting and _grows_into(waiting[0][1], block[1]):
            norm, layer = waiting.pop(0)
            _widen(norm, block[0])
            _widen_layer(layer, block[1])
        else:
            _silence(block[1])
    assert not waiting
