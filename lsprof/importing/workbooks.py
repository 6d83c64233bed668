"""Workbooks (xlsx, xls, ods), whose sheets are read as CSV."""

import csv
import io
import itertools
import json
import re
import subprocess
import sys
from pathlib import Path

from lsprof.corpus.report import quoted
from lsprof.errors import InputError, option
from lsprof.importing import sheets
from lsprof.importing.delimited import SEARCHED_ROWS, find_header, open_delimited, read_sample
from lsprof.importing.options import Options
from lsprof.importing.workspace import Table, Workspace

_BASE_MEMORY = 600_000_000
_MEMORY_PER_BYTE = 12  # a grid takes up to about ten times the size of the unpacked file


def open_workbook(work: Workspace, path: Path, unpacked_size: int, options: Options) -> list[Table]:
    copies = _copy_sheets(work, path, unpacked_size, options.get("sheet", "").strip().casefold())
    return [open_delimited(work, copy, path.name, options) for copy in _choose(work, copies, options)]


def _copy_sheets(work: Workspace, path: Path, unpacked_size: int, wanted: str) -> dict[str, Path]:
    folder = work.folder / work.new_name()
    folder.mkdir()
    memory = _BASE_MEMORY + _MEMORY_PER_BYTE * unpacked_size
    most_bytes = int(work.allowance.gigabytes * 1e9)
    command = [sys.executable, "-P", sheets.__file__, path, folder, memory, most_bytes, wanted]
    done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
    titles = [json.loads(line) for line in done.stdout.splitlines()]
    if done.returncode == sheets.TOO_LARGE:
        work.allowance.check(path.name, most_bytes + 1)
    if done.returncode == sheets.ENCRYPTED:
        raise InputError(f"{path.name} is locked with a password. Save it without one.")
    if re.search(b"Cell limit|memory allocation|MemoryError", done.stderr):
        where = f"The sheet {titles[-1]!r}" if titles else "A sheet"
        raise InputError(
            f"{where} of {path.name} has a value very far from the others, and is too large to read. "
            "Delete that cell (Ctrl+End goes to it), or save the table as CSV."
        )
    if b"No space left" in done.stderr:
        raise InputError(
            f"Cannot read {path.name}: the temporary folder is full. Set TMPDIR to a larger disk."
        )
    if done.returncode or not titles:
        raise InputError(f"{path.name} is not a whole workbook, or is encrypted.")
    return {title: folder / str(at) for at, title in enumerate(titles)}


def _choose(work: Workspace, copies: dict[str, Path], options: Options) -> list[Path]:
    """The sheet that was named, or a users and a labels sheet, or the one with the most familiar header."""
    by_key = {title.strip().casefold(): copy for title, copy in copies.items()}
    work.sheets = list(copies)
    if named := options.get("sheet"):
        if named.strip().casefold() not in by_key:
            raise InputError(f"No sheet {named!r}; the workbook has {quoted(list(copies))}.")
        return [by_key[named.strip().casefold()]]
    if "users" in by_key and "labels" in by_key:
        return [by_key["users"], by_key["labels"]]
    heads = {
        title: list(itertools.islice(csv.reader(io.StringIO(read_sample(copy))), SEARCHED_ROWS))
        for title, copy in copies.items()
    }
    filled = [title for title, rows in heads.items() if rows] or list(copies)[:1]
    work.sheets = filled
    best = max(filled, key=lambda title: find_header(heads[title], options)[0])
    if others := [title for title in filled if title != best]:
        work.note(f"Read the sheet {best!r}, not {quoted(others)}; {option('sheet')} names another.")
    return [copies[best]]
