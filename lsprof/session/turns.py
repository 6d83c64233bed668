"""Answering requests in the order that they came."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock


class _Turn:
    def __init__(self) -> None:
        self.begun, self.ended, self.start = Event(), Event(), 0.0


class Turns:
    """A queue in which nobody waits long for any one of those ahead.

    Python's threads share one core, so eight requests that run together all end late. One after another,
    the last ends no later and the typical one in about half the time.

    Parameters
    ----------
    most_seconds : float
        How long a turn holds up the next. A slow request carries on beside those that follow.
    """

    def __init__(self, most_seconds: float) -> None:
        self._most_seconds, self._lock = most_seconds, Lock()
        self._last: _Turn | None = None

    @contextmanager
    def take(self) -> Iterator[None]:
        """Wait for a turn, which lasts to the end of the block."""
        turn = _Turn()
        with self._lock:
            ahead, self._last = self._last, turn
        if ahead:
            ahead.begun.wait()
            ahead.ended.wait(ahead.start + self._most_seconds - time.monotonic())
        turn.start = time.monotonic()
        turn.begun.set()
        try:
            yield
        finally:
            turn.ended.set()
