"""Where a corpus's users gather."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from lsprof.geo.distance import chord_length, miles_between, unit_vectors
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.place import Place
from lsprof.geo.search import named_place

_MOST_CELLS_TRIED = 3000
_CELLS_PER_BAND = 4
_USERS_IN_A_HUB = 20
_NARROWER_BANDS = (25.0, 10.0, 5.0, 2.0, 1.0)
_POINTS_SAMPLED = 5000


def _cubes(points: np.ndarray, miles: float) -> tuple[np.ndarray, np.ndarray]:
    """Each point's cube of at most this side, numbered from 0, and the cubes' centres.

    Cubes, unlike degrees, have the same size at the poles and no seam at the date line.
    """
    steps = min(int(2 / chord_length(miles)) + 1, 2**20)
    corners = np.minimum((points + 1) / 2 * steps, steps - 1).astype(np.int64)
    cells, used = pd.factorize(np.ravel_multi_index(tuple(corners), (steps,) * 3), sort=True)
    return cells, (np.stack(np.unravel_index(used, (steps,) * 3)) + 0.5) / steps * 2 - 1


def grid_cells(points: np.ndarray, miles: float) -> tuple[np.ndarray, np.ndarray]:
    """Group points into cells about this wide: each point's cell, and each cell's mean as a unit vector."""
    cells = _cubes(points, miles)[0]
    sums = np.stack([np.bincount(cells, axis) for axis in points])
    return cells, sums / np.linalg.norm(sums, axis=0)


def snap_to_grid(points: np.ndarray, most_miles: float) -> tuple[np.ndarray, np.ndarray]:
    """Like `grid_cells`, but with fixed centres at most so far away, which the other points do not move."""
    cells, centres = _cubes(points, most_miles * 1.15)
    return cells, centres / np.linalg.norm(centres, axis=0)


def degrees(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The latitudes and longitudes of unit vectors."""
    x, y, z = points
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def town_at(point: np.ndarray, band: float) -> Place:
    """The largest town within half a band of a point, or else the point, rounded to the band's scale."""
    lat, lon = map(float, degrees(point))
    row = gazetteer().largest_near(lat, lon, band / 2)
    digits = max(0, int(np.ceil(np.log10(400 / band))))
    place = named_place((round(lat, digits), round(lon, digits))) if row is None else gazetteer().place(row)
    assert place is not None
    return place


def densest_places(points: np.ndarray, band: float, count: int, min_users: int = 1) -> list[Place]:
    """Up to `count` places with the most points in their bands, which do not overlap, densest first."""
    if not points.shape[1]:
        return []
    cells, centres = grid_cells(points, band / _CELLS_PER_BAND)
    sizes = np.bincount(cells)
    tried = np.argsort(-sizes, kind="stable")[:_MOST_CELLS_TRIED]
    around = KDTree(centres.T).query_ball_point(centres.T[tried], chord_length(band))
    nearby = np.array([sizes[cell].sum() for cell in around])
    # Among cells that reach about the same users, the fullest is the heart of the place.
    tried, nearby = (
        values[np.argsort(-(nearby + sizes[tried]), kind="stable")] for values in (tried, nearby)
    )
    found: dict[Place, int] = {}
    taken = np.empty((3, 0))
    for cell in tried[nearby >= min_users / 2]:
        if len(found) == count:
            break
        if (miles_between(taken, centres[:, cell]) <= 2 * band).any():
            continue
        place = town_at(centres[:, cell], band)
        point = unit_vectors(place.lat, place.lon)
        users = int((miles_between(points, point) <= band).sum())
        if users >= min_users and (miles_between(taken, point) > 2 * band).all():
            found[place] = users
            taken = np.column_stack([taken, point])
    return sorted(found, key=lambda place: -found[place])


def telling_band(points: np.ndarray, band: float) -> float:
    """`band`, unless one place then holds nine points in ten: if so, a band that sets two places apart."""
    points = points[:, np.random.default_rng(0).permutation(points.shape[1])[:_POINTS_SAMPLED]]

    def crowding(miles: float) -> tuple[float, int]:
        places = densest_places(points, miles, 2)
        within = (miles_between(points, unit_vectors(place.lat, place.lon)) <= miles for place in places)
        return max((mask.mean() for mask in within), default=0.0), len(places)

    if crowding(band)[0] > 0.9:
        for narrower in _NARROWER_BANDS:
            share, places = crowding(narrower)
            if narrower < band and share <= 0.75 and places == 2:
                return narrower
    return band


def nearest_hub(points: np.ndarray, place: Place, band: float) -> Place:
    """The closest gathering of points: a well-filled cell or, failing that, the fullest."""
    cells, centres = grid_cells(points, band / 2)
    sizes = np.bincount(cells)
    centres = centres[:, sizes >= min(_USERS_IN_A_HUB, sizes.max())]
    return town_at(centres[:, miles_between(centres, unit_vectors(place.lat, place.lon)).argmin()], band)
