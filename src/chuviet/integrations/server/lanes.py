"""Sharing out the work, so that a request waits only for others of about its size."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor

from fastapi import HTTPException
from starlette.requests import ClientDisconnect

# The most work of a short and of a medium request, in characters.
SHORT, MEDIUM = 2_000, 64_000
# How many short, medium and long requests may wait for a thread.
WAITING = (256, 128, 16)


class _Lane:
    def __init__(self, threads: int, waiting: int) -> None:
        self._pool = ThreadPoolExecutor(threads)
        self._free_threads = asyncio.Semaphore(threads)
        self._places = threads + waiting

    async def run(self, job: Callable[[], bytes], client_left: Callable[[], Awaitable[bool]]) -> bytes:
        if not self._places:
            raise HTTPException(503, "too many requests of this size are waiting", {"Retry-After": "1"})
        self._places -= 1
        try:
            async with self._free_threads:
                if await client_left():
                    raise ClientDisconnect
                return await asyncio.get_running_loop().run_in_executor(self._pool, job)
        finally:
            self._places += 1


class Lanes:
    """Each lane has threads of its own. The slower ones have fewer, to leave cores for short requests."""

    def __init__(self, threads: int) -> None:
        half = max(1, threads // 2)
        self._lanes = list(map(_Lane, (threads, half, half), WAITING))

    def for_work(self, work: int) -> _Lane:
        return self._lanes[(work > SHORT) + (work > MEDIUM)]
