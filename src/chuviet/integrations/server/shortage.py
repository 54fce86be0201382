"""Running out of file descriptors: new clients wait their turn, and the log says so once."""

import errno
import logging
import socket
import sys
from contextlib import suppress
from functools import cache
from typing import Any

_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)


def is_shortage(error: object) -> bool:
    return isinstance(error, OSError) and error.errno in _SHORTAGES


@cache
def report_shortage() -> None:
    logging.getLogger("chuviet.server").warning(
        "chuviet: warning: out of file descriptors, so new clients must wait; `ulimit -n` sets the limit"
    )


def allow_descriptors(wanted: int) -> None:
    """As far as the system lets us. macOS starts a process with room for only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard))


class Listener(socket.socket):
    """After a shortage asyncio pauses for a second. But first it tries again for each place in the backlog,
    and sets another timer each time. So the next try finds nobody waiting."""

    _just_failed = False

    def accept(self) -> tuple[socket.socket, Any]:
        if self._just_failed:
            self._just_failed = False
            raise BlockingIOError
        try:
            return super().accept()
        except OSError as error:
            self._just_failed = is_shortage(error)
            raise
