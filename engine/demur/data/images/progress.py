"""Tells whoever shows progress how far the work on images is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Watcher = Callable[[str, int, int], None]
"""Is told what is being done, for how many images it is done, and of how many. Any thread may call it."""

# Not a context variable: folds run in threads of their own, and the process has one terminal.
_watchers: list[Watcher] = []


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    _watchers.append(watcher)
    try:
        yield
    finally:
        _watchers.remove(watcher)


def report(title: str, done: int, total: int) -> None:
    for watcher in _watchers:
        watcher(title, done, total)
