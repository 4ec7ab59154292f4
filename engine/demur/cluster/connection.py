"""A connection to a scheduler, and the one way in which work is spread over its workers."""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from importlib.util import find_spec
from itertools import cycle, islice
from threading import Lock
from typing import Any, TypeVar
from uuid import uuid4

from threadpoolctl import threadpool_limits

from demur.notes import collecting, tell
from demur_dsl.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_PATIENCE = 10
"""The seconds in which a scheduler must answer, and in which a first worker must be there."""
_DECISIVE = ("demur", "numpy", "scikit-learn")
"""Other versions of these could give other results."""


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address

    @property
    def threads(self) -> int:
        return max(int(sum(self._client.nthreads().values())), 1)

    def map(
        self, work: Callable[[_Item], _Result], items: Iterable[_Item], shared: Sequence[object] = ()
    ) -> Iterator[_Result]:
        """Like `map`, in order and only a few results ahead. What the work has to `tell` is told here.

        `work` and all that it refers to go to each worker once. An item or a result may refer to the `shared`
        objects without copying them.
        """
        from demur.cluster.parcels import pack

        with warnings.catch_warnings(action="ignore", category=UserWarning):
            # A task, though Dask frowns at its size: scattered data would be lost with its worker.
            job = self._client.submit(_Job, pack((work, shared)), key=f"demur-job-{uuid4()}")
        pending: deque[Any] = deque()
        ahead = 2 * self.threads
        # Dask sends a task only where its job already is, and is slow to even that out. So the first are dealt round.
        dealt = islice(cycle(self._client.nthreads()), ahead)
        for item in items:
            place = {"workers": worker, "allow_other_workers": True} if (worker := next(dealt, None)) else {}
            pending.append(self._client.submit(_Job.run, job, pack(item, shared), key=f"demur-{uuid4()}", **place))
            if len(pending) > ahead:
                yield self._result(pending.popleft(), shared)
        while pending:
            yield self._result(pending.popleft(), shared)

    def _result(self, future: Any, shared: Sequence[object]) -> Any:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        from demur.cluster.parcels import unpack

        try:
            result, notes = unpack(future.result(), shared)
        except KilledWorker:
            raise InputError(f"{self._address}: one task ended several workers; give them more memory") from None
        except (CancelledError, FutureCancelledError, ConnectionError):
            raise InputError(f"{self._address}: the scheduler went away before the work was done") from None
        for note in notes:
            tell(note)
        return result


class _Job:
    """Lives on a worker. A copy for another worker is made from the parcel, and not from what it has come to hold.

    Unpacking loads the numeric libraries. It waits for the first task, so that all workers do it at the same time.
    """

    def __init__(self, parcel: bytes) -> None:
        self._parcel, self._unpacking = parcel, Lock()
        self._contents: tuple[Callable[[Any], Any], Sequence[object]] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Job, (self._parcel,)

    def run(self, item: bytes) -> bytes:
        from demur.cluster.parcels import pack, unpack

        with self._unpacking:
            work, shared = self._contents = self._contents or unpack(self._parcel)
        threadpool_limits(1)  # As in a local run, so that sums round the same way. Other tasks may be running.
        with collecting() as notes:
            result = work(unpack(item, shared))
        return pack((result, notes), shared)


@contextmanager
def connect(address: str | None) -> Iterator[Cluster | None]:
    """None without an address."""
    if address is None:
        yield None
        return
    if not find_spec("distributed"):
        raise InputError("a scheduler needs Dask; install Demur with its `dask` extra, or `pip install distributed`")
    from distributed import Client

    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there ({error})") from None
    with client:
        _require_workers(client, address)
        yield Cluster(client, address)


def _require_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError:
        raise InputError(f"{address}: the scheduler has no worker; start one with `dask worker {address}`") from None
    names = _DECISIVE

    def installed() -> dict[str, str]:
        """Sent whole, as the worker may have no Demur."""
        from importlib.metadata import distributions

        return {name: each.version for name in names for each in distributions(name=name)}

    for worker, found in client.run(installed).items():
        for name in (name for name in names if found.get(name) != version(name)):
            has = f"{name} {found[name]}" if name in found else f"no {name}"
            raise InputError(f"{address}: the worker {worker} has {has}; install {name} {version(name)} there too")
