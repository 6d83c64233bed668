"""A point inside each shape that a cell holds as WKT, WKB in hexadecimal or GeoJSON."""

from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import shapely

from lsprof.errors import InputError

SHAPE = (
    r"(?i:^\s*(?:SRID=\d+;)?(?:(?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)\s*Z?M?\s*\()"
    r"|^(?:\\x)?0[01][0-9a-fA-F]{40,}$|^\s*\{.*\x22(?:coordinates|geometries)\x22\s*:"
)
POINT_IN_LINK = r"[@=](-?\d{1,2}\.\d+)(?:,|%2C)(-?\d{1,3}\.\d+)"  # as in links to Google and Apple maps
_CURVE = "010[89a-cA-C]"  # the WKB types that shapely refuses


@lru_cache
def _transformer(crs: str) -> Any:
    import pyproj

    try:
        return pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    except pyproj.exceptions.ProjError:
        return None


def require_known(crs: str, name: str) -> None:
    if _transformer(crs) is None:
        raise InputError(f"{name} is in an unknown projection ({crs[:60]!r}). Save it in WGS 84 (EPSG:4326).")


def inner_points(cells: pa.ChunkedArray, declared: pa.ChunkedArray) -> pa.Array:
    """Each cell's latitude and longitude, NaN if unreadable. Its own SRID beats the `declared` projection."""
    parts = cells.to_pandas().str.strip().str.extract(r"(?is)^(?:SRID=(\d+);|\\x)?(.*)")
    texts = (
        parts[1].str.replace(r'"(-?[\d.]+)"(?=\s*[,\]])', r"\1", regex=True).to_numpy(object)
    )  # quoted numbers
    first = parts[1].str[0].to_numpy()
    shapes = np.full(len(texts), None)
    for parse, chosen in (
        (shapely.from_geojson, first == "{"),
        (shapely.from_wkb, (first == "0") & ~parts[1].str.match(_CURVE).to_numpy()),
        (shapely.from_wkt, (first != "{") & (first != "0")),
    ):
        shapes[chosen] = parse(texts[chosen], on_invalid="fix")
    srids = np.maximum(shapely.get_srid(shapes), parts[0].fillna("0").astype(float))
    x, y = shapely.bounds(shapely.point_on_surface(shapes)).T[:2]
    west, _, east, _ = shapely.bounds(shapes).T
    for at in np.flatnonzero((west >= -180) & (west < -90) & (east > 90) & (east <= 180)):
        if (abs(shapely.get_coordinates(shapes[at])[:, 0]) > 90).all():  # it crosses the date line
            joined = shapely.transform(
                shapes[at], lambda x, y: (x % 360, y), interleaved=False
            ).point_on_surface()
            x[at], y[at] = (joined.x + 180) % 360 - 180, joined.y
    for srid in np.unique(srids):
        crs = f"EPSG:{srid:.0f}" if srid else declared[0].as_py()
        if crs and (transformer := _transformer(crs)):
            x[srids == srid], y[srids == srid] = transformer.transform(x[srids == srid], y[srids == srid])
    return pa.FixedSizeListArray.from_arrays(np.column_stack([y, x]).ravel(), 2).cast(pa.list_(pa.float64()))
