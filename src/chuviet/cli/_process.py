"""Signals and standard streams, set up so that every way of stopping is quiet and tidy."""

import os
import signal
import sys
import time

# Every signal that would end us and can be caught, on whichever system has it. Faults are left alone.
_ENDINGS = "INT TERM HUP QUIT BREAK ABRT ALRM VTALRM PROF USR1 USR2 XCPU POLL PWR STKFLT SYS TRAP"
_TIDYING_SECONDS = 2


class Stopper:
    """Turns a signal into an exception, so that unfinished files are removed on the way out."""

    def __init__(self) -> None:
        self.status: int | None = None
        self._tidy_until = 0.0
        numbers = [getattr(signal, f"SIG{name}", 0) for name in _ENDINGS.split()]
        if sys.platform == "linux":
            numbers += range(signal.SIGRTMIN, signal.SIGRTMAX + 1)
        # One that is ignored, as under nohup, or that a profiler has taken, stays so.
        defaults = (signal.SIG_DFL, signal.default_int_handler)
        self._taken = [number for number in numbers if number and signal.getsignal(number) in defaults]
        for number in self._taken:
            signal.signal(number, self._stop)

    def _stop(self, number: int, frame: object) -> None:
        if time.monotonic() < self._tidy_until:  # a closing terminal sends two, and people press twice
            return
        self._tidy_until, self.status = time.monotonic() + _TIDYING_SECONDS, 128 + number
        sys.exit(self.status)

    def release(self) -> None:
        """Once nothing is left to remove. An exception while Python shuts down would be printed."""
        self._tidy_until = float("inf")
        for number in self._taken:
            signal.signal(number, signal.SIG_DFL)


def prepare_streams() -> None:
    """UTF-8 and line feeds, on every system and in every locale."""
    # Or the next file to be opened would take a closed stream's number, and get what is written there.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]


def say(message: str) -> None:
    """On standard error. That nobody listens there is no reason to give up the job."""
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:
        silence(2)


def silence(descriptor: int) -> None:
    """Or Python would retry a failed write as it ends, and report that."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, descriptor)
    os.close(nowhere)
