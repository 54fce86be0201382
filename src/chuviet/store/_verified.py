"""Remembers which large files passed their checksum today, as reading gigabytes outlasts most jobs."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

LARGE_BYTES = 256 << 20
# A file that changed this lately could change again without getting a new time.
SETTLED_SECONDS = 2
_SLOTS = 1021  # so the folder never grows past this many notes
_DAY_SECONDS = 86_400


def is_intact(status: os.stat_result, checksum: int, verify: Callable[[], bool]) -> bool:
    """What `verify` says, or said today of this very file. Any write, copy or move makes it another."""
    now = time.time()
    if status.st_size < LARGE_BYTES or now - max(status.st_mtime, status.st_ctime) < SETTLED_SECONDS:
        return verify()
    identity = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    note = f"{identity} {checksum} {now // _DAY_SECONDS}\n".encode()
    slot = str(status.st_ino % _SLOTS)
    # Without a home or the right to write there, every opening verifies. A torn note matches nothing.
    with suppress(OSError, RuntimeError):
        if (_folder() / slot).read_bytes() == note:
            return True
    if not verify():
        return False
    with suppress(OSError, RuntimeError):
        _folder().mkdir(parents=True, exist_ok=True)
        (_folder() / slot).write_bytes(note)
    return True


def _folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "chuviet", "verified")
