"""Images addressed by row. A source of tiles or windows is one more subclass, on top of another source."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray

from demur.arrays import Ints
from demur.data.images.pixels import Pixels, Unusable, as_pixels, white_of
from demur.data.images.progress import report
from demur_dsl.errors import InputError

Batch = NDArray[Any] | list[Pixels | Unusable]
"""An entry for each row. Sound images of one size may come as one array, which features can take at once."""

_Result = TypeVar("_Result")
_RUN_VALUES = 1 << 18


class Images(ABC):
    run_length = 4
    """How many rows are read together."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def name(self, row: int) -> str:
        """What a message calls the image."""

    @abstractmethod
    def image(self, row: int) -> Pixels:
        """Raises `Unusable`."""

    def fingerprint(self, row: int) -> bytes:
        """A digest of the content, wherever it is stored. Raises `Unusable`."""
        image = self.image(row)
        return hashlib.sha256(f"{image.shape}{image.dtype}".encode() + image.tobytes()).digest()

    def runs(self, rows: Ints) -> list[Ints]:
        """The rows in their order, cut into runs that are best read together and fit in memory."""
        return [rows[start : start + self.run_length] for start in range(0, len(rows), self.run_length)]

    def read(self, run: Ints) -> Batch:
        return [attempt(self.image, row) for row in run.tolist()]

    def digest(self) -> bytes:
        prints = (attempt(self.fingerprint, row) for row in range(len(self)))
        return hashlib.sha256(b"".join(each if isinstance(each, bytes) else b"?" for each in prints)).digest()


def attempt(work: Callable[[Any], _Result], given: Any) -> _Result | Unusable:
    """The result for one image, or why there is none."""
    try:
        return given if isinstance(given, Unusable) else work(given)
    except Unusable as fault:
        return Unusable(str(fault))  # Without the traceback, whose frames hold the pixels.


def map_runs(images: Images, rows: Ints, work: Callable[[Ints], _Result], title: str) -> list[_Result]:
    """Works on the runs of some rows in threads, as decoders and filters release the interpreter."""
    if len(runs := images.runs(rows)) < 2:
        return [work(run) for run in runs]
    results, done, workers = [], 0, ThreadPoolExecutor(cpu_count())
    try:
        for run, result in zip(runs, workers.map(work, runs), strict=True):
            results.append(result)
            report(title, done := done + len(run), len(rows))
    finally:
        workers.shutdown(wait=False, cancel_futures=True)
    return results


class Listed(Images):
    """Files or arrays, each of its own size."""

    def __init__(self, entries: Sequence[Path | NDArray[Any]]) -> None:
        self.entries = entries
        self._start = Path.cwd()
        """Where relative paths start, which a worker of a cluster could not know."""
        self._fingerprints: dict[int, bytes] = {}

    def __len__(self) -> int:
        return len(self.entries)

    def name(self, row: int) -> str:
        return str(entry) if isinstance(entry := self.entries[row], Path) else f"image {row}"

    def image(self, row: int) -> Pixels:
        from demur.data.images.decoding import decode

        if isinstance(entry := self.entries[row], Path):
            return decode(self._start / entry)
        if (channels := _channels(entry.shape)) is None:
            raise Unusable(f"an image is height × width, or height × width × 3, not of shape {entry.shape}")
        return as_pixels(entry, white_of(entry), channels)

    def fingerprint(self, row: int) -> bytes:
        if not isinstance(entry := self.entries[row], Path):
            return super().fingerprint(row)
        if row not in self._fingerprints:
            try:
                with (self._start / entry).open("rb") as file:
                    self._fingerprints[row] = hashlib.file_digest(file, "sha256").digest()
            except OSError as error:
                raise Unusable(f"it cannot be read: {error.strerror}") from None
        return self._fingerprints[row]


class Stacked(Images):
    """One array of images, which may be mapped from a file."""

    def __init__(self, values: NDArray[Any], source: str) -> None:
        if (channels := _channels(values.shape[1:])) is None:
            form = "rows × height × width, or rows × height × width × 3"
            raise InputError(f"{source}: an array of images is {form}, not of shape {values.shape}")
        if isinstance(white := attempt(white_of, values), Unusable):
            raise InputError(f"{source}: {white}")
        self.values, self.source, self._white, self._channels = values, source, white, channels
        self.run_length = max(_RUN_VALUES // int(np.prod(values.shape[1:])), 1)

    def __len__(self) -> int:
        return len(self.values)

    def name(self, row: int) -> str:
        return f"{self.source}[{row}]"

    def image(self, row: int) -> Pixels:
        return as_pixels(self.values[row], self._white, self._channels)

    def read(self, run: Ints) -> Batch:
        try:
            return as_pixels(self.values[run], self._white, self._channels)
        except Unusable:
            return super().read(run)


def _channels(shape: tuple[int, ...]) -> int | None:
    """0 for an image with no axis of channels, None for what is no image."""
    if 0 in shape or len(shape) not in (2, 3):
        return None
    return 0 if len(shape) == 2 else shape[2] if shape[2] <= 4 else None
