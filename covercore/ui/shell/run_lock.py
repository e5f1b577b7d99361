"""Visitors take turns at the quick first part of a run.

Python runs one thread at a time. When five runs share it all five finish late; in turn, only the
last does. A run gives up its turn as soon as it waits, or proves slow.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_WAIT_SECONDS = 0.5  # so that a run which never gives way cannot hold up the room

_turn = threading.Lock()
_mine = threading.local()


@contextmanager
def in_turn() -> Iterator[None]:
    _mine.held = _turn.acquire(timeout=_LONGEST_WAIT_SECONDS)
    try:
        yield
    finally:
        end_turn()


def end_turn() -> None:
    if getattr(_mine, "held", False):
        _mine.held = False
        _turn.release()
