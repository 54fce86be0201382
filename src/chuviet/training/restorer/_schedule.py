"""A long run: hold the learning rates for as long as there is time, then anneal them."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch

from chuviet.errors import ChuvietError
from chuviet.training._checkpoint import Checkpoint
from chuviet.training._device import choose_device, without_denormals
from chuviet.training.restorer._batches import Batch
from chuviet.training.restorer._gradients import Gradients
from chuviet.training.restorer._network import Architecture, RestorerNetwork
from chuviet.training.restorer._optimiser import Optimiser, Rates

WARM_UP_STEPS = 40


@dataclass(frozen=True)
class Settings:
    architecture: Architecture = field(default_factory=Architecture)
    rates: Rates = field(default_factory=Rates)
    weights: Mapping[str, float] = field(default_factory=dict)  # how often a pass sees a domain; else 1
    batch_tokens: int = 2048  # of equally long sentences, and few enough for the processor's cache
    step_batches: int = 2
    turn_tokens: int = 2_000_000  # drawn and shuffled at a time; a checkpoint follows
    seed: int = 0

    @property
    def step_tokens(self) -> int:
        return self.batch_tokens * self.step_batches


@dataclass
class Progress:
    done: float = 0.0  # the share of `finish` that has passed
    turns: int = 0
    warm_steps: int = 0  # since the rates were last 0
    tokens: int = 0
    cpu_seconds: float = 0.0
    loss: float = 0.0  # a token, over the last turn
    history: list[dict[str, Any]] = field(default_factory=list)  # see `record`


class Schedule(ABC):
    """The turns, rates and checkpoints of a run. The recipe of the suggester's network follows them too."""

    model: RestorerNetwork
    pass_tokens: float

    def __init__(self, text: str, settings: Settings, checkpoint: Path) -> None:
        """`text` is the fingerprint of what is learned."""
        self._settings, self._folder = settings, checkpoint.parent
        self._checkpoint = Checkpoint(checkpoint, {"text": text, **asdict(settings)})

    @abstractmethod
    def _batches(self, tokens: int) -> list[Batch]:
        """Those of the turn that comes next."""

    def _begin(self, model: RestorerNetwork, saved: dict[str, Any] | None) -> None:
        self.model = model.to(choose_device())
        self.model.eval()
        self.optimiser = Optimiser(self.model, self._settings.rates, self._settings.step_tokens)
        self.gradients = Gradients(self.model, self._settings.step_tokens)
        self.progress = Progress()
        if saved:
            self.model.load_state_dict(saved["model"])
            self.optimiser.load_state_dict(saved["optimiser"])
            self.progress = Progress(**saved["progress"])

    def hold(self, tokens: float, on_turn: Callable[[Progress], None] = lambda _: None) -> None:
        """Train at the full rates until the network has seen `tokens` in all, even if it was finished."""
        progress = self.progress
        while progress.tokens < tokens:
            if progress.done:
                progress.done, progress.warm_steps = 0.0, 0
            self._turn(lambda: 1.0)
            on_turn(progress)

    def finish(
        self,
        *,
        seconds: float = math.inf,
        tokens: float = math.inf,
        annealed: float = 1.0,
        on_turn: Callable[[Progress], None] = lambda _: None,
    ) -> None:
        """Train for `seconds` or `tokens` more, and lower the rates to 0 over the last `annealed` share.

        Only `tokens` repeats exactly. A resumed run has `seconds` for what is left.
        """
        progress, started = self.progress, time.monotonic()
        done_before, tokens_before = progress.done, progress.tokens

        def pace() -> float:
            by_clock = (1 - done_before) * (time.monotonic() - started) / seconds
            progress.done = min(1.0, done_before + max(by_clock, (progress.tokens - tokens_before) / tokens))
            return min(1.0, (1 - progress.done) / annealed)

        while progress.done < 1:
            self._turn(pace)
            on_turn(progress)

    @without_denormals()
    def _turn(self, pace: Callable[[], float]) -> None:
        """`pace` gives the share of the full rates for each step, and 0 to stop."""
        settings, progress = self._settings, self.progress
        cpu, tokens, losses = self.gradients.cpu_seconds(), progress.tokens, []
        batches = self._batches(min(settings.turn_tokens, math.ceil(self.pass_tokens)))
        order = np.random.default_rng([settings.seed, progress.turns, 2]).permutation(len(batches))
        torch.manual_seed(progress.turns)
        self.model.train()
        share = pace()
        try:
            for step in np.array_split(order, -(-len(order) // settings.step_batches)):
                losses += self.gradients.add([batches[index] for index in step])
                progress.tokens += sum(batches[index].targets.size for index in step)
                progress.warm_steps += 1
                self.optimiser.step(min(progress.warm_steps / WARM_UP_STEPS, share))
                if not (share := pace()):
                    break
        finally:
            self.model.eval()
        total = torch.stack(losses).sum().item()  # only here, since it waits for a GPU
        if not math.isfinite(total):
            raise ChuvietError(
                f"the loss diverged after {progress.tokens:,} tokens: lower the rates and run again"
            )
        progress.turns += 1
        progress.loss = total / max(progress.tokens - tokens, 1)
        progress.cpu_seconds += self.gradients.cpu_seconds() - cpu
        self._save()

    def _add_to_history(self, **figures: object) -> None:
        progress = self.progress
        hours, annealed = round(progress.cpu_seconds / 3600, 2), round(progress.done, 2)
        progress.history.append(
            {"tokens": progress.tokens, "cpu_hours": hours, "annealed": annealed, **figures}
        )

    def _save(self) -> None:
        state = {
            "vocabulary": {name: torch.tensor(a) for name, a in self.model.vocabulary.to_arrays().items()},
            "model": self.model.state_dict(),
            "optimiser": self.optimiser.state_dict(),
            "progress": asdict(self.progress),
        }
        self._folder.mkdir(parents=True, exist_ok=True)
        self._checkpoint.save(state)
