"""Opening each kind of source as a table."""

import gzip
import zlib
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lsprof.corpus.report import quoted
from lsprof.errors import InputError
from lsprof.geo.map_files import is_for_gdal
from lsprof.importing import archives
from lsprof.importing.delimited import open_delimited
from lsprof.importing.documents import open_json
from lsprof.importing.layers import open_map_file
from lsprof.importing.options import Options
from lsprof.importing.text import ENCODINGS, copy_as_utf8
from lsprof.importing.typed import open_frame, open_parquet
from lsprof.importing.workbooks import open_workbook
from lsprof.importing.workspace import Table, Workspace

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".gz", ".zip", ".parquet", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".json"),
    *(".jsonl", ".ndjson", ".geojson", ".geoparquet", ".gpkg", ".shp", ".fgb", ".kml", ".kmz", ".gpx"),
)


def source_name(source: Path | pd.DataFrame) -> str:
    return "the table" if isinstance(source, pd.DataFrame) else source.absolute().name


def open_source(
    work: Workspace, source: Path | pd.DataFrame, options: Options, encodings: Sequence[str] = ENCODINGS
) -> list[Table]:
    """One table, or a users table and then a labels table."""
    if isinstance(source, pd.DataFrame):
        return [open_frame(work, source)]
    name = source_name(source)
    if archives.is_archive(source):
        source = archives.unpack(source, work.folder / work.new_name(), work.allowance)
    if not source.is_dir() or source.suffix.lower() == ".parquet":
        return _open_file(work, source, options, encodings)
    work.is_simulated = (source / "simulation.json").exists()
    files = _tables_in(source, name)
    tables = [_open_file(work, file, options, encodings) for file in files]
    return tables[0] if len(files) == 1 else [found[0] for found in tables]


def _tables_in(folder: Path, name: str) -> list[Path]:
    """A folder's users and labels tables, or its only table."""
    files = sorted(
        file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES and file.name[0] != "."
    )
    pair = [[file for file in files if file.name.lower().startswith(stem)] for stem in ("users.", "labels.")]
    for found in pair:
        if len(found) > 1:
            raise InputError(
                f"{name} holds {quoted([file.name for file in found])}. Keep only one of them there."
            )
    if all(pair):
        return [found[0] for found in pair]
    files = [file for file in files if file.suffix.lower() != ".txt"] or files  # a licence or a read-me
    if len(files) == 1:
        return files
    held = f" It holds {quoted([file.name for file in files[:6]])}; name one." if files else ""
    raise InputError(
        f"{name} is not a saved corpus, and holds neither one table nor users.* and labels.*.{held}"
    )


def _open_file(work: Workspace, path: Path, options: Options, encodings: Sequence[str]) -> list[Table]:
    if path.is_dir():
        return [open_parquet(work, path)]
    if not path.is_file():
        raise InputError(f"{path} is not a regular file. Save the data to one first.")
    with path.open("rb") as file:
        start = file.read(4096)
    if not start:
        raise InputError(f"{path.name} is empty.")
    if start.startswith(b"PAR1"):
        return [open_parquet(work, path)]
    if start.startswith(archives.MAGIC):
        if archives.is_archive(path):
            raise InputError(f"{path.name} is an archive inside a folder or an archive. Name it by itself.")
        return open_workbook(work, path, archives.unpacked_size(path, work.allowance), options)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return open_workbook(work, path, path.stat().st_size, options)
    if is_for_gdal(start):
        return [open_map_file(work, path, start, options)]
    if start.startswith(b"SQLite format"):
        raise InputError(f"{path.name} is a database, but no GeoPackage. Export its table as CSV.")
    copy = work.folder / work.new_name()
    opener = gzip.open if start.startswith(b"\x1f\x8b") else open
    try:
        copy_as_utf8(work, path, opener, copy, options.get("encoding"), encodings)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path.name} is a damaged or unfinished gzip file.") from error
    with copy.open(encoding="utf-8") as file:
        opening = file.read(1000).lstrip()[:1]
    suffixes = "".join(path.suffixes[-2:]).lower()
    if opening == "{" or (opening == "[" and "sv" not in suffixes) or "json" in path.suffix.lower():
        return [open_json(work, copy, path.name)]
    return [open_delimited(work, copy, path.name, options)]
