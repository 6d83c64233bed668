"""Temporary folders that do not outlast a killed process for long.

Each holds a lock while it is in use. The system releases a dead process's locks, so the next run can tell
what is abandoned from what another process still needs.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = ".lsprof-"
_LOCK, _MARK = "lock", "made-by-lsprof"

_in_use: set[Path] = set()


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """An empty private folder under `parent`, by default the system's temporary folder."""
    remove_abandoned(parent)
    holder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    _in_use.add(holder)
    try:
        with FileLock(holder / _LOCK, thread_local=False):
            # Marked only once it is locked, so that it never looks abandoned while in use.
            folder = holder / _MARK
            folder.mkdir()
            yield folder
    finally:
        shutil.rmtree(holder, ignore_errors=True)
        _in_use.discard(holder)


def remove_abandoned(parent: Path | None = None) -> None:
    """Delete the scratch folders under `parent` whose process has died."""
    for mark in list(Path(parent or tempfile.gettempdir()).glob(f"{_PREFIX}*/{_MARK}")):
        # A held lock raises an OSError, as does another user's folder.
        with suppress(OSError):
            with FileLock(mark.with_name(_LOCK), blocking=False):
                pass
            shutil.rmtree(mark.parent)


def remove_own() -> None:
    """Delete this process's scratch folders, for a shutdown that will not wait for their threads."""
    for holder in list(_in_use):
        shutil.rmtree(holder, ignore_errors=True)
