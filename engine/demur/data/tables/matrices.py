"""NumPy's and MATLAB's files: a matrix of rows, and vectors that hold a value a row. Nothing is unpickled."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, BinaryIO
from zipfile import BadZipFile

import numpy as np

from demur.arrays import require_memory
from demur.data.tables.memory import as_table
from demur.data.tables.table import Table, require_width
from demur.notes import tell
from demur_dsl.errors import InputError, listing, suggest

_USUAL_MATRICES = ("x", "fea", "features", "data")
_USUAL_LABELS = ("y", "gnd", "label", "labels", "target", "class")
_DAMAGE = (ValueError, TypeError, IndexError, EOFError, OSError, BadZipFile, zlib.error)


def read_numpy(name: str, file: BinaryIO, wanted: str | None) -> Table:
    try:
        loaded = np.load(file, allow_pickle=False)
        if not isinstance(loaded, np.ndarray):
            require_memory(sum(each.file_size for each in loaded.zip.filelist) // 8, name, "save it as Parquet")
        arrays = {"": loaded} if isinstance(loaded, np.ndarray) else {key: np.asarray(loaded[key]) for key in loaded}
    except _DAMAGE as error:
        objects = "it is no array, or holds Python objects, which could run code; save numbers, or text as dtype `str`"
        raise InputError(f"{name}: cannot be read as arrays: {objects if 'pickle' in str(error) else error}") from None
    if isinstance(loaded, np.ndarray) and loaded.dtype.names:
        return as_table({field: loaded[field] for field in loaded.dtype.names}, name)
    return _table(name, arrays, wanted)


def read_matlab(name: str, file: BinaryIO, wanted: str | None) -> Table:
    from scipy.io import matlab

    try:
        variables = matlab.loadmat(file, spmatrix=False)
    except NotImplementedError:
        raise InputError(f"{name}: this is a MATLAB 7.3 file; write it with `save(..., '-v7')`") from None
    except (*_DAMAGE, matlab.MatReadError) as error:
        raise InputError(f"{name}: cannot be read as a MATLAB file: {error}") from None
    return _table(name, {key: _plain(name, each) for key, each in variables.items() if key[:2] != "__"}, wanted)


def _plain(name: str, variable: Any) -> Any:
    """A sparse matrix in full, and a cell array of single values as those values."""
    if hasattr(variable, "toarray"):
        require_memory(variable.shape[0] * variable.shape[1], f"{name}, with its zeros,", "keep fewer columns")
        return variable.toarray()
    if variable.dtype == object and all(np.size(cell) <= 1 for cell in variable.flat):
        return np.frompyfunc(lambda cell: cell.item() if np.size(cell) else None, 1, 1)(variable)
    return variable


def _table(name: str, arrays: Mapping[str, Any], wanted: str | None) -> Table:
    vectors = {key: each.ravel() for key, each in arrays.items() if each.ndim and each.size == max(each.shape)}
    matrices = [key for key, each in arrays.items() if each.ndim == 2 and (key not in vectors or len(arrays) == 1)]
    if wanted is not None and (wanted not in arrays or arrays[wanted].ndim != 2):
        raise InputError(f"{name}: there is no matrix `{wanted}`; {suggest(wanted, matrices)}")
    key = wanted if wanted is not None else _chosen(matrices, _USUAL_MATRICES)
    if key is None and matrices:
        raise InputError(f"{name}: which of {listing(matrices)} holds the rows? Name it with `sheet=` or `--sheet`")
    if key is None and (not vectors or "" in vectors):
        shapes = ", ".join(f"{key} {each.shape}".strip() for key, each in arrays.items()) or "nothing"
        raise InputError(f"{name}: a table is rows × columns, and this holds {shapes}")
    matrix = np.empty((max(map(len, vectors.values())), 0)) if key is None else arrays[key]
    lengths = {len(each) for other, each in vectors.items() if other != key}
    if len(matrix) not in lengths and matrix.shape[1] in lengths and _chosen(list(vectors), _USUAL_LABELS, False):
        raise InputError(f"{name}: `{key}` is {matrix.shape}, with a column for each label; save it transposed")
    require_width(matrix.shape[1], name)
    columns = {other: each for other, each in vectors.items() if len(each) == len(matrix) and other != key}
    if unread := [other for other in arrays if other != key and other not in columns]:
        tell(f"{name}: {listing(unread, 'and')} left out, beside {listing([key] if key else columns, 'and')}")
    table = as_table({**{str(place): column for place, column in enumerate(matrix.T, 1)}, **columns}, name)
    return replace(table, named=bool(columns), headed=key is None, usual_label=_chosen(list(columns), _USUAL_LABELS))


def _chosen(names: list[str], usual: tuple[str, ...], or_only: bool = True) -> str | None:
    only = names[0] if or_only and len(names) == 1 else None
    return next((name for wanted in usual for name in names if name.casefold() == wanted), only)
