"""Excel workbooks, whose sheets are copied out as CSV."""

import csv
import itertools
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from lsprof.corpus.options import Options
from lsprof.corpus.reading.delimited import SEARCHED_ROWS, find_header, open_delimited
from lsprof.corpus.reading.workspace import Table, Workspace
from lsprof.corpus.report import quoted
from lsprof.errors import InputError


def open_workbook(work: Workspace, path: Path, options: Options) -> list[Table]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            work.allowance.check(path.name, sum(member.file_size for member in archive.infolist()))
        # openpyxl warns of styles and extensions that it does not know, none of which matters here.
        with (
            path.open("rb") as file,
            warnings.catch_warnings(action="ignore", category=UserWarning),
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            return [_copy(work, sheet, path.name, options) for sheet in _choose(work, book, options)]
    except (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError) as error:
        raise InputError(
            f"{path.name} is not a whole .xlsx workbook. If it is an archive, unpack it."
        ) from error


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some writers state too small a range
    for row in sheet.iter_rows(values_only=True):
        yield [_text(cell) for cell in row]


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else str(cell).replace("\r", "")


def _choose(work: Workspace, book: Any, options: Options) -> list[Any]:
    """The sheet that was named, or a users and a labels sheet, or the one with the most familiar header."""
    sheets = {sheet.title.strip().casefold(): sheet for sheet in book.worksheets}
    if named := options.get("sheet"):
        if named.strip().casefold() not in sheets:
            raise InputError(f"No sheet {named!r}; the workbook has {quoted(book.sheetnames)}.")
        return [sheets[named.strip().casefold()]]
    if "users" in sheets and "labels" in sheets:
        return [sheets["users"], sheets["labels"]]
    heads = {sheet: list(itertools.islice(_rows(sheet), SEARCHED_ROWS)) for sheet in book.worksheets}
    filled = [sheet for sheet, rows in heads.items() if any(map(any, rows))] or book.worksheets[:1]
    best = max(filled, key=lambda sheet: find_header(heads[sheet], options)[0])
    if others := [sheet.title for sheet in filled if sheet is not best]:
        work.note(f"Read the sheet {best.title!r}, not {quoted(others)}; --sheet names another.")
    return [best]


def _copy(work: Workspace, sheet: Any, name: str, options: Options) -> Table:
    copy = work.folder / work.new_name()
    width = max(map(len, itertools.islice(_rows(sheet), SEARCHED_ROWS)), default=0)
    with copy.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        size = 0
        for row in _rows(sheet):
            # Cells cannot slip sideways in a sheet, so remarks beside the table are no sign of a broken row.
            size += writer.writerow((row + [""] * width)[:width])
            work.allowance.check(name, size)
    return open_delimited(work, copy, name, options)
