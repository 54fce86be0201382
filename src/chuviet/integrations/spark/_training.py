"""N-gram training with the counting on a cluster."""

import math
from functools import partial
from typing import Any

from pyspark import StorageLevel
from pyspark.errors import AnalysisException, PythonException
from pyspark.sql import Column, DataFrame, functions as sql
from pyspark.sql.types import StringType

from chuviet import _native
from chuviet.errors import InputError
from chuviet.integrations.spark._arrow import (
    BLOCK_BYTES,
    BLOCK_SCHEMA,
    NOT_UTF8,
    add_block,
    pack_windows,
    prepare_sentences,
)
from chuviet.lm._model import LanguageModel
from chuviet.lm._preparation import Preparation
from chuviet.lm.counts._counting import RemoteCorpus

PIECE_BYTES = 32 << 20  # the driver's JVM holds two pieces at a time


def train_ngrams(
    frame: DataFrame, order: int | None = None, *, column: Column | str | None = None, **options: Any
) -> LanguageModel:
    """The model that `LanguageModel.train` gives for a column of sentences, with the same `options`.

    The cluster counts, and the driver estimates within `memory`. Null rows are left out. `column` may be
    omitted if there is only one.
    """
    corpus: Any = _FrameCorpus(_text_column(frame, column))
    return LanguageModel.train(corpus, order, **options)


def _text_column(frame: DataFrame, column: Column | str | None) -> DataFrame:
    if not isinstance(frame, DataFrame):
        raise TypeError(f"expected a Spark DataFrame, not {type(frame).__name__}; try spark.read.text(path)")
    names = ", ".join(frame.columns)
    try:
        text = frame if column is None else frame.select(column)
    except AnalysisException as error:
        if not isinstance(column, str):
            raise
        raise InputError(f"there is no single column {column!r}; the columns are {names}") from error
    if len(text.columns) != 1:
        raise InputError(f"name the column that holds the text, with column=...; the columns are {names}")
    field = text.schema[0]
    if not isinstance(field.dataType, StringType):
        raise InputError(f"the column {field.name} holds {field.dataType.simpleString()}, not text")
    if text.isStreaming:
        raise InputError("a stream has no end to train at; read the text with spark.read")
    return text


class _FrameCorpus(RemoteCorpus):
    def __init__(self, text: DataFrame) -> None:
        super().__init__(f"the column {text.columns[0]}")
        self._text = text.toDF("text")

    def feed(self, native: _native.Counts, order: int, preparation: Preparation) -> None:
        # The driver fetches one partition after another, so all are made beforehand, side by side.
        blocks = self._blocks(order, preparation).persist(StorageLevel.DISK_ONLY)
        try:
            size = blocks.select(
                sql.sum(sql.octet_length("words") + sql.octet_length("places") + sql.octet_length("counts"))
            ).collect()[0][0]
            # However the cluster parted the work, what the driver holds at once is small.
            pieces = blocks.repartition(math.ceil((size or 1) / PIECE_BYTES), *blocks.columns)
            for block in pieces.toLocalIterator(prefetchPartitions=True):
                add_block(native, order, *block)
        except PythonException as error:
            if NOT_UTF8 in str(error):
                raise InputError(NOT_UTF8) from None
            raise
        finally:
            blocks.unpersist()

    def _blocks(self, order: int, preparation: Preparation) -> DataFrame:
        sentences = self._text.mapInArrow(
            partial(prepare_sentences, preparation=preparation), "sentence string"
        )
        words = sentences.select(sql.split("sentence", " ").alias("words"))
        starts = words.select(
            "words", sql.explode(sql.sequence(sql.lit(1), sql.size("words"))).alias("start")
        )
        windows = starts.select(sql.array_join(sql.slice("words", "start", order), " ").alias("window"))
        # Sorted, a partition that is lost and made again has the very same blocks. Otherwise the pieces
        # fetched after the loss would repeat some counts of those fetched before it, and lack others.
        merged = windows.groupBy("window").count().sortWithinPartitions("window")
        return merged.mapInArrow(partial(pack_windows, order=order, size=BLOCK_BYTES), BLOCK_SCHEMA)
