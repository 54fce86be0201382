import pandas as pd
import polars as pl
import pytest

import chuviet
from chuviet.tasks import _batches

TYPED, RESTORED = [None, "xin chao", None, "", "cam on\nban"], [None, "xin chào", None, "", "cảm ơn\nbạn"]


@pytest.mark.parametrize("dtype", [None, object, "string", "category"])
def test_results_become_a_pandas_column_under_any_index(dtype):
    frame = pd.DataFrame({"typed": pd.Series(TYPED, dtype=dtype, index=[9, 3, 3, 1, 0])})
    assert list(chuviet.restore(frame.typed.array, fast=True)) == RESTORED
    frame["restored"] = chuviet.restore(frame.typed, fast=True)
    assert frame.restored.isna().equals(frame.typed.isna())
    assert frame.restored.dropna().tolist() == [text for text in RESTORED if text is not None]


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_results_become_a_polars_column(dtype):
    assert pl.Series(chuviet.restore(pl.Series(TYPED, dtype=dtype), fast=True)).to_list() == RESTORED


@pytest.mark.parametrize("column", [pd.Series, pl.Series])
def test_a_column_is_read_lazily_and_keeps_its_order_across_batches(column, monkeypatch):
    monkeypatch.setattr(_batches, "BATCH_CHARACTERS", 50)
    texts, seen = [str(number) if number % 3 else None for number in range(1, 200)], []

    def doubled(batch):
        seen.extend(batch)
        return [text * 2 for text in batch]

    results = _batches.map_texts(doubled, column(texts), 2)
    assert next(results) == "11" and len(seen) < 10
    assert list(results) == [text and text * 2 for text in texts[1:]]
    assert list(_batches.map_texts(doubled, column([None, None]), 1)) == [None, None]
    with pytest.raises(TypeError, match="expected str, not int"):
        list(_batches.map_texts(doubled, column([7]), 1))
