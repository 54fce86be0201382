"""Work on several threads, with results in order and bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from chuviet.errors import InputError

MAX_THREADS = 256
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def thread_count(wanted: int | None) -> int:
    """By default, every core that this process may use."""
    if wanted is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, MAX_THREADS)
    if not 1 <= wanted <= MAX_THREADS:
        raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {wanted}")
    return wanted


def ordered_map(
    function: Callable[[_Item], _Result],
    items: Iterable[_Item],
    threads: int,
    *,
    must_finish: Callable[[_Item], bool] = lambda item: False,
) -> Iterator[_Result]:
    """Like map. After an item for which `must_finish` holds, all results come before the next read."""
    items = iter(items)
    # A job of one item, the commonest, starts no threads.
    for item in items if threads == 1 else islice(items, 1):
        yield function(item)
    rest = list(islice(items, 1))
    if not rest:
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[_Result]] = deque()
    try:
        for item in chain(rest, items):
            pending.append(pool.submit(function, item))
            allowed = 0 if must_finish(item) else 2 * threads
            while len(pending) > allowed:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
