"""One text or many: what every task's Python call accepts, and how it gives its results."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from chuviet._parallel import ordered_map, thread_count

BATCH_CHARACTERS = 1 << 17


def map_texts(function: Callable[[list[str]], list[Any]], texts: Any, threads: int | None) -> Any:
    """One result for a string, a list for a list or tuple, and a lazy iterator for any other iterable.

    A pandas or Polars column may have missing values, and each gives None.
    """
    if isinstance(texts, str | bytes):
        return function(next(_batches([texts])))[0]
    # Whoever has a column has imported its library.
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(texts, pandas.Series | pandas.Index | pandas.api.extensions.ExtensionArray):
        return _SizedIterator(_around_missing(function, texts, texts.isna(), threads), len(texts))
    if polars and isinstance(texts, polars.Series):
        return _around_missing(function, texts, texts.is_null(), threads)
    batches = ordered_map(function, _batches(iter(texts)), thread_count(threads))
    results = (result for batch in batches for result in batch)
    return list(results) if isinstance(texts, list | tuple) else results


def _around_missing(
    function: Callable[[list[str]], list[Any]], column: Any, missing: Any, threads: int | None
) -> Iterator[Any]:
    present = (text for text, absent in zip(column, missing, strict=True) if not absent)
    results = map_texts(function, present, threads)
    return (None if absent else next(results) for absent in missing)


class _SizedIterator(Iterator[Any]):
    """pandas takes an iterator for a new column only if it has a length."""

    def __init__(self, items: Iterator[Any], count: int) -> None:
        self._items, self._left = items, count

    def __next__(self) -> Any:
        item = next(self._items)
        self._left -= 1
        return item

    def __len__(self) -> int:
        return self._left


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
