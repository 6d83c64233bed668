"""Ctrl-C and SIGTERM: a command tidies up and ends, whatever it is waiting for."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer, current_thread, main_thread

_SECONDS_TO_TIDY_UP = 1.5


def _stop(number: int, frame: object) -> None:
    code = 128 + number
    # A library may swallow the exit, or wait for a busy thread.
    deadline = Timer(_SECONDS_TO_TIDY_UP, os._exit, [code])
    deadline.daemon = True
    deadline.start()
    sys.exit(code)


@contextmanager
def stopping_promptly() -> Iterator[None]:
    """Within the block, both signals unwind the stack, so that drafts and temporary folders are removed."""
    numbers = (signal.SIGINT, signal.SIGTERM) if current_thread() is main_thread() else ()
    before = {number: signal.signal(number, _stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
