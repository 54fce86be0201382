"""One text or many: what every task's Python call accepts, and how it gives its results."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, Protocol

from chuviet._parallel import BLOCK_BYTES, ordered_map, thread_count
from chuviet.tasks._columns import is_missing, map_column

BATCH_CHARACTERS = BLOCK_BYTES


class Column(Iterable[Any], Protocol):
    """A Series or an array, as a type checker can know one with no pandas, Polars or NumPy installed."""

    @property
    def dtype(self) -> object: ...


def map_texts(function: Callable[[list[str]], list[Any]], texts: Any, threads: int | None) -> Any:
    """One result for a string, a list for a list or tuple, and a lazy iterator for any other iterable.

    A pandas, Polars or NumPy column gives one of its own type. A missing value stays as it is.
    """
    if isinstance(texts, str):
        return function([texts])[0]
    if isinstance(texts, bytes):
        raise TypeError("expected str, not bytes")

    def around_missing(batch: list[Any]) -> list[Any]:
        present = [text for text in batch if isinstance(text, str)]
        if len(present) == len(batch):
            return function(batch)
        results = iter(function(present) if present else ())
        return [next(results) if isinstance(text, str) else text for text in batch]

    def mapped(values: Iterable[object]) -> Iterator[Any]:
        return chain.from_iterable(ordered_map(around_missing, _batches(iter(values)), thread_count(threads)))

    if isinstance(texts, list | tuple):
        return list(mapped(texts))
    column = map_column(texts, lambda values: list(mapped(values)), lambda: function([""])[0])
    return mapped(texts) if column is None else column


def _batches(texts: Iterable[object]) -> Iterator[list[Any]]:
    batch: list[object] = []
    size = 0
    for position, text in enumerate(texts):
        if isinstance(text, str):
            size += len(text)
        elif not is_missing(text):
            raise TypeError(f"expected str, not {type(text).__name__}, at position {position}")
        batch.append(text)
        size += 16
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
