"""A visitor's own data: the files, how they are to be read, and what came of the last reading."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError
from lsprof.importing.loading import LostRowsWarning, load
from lsprof.importing.options import UPLOAD, checked
from lsprof.session.corpus_session import CorpusSession
from lsprof.session.jobs import Job
from lsprof.session.upload_files import UploadedFiles

if TYPE_CHECKING:
    from lsprof.importing.previews import Preview

# These decide which table is read, and so which columns there are.
_TABLE_OPTIONS = ("sheet", "encoding")
_numbers = count()

# The page shows this warning. It quotes the visitor's cells, which do not belong in the server's log.
warnings.filterwarnings("ignore", category=LostRowsWarning, module=__name__)


@dataclass(frozen=True)
class Reading:
    """One attempt to read the files. It is replaced whole, so every tab sees options and results that agree.

    Attributes
    ----------
    options : dict
        The keywords of `load` that the visitor chose.
    columns : dict
        The columns that had each role, chosen or found.
    problem : str
        Why it failed. `session` is then that of the last reading that did not.
    """

    options: dict[str, Any] = field(default_factory=dict)
    columns: dict[str, list[str]] = field(default_factory=dict)
    preview: "Preview | None" = None
    problem: str = ""
    session: CorpusSession | None = None
    number: int = field(default_factory=lambda: next(_numbers), init=False)

    @property
    def has_tables(self) -> bool:
        """False for a saved corpus, which cannot be read another way, and for a file that does not open."""
        return bool(self.preview and self.preview.tables)


class Upload:
    """Files that are read in the background, so that leaving the page does not drop them.

    Parameters
    ----------
    source : UploadedFiles or Corpus
        A corpus is one that the server offers, to which the visitor only adds areas.
    """

    def __init__(self, source: UploadedFiles | Corpus) -> None:
        self.files = source if isinstance(source, UploadedFiles) else None
        self.name = source.name
        self.reading = Reading(session=None if isinstance(source, UploadedFiles) else _private(source))
        self.job: Job | None = None

    @property
    def is_being_read(self) -> bool:
        return self.job is not None and not self.job.ended.is_set()

    def read(self, changes: Mapping[str, Any] | None = None, afresh: bool = False) -> Job:
        """Start to read the files again.

        Parameters
        ----------
        changes : mapping, optional
            The options that change. The others stay as they were, chosen or automatic.
        afresh : bool, default False
            Forget every earlier choice.

        Returns
        -------
        Job
        """
        changes, options = changes or {}, {} if afresh else self.reading.options
        if "sheet" in changes:  # the old sheet's columns are not this one's
            options = {name: value for name, value in options.items() if not _describes_columns(name)}
        self.cancel()
        self.job = Job([partial(self._read, options | dict(changes), self.job)], queued=False)
        return self.job

    def cancel(self) -> None:
        """Stop a reading that has not ended."""
        if self.job:
            self.job.cancel()

    def add_areas(self, files: UploadedFiles, name_column: str | None = None) -> None:
        """Make the polygons in `files` places of the corpus, in place of any earlier ones."""
        assert self.reading.session is not None
        with files.on_disk() as path:
            corpus = self.reading.session.corpus.with_areas(path, name_column)
        self._show(replace(self.reading, session=_private(corpus)))

    def close(self) -> None:
        """Stop all work on it, and let go of its files and its corpus."""
        self.cancel()
        self.files = None
        self._show(Reading())

    def _show(self, reading: Reading) -> None:
        old, self.reading = self.reading.session, reading
        if old and old is not reading.session:
            old.close()

    def _read(self, options: dict[str, Any], earlier: Job | None) -> None:
        if earlier:
            earlier.ended.wait()
        files, last = self.files, self.reading
        if files is None:
            return
        with files.on_disk() as source:
            preview = _preview(source, options) or last.preview
            columns = (preview.columns if preview else {}) | _chosen_columns(options)
            try:
                corpus = load(source, allowance=UPLOAD, **options)
            except InputError as error:
                reading = Reading(options, columns, preview, str(error), last.session)
            else:
                if last.session and last.session.corpus.areas is not None:
                    corpus = replace(corpus, areas=last.session.corpus.areas)
                columns = corpus.report.columns if corpus.report else columns
                reading = Reading(options, columns, preview, "", _private(corpus))
        if self.files:  # it may have been closed meanwhile
            self._show(reading)


def _private(corpus: Corpus) -> CorpusSession:
    return CorpusSession(corpus, is_private=True)


def _describes_columns(name: str) -> bool:
    return name.endswith("_column") or name == "split"


def _chosen_columns(options: Mapping[str, Any]) -> dict[str, list[str]]:
    chosen = {name.removesuffix("_column"): value for name, value in options.items() if "_column" in name}
    return {
        role: [value] if isinstance(value, str) else list(value) for role, value in chosen.items() if value
    }


def _preview(source: Path, options: dict[str, Any]) -> "Preview | None":
    """The first rows, even where a chosen column is wrong: they are what shows the right one."""
    from lsprof.importing.previews import preview  # with DuckDB, which a first page need not wait for

    for given in (options, {name: options.get(name) for name in _TABLE_OPTIONS}):
        with suppress(InputError):
            return preview(source, checked(given), UPLOAD)
    return None
