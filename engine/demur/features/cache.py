"""Arrays kept on disk between runs, under a digest of all that they were made from."""

import atexit
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from demur.files import atomic
from demur_dsl.errors import InputError

_DEFAULT_MEGABYTES = "4000"
_HEADER_BYTES = 128
_ENTRIES = "[0-9a-f][0-9a-f]/" + "[0-9a-f]" * 62 + ".npy"
"""Nothing else in the folder is ever removed."""


def open_cache(needed: bool = False) -> "Cache":
    """`DEMUR_CACHE` is its folder, or `off`. `DEMUR_CACHE_MB` is the size past which the least used entries go.

    Where one is `needed` within a run and it is off, a temporary folder serves until the process ends.
    """
    place = os.environ.get("DEMUR_CACHE") or user_cache_path("demur")
    if not (megabytes := os.environ.get("DEMUR_CACHE_MB") or _DEFAULT_MEGABYTES).isdecimal():
        raise InputError(f"DEMUR_CACHE_MB is `{megabytes}`; give a whole number of megabytes")
    folder = Path(place, "features") if place != "off" else _scratch() if needed else None
    return _shared(folder, int(megabytes) * 10**6)


@cache
def _scratch() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="demur-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


class Cache:
    def __init__(self, folder: Path | None, limit: int) -> None:
        self.folder, self.limit = folder, limit
        self.failure: str | None = None
        """Why an entry could not be written. The result is sound without it."""
        self._room = 0
        """The bytes that can be written before the folder must be measured again."""

    def fetch(self, key: bytes, compute: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        if self.folder is None:
            return compute()
        name = hashlib.sha256(key).hexdigest()
        path = self.folder / name[:2] / f"{name[2:]}.npy"
        with suppress(OSError, ValueError, EOFError):  # An entry that is absent or damaged is made again.
            stored: NDArray[Any] = np.load(path, allow_pickle=False)
            os.utime(path)
            return stored
        values = compute()
        try:
            with atomic(path) as temporary:
                np.save(temporary, values, allow_pickle=False)
            self._room -= values.nbytes + _HEADER_BYTES
            if self._room < 0:
                self._trim(self.folder)
        except InputError as error:
            self.failure = f"features are not cached: {self.folder}: {str(error).rpartition(': ')[2]}; set DEMUR_CACHE"
        return values

    def _trim(self, folder: Path) -> None:
        """To nine tenths of the limit, so that it is seldom needed."""
        self._room, total = self.limit // 10, 0
        with suppress(OSError):  # Another run is trimming it.
            entries = [(path.stat(), path) for path in folder.glob(_ENTRIES)]
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                if (total := total + status.st_size) > self.limit * 0.9:
                    path.unlink()


_shared = cache(Cache)
