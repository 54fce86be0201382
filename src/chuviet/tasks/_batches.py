"""One text or many: what every task's Python call accepts, and how it gives its results."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

from chuviet._parallel import ordered_map, thread_count

BATCH_CHARACTERS = 1 << 17


class Column(Iterable[Any], Protocol):
    """A pandas or Polars Series, as a type checker can know one with neither library installed."""

    def to_frame(self) -> object: ...


def map_texts(function: Callable[[list[str]], list[Any]], texts: Any, threads: int | None) -> Any:
    """One result for a string, a list for a list or tuple, and a lazy iterator for any other iterable.

    A pandas or Polars column gives a column, with None for each missing value.
    """
    if isinstance(texts, str | bytes):
        return function(next(_batches([texts])))[0]
    # Whoever has a column has imported its library.
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if any(library and isinstance(texts, library.DataFrame) for library in (pandas, polars)):
        raise TypeError('expected one column, such as frame["text"], not a whole DataFrame')
    if pandas and isinstance(texts, pandas.Series | pandas.Index | pandas.api.extensions.ExtensionArray):
        values = _around_missing(function, texts, texts.isna(), threads)
        if isinstance(texts, pandas.Series):
            return pandas.Series(values, texts.index, dtype=object, name=texts.name)
        return values  # these have no labels for a Series to be aligned by
    if polars and isinstance(texts, polars.Series):
        return polars.Series(texts.name, _around_missing(function, texts, texts.is_null(), threads))
    batches = ordered_map(function, _batches(iter(texts)), thread_count(threads))
    results = (result for batch in batches for result in batch)
    return list(results) if isinstance(texts, list | tuple) else results


def _around_missing(
    function: Callable[[list[str]], list[Any]], column: Any, missing: Any, threads: int | None
) -> list[Any]:
    present = (text for text, absent in zip(column, missing, strict=True) if not absent)
    results = map_texts(function, present, threads)
    return [None if absent else next(results) for absent in missing]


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
