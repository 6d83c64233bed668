"""Which points lie in which polygons, and polygons made ready for a map."""

from typing import Any

import numpy as np
import shapely

from lsprof.geo.region import Bounds

# An outline keeps detail down to about this share of its width.
_DETAIL = 1 / 400


class PointIndex:
    """Points sorted from west to east, so that a polygon tests only those within its bounds."""

    def __init__(self, lat: np.ndarray, lon: np.ndarray) -> None:
        self._rows = np.argsort(lon)[: np.count_nonzero(~np.isnan(lon))]
        self._lat, self._lon = lat[self._rows], lon[self._rows]

    def _within(self, west: float, south: float, east: float, north: float) -> np.ndarray:
        first, last = self._lon.searchsorted(west), self._lon.searchsorted(east, "right")
        strip = self._lat[first:last]
        return first + np.flatnonzero((strip >= south) & (strip <= north))

    def reached_by(self, bounds: np.ndarray) -> np.ndarray:
        """Which rows of west, south, east and north touch a square degree that holds a point."""
        filled = np.zeros((362, 182), int)
        filled[(self._lon + 181).astype(int), (self._lat + 91).astype(int)] = 1
        sums = filled.cumsum(axis=0).cumsum(axis=1)
        west, south, east, north = (
            np.add(bounds, [180, 90, 181, 91]).clip(0, [361, 181, 361, 181]).astype(int).T
        )
        return np.flatnonzero(sums[east, north] - sums[west, north] - sums[east, south] + sums[west, south])

    def rows_in(self, polygon: shapely.Geometry) -> np.ndarray:
        """The points in a polygon or on its edge, in no order. Its longitudes may run on past ±180."""
        west, south, east, north = polygon.bounds
        found = []
        for turn in (0, 360, -360):
            if west - turn <= 180 and east - turn >= -180:
                near = self._within(west - turn, south, east - turn, north)
                found.append(near[shapely.intersects_xy(polygon, self._lon[near] + turn, self._lat[near])])
        return self._rows[np.concatenate(found)] if found else self._rows[:0]


def polygons_of(geometry: Any) -> np.ndarray:
    """The single polygons in one or many geometries."""
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return parts[(shapely.get_type_id(parts) == shapely.GeometryType.POLYGON) & ~shapely.is_empty(parts)]


def western_edge(lon: np.ndarray) -> float:
    """The longitude from which these span the fewest degrees eastward: the end of their widest gap."""
    ordered = np.sort((lon + 180) % 360 - 180)
    return float(ordered[np.diff(ordered, prepend=ordered[-1] - 360).argmax()])


def bounds_of(polygons: np.ndarray) -> Bounds:
    """The narrowest bounds of some polygons, with the east above 180 if they cross the date line."""
    west, south, east, north = shapely.bounds(polygons).T
    starts = (west + 180) % 360 - 180
    # Row i: how far east each polygon ends, if the bounds start where polygon i does.
    spans = ((starts - starts[:, None]) % 360 + (east - west)).max(axis=1)
    start = float(starts[spans.argmin()])
    return start, float(south.min()), start + min(float(spans.min()), 360), float(north.max())


def to_outline(polygons: np.ndarray) -> dict[str, Any]:
    """A GeoJSON MultiPolygon without the detail and the specks of islands that a map would not show."""
    areas = shapely.area(polygons)
    tolerance = np.sqrt(areas.sum()) * _DETAIL
    speck = min((4 * tolerance) ** 2, areas.max())
    digits = int(np.ceil(-np.log10(tolerance))) + 1
    coordinates = []
    for polygon in shapely.simplify(polygons[areas >= speck], tolerance):
        holes = [ring for ring in polygon.interiors if shapely.Polygon(ring).area >= speck]
        rings = map(shapely.get_coordinates, [polygon.exterior, *holes])
        coordinates.append([ring.round(digits).tolist() for ring in rings])
    return {"type": "MultiPolygon", "coordinates": coordinates}


def label_point(polygons: np.ndarray) -> tuple[float, float]:
    """A latitude and longitude well inside the largest polygon."""
    largest = polygons[shapely.area(polygons).argmax()]
    point = largest.centroid if largest.contains(largest.centroid) else largest.point_on_surface()
    return point.y, (point.x + 180) % 360 - 180
