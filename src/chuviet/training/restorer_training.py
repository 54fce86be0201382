"""Train the restorer's network for a set time, with checkpoints that resume."""

import json
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch

from chuviet._files import atomic_file
from chuviet.errors import ChuvietError
from chuviet.tasks._network_features import Vocabulary
from chuviet.tasks._network_marks import CASELESS
from chuviet.training.restorer_batches import Sentences, Typist
from chuviet.training.restorer_corpus import Corpus, build_vocabulary
from chuviet.training.restorer_model import Architecture, RestorerModel
from chuviet.training.restorer_optimiser import Optimiser, Rates

WARM_UP_STEPS = 40
# The rates hold, then fall in a line to zero over this share of the run.
ANNEALED_SHARE = 0.8


@dataclass(frozen=True)
class Settings:
    """The run ends after `seconds` or `passes`, whichever comes first. Only `passes` repeats exactly."""

    seconds: float = math.inf
    passes: float = 3.0
    architecture: Architecture = field(default_factory=Architecture)
    rates: Rates = field(default_factory=Rates)
    weights: Mapping[str, float] = field(default_factory=dict)  # how often a pass sees a domain; else 1
    batch_tokens: int = 4096
    turn_tokens: int = 2_000_000  # drawn and shuffled at a time; a checkpoint follows
    report_seconds: float = 600.0
    report_tokens: int = 20_000  # of each dev domain; the last report reads them whole
    seed: int = 0


@dataclass
class Progress:
    done: float = 0.0  # the share of the schedule
    turns: int = 0
    steps: int = 0
    tokens: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    loss: float = 0.0  # a token, over the last turn


def accuracy(model: RestorerModel, sentences: Sentences) -> float:
    """The percentage of words that the network alone gets right."""
    right = total = 0
    for tokens, targets in sentences.batches(2048):
        is_word = tokens.cases != CASELESS
        right += int((model.predict(tokens) == targets)[is_word].sum())
        total += int(is_word.sum())
    return round(100 * right / max(total, 1), 2)


class Trainer:
    """Keeps checkpoint.pt in `folder`, and its reports in history.jsonl."""

    def __init__(self, train: Corpus, dev: Corpus, settings: Settings, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._pass_tokens = train.weighted_size(settings.weights)
        folder.mkdir(parents=True, exist_ok=True)
        checkpoint = folder / "checkpoint.pt"
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True) if checkpoint.exists() else None
        shape = settings.architecture
        if saved is None:
            vocabulary = build_vocabulary(train, settings.weights, shape.words, shape.pairs)
        elif saved["architecture"] != asdict(shape):
            raise ChuvietError(f"{checkpoint} is of another architecture: remove it, or use another folder")
        else:
            vocabulary = Vocabulary.from_arrays({name: a.numpy() for name, a in saved["vocabulary"].items()})
        self._train, self._dev = Typist(train, vocabulary), Typist(dev, vocabulary)
        self._dev_domains = list(dev.domains)

        torch.manual_seed(settings.seed)
        self.model = RestorerModel(shape, vocabulary).to("cuda" if torch.cuda.is_available() else "cpu")
        self._optimiser = Optimiser(self.model, settings.rates)
        self.progress = Progress()
        if saved is not None:
            self.model.load_state_dict(saved["model"])
            self._optimiser.load_state_dict(saved["optimiser"])
            self.progress = Progress(**saved["progress"])

    def run(self, on_turn: Callable[[Progress], None] = lambda _: None) -> dict[str, Any]:
        """Train to the end, and return the last report. A resumed run has `seconds` for what is left."""
        # Vanishing LSTM gradients become denormal numbers, which are many times slower.
        torch.set_flush_denormal(True)
        try:
            self._run_turns(on_turn)
        finally:
            torch.set_flush_denormal(False)
        return self._report(None)

    def _run_turns(self, on_turn: Callable[[Progress], None]) -> None:
        settings, progress = self._settings, self.progress
        started = reported = time.monotonic()
        done_before = progress.done

        def done() -> float:
            by_clock = done_before + (1 - done_before) * (time.monotonic() - started) / settings.seconds
            return min(1.0, max(by_clock, progress.tokens / (settings.passes * self._pass_tokens)))

        while progress.done < 1:
            self._turn(done)
            self._save()
            on_turn(progress)
            if progress.done < 1 and time.monotonic() - reported >= settings.report_seconds:
                self._report(settings.report_tokens)
                reported = time.monotonic()

    def _turn(self, done: Callable[[], float]) -> None:
        settings, progress = self._settings, self.progress
        clock, cpu, tokens = time.monotonic(), time.process_time(), progress.tokens
        size = min(settings.turn_tokens, math.ceil(self._pass_tokens))
        sentences = self._train.draw(settings.weights, size, progress.turns, settings.seed)
        batches = list(sentences.batches(settings.batch_tokens))
        total = 0.0
        for index in np.random.default_rng([settings.seed, progress.turns, 2]).permutation(len(batches)):
            loss = self.model.loss(batches[index])
            total += loss.item()
            if not math.isfinite(total):
                raise ChuvietError(
                    f"the loss diverged at step {progress.steps}: lower the rates and run again; "
                    f"the last checkpoint in {self._folder} is unharmed"
                )
            torch.autograd.backward(loss / settings.batch_tokens)
            progress.steps += 1
            self._optimiser.step(min(progress.steps / WARM_UP_STEPS, 1, (1 - progress.done) / ANNEALED_SHARE))
            progress.tokens += batches[index].targets.size
            progress.done = done()
            if progress.done >= 1:
                break
        progress.turns += 1
        progress.loss = total / max(progress.tokens - tokens, 1)
        progress.seconds += time.monotonic() - clock
        progress.cpu_seconds += time.process_time() - cpu

    def _save(self) -> None:
        state = {
            "architecture": asdict(self._settings.architecture),
            "vocabulary": {name: torch.tensor(a) for name, a in self.model.vocabulary.to_arrays().items()},
            "model": self.model.state_dict(),
            "optimiser": self._optimiser.state_dict(),
            "progress": asdict(self.progress),
        }
        with atomic_file(self._folder / "checkpoint.pt") as stream:
            torch.save(state, stream)

    def _report(self, dev_tokens: int | None) -> dict[str, Any]:
        settings = self._settings
        report = {
            "architecture": asdict(settings.architecture),
            "rates": asdict(settings.rates),
            "weights": dict(settings.weights),
            "progress": asdict(self.progress),
            "dev_tokens": dev_tokens or "all",
            "dev_accuracy": {
                name: accuracy(self.model, self._dev.stripped(name, dev_tokens)) for name in self._dev_domains
            },
        }
        with (self._folder / "history.jsonl").open("a", encoding="utf-8") as history:
            print(json.dumps(report), file=history)
        return report
