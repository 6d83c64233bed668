"""Where each of many queries is asked, and which can be asked together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsprof.geo import Place, Positions, Region, home_of
from lsprof.profiling.model import Points


class Homes(NamedTuple):
    """By query: a point or, failing that, an area."""

    lat: np.ndarray
    lon: np.ndarray
    area: np.ndarray  # a position in `areas`
    areas: list[Region | None]  # the first is None, for queries with a point or with no place at all

    def take(self, positions: np.ndarray | slice) -> "Homes":
        return Homes(self.lat[positions], self.lon[positions], self.area[positions], self.areas)

    @property
    def is_nowhere(self) -> np.ndarray:
        return np.isnan(self.lat) & (self.area == 0)


def homes_in(positions: Positions, rows: np.ndarray) -> Homes:
    """Some rows' own positions, as `home_of` gives them."""
    area = np.zeros(len(rows), int)
    numbers: dict[Region | None, int] = {None: 0}
    pointless = np.flatnonzero(~positions.located[rows])
    if len(pointless):
        names = {name: positions.column(name).array.take(rows[pointless]) for name in ("country", "state")}
        for part in pd.DataFrame(names).groupby(list(names)).indices.values():
            home = home_of(positions, rows[pointless[part[0]]])
            area[pointless[part]] = numbers.setdefault(home, len(numbers))
    return Homes(positions.lat[rows], positions.lon[rows], area, list(numbers))


def in_groups(
    homes: Homes, as_points: bool, most: int
) -> Iterator[tuple[Region | Points | None, np.ndarray]]:
    """Places, each with at most so many of its queries. With `as_points`, any points may go together."""
    placed, pointless = np.flatnonzero(~np.isnan(homes.lat)), np.flatnonzero(np.isnan(homes.lat))
    # Neighbours go together, as they read the same users.
    placed = placed[np.lexsort((homes.lon[placed], homes.lat[placed]))]
    if as_points:
        for part in _pieces(placed, most):
            yield Points(homes.lat[part], homes.lon[part]), part
    else:
        moves = (np.diff(homes.lat[placed]) != 0) | (np.diff(homes.lon[placed]) != 0)
        for together in np.split(placed, np.flatnonzero(moves) + 1):
            for part in _pieces(together, most):
                yield Place("", homes.lat[part[0]], homes.lon[part[0]]), part
    for area in np.unique(homes.area[pointless]):
        for part in _pieces(pointless[homes.area[pointless] == area], most):
            yield homes.areas[area], part


def _pieces(positions: np.ndarray, most: int) -> Iterator[np.ndarray]:
    return (positions[first : first + most] for first in range(0, len(positions), most))
