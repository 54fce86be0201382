"""The recurrent network, its training loss and its exact perplexity."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from chuviet.lm.rnn._network import BOS
from chuviet.training.rnn._options import RnnOptions

_CELLS = {"rnn": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}
# The logit of `<s>`. Its probability is exactly 0 in float32, without the NaNs that -inf would breed.
_NEVER = -1e4
_PADDING = -1
_SAMPLING_POWER = 0.75  # of a word's count, as in word2vec's negative sampling (Mikolov et al. 2013)
_FIRST_DEVIATION = 0.05  # of the random embeddings. No tuning is on record.


def inclusion_probabilities(counts: Tensor, samples: int) -> Tensor:
    """Each word's chance of joining a sampled softmax of about `samples` words; 1 for frequent words."""
    if not 0 < samples < len(counts):
        return torch.ones(len(counts))
    weights = (counts.double() + 1) ** _SAMPLING_POWER
    scale = samples / weights.sum()
    for _ in range(50):  # Hand what the cap at 1 takes from frequent words to the others.
        scale *= samples / (weights * scale).clamp(max=1).sum()
    return (weights * scale).clamp(max=1).float()


class Network(nn.Module):
    """Embedding, recurrent layers and softmax. A state is [layers, parts, rows, size]; LSTMs have 2 parts."""

    inclusion: Tensor

    def __init__(self, options: RnnOptions, counts: Tensor) -> None:
        super().__init__()
        self.options = options
        size = options.size
        self.embedding = nn.Parameter(torch.randn(len(counts), size) * _FIRST_DEVIATION)
        self.output = (
            self.embedding
            if options.tied
            else nn.Parameter(torch.randn(len(counts), size) * _FIRST_DEVIATION)
        )
        self.layers = nn.ModuleList(_CELLS[options.cell](size, size) for _ in range(options.layers))
        # Starting as the unigram model saves the steps that would be spent on learning it.
        bias = ((counts + 1) / (counts + 1).sum()).log().float()
        bias[BOS] = _NEVER
        self.bias = nn.Parameter(bias)
        self.register_buffer("inclusion", inclusion_probabilities(counts, options.samples), persistent=False)

    def blank_state(self, rows: int) -> Tensor:
        parts = 2 if self.options.cell == "lstm" else 1
        return self.bias.new_zeros(self.options.layers, parts, rows, self.options.size)

    def loss(self, inputs: Tensor, targets: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The mean sampled-softmax loss of `targets` after `inputs`, both [time, rows], and the next state.

        Words join the softmax independently, and every logit is lowered by the log of its word's chance of
        joining. That is the exact posterior of which candidate is the target, so the optimum is the same
        as the full softmax's (Jean et al. 2015, "On Using Very Large Target Vocabulary").
        """
        targets = targets.flatten()
        sampled = (torch.rand_like(self.inclusion) < self.inclusion).nonzero().flatten()
        wanted = [inputs.flatten(), targets, sampled]
        if self.options.tied:  # One look-up, because each costs a gradient the size of the whole table.
            rows = functional.embedding(torch.cat(wanted), self.embedding)
            embedded, target_rows, sampled_rows = torch.split(rows, [len(ids) for ids in wanted])
        else:
            embedded = functional.embedding(wanted[0], self.embedding)
            target_rows, sampled_rows = (functional.embedding(ids, self.output) for ids in wanted[1:])
        features, state = self._read(embedded.view(*inputs.shape, -1), state)
        features = features.flatten(0, 1)

        bias = self.bias - self.inclusion.log()
        right = (features * target_rows).sum(1) + bias[targets]
        rivals = functional.linear(features, sampled_rows, bias[sampled])
        rivals = rivals.masked_fill(targets[:, None] == sampled, _NEVER)
        return -torch.cat([right[:, None], rivals], 1).log_softmax(1)[:, 0].mean(), state

    @torch.no_grad()
    def perplexity(self, lines: Sequence[NDArray[np.int32]], rows: int = 32, window: int = 32) -> float:
        """Exact perplexity, with each line read alone from a blank state."""
        lines = sorted(lines, key=len)
        total = 0.0
        for first in range(0, len(lines), rows):
            batch = [torch.tensor(line, dtype=torch.int64) for line in lines[first : first + rows]]
            targets = nn.utils.rnn.pad_sequence(batch, padding_value=_PADDING).to(self.bias.device)
            inputs = torch.cat([torch.full_like(targets[:1], BOS), targets[:-1].clamp(min=0)])
            state = self.blank_state(len(batch))
            for read, wanted in zip(torch.split(inputs, window), torch.split(targets, window), strict=True):
                features, state = self._read(self.embedding[read], state)
                real = wanted != _PADDING
                logits = functional.linear(features[real], self.output, self.bias)
                total += functional.cross_entropy(logits, wanted[real], reduction="sum").item()
        try:
            return math.exp(total / sum(map(len, lines)))
        except OverflowError:
            return math.inf

    def _read(self, values: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """Run the layers over `values` [time, rows, size]."""
        states = []
        for layer, parts in zip(self.layers, state, strict=True):
            # Dropping recurrent weights regularises the recurrence and keeps the fused kernel (Merity et
            # al. 2018, "Regularizing and Optimizing LSTM Language Models").
            recurrent = layer.get_parameter("weight_hh_l0")
            weights = {"weight_hh_l0": self._drop(recurrent, recurrent.shape, self.options.dropout / 2)}
            before = tuple(parts.split(1)) if len(parts) > 1 else parts
            values, after = torch.func.functional_call(layer, weights, (self._drop_units(values), before))
            states.append(torch.cat(after) if len(parts) > 1 else after)
        return self._drop_units(values), torch.stack(states)

    def _drop_units(self, values: Tensor) -> Tensor:
        # One mask for all time steps (Gal and Ghahramani 2016), which is also far cheaper to draw.
        return self._drop(values, values.shape[1:], self.options.dropout)

    def _drop(self, values: Tensor, shape: torch.Size, rate: float) -> Tensor:
        if not self.training or rate == 0:
            return values
        return values * torch.rand(shape, device=values.device).ge_(rate).div_(1 - rate)
