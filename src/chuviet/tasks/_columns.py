"""Results as a pandas, Polars or NumPy column, of the type that came in.

Whoever has a column has imported its library, so none is imported here.
"""

import math
import sys
from collections.abc import Callable
from typing import Any, get_args, get_type_hints


class Record(dict[str, Any]):
    """A word or an entity in a column. Arrow stores a dict as a struct, but takes a tuple for a list."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def is_missing(value: object) -> bool:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return True
    pandas = sys.modules.get("pandas")
    return bool(pandas and pandas.isna(value) is True)


def map_column(column: Any, mapped: Callable[[list[Any]], list[Any]], example: Callable[[], Any]) -> Any:
    """None if it is no column. `example` gives a result, whose type a column of nulls could not show."""
    pandas, polars, numpy = map(sys.modules.get, ("pandas", "polars", "numpy"))
    if any(library and isinstance(column, library.DataFrame) for library in (pandas, polars)):
        raise TypeError('expected one column, such as frame["text"], not a whole DataFrame')
    if pandas and isinstance(column, pandas.Series | pandas.Index | pandas.api.extensions.ExtensionArray):
        return _pandas_column(pandas, column, mapped(column.tolist()), example())
    if polars and isinstance(column, polars.Series):
        return _polars_column(polars, column, mapped(column.to_list()), example())
    if numpy and isinstance(column, numpy.ndarray):
        return _numpy_column(numpy, column, mapped(column.ravel().tolist()), example())
    return None


def _pandas_column(pandas: Any, column: Any, values: list[Any], example: Any) -> Any:
    dtype = column.dtype
    if not isinstance(example, str):
        values, dtype = _as_records(values), object
    elif isinstance(dtype, pandas.CategoricalDtype):
        dtype = _categories(pandas, column, values)
    if isinstance(column, pandas.Series):
        return pandas.Series(values, column.index, dtype=dtype, name=column.name)
    array = pandas.Series(values, dtype=dtype).array
    return pandas.Index(array, dtype=dtype, name=column.name) if isinstance(column, pandas.Index) else array


def _categories(pandas: Any, column: Any, values: list[Any]) -> Any:
    """In their old order, each under its new name."""
    old, renamed = column.dtype.categories, dict(zip(column.tolist(), values, strict=True))
    names = list(dict.fromkeys(renamed.get(name, name) for name in old))
    return pandas.CategoricalDtype(pandas.Index(names, dtype=old.dtype), column.dtype.ordered)


def _polars_column(polars: Any, column: Any, values: list[Any], example: Any) -> Any:
    if not isinstance(example, str):
        (item,) = get_args(type(example).__orig_bases__[0])  # as in `class Entities(list[Entity])`
        dtype = polars.List(polars.Struct(get_type_hints(item)))
        return polars.Series(column.name, _as_records(values), dtype)
    dtype = column.dtype if column.dtype == polars.Categorical else polars.String
    if column.dtype == polars.Enum:
        renamed = dict(zip(column.to_list(), values, strict=True))
        dtype = polars.Enum(list(dict.fromkeys(renamed.get(name, name) for name in column.dtype.categories)))
    return polars.Series(column.name, values, dtype)


def _numpy_column(numpy: Any, column: Any, values: list[Any], example: Any) -> Any:
    if not isinstance(example, str):
        result = numpy.fromiter(_as_records(values), object, len(values))
    elif column.dtype.kind == "U":  # of a fixed width, which a result may outgrow
        result = numpy.array([value or "" for value in values], str)
        result = result.astype(numpy.promote_types(result.dtype, column.dtype))
    else:
        result = numpy.array(values, column.dtype)
    result = result.reshape(column.shape)
    return numpy.ma.array(result, mask=column.mask, copy=True) if hasattr(column, "mask") else result


def _as_records(values: list[Any]) -> list[list[Record] | None]:
    return [
        [Record(zip(item._fields, item, strict=True)) for item in value] if isinstance(value, list) else None
        for value in values
    ]
