"""No command writes over what it reads."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lsprof.arguments import as_list
from lsprof.errors import InputError, option

_READ = ("data", "queries", "load", "areas", "aliases", "stop_words", "protected")
_WRITTEN = ("output", "save")


def require_inputs_spared(values: Mapping[str, Any]) -> None:
    """Refuse a command whose destination is, holds or is part of one of its inputs, under any name."""
    sources = [path for name in _READ for path in _existing(values.get(name))]
    for name in _WRITTEN:
        for target in _existing(values.get(name)):
            for source in sources:
                if _would_replace(target, source, bool(values.get("overwrite"))):
                    raise InputError(
                        f"{option(name, target)} would write over {source}, which this command reads. "
                        "Choose another name."
                    )


def _existing(given: Any) -> list[Path]:
    # Unlike Path.exists, this is just false for a list of words that is too long to be a path.
    paths = (os.path.expanduser(value) for value in as_list(given) if value)  # noqa: PTH111
    return [Path(path) for path in paths if os.path.exists(path)]  # noqa: PTH110


def _would_replace(target: Path, source: Path, overwrite: bool) -> bool:
    if target.samefile(source):
        return True
    if target.is_dir():
        return overwrite and source.resolve().is_relative_to(target.resolve())
    # A saved profiler is never read as data, so it may live beside its corpus.
    return target.suffix != ".npz" and target.resolve().is_relative_to(source.resolve())
