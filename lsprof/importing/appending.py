"""Adding a table to a corpus in memory, or to one that is saved."""

import os
import warnings
from pathlib import Path
from typing import Any, Unpack

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.folder import is_saved, sole_writer
from lsprof.corpus.store import reopen
from lsprof.errors import InputError, option
from lsprof.importing.loading import Source, is_imported, locate
from lsprof.importing.options import OWN_FILE, Options, checked

_HOW_TO_READ = ("split", "sheet", "encoding")


def add_rows(
    corpus: Corpus,
    source: Source,
    areas: str | os.PathLike[str] | None = None,
    area_name_column: str | None = None,
    **options: Unpack[Options],
) -> Corpus:
    """What `Corpus.add` does."""
    from lsprof.importing.adding import add_source  # with DuckDB

    given = checked(options)
    own: dict[str, Any] = (corpus.report.options if corpus.report else {}) | vars(corpus.tags.cleaning)
    for name, value in given.items():
        if not name.endswith("_column") and name not in _HOW_TO_READ and value != own.get(name):
            raise InputError(
                f"Added rows are cleaned and limited as the corpus was, so {option(name)} cannot change."
            )
    if isinstance(source, Corpus) or is_imported(source):
        raise InputError(
            "A corpus is no longer rows, so it cannot be added. Add the table that it came from."
        )
    bigger = add_source(corpus, locate(source), given, OWN_FILE)
    for warning in bigger.report.warnings if bigger.report else ():
        warnings.warn(warning, stacklevel=3)
    return bigger if areas is None else bigger.with_areas(areas, area_name_column)


def append_to(folder: str | os.PathLike[str], source: Source, **options: Any) -> Corpus:
    """Add rows to a saved corpus. Other writers wait, so that no run's rows are lost."""
    folder = Path(folder).expanduser()
    if not is_saved(folder):
        raise InputError(f"There is no saved corpus in {folder} to add to. Import one there first.")
    with sole_writer(folder):
        bigger = add_rows(reopen(folder), source, **options)
        bigger.save(folder, overwrite=True)
    return bigger
