"""Writing a result file whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lsprof.errors import InputError, option
from lsprof.scratch import scratch_folder


def require_free(path: Path, overwrite: bool) -> None:
    """Refuse, before any work is done, a destination that cannot or must not be written."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} must be a file's name, in a folder that exists.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists: choose another name, or pass {option('overwrite', True)}.")


@contextmanager
def replacing(path: Path, overwrite: bool) -> Iterator[Path]:
    """A draft to write, which becomes `path` only once the block has finished."""
    require_free(path, overwrite)
    with scratch_folder(path.parent) as folder:
        draft = folder / path.name
        yield draft
        draft.replace(path)
