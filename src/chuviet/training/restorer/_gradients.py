"""A step's gradients, from one process or several.

These batches are too small for torch's threads to share well, and Python's threads wait for each other.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

import torch
from torch import Tensor

from chuviet.training._device import without_denormals
from chuviet.training.restorer._batches import Batch
from chuviet.training.restorer._network import RestorerNetwork


class Gradients:
    def __init__(self, model: RestorerNetwork, step_tokens: int) -> None:
        self._model, self._step_tokens = model, step_tokens
        self._helpers: list[Connection] = []
        self._helpers_seconds = 0.0

    def share_among(self, processes: int) -> None:
        """This process is one of them. The others have one thread each, and end when it lets go of them."""
        context = torch.multiprocessing.get_context("spawn")
        for _ in range(processes - 1):
            ours, theirs = context.Pipe()
            arguments = self._model.share_memory(), self._step_tokens, theirs
            context.Process(target=_help, args=arguments, daemon=True).start()
            theirs.close()
            self._helpers.append(ours)

    def cpu_seconds(self) -> float:
        return time.process_time() + self._helpers_seconds

    def add(self, batches: Sequence[Batch]) -> list[Tensor]:
        """Add the gradient of the mean loss to the model's, and return each batch's summed loss."""
        processes = len(self._helpers) + 1
        for first, helper in enumerate(self._helpers, 1):
            helper.send((batches[first::processes], torch.randint(1 << 62, ()).item()))
        losses = []
        for batch in batches[::processes]:
            loss = self._model.loss(batch)
            torch.autograd.backward(loss / self._step_tokens)
            losses.append(loss.detach())
        for helper in self._helpers:
            # Torch warns of a sparse tensor unless this is said.
            with torch.sparse.check_sparse_tensor_invariants(enable=False):  # type: ignore[no-untyped-call]
                their_losses, gradients, seconds = helper.recv()
            for name, gradient in gradients.items():
                self._model.get_parameter(name).grad += gradient
            losses += map(torch.tensor, their_losses)
            self._helpers_seconds += seconds
        return losses


@without_denormals()
def _help(model: RestorerNetwork, step_tokens: int, connection: Connection) -> None:
    torch.set_num_threads(1)
    gradients = Gradients(model.train(), step_tokens)
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        while True:
            batches, seed = connection.recv()
            start = time.process_time()
            torch.manual_seed(seed)
            losses = [loss.item() for loss in gradients.add(batches)]
            found = {name: weight.grad for name, weight in model.named_parameters() if batches}
            connection.send((losses, found, time.process_time() - start))
            model.zero_grad()
