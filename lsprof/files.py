"""Writing a result file whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lsprof.errors import InputError


def require_free(path: Path, overwrite: bool) -> None:
    """Refuse, before any work is done, a destination that cannot or must not be written."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} must be a file's name, in a folder that exists.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists: choose another name, or pass --overwrite.")


@contextmanager
def replacing(path: Path, overwrite: bool) -> Iterator[Path]:
    """A draft to write, which becomes `path` only once the block has finished."""
    require_free(path, overwrite)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".lsprof-") as folder:
        draft = Path(folder) / path.name
        yield draft
        draft.replace(path)
