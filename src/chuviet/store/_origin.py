"""The file that a model was opened from, so that another process can open the very same model."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple


class Origin(NamedTuple):
    path: Path
    opener: Callable[[Path], Any]  # gives a Container
    signature: tuple[int, ...] | None

    @classmethod
    def of(cls, path: Path, opener: Callable[[Path], Any]) -> "Origin":
        """Call it before reading the file. Names such as /dev/stdin mean another file to another process."""
        path = Path(os.path.realpath(path))
        return cls(path, opener, _signature(path))

    def is_unchanged(self) -> bool:
        return self.signature is not None and self.signature == _signature(self.path)


def _signature(path: Path) -> tuple[int, ...] | None:
    with suppress(OSError):
        if path.is_file():  # a pipe cannot be read twice
            status = path.stat()
            return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None
