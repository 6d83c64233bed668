"""Parquet files and DataFrames, whose columns have types."""

import json
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb.sqltypes import DuckDBPyType

from lsprof.errors import InputError
from lsprof.importing.options import Allowance
from lsprof.importing.workspace import Table, Workspace, exact_path, literal

_FRACTIONAL = ("float", "double", "decimal")
_XY = r'\{"x":([^,]+),"y":([^,}]+)[^}]*\}'
_NESTED = ("struct", "list", "map", "array")


def open_parquet(work: Workspace, path: Path) -> Table:
    """One file, or a folder of parts."""
    files = _parts(path) if path.is_dir() else [path]
    check_size(path.name, files, work.allowance)
    try:
        paths = ", ".join(map(exact_path, files))
        table = _open(work, path.name, f"read_parquet([{paths}], hive_partitioning = {path.is_dir()})")
        _read_geometries(table, json.loads((pq.read_metadata(files[0]).metadata or {}).get(b"geo", "{}")))
        return table
    except (pa.ArrowException, duckdb.Error, OSError, json.JSONDecodeError) as error:
        raise InputError(f"{path.name} is a damaged or unfinished Parquet file.") from error


def check_size(name: str, files: list[Path], allowance: Allowance) -> None:
    try:
        footers = list(map(pq.read_metadata, files))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name} is a damaged or unfinished Parquet file.") from error
    size = sum(
        footer.row_group(at).total_byte_size for footer in footers for at in range(footer.num_row_groups)
    )
    allowance.check(name, size, sum(footer.num_rows for footer in footers))


def _read_geometries(table: Table, about: dict[str, Any]) -> None:
    """Apply what GeoParquet says of its geometry columns: their projections, and GeoArrow's nested lists."""
    for name, column in about.get("columns", {}).items():
        if name in table.texts:
            table.crs[name] = json.dumps(column["crs"]) if column.get("crs") else ""
            if (kind := column.get("encoding", "WKB").upper()) != "WKB":
                points = rf"""regexp_replace({table.texts[name]}, '{_XY}', '\1 \2', 'g')"""
                nested = f"'(' || {points} || ')'" if kind == "POINT" else f"translate({points}, '[]', '()')"
                table.texts[name] = f"{literal(kind)} || {nested}"


def _parts(folder: Path) -> list[Path]:
    """The parts that Spark and Arrow would read: names that begin with . or _ are unfinished or not data."""

    def is_hidden(name: str) -> bool:
        return name.startswith(".") or (name.startswith("_") and "=" not in name)

    files = sorted(
        file
        for file in folder.rglob("*.parquet")
        if file.is_file() and not any(map(is_hidden, file.relative_to(folder).parts))
    )
    if not files:
        raise InputError(f"{folder.name} holds no finished Parquet file.")
    return files


def open_frame(
    work: Workspace, frame: pd.DataFrame, title: str = "the table", crs: str | None = None
) -> Table:
    """`crs` is the projection of its `geometry` column. A GeoDataFrame knows its own."""
    geometry = getattr(frame, "active_geometry_name", None)
    if geometry:
        crs = frame.crs.to_wkt() if frame.crs else ""
    if any(name is not None and name not in frame for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    if frame.columns.empty:
        raise InputError("The table is empty.")
    name = work.new_name()
    titles = list(map(str, frame.columns))
    columns = {f"c{at}": _to_arrow(frame.iloc[:, at]) for at in range(len(titles))}
    work.db.register(name, pa.table(columns))
    table = _open(work, title, name, titles)
    if crs is not None:
        table.crs[geometry or "geometry"] = crs
    return table


def _to_arrow(column: pd.Series) -> pa.Array:
    try:
        return pa.array(column.astype(float) if column.dtype == "float16" else column, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):  # mixed types, or odd objects
        texts = column.astype(object).map(lambda cell: str(cell).encode(errors="replace"), na_action="ignore")
        return pa.array(texts, pa.string(), from_pandas=True)


def _open(work: Workspace, name: str, source: str, titles: list[str] | None = None) -> Table:
    relation = work.db.sql(f"FROM {source}")
    table = Table(name, work.new_name())
    cells = ", ".join(f"c{at}" for at in range(len(relation.columns)))
    work.run(f"CREATE VIEW {table.view} AS FROM {source} AS original({cells})")
    for at, (title, kind) in enumerate(zip(titles or relation.columns, relation.types, strict=True)):
        _add(table, title.strip(), f"c{at}", kind)
    return table


def _add(table: Table, name: str, sql: str, kind: DuckDBPyType) -> None:
    if kind.id in _NESTED:
        table.add(name, f"to_json({sql})::VARCHAR")
        for child, child_kind in kind.children if kind.id == "struct" else ():
            if isinstance(child_kind, DuckDBPyType) and child:
                _add(table, f"{name}.{child}", f"struct_extract({sql}, {literal(child)})", child_kind)
    elif kind.id == "blob":  # WKB, or else text that its writer did not mark as such
        table.add(name, f"if(hex({sql}) SIMILAR TO '0[01].{{40,}}', hex({sql}), try(decode({sql})))")
    elif kind.id in _FRACTIONAL:
        # Whole ids turn into floats as soon as one is missing; 7.0 is still user 7.
        number = f"nullif({sql}::DOUBLE, 'nan')"
        table.add(name, f"regexp_replace({number}::VARCHAR, '\\.0$', '')", number)
    else:
        table.add(name, f"{sql}::VARCHAR", f"{sql}::DOUBLE" if kind.id.endswith(("int", "integer")) else None)
