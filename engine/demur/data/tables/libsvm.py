"""libsvm's sparse lines: a label, then `index:value` for each feature that is not 0."""

import re
from collections.abc import Iterator
from io import BytesIO

import numpy as np
import polars as pl

from demur.arrays import require_memory
from demur.data.tables.table import Table, require_width
from demur_dsl.errors import InputError

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_ROW = rf"(?i)^{_NUMBER}(?:\s+qid:\d+)?(?:\s+\d+:(?:{_NUMBER}|nan|[-+]?inf))*$"
_OPENING = re.compile(rb"(?:[ \t]*(?:[-+\d.]+[ \t]*)?(?:#.*)?\n)*[ \t]*[^\s,;:]+(?:[ \t]+(?:qid|\d+):[-+.\w]+)+\s")


def is_libsvm(data: bytes) -> bool:
    return bool(_OPENING.match(data[: 1 << 16]))


def read_libsvm(name: str, blocks: Iterator[bytes]) -> Iterator[Table]:
    from sklearn.datasets import load_svmlight_file

    line = 1
    for block in blocks:
        rows = pl.Series([block.decode()]).str.split("\n")[0][:-1].str.replace("#.*", "").str.strip_chars()
        lines = line + np.flatnonzero(rows != "")
        try:
            # Indices stay as they are written, so that two files agree whichever ones each happens to use.
            matrix, labels = load_svmlight_file(BytesIO(block), zero_based=True)
        except (ValueError, OverflowError) as error:
            odd = np.flatnonzero((rows != "") & ~rows.str.contains(_ROW))
            place = f"{name}:{line + odd[0]}" if len(odd) else name
            raise InputError(
                f"{place}: a libsvm row is a number, then `index:value` in rising order; {error}"
            ) from None
        used = np.unique(matrix.indices)
        require_width(len(used), name)
        require_memory(len(labels) * len(used), f"{name}, with its zeros,", "keep fewer features")
        columns = dict(zip(map(str, used), matrix[:, used].toarray(order="F").T, strict=True))
        yield Table(name, pl.DataFrame({**columns, "label": labels}), lines, sparse=True)
        line += len(rows)
