"""A training checkpoint that an interruption cannot damage."""

import dataclasses
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from chuviet._files import atomic_file
from chuviet.errors import ChuvietError
from chuviet.training.rnn._data import Corpus
from chuviet.training.rnn._options import RnnOptions

_FORMAT = "chuviet RNN checkpoint 1"
# A run may resume with other values of these: for longer, elsewhere, or more gently after diverging.
_FREE_OPTIONS = ("epochs", "minutes", "patience", "device", "learning_rate")


class Checkpoint:
    """The file of one run, which is identified by its options and its text."""

    def __init__(self, path: Path, options: RnnOptions, vocabulary: Sequence[str], *texts: Corpus) -> None:
        self._path = path
        digest = hashlib.sha256(ascii(list(vocabulary)).encode())
        for text in texts:
            digest.update(hashlib.sha256(text.ids.data).digest())
        self._run = {k: v for k, v in dataclasses.asdict(options).items() if k not in _FREE_OPTIONS}
        self._run["text"] = digest.hexdigest()

    def load(self) -> dict[str, Any] | None:
        """What was last saved, or None if nothing was."""
        if not self._path.exists():
            return None
        remedy = "delete it or choose another path to start afresh"
        try:
            saved = torch.load(self._path, map_location="cpu", weights_only=True)  # Runs no code.
        except Exception as error:  # torch raises half a dozen unrelated types for a damaged file.
            raise ChuvietError(f"{self._path} is not a readable checkpoint: {remedy}") from error
        if not isinstance(saved, dict) or saved.get("format") != _FORMAT:
            raise ChuvietError(f"{self._path} is not an RNN checkpoint of this version: {remedy}")
        changed = [name for name, value in self._run.items() if saved["run"].get(name) != value]
        if changed:
            raise ChuvietError(f"{self._path} is from a run with different {', '.join(changed)}: {remedy}")
        state: dict[str, Any] = saved["state"]
        return state

    def save(self, state: dict[str, Any]) -> None:
        try:
            with atomic_file(self._path) as file:
                torch.save({"format": _FORMAT, "run": self._run, "state": state}, file)
        except (OSError, RuntimeError) as error:  # torch reports a full disk as a RuntimeError.
            cause = error.__context__ or error
            reason = cause.strerror if isinstance(cause, OSError) and cause.strerror else cause
            raise ChuvietError(f"cannot write the checkpoint {self._path}: {reason}") from error
