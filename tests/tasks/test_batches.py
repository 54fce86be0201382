import numpy as np
import pandas as pd
import polars as pl
import pytest

import chuviet
from chuviet.tasks import _batches

TYPED, RESTORED = [None, "xin chao", None, "", "cam on\nban"], [None, "xin chào", None, "", "cảm ơn\nbạn"]


def present(values):
    return [None if pd.isna(value) else value for value in values]


@pytest.mark.parametrize("dtype", [None, object, "string", "category"])
def test_results_become_a_pandas_column_under_any_index(dtype):
    frame = pd.DataFrame({"typed": pd.Series(TYPED, dtype=dtype, index=[9, 3, 3, 1, 0])})
    assert present(chuviet.restore(frame.typed.array, fast=True)) == RESTORED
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
    assert chuviet.segment(pd.Series(["xin"])).tolist() == spans[-1:]
    assert chuviet.segment(pd.Series(["xin"]))[0][0].end == 3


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

    assert present(_batches.map_texts(doubled, column(texts), 2)) == [text and text * 2 for text in texts]
    assert list(_batches.map_texts(doubled, column([None, None]), 1)) == [None, None]
    with pytest.raises(TypeError, match="expected str, not int"):
        list(_batches.map_texts(doubled, column([7]), 1))


@pytest.mark.parametrize(
    "dtype", ["str", object, "string[python]", "string[pyarrow]", "large_string[pyarrow]"]
)
@pytest.mark.parametrize("kind", [pd.Series, pd.Index])
@pytest.mark.parametrize("rows", [slice(None), slice(1), slice(0)])
def test_a_pandas_column_keeps_its_type(dtype, kind, rows):
    result = chuviet.restore(kind(TYPED[rows], dtype=dtype, name="a"), fast=True)
    assert isinstance(result, kind)
    pd.testing.assert_series_equal(pd.Series(result), pd.Series(kind(RESTORED[rows], dtype=dtype, name="a")))


def test_categories_keep_their_order():
    typed, restored = ["xin chao", "cam on"], ["xin chào", "cảm ơn"]
    column = pd.Series([typed[1], None, typed[0]], dtype=pd.CategoricalDtype(typed, ordered=True))
    result = chuviet.restore(column, fast=True)
    assert result.dtype == pd.CategoricalDtype(restored, ordered=True) and result.cat.codes.equals(
        column.cat.codes
    )
    result = chuviet.restore(pl.Series(typed[::-1], dtype=pl.Enum(typed)), fast=True)
    assert (result.dtype, result.to_list()) == (pl.Enum(restored), restored[::-1])


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_a_polars_column_of_nulls_keeps_its_type(dtype):
    nulls = pl.Series([None, None], dtype=dtype)
    assert chuviet.restore(nulls, fast=True).dtype == dtype
    assert chuviet.segment(nulls).dtype == pl.List(
        pl.Struct({"text": pl.String, "start": pl.Int64, "end": pl.Int64})
    )


def test_an_array_gives_an_array_of_its_type_and_shape():
    strings = [np.dtypes.StringDType(na_object=None)] if hasattr(np, "strings") else []  # from NumPy 2
    for dtype in (object, *strings):
        result = chuviet.restore(np.array(TYPED, dtype), fast=True)
        assert (result.dtype, result.tolist()) == (dtype, RESTORED)
    joined = chuviet.Segmenter().join(np.array([["học sinh"], ["a"]]), "<->")
    assert joined.dtype.kind == "U" and joined.tolist() == [["học<->sinh"], ["a"]]
    assert chuviet.restore(np.ma.array(["xin chao", "x"], mask=[0, 1]), fast=True).tolist() == [
        "xin chào",
        None,
    ]
    assert chuviet.segment(np.array(["a", "b"])).shape == (2,)


def test_a_list_keeps_missing_values_and_an_error_has_a_position():
    assert chuviet.restore([np.nan, "xin chao", None, pd.NA], fast=True) == [np.nan, "xin chào", None, pd.NA]
    with pytest.raises(TypeError, match="not float, at position 1"):
        chuviet.restore(["xin chao", 1.5], fast=True)


@pytest.mark.parametrize("task", [chuviet.segment, chuviet.entities])
def test_spans_can_be_written_to_parquet(task, tmp_path):
    texts = [None, "", "Tôi sống ở Hà Nội"]
    expected = [None, [], [span._asdict() for span in task(texts[2])]]
    assert expected[2]
    pd.DataFrame({"spans": task(pd.Series(texts))}).to_parquet(tmp_path / "pandas.parquet")
    pl.DataFrame({"spans": task(pl.Series(texts))}).write_parquet(tmp_path / "polars.parquet")
    for file in tmp_path.iterdir():
        assert pl.read_parquet(file)["spans"].to_list() == expected
        assert len(pd.read_parquet(file)) == 3
