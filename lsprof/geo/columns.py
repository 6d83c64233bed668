"""Users grouped by country, state or the value in a column, and the ground that a value covers."""

import re
import unicodedata
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from lsprof.geo.distance import MILES_PER_DEGREE, degrees
from lsprof.geo.grid import snap_to_grid
from lsprof.geo.names import fold
from lsprof.geo.polygons import polygons_of, western_edge

if TYPE_CHECKING:
    from lsprof.geo.positions import Positions

# Outlines are drawn around the centres of cells, so that no corner is anyone's home.
_FINEST_MILES = 0.1
_MOST_CELLS = 5000
_ENOUGH_CELLS, _MOST_CELLS_REACHED = 20, 20
_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")


def _rows_of_codes(codes: np.ndarray, count: int) -> list[np.ndarray]:
    # Short integers get NumPy's radix sort.
    order = np.argsort(codes.astype(np.min_scalar_type(count)), kind="stable")
    order.flags.writeable = False
    return np.split(order, np.cumsum(np.bincount(codes, minlength=count))[:-1])[:count]


def by_country(positions: "Positions") -> dict[tuple[str, str], np.ndarray]:
    """The rows of each country's users, under its code and an empty state."""

    def group() -> dict[tuple[str, str], np.ndarray]:
        codes, countries = pd.factorize(positions.column("country"))
        groups = zip(countries, _rows_of_codes(codes, len(countries)), strict=True)
        return {(country, ""): rows for country, rows in groups if country}

    return positions.derived("by country", group)


def by_state(positions: "Positions") -> dict[tuple[str, str], np.ndarray]:
    """The rows of each state's users, under its country and its name."""

    def group() -> dict[tuple[str, str], np.ndarray]:
        country, countries = pd.factorize(positions.column("country"))
        state, states = pd.factorize(positions.column("state"))
        codes, pairs = pd.factorize(country * len(states) + state)
        names = zip(countries[pairs // len(states)], states[pairs % len(states)], strict=True)
        groups = zip(names, _rows_of_codes(codes, len(pairs)), strict=True)
        return {name: rows for name, rows in groups if name[1]}

    return positions.derived("by state", group)


def _plain(value: str) -> str:
    return " ".join(_ACCENTS.sub("", unicodedata.normalize("NFKD", value)).casefold().split())


class Values:
    """A column's values. Those that differ only in case, accents or spacing take the commonest spelling.

    Attributes
    ----------
    codes : ndarray
        Each user's position in `names`.
    names : list of str
    sizes : ndarray
        The users with each value, but 0 for the empty one.
    """

    def __init__(self, column: pd.Series) -> None:
        spelt, spellings = pd.factorize(column, sort=True)
        commonest_first = np.argsort(-np.bincount(spelt), kind="stable")
        ordered = spellings[commonest_first].tolist()
        merged, plain = pd.factorize(np.array([_plain(each) for each in ordered], object))
        self.codes = merged[np.argsort(commonest_first)][spelt]
        self.names = [ordered[first].strip() for first in np.unique(merged, return_index=True)[1]]
        self.sizes = np.bincount(self.codes) * (plain != "")
        self._codes = {value: code for code, value in enumerate(plain) if value}

    @cached_property
    def _rows(self) -> list[np.ndarray]:
        return _rows_of_codes(self.codes, len(self.names))

    @cached_property
    def keys(self) -> list[str]:
        """The folded names."""
        return [fold(name) for name in self.names]

    def rows(self, value: str) -> np.ndarray:
        code = self._codes.get(_plain(value))
        return np.empty(0, int) if code is None else self._rows[code]

    def find(self, text: str, loosely: bool = True) -> str | None:
        """The value as the file spells it. Loosely, punctuation need not match."""
        if _plain(text) in self._codes:
            return self.names[self._codes[_plain(text)]]
        key = fold(text)
        return self.names[self.keys.index(key)] if loosely and key and key in self.keys else None


def by_value(positions: "Positions", column: str) -> Values:
    return positions.derived(("values", column), lambda: Values(positions.column(column)))


def _gap(sites: np.ndarray, percentile: float) -> float:
    """A percentile of the distances from each site to the next."""
    gaps = shapely.STRtree(sites).query_nearest(sites, exclusive=True, return_distance=True)[1]
    return float(np.percentile(gaps, percentile)) if len(gaps) else 0.0


class Territories:
    """A map made from a column alone: each spot goes to the commonest value in the nearest cell of users."""

    def __init__(self, positions: "Positions", column: str) -> None:
        values = by_value(positions, column)
        rows = np.flatnonzero(positions.located & (values.sizes[values.codes] > 0))
        miles = _FINEST_MILES
        while (grid := snap_to_grid(positions.points[:, rows], miles))[1].shape[1] > _MOST_CELLS:
            miles *= max(1.5, np.sqrt(grid[1].shape[1] / _MOST_CELLS))
        self._cell_of, self._codes = np.full(len(positions), -1), values.codes
        self._cell_of[rows], self._reach = grid[0], 2 * miles / MILES_PER_DEGREE
        if len(rows):
            votes = pd.DataFrame({"cell": grid[0], "code": values.codes[rows]}).value_counts(sort=False)
            self._winners = np.array([code for _, code in votes.groupby("cell").idxmax()])
            lat, lon = degrees(grid[1])
            self._sites = shapely.points(np.where(lon < western_edge(lon) - 1e-9, lon + 360, lon), lat)
            self._widest_reach = 2 * _gap(self._sites, 95)
            frame = shapely.box(-540, -90, 540, 90)
            cells = shapely.voronoi_polygons(shapely.multipoints(self._sites), extend_to=frame, ordered=True)
            self._cells = shapely.get_parts(cells) if len(self._sites) > 1 else np.array([frame])

    def around(self, rows: np.ndarray) -> np.ndarray:
        """The polygons of the value that these users share."""
        cells = np.setdiff1d(self._cell_of[rows], [-1])
        if not len(cells):
            return np.empty(0, object)
        won = cells[self._winners[cells] == self._codes[rows[0]]]
        cells = won if len(won) else cells
        sites = self._sites[cells]
        # A few scattered users say little about the land between them.
        reach = (
            3 * _gap(sites, 90)
            if len(sites) >= _ENOUGH_CELLS
            else min(3 * _gap(sites, 50), self._widest_reach)
        )
        reach = np.clip(reach, self._reach, _MOST_CELLS_REACHED * self._reach)
        # Grown and then shrunk, which fills the gaps between neighbours but not the land beyond them.
        near = shapely.union_all(shapely.buffer(sites, 2 * reach, quad_segs=3)).buffer(-reach, quad_segs=3)
        polygons = polygons_of(shapely.union_all(shapely.make_valid(self._cells[cells])).intersection(near))
        beyond = shapely.bounds(polygons)[:, 0] >= 180
        polygons[beyond] = shapely.transform(polygons[beyond], lambda corners: corners - [360, 0])
        return polygons


def territories(positions: "Positions", column: str) -> Territories:
    return positions.derived(("territories", column), lambda: Territories(positions, column))
