"""What a long-running face must do when it starts and when it stops."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprof import scratch


@contextmanager
def clearing_scratch_folders() -> Iterator[None]:
    """Delete the temporary folders of killed processes before the block, and this one's after it."""
    scratch.remove_abandoned()
    try:
        yield
    finally:
        scratch.remove_own()
