"""Tables from frames, mappings and arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from demur.data.tables.table import Table, require_distinct
from demur_dsl.errors import InputError


def as_table(data: Any, name: str = "data") -> Table:
    """A table from a polars or pandas frame, a mapping of columns, or rows × columns."""
    if isinstance(data, Table):
        return data
    named = isinstance(data, pl.DataFrame | Mapping) or (hasattr(data, "columns") and hasattr(data, "items"))
    if isinstance(data, pl.DataFrame):
        data = data.to_dict()
    pairs = list(data.items()) if named else [(f"x{i}", column) for i, column in enumerate(_matrix(data, name).T)]
    names = [str(key).strip() or f"Unnamed: {i}" for i, (key, _) in enumerate(pairs)]
    require_distinct(names, name)
    columns = {}
    for column, (_, values) in zip(names, pairs, strict=True):
        try:
            columns[column] = _series(values)
        except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
            raise InputError(f"{name}: column `{column}` must hold one number or text for each row") from error
        if (size := len(columns[column])) != (rows := len(columns[names[0]])):
            raise InputError(f"{name}: column `{column}` has {size} values, and `{names[0]}` has {rows}")
    return Table(name, pl.DataFrame(columns), named=named)


def _matrix(data: Any, name: str) -> np.ndarray[Any, Any]:
    try:
        matrix = np.asarray(data)
    except ValueError as error:
        raise InputError(f"{name}: the rows differ in length; give each the same number of values") from error
    if matrix.ndim != 2:
        given = f"an array of shape {matrix.shape}" if matrix.ndim else f"a `{type(data).__name__}`"
        raise InputError(f"{name}: {given} is not a table; give a data frame, a mapping of columns, or rows × columns")
    # A list that mixes numbers and text would otherwise turn wholly into text.
    return np.array(data, dtype=object) if matrix.dtype.kind == "U" and matrix is not data else matrix


def _series(values: Any) -> pl.Series:
    if hasattr(values, "isna"):
        is_plain = isinstance(values.dtype, np.dtype) and values.dtype != object
        values = values.to_numpy() if is_plain else values.to_numpy(dtype=object, na_value=None)
    if isinstance(values, np.ndarray) and values.dtype.kind in "cV":
        raise TypeError(values)
    if isinstance(values, np.ndarray) and not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder("="))
    if isinstance(values, np.ndarray) and values.dtype.kind in "OUT":
        values = values.tolist()
    if isinstance(values, str | Mapping):
        raise TypeError(values)
    series = values if isinstance(values, pl.Series) else _from_values(values)
    if series.dtype.is_nested() or series.dtype == pl.Object:
        raise TypeError(series.dtype)
    if series.dtype == pl.Duration:
        return series.dt.total_seconds(fractional=True)
    return series.cast(pl.String) if series.dtype in (pl.Binary, pl.Null) else series


def _from_values(values: Any) -> pl.Series:
    try:
        series = pl.Series(values=values)
    except TypeError:
        # Of mixed types. NaN among text stands for a missing value, not for a label.
        mixed = np.array(values, dtype=object)
        series = pl.Series(values=np.where(mixed != mixed, np.array(None), mixed).tolist(), strict=False)
    if isinstance(values, list | tuple) and series.dtype.is_integer():
        # After one numpy integer, polars cuts the decimals off the rest.
        floats = np.array(values, dtype=np.float64)
        return pl.Series(floats) if (floats % 1 > 0).any() else series
    return series
