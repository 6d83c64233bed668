"""The user's own polygons, from a GeoJSON, GeoPackage, shapefile or KML file."""

import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from lsprof.errors import InputError, did_you_mean
from lsprof.geo.areas import Shape
from lsprof.geo.map_files import read_features
from lsprof.geo.names import fold
from lsprof.geo.polygons import polygons_of

MOST_AREAS = 20_000

_NAME_WORDS = re.compile(r"name|nom|naam|navn|namn|nazwa|title|label|barrio|neighbou?rhood|district")
_CODE = r"[\W\d_]*|[A-Za-z]{0,3}[\d._-]+|.*(?:://|<\w).*"


class Areas(tuple[Shape, ...]):
    """Named polygons, in degrees."""

    def to_frame(self) -> pd.DataFrame:
        """Each area's `name`, and its `geometry` as well-known binary."""
        return pd.DataFrame({"name": [area.name for area in self], "geometry": [area.wkb for area in self]})

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> "Areas":
        """The reverse of `to_frame`."""
        return cls(
            Shape(name, bytes(wkb)) for name, wkb in zip(frame["name"], frame["geometry"], strict=True)
        )


def read_areas(source: str | os.PathLike[str] | Areas, name_column: str | None = None) -> Areas:
    """The polygons in a map file, as regions.

    Parameters
    ----------
    source : path
        GeoJSON, a GeoPackage, a shapefile (zipped or not) or KML, in any projection that it declares.
    name_column : str, optional
        The property that names each area. By default, the one that looks most like a name.

    Returns
    -------
    Areas
        In the file's order. Features with the same name are one area.
    """
    if isinstance(source, Areas):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Areas are given as the path of a map file, not as a {type(source).__name__}.")
    path = Path(source).expanduser()
    properties, geometries = read_features(path)
    has_area = shapely.get_dimensions(geometries) == 2
    properties, geometries = properties[has_area].reset_index(drop=True), geometries[has_area]
    west, south, east, north = shapely.total_bounds(geometries) if len(geometries) else [np.nan] * 4
    if np.isnan(west):
        raise InputError(f"{path.name} holds no polygons, and areas cannot be made of points or lines.")
    if others := int(np.count_nonzero(~has_area)):
        warnings.warn(
            f"Features of {path.name} left out, as they are not polygons: {others:,}.", stacklevel=2
        )
    if not (max(-west, east) <= 540 and max(-south, north) <= 90.001):
        raise InputError(
            f"{path.name} is not in degrees of longitude and latitude, and declares no projection. "
            "Keep a shapefile's .prj beside it, or save it in WGS 84 (EPSG:4326)."
        )
    groups = properties.groupby(_names(properties, name_column, path), sort=False).indices
    if len(groups) > MOST_AREAS:
        raise InputError(f"{path.name} holds {len(groups):,} areas, and the most is {MOST_AREAS:,}.")
    merged = (
        (name, _merged(geometries[rows])) for name, rows in sorted(groups.items(), key=lambda g: g[1][0])
    )
    return Areas(Shape(str(name), shapely.to_wkb(shape)) for name, shape in merged if not shape.is_empty)


def _names(properties: pd.DataFrame, column: str | None, path: Path) -> pd.Series:
    texts = {str(title): _as_text(values) for title, values in properties.items()}
    if column is not None:
        matching = [title for title in texts if fold(title) == fold(column)]
        if not matching:
            raise InputError(f"{path.name} has no property {column!r}.{did_you_mean(column, texts)}")
        names = texts[matching[0]]
    else:
        names = texts[max(texts, key=lambda title: _likeness(title, texts[title]))] if texts else pd.Series()
    numbered = pd.Series([f"Area {number + 1}" for number in properties.index])
    return names.reindex(properties.index).replace("", None).fillna(numbered)


def _as_text(values: pd.Series) -> pd.Series:
    return (
        values.convert_dtypes()
        .astype("str")
        .fillna("")
        .str.replace(r"[\s\x00-\x1f]+", " ", regex=True)
        .str.strip()
    )


def _likeness(title: str, values: pd.Series) -> tuple[bool, ...]:
    """How like a name a property is: it tells the areas apart, is in words, and is called one."""
    is_called_name = bool(_NAME_WORDS.search(fold(title)))
    filled, distinct = (values != "").sum(), values[values != ""].nunique()
    is_wordy = not values.str.fullmatch(_CODE).all() and values.str.len().median() <= 60
    is_plain_name = fold(title) == "name" and distinct >= min(2, filled) > 0
    tells_apart = is_plain_name or distinct > len(values) / 2
    is_long = values.str.len().median() > 3
    is_measure = values.str.fullmatch(r"-?\d*\.\d+").any()
    return (
        not is_measure,
        tells_apart,
        is_wordy,
        is_plain_name,
        is_called_name,
        distinct == len(values),
        is_long,
    )


def _merged(geometries: Iterable[shapely.Geometry]) -> shapely.Geometry:
    polygons = [_unwrapped(polygon) for polygon in polygons_of(shapely.force_2d(geometries))]
    valid = polygons_of(shapely.make_valid(polygons, method="structure"))
    return shapely.union_all(valid)


def _unwrapped(polygon: shapely.Polygon) -> shapely.Polygon:
    """An edge from 170 to -170 degrees crosses the date line, and so becomes one from 170 to 190."""
    shell, *holes = (_unwrapped_ring(shapely.get_coordinates(ring)) for ring in shapely.get_rings(polygon))
    middle = (shell[:, 0].min() + shell[:, 0].max()) / 2
    return shapely.Polygon(
        shell, [np.add(hole, [360 * round((middle - hole[:, 0].mean()) / 360), 0]) for hole in holes]
    )


def _unwrapped_ring(ring: np.ndarray) -> np.ndarray:
    steps = np.diff(ring[:, 0])
    # An edge along the whole width of the map, as Antarctica has, is meant as it is drawn.
    turns = np.where((np.abs(steps) > 180) & (np.abs(steps) < 359.999), -np.sign(steps), 0)
    ring[1:, 0] += 360 * np.cumsum(turns)
    if turns.sum():  # it goes round a pole
        pole = np.copysign(90, ring[:, 1].mean())
        ring = np.vstack([ring, [ring[-1, 0], pole], [ring[0, 0], pole], ring[0]])
    return ring
