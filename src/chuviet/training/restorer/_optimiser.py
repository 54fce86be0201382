"""One update rule for each kind of parameter in the restorer network."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from chuviet.training._device import has_bfloat16
from chuviet.training.restorer._network import RestorerNetwork

# Muon's own values (Jordan et al. 2024), which are also the defaults of torch.optim.Muon.
MOMENTUM, NEWTON_SCHULZ_STEPS, NEWTON_SCHULZ = 0.95, 5, (3.4445, -4.775, 2.0315)
# The root mean square that an update is given, to match Adam's (Liu et al. 2025).
UPDATE_SIZE = 0.2
MAX_GRADIENT_NORM = 1.0
# The squared gradient of a few examples. A row that has met fewer takes smaller steps.
LEAST_SQUARES = 0.01


@dataclass(frozen=True)
class Rates:
    matrices: float = 0.0025
    vectors: float = 0.003
    words: float = 0.25
    styles: float = 0.05
    pairs: float = 0.15
    forms: float = 0.25
    decay: float = 0.03  # of the matrices, times their rate
    pair_decay: float = 0.0  # the share of itself that a pair's row loses in a step


def orthogonalise(matrix: Tensor) -> Tensor:
    """Bring all singular values near 1, by the Newton-Schulz iteration of the Muon optimiser.

    torch's own Muon always iterates in bf16, which is very slow on a CPU without it.
    """
    tall = matrix.shape[0] > matrix.shape[1]
    wide: Tensor = (matrix.T if tall else matrix) / (matrix.norm() + 1e-12)
    if has_bfloat16(wide.device):
        wide = wide.bfloat16()
    linear, cubic, quintic = NEWTON_SCHULZ
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), wide, beta=linear)
    return (wide.T if tall else wide).float()


class Optimiser:
    """Muon for the encoder's matrices, Adam for its vectors, and row-wise Adagrad for the tables.

    Adagrad touches only the rows of the batch, and lets a rare row learn much from its few examples.
    """

    def __init__(self, model: RestorerNetwork, rates: Rates, step_tokens: int) -> None:
        """Gradients are means over `step_tokens`."""
        self._model, self._rates = model, rates
        self._least_squares = LEAST_SQUARES / step_tokens**2
        self._tables = {name: table.get_parameter("weight") for name, table in model.tables.items()}
        dense = dict(model.encoder.named_parameters())
        self._matrices = {name: weight for name, weight in dense.items() if weight.dim() == 2}
        self._adam = torch.optim.Adam([weight for weight in dense.values() if weight.dim() == 1], fused=True)
        self._moments = {name: torch.zeros_like(weight) for name, weight in self._matrices.items()}
        # All that a run needs beside the weights to go on at the same pace: how much each row has learned.
        self.row_squares = {name: weight.new_zeros(len(weight)) for name, weight in self._tables.items()}
        self._moments |= self.row_squares

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "moments": self._moments}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._adam.load_state_dict(state["adam"])
        for name, moment in self._moments.items():
            moment.copy_(state["moments"][name])

    @torch.no_grad()
    def step(self, pace: float) -> None:
        """Apply and clear the gradients, at `pace` times the full rates."""
        torch.nn.utils.clip_grad_norm_(self._model.encoder.parameters(), MAX_GRADIENT_NORM)
        self._adam.param_groups[0]["lr"] = pace * self._rates.vectors
        self._adam.step()
        for name, weight in self._matrices.items():
            # A convolution's values and gates are two matrices, which apart take under half the work.
            parts = 2 if name.endswith("mix.weight") else 1
            self._step_matrix(weight, self._moments[name], pace * self._rates.matrices, parts)
        if self._rates.pair_decay:
            self._tables["pairs"].mul_(1 - pace * self._rates.pair_decay)
        for name, weight in self._tables.items():
            self._step_table(weight, self._moments[name], pace * getattr(self._rates, name))
        self._model.zero_grad()

    def _step_matrix(self, weight: Tensor, momentum: Tensor, rate: float, parts: int) -> None:
        assert weight.grad is not None
        momentum.lerp_(weight.grad, 1 - MOMENTUM)
        update = torch.cat(
            [orthogonalise(part) for part in weight.grad.lerp(momentum, MOMENTUM).chunk(parts)]
        )
        weight.mul_(1 - rate * self._rates.decay).sub_(
            update, alpha=rate * UPDATE_SIZE * max(weight.shape) ** 0.5
        )

    def _step_table(self, weight: Tensor, squares: Tensor, rate: float) -> None:
        assert weight.grad is not None
        if weight.grad.is_sparse:
            gradient = weight.grad.coalesce()
            rows, values = gradient.indices()[0], gradient.values()
        else:
            rows, values = torch.arange(len(weight), device=weight.device), weight.grad
        squares.index_add_(0, rows, values.square().mean(dim=1))
        weight.index_add_(0, rows, values * (-rate * (squares[rows] + self._least_squares).rsqrt())[:, None])
