"""The shapes of countries and states, and which of them a point is in."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from lsprof.geo.distance import MILES_PER_DEGREE, miles_between, unit_vectors
from lsprof.geo.divisions import divisions, read_table
from lsprof.geo.polygons import PointIndex

# Simplified coasts leave harbours and small islands in the sea. Territorial waters are about this wide.
OFFSHORE_MILES = 15
# Up to here, a geometry for each point costs less than a call for each polygon.
_FEW_POINTS = 50_000
_COAST_STEP_DEGREES = 0.03
_MOST_MERCATOR_DEGREES = 2  # more than that width, even at the top of Greenland


@cache
def _polygons() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every polygon's division, bounds and well-known binary."""
    table = read_table("boundaries")
    binary = table["geometry"].to_numpy()
    return table["division"].to_numpy(), shapely.bounds(shapely.from_wkb(binary)), binary


@lru_cache(maxsize=300)
def shape_of(row: int) -> bytes:
    """A country or state, as well-known binary."""
    known, (owners, _, binary) = divisions(), _polygons()
    held = owners == row if known.state[row] else np.array(known.country)[owners] == known.country[row]
    return shapely.to_wkb(shapely.union_all(shapely.from_wkb(binary[held])))


def locate_points(lat: ArrayLike, lon: ArrayLike) -> tuple[Any, Any]:
    """The country and state of each point.

    Parameters
    ----------
    lat, lon : array_like
        Degrees, NaN where there is no point.

    Returns
    -------
    country, state : arrays of str
        ISO alpha-2 codes and English names. A point at sea takes the nearest area within 15 miles. Both
        are empty further out, and for NaN.
    """
    lat, lon = np.asarray(lat, float), np.asarray(lon, float)
    lon = np.where(np.abs(lon) > 180, (lon + 180) % 360 - 180, lon)
    rows = np.full(len(lat), -1)
    located = ~np.isnan(lat + lon)
    if located.any():
        rows[located] = _holders(lat[located], lon[located])
    if (at_sea := located & (rows < 0)).any():
        rows[at_sea] = _nearest_on_land(lat[at_sea], lon[at_sea])
    return divisions().columns(rows)


def _holders(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """The division of the polygon that each point is in, or -1. On a shared edge, the later one."""
    owners, bounds, binary = _polygons()
    index, rows = PointIndex(lat, lon), np.full(len(lat), -1)
    reached = index.reached_by(bounds)
    # Parsed afresh, as threads may not share a prepared polygon.
    polygons = shapely.from_wkb(binary[reached])
    if len(lat) <= _FEW_POINTS:
        polygon, point = shapely.STRtree(shapely.points(lon, lat)).query(polygons, "intersects")
        rows[point] = owners[reached][polygon]
    else:
        for polygon, owner in zip(polygons, owners[reached], strict=True):
            rows[index.rows_in(polygon)] = owner
    return rows


def _nearest_on_land(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    owners, bounds, binary = _polygons()
    at_sea = PointIndex(lat, lon)
    near = at_sea.reached_by(_widened(bounds))
    rings, polygon = shapely.get_rings(shapely.from_wkb(binary[near]), return_index=True)
    coast, ring = shapely.get_coordinates(shapely.segmentize(rings, _COAST_STEP_DEGREES), return_index=True)
    close = at_sea.reached_by(_widened(np.hstack([coast, coast])))
    (coast_lon, coast_lat), coast_owner = coast[close].T, owners[near][polygon][ring][close]
    tree = shapely.STRtree(_mercator(coast_lat, coast_lon))
    point, corner = tree.query_nearest(_mercator(lat, lon), _MOST_MERCATOR_DEGREES, all_matches=False)
    miles = miles_between(
        unit_vectors(lat[point], lon[point]), unit_vectors(coast_lat[corner], coast_lon[corner])
    )
    rows = np.full(len(lat), -1)
    rows[point] = np.where(miles <= OFFSHORE_MILES, coast_owner[corner], -1)
    return rows


def _widened(bounds: np.ndarray) -> np.ndarray:
    """Rows of west, south, east and north, with the waters around them."""
    squeeze = np.cos(np.radians(np.maximum(-bounds[:, 1], bounds[:, 3])))
    return bounds + np.outer(OFFSHORE_MILES / MILES_PER_DEGREE / squeeze, [-1, -1, 1, 1])


def _mercator(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Points in a plane where, close by, the nearest is also the nearest on the globe."""
    return shapely.points(lon, np.degrees(np.arcsinh(np.tan(np.radians(lat)))))
