"""Where a corpus's users gather."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lsprof.geo.distance import chord_length, miles_between, miles_from, unit_vectors
from lsprof.geo.grid import grid_cells
from lsprof.geo.groupings import regions_by
from lsprof.geo.naming import place_around, town_at
from lsprof.geo.place import Place
from lsprof.geo.positions import Positions
from lsprof.geo.region import Region
from lsprof.settings import Settings

_MOST_CELLS_TRIED = 3000
_CELLS_PER_BAND = 4
_USERS_IN_A_HUB = 20
_AREAS_TRIED = 20
_NARROWER_BANDS = (25.0, 10.0, 5.0, 2.0, 1.0)
_POINTS_SAMPLED = 5000
# One place is the whole corpus above the first share of users, and one among others below the second.
_CROWDED, _SPREAD = 0.9, 0.75


def dense_places(
    positions: Positions, band: float, count: int, min_users: int = 1, among: np.ndarray | None = None
) -> list[Region]:
    """The places with the most users, which do not overlap.

    Parameters
    ----------
    positions : Positions
    band : float
        The radius of a circle, in miles.
    count : int
        The most places to give.
    min_users : int
        The fewest users that a place may have.
    among : ndarray of bool, optional
        The users who count.

    Returns
    -------
    list of Region
        Circles, densest first, under the file's own names where it has them. Where most users have no
        point, their countries, states or kept values instead.
    """
    counted = np.ones(len(positions), bool) if among is None else among
    if 2 * np.count_nonzero(counted & positions.located) < np.count_nonzero(counted):
        return _fullest_areas(positions, counted, min_users)[:count]
    points = positions.points[:, counted & positions.located]
    return [*_densest(points, band, count, min_users, partial(place_around, positions))]


def _fullest_areas(positions: Positions, counted: np.ndarray, min_users: int) -> list[Region]:
    """Those of the first grouping that tells most users apart."""
    best: dict[Region, int] = {}
    for by in sorted(positions.groupings(), key=lambda by: by not in ("country", "state")):
        sizes = {
            each: int(counted[each.rows(positions, Settings())].sum()) for each in regions_by(positions, by)
        }
        sizes = {region: size for region, size in sizes.items() if size >= min_users}
        if len(sizes) > 1 and 2 * sum(sizes.values()) >= counted.sum():
            best = sizes
            break
        best = best or sizes
    return sorted(best, key=lambda region: -best[region])


def _densest(
    points: np.ndarray,
    band: float,
    count: int,
    min_users: int,
    circle_at: Callable[[np.ndarray, float], Place],
) -> list[Place]:
    from scipy.spatial import KDTree  # slow to import, and most commands do without it

    if not points.shape[1]:
        return []
    cells, centres = grid_cells(points, band / _CELLS_PER_BAND)
    sizes = np.bincount(cells)
    tried = np.argsort(-sizes, kind="stable")[:_MOST_CELLS_TRIED]
    around = KDTree(centres.T).query_ball_point(centres.T[tried], chord_length(band))
    nearby = np.array([sizes[cell].sum() for cell in around])
    # Among cells that reach about the same users, the fullest is the heart of the place.
    order = np.argsort(-(nearby + sizes[tried]), kind="stable")
    found: dict[Place, int] = {}
    taken = np.empty((3, 0))
    for cell in tried[order][nearby[order] >= min_users / 2]:
        if len(found) == count:
            break
        if (miles_between(taken, centres[:, cell]) <= 2 * band).any():
            continue
        place = circle_at(centres[:, cell], band)
        if any(place.name == other.name for other in found):
            place = town_at(centres[:, cell], band)
        users = int(np.count_nonzero(miles_from(place.point, points) <= band))
        if users >= min_users and (miles_between(taken, place.point) > 2 * band).all():
            found[place] = users
            taken = np.column_stack([taken, place.point])
    return sorted(found, key=lambda place: -found[place])


def suggest_band(points: np.ndarray, band: float = 50.0) -> float:
    """`band`, unless one place then holds nine points in ten: if so, a band that sets two places apart."""
    rows = np.flatnonzero(~np.isnan(points[0]))
    if 2 * len(rows) <= points.shape[1]:
        return band
    points = points[:, np.random.default_rng(0).permutation(rows)[:_POINTS_SAMPLED]]
    # If one circle held most points, their median would be close to it.
    if np.mean(miles_from(np.median(points, axis=1), points) <= 5 * band) <= _CROWDED:
        return band

    def crowding(miles: float) -> tuple[float, int]:
        places = _densest(points, miles, 2, 1, town_at)
        shares = [float(np.mean(miles_from(place.point, points) <= miles)) for place in places]
        return max(shares, default=0.0), len(places)

    if crowding(band)[0] > _CROWDED:
        for narrower in _NARROWER_BANDS:
            share, places = crowding(narrower)
            if narrower < band and share <= _SPREAD and places == 2:
                return narrower
    return band


def nearest_place(positions: Positions, region: Region, settings: Settings) -> Region | None:
    """The closest gathering of users to a region: a well-filled cell or, failing that, the fullest."""
    centre = region.centre(positions)
    if centre is None:
        return next(iter(dense_places(positions, settings.band, 1)), None)
    point = unit_vectors(*centre)
    if not positions.located.any():
        areas = {
            area: area.centre(positions) for area in dense_places(positions, settings.band, _AREAS_TRIED)
        }
        miles = {area: miles_between(point, unit_vectors(*spot)) for area, spot in areas.items() if spot}
        return min(areas, key=lambda area: miles.get(area, np.inf), default=None)
    cells, centres = grid_cells(positions.points[:, positions.located], settings.band / 2)
    sizes = np.bincount(cells)
    centres = centres[:, sizes >= min(_USERS_IN_A_HUB, sizes.max())]
    nearest = miles_from(point, centres).argmin()
    return place_around(positions, centres[:, nearest], settings.band)
