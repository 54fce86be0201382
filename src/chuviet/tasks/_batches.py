"""One text or many: every task gives its results in the kind of container that it was given."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from chuviet._parallel import ordered_map, thread_count

BATCH_CHARACTERS = 1 << 17


def map_texts(function: Callable[[list[str]], list[Any]], texts: Any, threads: int | None) -> Any:
    """One result for a string, a list for a list or tuple, and a lazy iterator for any other iterable."""
    if isinstance(texts, str | bytes):
        return function(next(_batches([texts])))[0]
    batches = ordered_map(function, _batches(iter(texts)), thread_count(threads))
    results = (result for batch in batches for result in batch)
    return list(results) if isinstance(texts, list | tuple) else results


def _batches(texts: Iterable[object]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"expected str, not {type(text).__name__}")
        batch.append(text)
        size += len(text) + 16
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
