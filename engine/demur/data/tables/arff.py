"""Weka's ARFF, in its dense form."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import chain

import polars as pl

from demur.data.tables.cells import Dialect, read_rows, split, unclosed_quote
from demur.data.tables.labels import normal
from demur.data.tables.table import Table, require_distinct
from demur_dsl.errors import InputError

_QUOTED = r"""(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
_DIALECT = Dialect(",", "'", _QUOTED, r"\\(.)", special='"\\')
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|(?<=[\s'\"])(?!relational)[a-z].*)")


def read_arff(name: str, blocks: Iterator[bytes]) -> Iterator[Table]:
    blocks = map(_uncommented, blocks)
    stream = BytesIO(next(blocks))
    names: list[str] = []
    declared = {}
    for number, raw in enumerate(stream, 1):
        line = raw.decode().strip()
        if line.lower() == "@data" and names:
            break
        if attribute := _ATTRIBUTE.fullmatch(line):
            names.append(",".join(_values(attribute[1], name, number)))
            if attribute[2]:
                declared[names[-1]] = tuple(dict.fromkeys(map(normal, _values(attribute[2], name, number))))
        elif line and not line.lower().startswith("@relation"):
            raise InputError(f"{name}:{number}: expected `@attribute NAME TYPE` or, after those, `@data`")
    else:
        raise InputError(f"{name}: there is no `@data` line; an ARFF file has its attributes, `@data`, then its rows")
    require_distinct(names, name)
    body = stream.read()
    if sparse := re.match(rb"\s*\{", body):
        first = number + 1 + sparse[0].count(b"\n")
        raise InputError(f"{name}:{first}: sparse ARFF is not supported; convert it with Weka's SparseToNonSparse")
    for cells, lines in read_rows(name, chain([body], blocks), number + 1, _DIALECT, names):
        given = cells.with_columns(pl.when(pl.all().str.strip_chars() != "?").then(pl.all()))
        yield Table(name, given, lines, declared=declared, usual_label=names[-1] if names[-1] in declared else None)


def _uncommented(data: bytes) -> bytes:
    if b"%" not in data:
        return data
    return str(pl.Series([data.decode()]).str.replace_all(rf"({_QUOTED})|%.*", "$1")[0]).encode()


def _values(text: str, name: str, line: int) -> list[str]:
    rows, _, rest = split(f"{text.strip()}\n".encode(), _DIALECT)
    if rest:
        raise unclosed_quote(name, line)
    return list(rows[0])
