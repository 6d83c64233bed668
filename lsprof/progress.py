"""How far a long job has come, for whichever face is listening."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Progress = Callable[[float, str], None]

_listener: ContextVar[Progress | None] = ContextVar("progress_listener", default=None)


def report(done: float, what: str) -> None:
    """Say that this share of a step is done. The listener may raise, to cancel the job."""
    if listener := _listener.get():
        listener(done, what)


@contextmanager
def reporting_to(listener: Progress | None) -> Iterator[None]:
    """Within the block, steps that take no `progress` argument of their own report to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
