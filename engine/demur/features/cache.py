"""Arrays kept on disk between runs, under a digest of all that they were made from."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from demur.files import atomic
from demur_dsl.errors import InputError

_DEFAULT_MEGABYTES = 4000
_ENTRIES = "[0-9a-f][0-9a-f]/" + "[0-9a-f]" * 62 + ".npy"
"""Nothing else in the folder is ever removed."""


class Cache:
    """`DEMUR_CACHE` is its folder, or `off`. `DEMUR_CACHE_MB` is the size past which the least used entries go."""

    def __init__(self) -> None:
        place = os.environ.get("DEMUR_CACHE") or user_cache_path("demur")
        self.folder = None if place == "off" else Path(place, "features")
        if not (limit := os.environ.get("DEMUR_CACHE_MB") or str(_DEFAULT_MEGABYTES)).isdecimal():
            raise InputError(f"DEMUR_CACHE_MB is `{limit}`; give a whole number of megabytes")
        self.limit, self._grown = int(limit) * 10**6, False
        self.failure: str | None = None
        """Why an entry could not be written. The result is sound without it."""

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
            self._grown = True
        except InputError as error:
            self.failure = f"features are not cached: {self.folder}: {str(error).rpartition(': ')[2]}; set DEMUR_CACHE"
        return values

    def trim(self) -> None:
        if self.folder is None or not self._grown:
            return
        self._grown, total = False, 0
        with suppress(FileNotFoundError):  # Another run is trimming it.
            entries = [(path.stat(), path) for path in self.folder.glob(_ENTRIES)]
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                if (total := total + status.st_size) > self.limit:
                    path.unlink()
