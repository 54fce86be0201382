"""The training loop: AdamW with annealing, weight averaging, early stopping and resumption."""

import copy
import math
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch

from chuviet.errors import ChuvietError
from chuviet.training._checkpoint import Checkpoint
from chuviet.training._device import choose_device, has_bfloat16
from chuviet.training.rnn._data import Corpus, Epoch
from chuviet.training.rnn._network import Network
from chuviet.training.rnn._options import RnnOptions, RnnProgress

# No tuning of these is on record.
_ADAM_BETAS = (0.9, 0.995)
_WARM_UP = 0.01  # Of the run.
_FINAL_RATE = 0.1  # Of the peak. Averaging removes the noise that is left.
_AVERAGE_EVERY = 8  # Steps. Neighbouring steps differ too little to be worth a pass over the weights.
_AVERAGE_RECENCY = 12  # The average leans on about the last twelfth of the steps so far.
_TRAIN_SAMPLE = 5_000  # Tokens behind the training side of the learning curve.


@dataclass
class Position:
    """How far a run has come."""

    epoch: int = 0
    step: int = 0
    """Within the epoch."""
    total_steps: int = 0
    seconds: float = 0.0
    loss: float = 0.0
    best_epoch: int = 0
    curve: list[dict[str, float]] = field(default_factory=list)


class Trainer:
    """One run. Every random choice follows from the seed and the position, so resuming changes nothing."""

    def __init__(
        self, options: RnnOptions, words: int, train: Corpus, dev: Corpus, checkpoint: Checkpoint
    ) -> None:
        self._options, self._train, self._checkpoint = options, train, checkpoint
        self._dev_lines = dev.sample(options.dev_tokens)
        self.device = choose_device(options.device)
        self._bfloat16 = has_bfloat16(self.device)
        self.position = Position()

        torch.manual_seed(options.seed)
        counts = torch.from_numpy(np.bincount(train.ids, minlength=words))
        self._network = Network(options, counts).to(self.device)
        self._average = copy.deepcopy(self._network).eval()
        self.best = copy.deepcopy(self._average)
        self._state = self._network.blank_state(0)
        weights = list(self._network.parameters())
        groups = [
            {"params": [w for w in weights if w.dim() > 1], "weight_decay": options.weight_decay},
            {"params": [w for w in weights if w.dim() == 1], "weight_decay": 0.0},
        ]
        self._optimizer = torch.optim.AdamW(groups, betas=_ADAM_BETAS, fused=True)

        saved = checkpoint.load()
        if saved:
            self._restore(saved)
        self._started_at = time.monotonic() - self.position.seconds
        if not saved:
            self._save()  # Find out now, not after a minute, that the path cannot be written.

    def run(self, progress: Callable[[RnnProgress], None]) -> str:
        """Train until a limit is met, and name it. The result is then in `best`."""
        options, position = self._options, self.position
        while not (limit := self._limit_met()):
            random = np.random.default_rng([options.seed, position.epoch])
            epoch = Epoch(self._train, options.batch_size, options.bptt, options.passage_words, random)
            number = position.epoch + 1
            while position.step < len(epoch):
                self._step(epoch)
                if self._checkpoint.is_due:
                    self._save()
                progress(self._progress(number, self._fraction(len(epoch))))
                if self._time_used() >= 1:
                    break
            fraction = self._fraction(len(epoch))
            self._finish_epoch()
            self._save()
            progress(self._progress(number, fraction))
        return limit

    def _limit_met(self) -> str | None:
        position = self.position
        if position.epoch >= self._options.epochs:
            return "epochs"
        if position.epoch - position.best_epoch >= self._options.patience:
            return "patience"
        return "minutes" if position.curve and self._time_used() >= 1 else None

    def _time_used(self) -> float:
        return self.position.seconds / (60 * (self._options.minutes or math.inf))

    def _fraction(self, steps: float, ahead: float = 0) -> float:
        epochs = self.position.epoch + (self.position.step + ahead) / steps
        return min(1.0, max(epochs / self._options.epochs, self._time_used()))

    def _progress(self, epoch: int, fraction: float) -> RnnProgress:
        curve = self.position.curve
        return RnnProgress(
            fraction, epoch, self.position.loss, curve[-1]["dev_perplexity"] if curve else None
        )

    def _step(self, epoch: Epoch) -> None:
        options, position = self._options, self.position
        torch.manual_seed(int(np.random.default_rng([options.seed, position.total_steps, 1]).integers(2**63)))
        fraction = self._fraction(len(epoch), ahead=0.5)
        for group in self._optimizer.param_groups:
            group["lr"] = options.peak_rate * min(fraction / _WARM_UP, 1 - (1 - _FINAL_RATE) * fraction)

        inputs, targets, fresh = (torch.tensor(a, device=self.device) for a in epoch.batch(position.step))
        if position.step == 0:
            self._state = self._network.blank_state(len(fresh))
        with torch.autocast(self.device.type, torch.bfloat16) if self._bfloat16 else nullcontext():
            loss, state = self._network.loss(inputs, targets, self._state.masked_fill(fresh[:, None], 0))
        self._state = state.detach().float()  # The truncation of back-propagation.
        self._optimizer.zero_grad()
        torch.autograd.backward(loss)
        norm = torch.nn.utils.clip_grad_norm_(self._network.parameters(), options.clip).item()

        position.step += 1
        position.total_steps += 1
        position.loss += (loss.item() - position.loss) / min(position.total_steps, 50)
        # Guessing uniformly loses log |V|, and the network starts out better than that.
        if not (math.isfinite(norm) and position.loss < 3 * math.log(len(self._network.bias))):
            raise self._diverged(f"the loss is {loss.item():.3g}")
        self._optimizer.step()
        if position.total_steps % _AVERAGE_EVERY == 0:
            self._update_average()
        position.seconds = time.monotonic() - self._started_at

    @torch.no_grad()
    def _update_average(self) -> None:
        # Polynomial-decay averaging (Shamir and Zhang 2013) suits a run of any length.
        share = _AVERAGE_RECENCY / (_AVERAGE_RECENCY + self.position.total_steps // _AVERAGE_EVERY)
        for mean, weight in zip(self._average.parameters(), self._network.parameters(), strict=True):
            mean.lerp_(weight, share)

    def _finish_epoch(self) -> None:
        position = self.position
        self._update_average()
        dev = self._average.perplexity(self._dev_lines)
        train = self._average.perplexity(self._train.sample(_TRAIN_SAMPLE))
        if not (math.isfinite(dev) and train < len(self._network.bias) ** 3):
            raise self._diverged(f"the perplexity is {max(train, dev):.3g}")
        position.epoch += 1
        position.step = 0
        position.seconds = time.monotonic() - self._started_at
        if all(dev < point["dev_perplexity"] for point in position.curve):
            position.best_epoch = position.epoch
            self.best.load_state_dict(self._average.state_dict())
        position.curve.append(
            {
                "epoch": position.epoch,
                "steps": position.total_steps,
                "seconds": round(position.seconds, 1),
                "train_perplexity": train,
                "dev_perplexity": dev,
            }
        )

    def _diverged(self, symptom: str) -> ChuvietError:
        return ChuvietError(
            f"training diverged in epoch {self.position.epoch + 1}, step {self.position.step}: {symptom}. "
            f"Train again with a learning rate below {self._options.peak_rate:g}"
        )

    def _parts(self) -> dict[str, torch.nn.Module | torch.optim.Optimizer]:
        return {
            "network": self._network,
            "average": self._average,
            "best": self.best,
            "optimizer": self._optimizer,
        }

    def _save(self) -> None:
        parts = {name: part.state_dict() for name, part in self._parts().items()}
        self._checkpoint.save({**parts, "position": asdict(self.position), "state": self._state})

    def _restore(self, saved: dict[str, Any]) -> None:
        for name, part in self._parts().items():
            part.load_state_dict(saved[name])
        self.position = Position(**saved["position"])
        self._state = saved["state"].to(self.device)
