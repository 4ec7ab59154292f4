"""NumPy's .npy and .npz files, mapped from the disk and never unpickled."""

import shutil
import zlib
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from demur_dsl.errors import InputError, listing

ARRAY_SUFFIXES = (".npy", ".npz")


def open_arrays(path: Path) -> tuple[NDArray[Any], dict[str, NDArray[Any]]]:
    """The images, and the other arrays that hold one value an image."""
    try:
        if path.suffix.lower() == ".npy":
            with path.open("rb") as file:
                return _mapped(file), {}
        with ZipFile(path) as archive:
            members = {name.removesuffix(".npy"): name for name in archive.namelist() if name.endswith(".npy")}
            if "images" not in members:
                raise InputError(f"{path}: no array is called `images`; it holds {listing(members, 'and') or 'none'}")
            arrays = {name: _unpacked(archive, member) for name, member in members.items()}
    except InputError:
        raise
    except (OSError, ValueError, EOFError, BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: cannot be read as arrays: {getattr(error, 'strerror', None) or error}") from None
    images = arrays.pop("images")
    rows = images.shape[:1]
    columns = {name: np.array(each).ravel() for name, each in arrays.items() if each.shape in (rows, (*rows, 1))}
    if "labels" in arrays.keys() - columns.keys():
        shapes = f"`labels` has the shape {arrays['labels'].shape}, and `images` {images.shape}"
        raise InputError(f"{path}: {shapes}; give one label an image")
    return images, columns


def _unpacked(archive: ZipFile, member: str) -> NDArray[Any]:
    """A compressed array cannot be read by row, so it goes to a file that lasts as long as the map of it."""
    with archive.open(member) as packed, TemporaryFile() as file:
        shutil.copyfileobj(packed, file)
        file.seek(0)
        return _mapped(file)


def _mapped(file: IO[bytes]) -> NDArray[Any]:
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, fortran, dtype = read_header(file)
    if dtype.hasobject:
        raise ValueError("it holds Python objects, which could run code; save numbers, or text as dtype `str`")
    return np.asarray(np.memmap(file, dtype, "r", file.tell(), shape, "F" if fortran else "C"))
