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
    frame = pl.DataFrame({"typed": pl.Series(TYPED, dtype=dtype)})
    assert frame.with_columns(chuviet.restore(frame["typed"], fast=True))["typed"].to_list() == RESTORED


@pytest.mark.parametrize("dtype", [None, object, "string"])
@pytest.mark.parametrize("rows", [slice(None), [False, True, True, True, True]])
def test_results_replace_the_chosen_rows_of_a_pandas_column(dtype, rows):
    frame = pd.DataFrame({"typed": pd.Series(TYPED, dtype=dtype, index=[9, 3, 4, 1, 0])})
    frame.loc[rows, "typed"] = chuviet.restore(frame.loc[rows, "typed"], fast=True)
    assert [None if pd.isna(text) else text for text in frame.typed] == RESTORED


def test_spans_become_a_column_even_if_the_first_rows_have_none():
    texts = [None, *[""] * 200, "xin"]
    spans = [None, *[[]] * 200, [{"text": "xin", "start": 0, "end": 3}]]
    assert chuviet.segment(pl.Series(texts)).to_list() == spans
    assert chuviet.segment(pd.Series(["xin"])).tolist() == [[("xin", 0, 3)]]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_whole_frame_is_not_taken_for_its_column_names(frame):
    with pytest.raises(TypeError, match="one column"):
        chuviet.restore(frame({"typed": TYPED}), fast=True)


@pytest.mark.parametrize("column", [pd.Series, pl.Series])
def test_a_column_keeps_its_order_across_batches(column, monkeypatch):
    monkeypatch.setattr(_batches, "BATCH_CHARACTERS", 50)
    texts = [str(number) if number % 3 else None for number in range(1, 200)]

    def doubled(batch):
        return [text * 2 for text in batch]

    assert list(_batches.map_texts(doubled, column(texts), 2)) == [text and text * 2 for text in texts]
    assert list(_batches.map_texts(doubled, column([None, None]), 1)) == [None, None]
    with pytest.raises(TypeError, match="expected str, not int"):
        list(_batches.map_texts(doubled, column([7]), 1))
