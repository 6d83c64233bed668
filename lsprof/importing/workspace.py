"""A private DuckDB database that spills to a temporary folder, and the tables opened in it."""

import glob
import itertools
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from lsprof import progress
from lsprof.corpus.report import Report, quoted
from lsprof.errors import InputError
from lsprof.importing.options import MAX_ROW_BYTES, Allowance
from lsprof.scratch import scratch_folder

_SETTINGS: dict[str, Any] = {
    "memory_limit": "1800MB",
    "preserve_insertion_order": False,
    "enable_external_file_cache": False,
    "autoinstall_known_extensions": False,
}
_SAMPLED_CHARACTERS = 2_000
_MAX_THREADS = 4  # each needs its share of the memory limit


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def exact_path(path: Path) -> str:
    """A path for DuckDB's readers, which would take [ and * as wildcards."""
    return literal(glob.escape(str(path.absolute())))


@dataclass
class Table:
    """A view, and the SQL for each of its columns by the name that the analyst knows."""

    name: str
    view: str
    texts: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, str] = field(default_factory=dict)  # the columns that are stored as numbers
    overflows: str = "false"  # whether a row has more cells than the header
    crs: dict[str, str] = field(default_factory=dict)  # each geometry column's projection, or ""
    tag_columns: Sequence[str] = ()  # those that the format itself marks as tags

    def add(self, name: str, text: str, number: str | None = None) -> None:
        names = itertools.chain([name], (f"{name} ({copy})" for copy in itertools.count(2)))
        name = next(name for name in names if name not in self.texts)
        self.texts[name] = text
        if number:
            self.numbers[name] = number

    def text(self, column: str | None) -> str:
        return self.texts[column] if column else "NULL::VARCHAR"

    def key(self, column: str | None) -> str:
        """A column as ids or names: trimmed, in one Unicode form, and NULL where blank."""
        return f"nullif(nfc_normalize(trim({self.text(column)})), '')" if column else "NULL::VARCHAR"

    def value(self, column: str | None) -> str:
        """A column as it is stored, which saves writing numbers out only to parse them again."""
        return self.numbers.get(column or "") or self.text(column)


class Workspace:
    """The state of one reading."""

    def __init__(self, folder: Path, allowance: Allowance) -> None:
        self.folder, self.allowance = folder, allowance
        self.report = Report()
        self.is_numbered = False  # whether the users' ids are only the numbers of their rows
        self.sheets: list[str] = []  # those of a workbook that hold anything, or a map file's layers
        self.is_simulated = False
        # Guesses, as JSON values. Those that are set beforehand, for rows that join a corpus, are repeated.
        self.decided: dict[str, Any] = {"columns": {}, "separators": {}}
        self.first_row = 0  # how many numbered rows came before this source
        self.towns: pd.DataFrame | None = None  # the place names that were looked up
        self.earlier_towns: pd.DataFrame | None = None  # those of earlier sources, which help to settle these
        self._step = 0.0, "Reading"
        self._runner = ThreadPoolExecutor(1)
        self.db = duckdb.connect(config={**_SETTINGS, "temp_directory": str(folder / "spill")})
        self.run("SET enable_progress_bar = false")
        self.run(f"SET threads = least(current_setting('threads'), {_MAX_THREADS})")
        self._numbers = itertools.count()

    @property
    def user_prefix(self) -> str:
        """What comes before an id in the report's examples."""
        return "data row " if self.is_numbered else "user "

    def new_name(self) -> str:
        return f"source{next(self._numbers)}"

    def note(self, text: str) -> None:
        if text not in self.report.notes:
            self.report.notes.append(text)

    def close(self) -> None:
        """Stop any query that Ctrl-C left running, which closing would wait for."""
        with suppress(duckdb.ConnectionException):
            self.db.interrupt()
        self._runner.shutdown()
        self.db.close()

    def run(self, sql: str) -> duckdb.DuckDBPyConnection:
        """Execute on another thread, so that this one is free to notice Ctrl-C or a cancelled job."""
        query = self._runner.submit(self.db.execute, sql)
        while not wait([query], timeout=0.5).done:
            progress.report(*self._step)
        return query.result()

    def begin(self, done: float, step: str) -> None:
        self._step = done, step
        progress.report(done, step)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self.run(sql).fetchall()

    def row(self, sql: str) -> tuple[Any, ...]:
        return self.rows(sql)[0]

    def column(self, sql: str) -> list[Any]:
        return [row[0] for row in self.rows(sql)]

    def path_of(self, stored: str) -> Path:
        return self.folder / f"{stored}.parquet"

    def store(self, name: str, sql: str, in_order: bool = False) -> Path:
        """Keep a result as a view of a Parquet file, which is compact and takes none of the memory limit."""
        path = self.path_of(name)
        self.run(f"SET preserve_insertion_order = {in_order}")
        self.run(f"COPY ({sql}) TO {literal(path)} (FORMAT parquet)")
        self.run("SET preserve_insertion_order = false")
        self.run(f"CREATE VIEW {name} AS FROM read_parquet({exact_path(path)}, hive_partitioning = false)")
        return path

    def head(self, table: Table, columns: list[str], rows: int) -> dict[str, list[str | None]]:
        """The first rows, as text, with very long cells cut short."""
        self.run("SET preserve_insertion_order = true")
        starts = ", ".join(f"left({table.key(column)}, {_SAMPLED_CHARACTERS})" for column in columns)
        cells = self.rows(f"SELECT {starts} FROM {table.view} LIMIT {rows}")
        self.run("SET preserve_insertion_order = false")
        return {name: [row[at] for row in cells] for at, name in enumerate(columns)}


@contextmanager
def workspace(name: str, allowance: Allowance) -> Iterator[Workspace]:
    """DuckDB reads lazily, so a fault in a file can surface at any step. Here it becomes one sentence."""
    with scratch_folder() as folder:
        work = Workspace(folder, allowance)
        try:
            yield work
        except (duckdb.InvalidInputException, duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise InputError(f"Cannot read {name}: {_cause(str(error), str(folder))}") from error
        finally:
            work.close()


def _cause(message: str, folder: str) -> str:
    line = quoted([message.partition("Original Line: ")[2].partition("\n")[0]])
    if "Maximum line size" in message or "maximum_object_size" in message:
        return f"it has a row of more than {MAX_ROW_BYTES // 10**6} MB, or a quote that is never closed."
    if "unterminated quote" in message:
        return f"the row {line} has a quote that is never closed, or text after a closing quote."
    if "Expected Number of Columns" in message:
        return f"the row {line} has many more cells than the header. Quote cells that hold the separator."
    if "No space left" in message or "Out of Memory" in message:
        return "the temporary folder is full or memory ran out. Set TMPDIR to a larger disk."
    if "Malformed JSON" in message:
        return "one of its lines is not valid JSON."
    return message.partition("\n")[0].partition(": ")[2].replace(folder, "")
