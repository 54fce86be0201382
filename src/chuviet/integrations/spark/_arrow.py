"""What Spark's workers do with Arrow batches. Nothing here needs Spark itself."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chuviet import _native
from chuviet.errors import InputError
from chuviet.lm._preparation import Preparation, encode_line, split_words
from chuviet.lm.ngram._model import NO_WORD

NOT_UTF8 = "the column holds text that is not valid UTF-8; name the files' encoding when you read them"
BLOCK_SCHEMA = "words string, places binary, counts binary"
BLOCK_BYTES = 4 << 20
_ROWS_AT_ONCE = 256  # results as Python objects are many times the size of their text


def map_column(
    function: Callable[[Iterator[str]], Iterator[Any]], column: pa.Array, kind: pa.DataType
) -> Any:
    """An array of `kind` with a result for each text, and null for null."""
    texts = _texts(column)
    results = function(text for text in texts if text is not None)
    rows = (None if text is None else next(results) for text in texts)
    pieces = [pa.array(list(islice(rows, _ROWS_AT_ONCE)), kind) for _ in range(0, len(texts), _ROWS_AT_ONCE)]
    return pa.chunked_array(pieces, kind).combine_chunks()


def prepare_sentences(
    batches: Iterable[pa.RecordBatch], preparation: Preparation
) -> Iterator[pa.RecordBatch]:
    """Each text that is not null as a model reads it: its words between single spaces, and the markers."""
    for batch in batches:
        lines = b"".join(encode_line(text) for text in _texts(batch.column(0)) if text is not None)
        prepared = preparation.apply(lines).split(b"\n")[:-1]
        sentences = [" ".join(["<s>", *split_words(line), "</s>"]) for line in prepared]
        yield pa.RecordBatch.from_pydict({"sentence": pa.array(sentences, pa.string())})


def pack_windows(batches: Iterable[pa.RecordBatch], order: int, size: int) -> Iterator[pa.RecordBatch]:
    """Rows of (window, count), about `size` bytes at a time, as blocks that `add_block` takes."""
    waiting: list[pa.RecordBatch] = []
    filled = 0
    for batch in batches:
        waiting.append(batch)
        filled += batch.nbytes
        if filled >= size:
            yield _block(pa.Table.from_batches(waiting), order)
            waiting, filled = [], 0
    if waiting:
        yield _block(pa.Table.from_batches(waiting), order)


def add_block(native: _native.Counts, order: int, words: str, places: bytes, counts: bytes) -> None:
    native.add_counts(words.split(" "), order + 1, places, counts, False)


def _block(rows: pa.Table, order: int) -> pa.RecordBatch:
    windows = pc.split_pattern(rows.column(0).combine_chunks(), " ")
    words = windows.flatten().dictionary_encode()
    # The padding tells the counter that these are windows, so even the longest have some.
    places = np.full((len(windows), order + 1), NO_WORD, np.uint32)
    places[np.arange(order + 1) < windows.value_lengths().to_numpy()[:, None]] = words.indices.to_numpy()
    return pa.RecordBatch.from_pydict(
        {
            "words": [" ".join(words.dictionary.to_pylist())],
            "places": [places.tobytes()],
            "counts": [rows.column(1).to_numpy().astype(np.uint64).tobytes()],
        }
    )


def _texts(column: pa.Array) -> list[str | None]:
    if column.type not in (pa.string(), pa.large_string(), pa.null()):
        raise InputError(f"the column holds {column.type}, not text; cast it to string")
    try:
        texts: list[str | None] = column.to_pylist()
    except UnicodeDecodeError:  # Spark does not check what it reads
        raise InputError(NOT_UTF8) from None
    return texts
