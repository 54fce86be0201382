"""The file from which a stopped run resumes. No interruption can damage it, and no other run can use it."""

import time
from pathlib import Path
from typing import Any

from chuviet._extras import require
from chuviet._files import atomic_file, is_stream
from chuviet.errors import ChuvietError

SAVE_SECONDS = 60.0
_RNN_OF_VERSION_0_1 = "chuviet RNN checkpoint 1"


def checkpoint_beside(model: Path | None) -> Path | None:
    return Path(f"{model}.checkpoint") if model and not is_stream(model) else None


class Checkpoint:
    """`identity` names whatever must not change on resuming. Without a path, nothing is kept."""

    def __init__(self, path: Path | None, identity: dict[str, Any]) -> None:
        self._path, self._identity = path, identity
        self._saved_at = time.monotonic()

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at >= SAVE_SECONDS

    def load(self) -> dict[str, Any] | None:
        """What was last saved, or None if nothing was."""
        if not self._path or not self._path.exists():
            return None
        torch = require("torch", "train")
        try:
            saved = torch.load(self._path, map_location="cpu", weights_only=True)  # runs no code
        except Exception as error:  # torch raises half a dozen unrelated types for a damaged file
            raise self._refusal("is not a readable checkpoint") from error
        if isinstance(saved, dict) and saved.get("format") == _RNN_OF_VERSION_0_1:
            saved = {"identity": saved["run"], **saved["state"]}
        if not (isinstance(saved, dict) and isinstance(saved.get("identity"), dict)):
            raise self._refusal("is not a checkpoint of this version")
        if saved["identity"].keys() != self._identity.keys():
            raise self._refusal("is from another trainer or version")
        if others := [name for name, value in self._identity.items() if saved["identity"][name] != value]:
            raise self._refusal(f"is from a run with other {' and '.join(others).replace('_', ' ')}")
        return saved

    def save(self, state: dict[str, Any]) -> None:
        if self._path:
            try:
                with atomic_file(self._path) as file:
                    require("torch", "train").save({"identity": self._identity, **state}, file)
            except (OSError, RuntimeError) as error:  # torch reports a full disk as a RuntimeError
                cause = error.__context__ or error
                reason = cause.strerror if isinstance(cause, OSError) and cause.strerror else cause
                raise ChuvietError(f"cannot write the checkpoint {self._path}: {reason}") from error
        self._saved_at = time.monotonic()

    def _refusal(self, cause: str) -> ChuvietError:
        return ChuvietError(f"{self._path} {cause}; delete it, or choose another name, to start afresh")
