"""Zip files whose bytes depend on their members alone, and which are read only up to a stated size."""

from io import BytesIO
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np

from demur_dsl.errors import InputError

MAX_BYTES = 2 << 30
MAX_JSON_BYTES = 256 << 20
"""Parsed, JSON takes many times its size."""


class Members(dict[str, bytes]):
    def __missing__(self, name: str) -> bytes:
        raise ValueError(f"its member `{name}` is missing")


def pack(members: Members, file: BinaryIO, compress: bool = True) -> None:
    require_size([(name, len(data)) for name, data in members.items()])
    with ZipFile(file, "w") as archive:
        for name, data in members.items():
            entry = ZipInfo(name)  # Dated 1980.
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, data, ZIP_DEFLATED if compress else ZIP_STORED, compresslevel=1)


def unpack(file: BinaryIO) -> Members:
    members = Members()
    with ZipFile(file) as archive:
        require_size([(entry.filename, entry.file_size) for entry in archive.infolist()])
        for entry in archive.infolist():
            # Only with these two does `zipfile` stop inflating at the size that it is asked for.
            if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise ValueError(f"`{entry.filename}` is not compressed by deflate")
            with archive.open(entry) as member:
                members[entry.filename] = member.read(entry.file_size + 1)
    return members


def require_size(sizes: list[tuple[str, int]]) -> None:
    json_sizes = [size for name, size in sizes if name.endswith(".json")]
    for what, total, limit in (
        ("the model", sum(size for _, size in sizes), MAX_BYTES),
        ("the model's JSON", sum(json_sizes), MAX_JSON_BYTES),
    ):
        if total > limit:
            raise InputError(f"{what} takes {total / 2**20:,.0f} MiB unpacked, and the limit is {limit >> 20:,} MiB")


def array_bytes(array: np.ndarray[Any, Any]) -> bytes:
    np.save(buffer := BytesIO(), array, allow_pickle=False)
    return buffer.getvalue()


def read_array(data: bytes) -> np.ndarray[Any, Any]:
    return np.lib.format.read_array(BytesIO(data), allow_pickle=False)
