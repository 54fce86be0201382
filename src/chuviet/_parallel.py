"""Work on several threads, with results in order and bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from chuviet._limits import usable_cores, usable_memory
from chuviet.errors import InputError

MAX_THREADS = 256
# Of the text that a thread is given. A network batches sentences of one length, so it is slower on less.
BLOCK_BYTES = 1 << 18
_BYTES_PER_THREAD = 128 << 20  # for its blocks and a network's work, and a share of the models
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_importing_pool: set[int] = set()  # process ids


def thread_count(wanted: int | None) -> int:
    """By default, one for each core that this process may use, if its memory allows."""
    if wanted is None:
        memory = usable_memory()
        affordable = max(1, memory // _BYTES_PER_THREAD) if memory else MAX_THREADS
        return min(usable_cores(), affordable, MAX_THREADS)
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
    if _importing_pool and os.getpid() not in _importing_pool:
        threads = 1  # we were forked in the middle of the import below, which will never end here
    # A job of one item, the commonest, starts no threads.
    for item in items if threads == 1 else islice(items, 1):
        yield function(item)
    rest = list(islice(items, 1))
    if not rest:
        return
    _importing_pool.add(os.getpid())  # no_fork cannot cover this import, which takes logging's lock
    from concurrent.futures import Future, ThreadPoolExecutor

    _importing_pool.clear()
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
