"""From a folder, files or an array to a source of images, and the table that stands beside it."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from demur.data.dataset import Dataset
from demur.data.images.array_files import ARRAY_SUFFIXES, open_arrays
from demur.data.images.sources import Images, Listed, Stacked
from demur.data.tables import Table, as_table
from demur.notes import tell
from demur_dsl.errors import InputError, listing

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".pgm", ".ppm", ".pbm", ".pnm", ".jp2"}
)
_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}


def image_dataset(given: Any) -> Dataset:
    """Unlabelled rows from a folder, an image file, an array file, an array, or a list of files, folders or arrays."""
    table, images = open_images(given)
    return Dataset(table, images=images)


def open_images(given: Any, expected: Collection[Path] = ()) -> tuple[Table, Images]:
    """The table's `id` is each file's path within the folder, or else its place. `expected` files are no strays."""
    if isinstance(given, str | os.PathLike):
        if not (path := Path(given)).exists():
            raise InputError(f"{path}: there is no such file or folder")
        if path.is_dir():
            files = find_images(path, expected)
            return as_table({"id": [_id(file.relative_to(path)) for file in files]}, str(path)), Listed(files)
        if path.suffix.lower() in ARRAY_SUFFIXES:
            return _stacked(*open_arrays(path), str(path))
        given = [path]
    if hasattr(given, "__array__") and (values := np.asarray(given)).dtype.kind not in "OU":
        return _stacked(values, {}, "images")
    if not isinstance(given, Iterable) or not (entries := [entry for each in given for entry in _entries(each)]):
        raise InputError("there are no images; give a folder, an array of rows × height × width, or a list of images")
    ids = [_id(entry) if isinstance(entry, Path) else str(place) for place, entry in enumerate(entries)]
    return as_table({"id": ids}, "images"), Listed(entries)


def find_images(folder: Path, expected: Collection[Path] = ()) -> list[Path]:
    """At any depth, in the order of their paths. Hidden files and a system's litter are passed over in silence."""

    def visible(names: list[str]) -> list[str]:
        return sorted(name for name in names if not name.startswith(".") and name.lower() not in _LITTER)

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}")

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        here = Path(parent).resolve()
        # A link back to a folder above would never end.
        folders[:] = [name for name in visible(folders) if not here.is_relative_to((here / name).resolve())]
        files += [Path(parent, name) for name in visible(names)]
    images = [file for file in files if file.suffix.lower() in IMAGE_SUFFIXES]
    if not images:
        raise InputError(f"{folder}: there is no image in this folder; their names end in .jpg, .png, .tif and so on")
    if strays := sorted({*files} - {*images, *expected}):
        names = [_id(file.relative_to(folder)) for file in strays]
        tell(f"{folder}: skipped {listing(names, 'and', 3)}, not named as images are")
    return images


def _id(path: Path) -> str:
    return os.fsencode(path.as_posix()).decode(errors="replace")


def _entries(given: Any) -> list[Any]:
    if isinstance(given, str | os.PathLike):
        return find_images(Path(given)) if Path(given).is_dir() else [Path(given)]
    try:
        return [np.asarray(given)]
    except ValueError:
        raise InputError("the lines of an image differ in length; give each the same number of pixels") from None


def _stacked(values: Any, columns: dict[str, Any], name: str) -> tuple[Table, Images]:
    images = Stacked(values, name)
    if not len(images):
        raise InputError(f"{name}: the array holds no image")
    return as_table({"id": np.arange(len(images)), **columns}, name), images
