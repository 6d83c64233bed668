"""The features of a map file, in degrees.

GDAL chooses its driver by a file's content, and some drivers open other files or addresses. So it is given
only what is plainly a map of its own, and GeoJSON is read without it.
"""

import json
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from lsprof.errors import InputError

MOST_BYTES = 500_000_000

_BINARY = re.compile(rb"SQLite format 3\0.{52}GP|\0\0\x27\x0a|fgb.fgb\0", re.DOTALL)
XML_MAP = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|<[?!][^<>]*>)*<(?:kml|gpx)\b(?!.*(?:<OGR|gdal_))", re.DOTALL)
_HEAD_BYTES = 4096
_IN_ARCHIVES = (".shp", ".gpkg", ".kml")

Features = tuple[pd.DataFrame, np.ndarray]


def read_features(path: Path) -> Features:
    """The properties and geometries of all layers."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        layers = _read_archive(path) if zipfile.is_zipfile(path) else _read_file(path)
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError, LookupError, TypeError, AttributeError, zipfile.BadZipFile,
            shapely.errors.ShapelyError) as error:  # fmt: skip
        raise InputError(f"{path.name} could not be read as a map file: {str(error)[:200]}") from None
    if not layers:
        raise InputError(f"{path.name} is not GeoJSON, a GeoPackage, a shapefile or KML.")
    tables, geometries = zip(*layers, strict=True)
    return pd.concat(tables, ignore_index=True), np.concatenate(geometries)


def _check_size(size: int, path: Path) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{path.name} holds over {MOST_BYTES // 10**6} MB: simplify its shapes first.")


def _read_file(path: Path) -> list[Features]:
    _check_size(path.stat().st_size, path)
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"{"):
        return [_read_geojson(json.loads(path.read_bytes()))]
    if not is_for_gdal(head):
        return []
    # pyogrio would take a ! in a path for part of an archive's address.
    return _read_layers(path.read_bytes() if "!" in str(path.resolve()) else str(path.resolve()))


def _read_archive(path: Path) -> list[Features]:
    layers = []
    with zipfile.ZipFile(path) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()), path)
        for name in archive.namelist():
            with archive.open(name) as file:
                if name.lower().endswith(_IN_ARCHIVES) and is_for_gdal(file.read(_HEAD_BYTES)):
                    layers += _read_layers(f"/vsizip/{{{path.resolve()}}}/{name}")
                elif name.lower().endswith(".geojson") and "__MACOSX" not in name:
                    layers.append(_read_geojson(json.load(file)))
    return layers


def is_for_gdal(head: bytes) -> bool:
    """Whether a file that starts so is a GeoPackage, a shapefile, FlatGeobuf, KML or GPX."""
    return bool(_BINARY.match(head) or XML_MAP.match(head))


def _read_geojson(document: dict[str, Any]) -> Features:
    if document.get("type") == "Topology":
        raise ValueError("it is TopoJSON; save it as GeoJSON.")
    features = document.get("features", [document if "geometry" in document else {"geometry": document}])
    texts = [json.dumps(each["geometry"]) if each.get("geometry") else None for each in features]
    properties = pd.DataFrame([each.get("properties") or {} for each in features], range(len(features)))
    if any("id" in each for each in features) and "id" not in properties:
        properties["id"] = [each.get("id") for each in features]
    projection = ((document.get("crs") or {}).get("properties") or {}).get("name")
    shapes = shapely.from_geojson(np.array(texts, object), on_invalid="fix")
    for number, (text, shape) in enumerate(zip(texts, shapes, strict=True), start=1):
        if text and shape is None:
            raise ValueError(f"the coordinates of feature {number} are not lists of numbers.")
    return properties, _in_degrees(shapes, projection)


def _read_layers(source: str | bytes) -> list[Features]:
    import pyogrio

    layers = []
    with warnings.catch_warnings(action="ignore"):
        for name, geometry_type in pyogrio.list_layers(source):
            if geometry_type is not None:
                about, _, shapes, fields = pyogrio.raw.read(source, layer=name, force_2d=True)
                properties = pd.DataFrame(dict(zip(about["fields"], fields, strict=True)), range(len(shapes)))
                layers.append(
                    (properties, _in_degrees(shapely.from_wkb(shapes, on_invalid="fix"), about["crs"]))
                )
    return layers


def _in_degrees(geometries: np.ndarray, projection: str | None) -> np.ndarray:
    if not projection or projection.upper().endswith((":4326", "CRS84")):
        return geometries
    import pyproj

    transformer = pyproj.Transformer.from_crs(projection, "EPSG:4326", always_xy=True)
    # An edge that is straight in the projection is curved in degrees.
    lengths = np.nan_to_num(shapely.length(geometries))
    dense = shapely.segmentize(geometries, np.where(lengths > 0, lengths / 400, 1))
    return shapely.transform(dense, transformer.transform, interleaved=False)
