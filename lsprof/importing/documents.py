"""JSON, JSON Lines and GeoJSON. Values are taken as text, so that nothing is mistaken for a date."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lsprof.errors import InputError
from lsprof.importing import overpass
from lsprof.importing.delimited import scan_lines
from lsprof.importing.options import MAX_JSON_DOCUMENT_BYTES, MAX_ROW_BYTES
from lsprof.importing.workspace import Table, Workspace, exact_path, literal

_SAMPLED_RECORDS = 20_000
_MAX_DEPTH = 3
_MAX_COLUMNS = 300
Keys = tuple[str, ...]


def open_json(work: Workspace, copy: Path, name: str) -> Table:
    table = Table(name, work.new_name())
    if not _is_json_lines(copy):
        _rewrite_as_lines(copy, table)
    longest = max(scan_lines(copy)[2], 1 << 24)
    work.run(f"""
        CREATE VIEW {table.view} AS SELECT json AS record
        FROM read_ndjson_objects({exact_path(copy)}, maximum_object_size = {longest},
            hive_partitioning = false)""")
    records = work.column(
        f"SELECT record FROM {table.view} USING SAMPLE {_SAMPLED_RECORDS} ROWS (reservoir, 0)"
    )
    try:
        found = Counter(keys for record in records for keys in _paths(json.loads(record)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} has a line that is not valid JSON.") from error
    if not found:
        raise InputError(f"{name} holds no list of objects, with an object for each user or label.")
    is_esri = ("geometry",) in found and ("properties",) not in found
    wrapper = "attributes" if is_esri else "properties"
    for keys, _ in sorted(found.most_common(_MAX_COLUMNS), key=lambda item: item[0]):
        pointer = "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys)
        if title := ".".join(keys[1:] if keys[0] == wrapper else keys):
            table.add(title.strip(), f"json_extract_string(record, {literal(pointer)})")
    return table


def _paths(value: Any, keys: Keys = ()) -> Iterator[Keys]:
    if isinstance(value, dict) and len(keys) < _MAX_DEPTH and keys != ("geometry",):
        for key, child in value.items():
            yield (*keys, key)
            yield from _paths(child, (*keys, key))


def _is_json_lines(copy: Path) -> bool:
    with copy.open(encoding="utf-8") as file:
        lines = filter(None, map(str.strip, iter(lambda: file.readline(MAX_ROW_BYTES), "")))
        first, second = next(lines, ""), next(lines, "")
    return first.startswith("{") and first.endswith("}") and second.startswith("{")


def _rewrite_as_lines(copy: Path, table: Table) -> None:
    name = table.name
    if copy.stat().st_size > MAX_JSON_DOCUMENT_BYTES:
        limit = MAX_JSON_DOCUMENT_BYTES // 10**6
        raise InputError(f"{name} is one JSON document of more than {limit} MB. Save it as JSON Lines.")
    try:
        # Without a hook the parser never returns to Python, and so would not notice Ctrl-C.
        document = json.loads(copy.read_bytes(), object_hook=lambda record: record)
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not valid JSON: {error}.") from error
    except RecursionError as error:
        raise InputError(f"{name} is nested too deeply to be a table.") from error
    match document:
        case {"osm3s": _, "elements": list(elements)} | {
            "elements": [{"type": "node" | "way"}, *_] as elements
        }:
            document, table.tag_columns = list(overpass.records(elements)), overpass.TAG_KEYS
        case {"generator": "overpass-turbo" | "overpass-ide"}:
            table.tag_columns = overpass.TAG_KEYS
        # GDAL is not asked to read GeoJSON, because it would fetch a projection that is given as a link.
        case {"crs": {"properties": {"name": str(crs)}}} if code := re.search(r"EPSG\D.*?(\d+)$", crs):
            table.crs["geometry"] = "" if code[1] == "4326" else f"EPSG:{code[1]}"
    with copy.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in _records(document))


def _records(document: Any) -> list[Any]:
    """The rows of a document, however its writer wrapped them."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else []
    values = list(document.values())
    if {"columns", "data"} <= document.keys():  # pandas, orient="split"
        return [dict(zip(map(str, document["columns"]), row, strict=False)) for row in document["data"]]
    if document.get("type") == "FeatureCollection" or "geometryType" in document:
        return _records(document.get("features"))
    if lists := _lists_of_objects(document):
        return max(lists, key=len)
    if values and all(isinstance(value, dict) for value in values) and len(values) > 1:
        if all(key.isdigit() for key in values[0]):  # pandas, by columns
            return [{title: cells.get(row) for title, cells in document.items()} for row in values[0]]
        return [{"id": key, **record} for key, record in document.items()]
    return [document]


def _lists_of_objects(document: dict[str, Any]) -> list[list[Any]]:
    """Lists such as `data` or `results.bindings`; none where the document is itself keyed by user."""
    children = [value for value in document.values() if isinstance(value, dict)]
    keyed_by_user = len(children) == len(document) > 1 and children[0].keys() & children[1].keys()
    inner = [] if keyed_by_user else [value for child in children for value in child.values()]
    return [
        value
        for value in (*document.values(), *inner)
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
