"""What goes to a worker and back, as bytes. These pickles are Dask's way of talking, and are never stored."""

import functools
import io
import pickle
from collections.abc import Sequence
from threading import Lock, RLock
from typing import Any
from weakref import WeakKeyDictionary

import cloudpickle

_NEW_LOCKS = {type(Lock()): Lock, type(RLock()): RLock}
_CACHED = type(functools.cache(len))


def pack(value: object, known: Sequence[object] = ()) -> bytes:
    """The other side has the `known` objects too, so they go by their place."""
    places, buffer = {id(each): place for place, each in enumerate(known)}, io.BytesIO()

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, part: object) -> int | None:
            return places.get(id(part))

        def reducer_override(self, part: Any) -> Any:
            """Locks and caches belong to one process, and start anew in the next."""
            if type(part) in _NEW_LOCKS:
                return _NEW_LOCKS[type(part)], ()
            if isinstance(part, WeakKeyDictionary):
                return WeakKeyDictionary, ()
            if isinstance(part, _CACHED) and "<locals>" in part.__wrapped__.__qualname__:
                return functools.lru_cache(**part.cache_parameters()), (part.__wrapped__,)
            return super().reducer_override(part)

    Packer(buffer).dump(value)
    return buffer.getvalue()


def unpack(parcel: bytes, known: Sequence[object] = ()) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            return known[place]

    return Unpacker(io.BytesIO(parcel)).load()
