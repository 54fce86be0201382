"""Makes a fork wait for work that holds a lock, which nobody would release in the child.

Imports hold locks, and so do ONNX Runtime, BLAS and, before Python 3.12, cached_property.
"""

import functools
import os
import threading
from contextlib import ContextDecorator
from typing import Any, TypeVar

_Value = TypeVar("_Value")
# New work gives way to a waiting fork, but not for ever: the work that the fork awaits might need it.
_GIVE_WAY_SECONDS = 2


class _NoFork(ContextDecorator):
    """Any number of threads may be inside, at any depth. Nothing inside may log or use a thread pool,
    whose locks a waiting fork may already hold."""

    def __init__(self) -> None:
        self._depths: dict[int, int] = {}  # by thread
        self.reset()

    def reset(self) -> None:
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)
        self._waiting_forks = 0

    def __enter__(self) -> None:
        thread = threading.get_ident()
        with self._lock:
            if self._waiting_forks and thread not in self._depths:
                self._changed.wait_for(lambda: not self._waiting_forks, _GIVE_WAY_SECONDS)
            self._depths[thread] = self._depths.get(thread, 0) + 1

    def __exit__(self, *error: object) -> None:
        thread = threading.get_ident()
        with self._lock:
            self._depths[thread] -= 1
            if not self._depths[thread]:
                del self._depths[thread]
                if self._waiting_forks:
                    self._changed.notify_all()

    def close(self) -> None:
        self._lock.acquire()
        self._waiting_forks += 1
        self._changed.wait_for(lambda: self._depths.keys() <= {threading.get_ident()})

    def reopen(self) -> None:
        self._waiting_forks -= 1
        self._changed.notify_all()
        self._lock.release()


no_fork = _NoFork()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=no_fork.close, after_in_parent=no_fork.reopen, after_in_child=no_fork.reset)


class cached_property(functools.cached_property[_Value]):  # noqa: N801 (it stands in for that one)
    def __get__(self, instance: Any, owner: type[Any] | None = None) -> _Value:  # type: ignore[override]
        with no_fork:
            value: _Value = super().__get__(instance, owner)
        return value
