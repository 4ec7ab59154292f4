import threading

import pytest

from demur.api.ahead import ahead
from demur.notes import collecting, tell


def test_items_notes_and_errors_come_in_order():
    def numbers():
        yield from range(3)
        tell("all given")
        raise ValueError("no more")

    taken = []
    with collecting() as notes, pytest.raises(ValueError, match="no more"):
        taken.extend(ahead(numbers()))
    assert (taken, notes) == ([0, 1, 2], ["all given"])


def test_it_is_one_item_ahead_and_leaves_no_thread_when_closed():
    numbers, before = iter(range(10)), set(threading.enumerate())
    stream = ahead(numbers)
    assert next(stream) == 0
    stream.close()
    assert (next(numbers), set(threading.enumerate()) - before) == (2, set())
