"""The cells of a map: those that hold users, and those near enough to some to be worth computing."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from lsprof.contrast.counting import MIN_USERS
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.units import counted_users
from lsprof.geo.distance import MILES_PER_DEGREE
from lsprof.geo.zone import zone_weights
from lsprof.settings import Settings

MOST_CELLS = 8000
REACH_IN_CELLS = 4
_GROWTH = 1.4
# A rough sum of weights, from near users only, that a cell needs before its true sums are worked out.
_LEAST_ROUGH_WEIGHT = 2.0


class UserCells(NamedTuple):
    """Each user's `cell`, or -1 for one who has no point or does not count; and the cells' centres."""

    cell: np.ndarray
    lat: np.ndarray
    lon: np.ndarray
    step: float


_latest: WeakKeyDictionary[Corpus, tuple[float, UserCells]] = WeakKeyDictionary()


def user_cells(corpus: Corpus, band: float) -> UserCells:
    """Users in cells about two bands high, or larger where that would give too many."""
    latest = _latest.get(corpus)
    if latest is None or latest[0] != band:
        latest = _latest[corpus] = band, _user_cells(corpus, band)
    return latest[1]


def _user_cells(corpus: Corpus, band: float) -> UserCells:
    located = corpus.positions.located
    lat, lon = (corpus.users[name].to_numpy()[located] for name in ("lat", "lon"))
    rows_in_all = _rows_for(2 * band)
    cell = np.full(len(located), -1, np.int32)
    while True:
        cell[located], keys = pd.factorize(_keys(lat, lon, rows_in_all), sort=True)
        if np.count_nonzero(np.bincount(cell[located]) >= MIN_USERS) <= MOST_CELLS:
            cell[~counted_users(corpus, cell)] = -1
            return UserCells(cell, *_centres(keys, rows_in_all))
        rows_in_all = int(rows_in_all / _GROWTH)


def _rows_for(miles: float) -> int:
    """The rows of cells from pole to pole. There are twice as many columns."""
    return int(np.clip(180 * MILES_PER_DEGREE / miles, 18, 2**24))


def _keys(lat: np.ndarray, lon: np.ndarray, rows_in_all: int) -> np.ndarray:
    step, width = 180 / rows_in_all, 2 * rows_in_all
    row = np.minimum((lat + 90) // step, rows_in_all - 1).astype(np.int64)
    return row * width + ((lon + 180) // step).astype(np.int64) % width


def _centres(keys: np.ndarray, rows_in_all: int) -> tuple[np.ndarray, np.ndarray, float]:
    step = 180 / rows_in_all
    row, column = np.divmod(keys, 2 * rows_in_all)
    return ((row + 0.5) * step - 90).round(5), ((column + 0.5) * step - 180).round(5), step


def cells_near(users: pd.DataFrame, settings: Settings) -> tuple[np.ndarray, np.ndarray, float]:
    """The centres of the cells around these users, and their side in degrees.

    A cell is about a band high, or larger where that would give too many.
    """
    lat, lon = users["lat"].to_numpy(), users["lon"].to_numpy()
    rows_in_all = _rows_for(settings.band)
    # Cells narrow toward the poles, so twice as many are looked at from side to side.
    up, across = np.mgrid[-REACH_IN_CELLS : REACH_IN_CELLS + 1, -2 * REACH_IN_CELLS : 2 * REACH_IN_CELLS + 1]
    while True:
        step, width = 180 / rows_in_all, 2 * rows_in_all
        occupied, sizes = np.unique(_keys(lat, lon, rows_in_all), return_counts=True)
        row, column = (values[:, None] for values in np.divmod(occupied, width))
        away = np.hypot(up.ravel(), across.ravel() * np.cos(np.radians((row + 0.5) * step - 90)))
        row, column = row + up.ravel(), (column + across.ravel()) % width
        near = (away <= REACH_IN_CELLS + 0.3) & (row >= 0) & (row < rows_in_all)
        weights = sizes[:, None] * zone_weights(away * step * MILES_PER_DEGREE, settings)
        cells, cell = np.unique((row * width + column)[near], return_inverse=True)
        cells = cells[np.bincount(cell, weights[near]) >= _LEAST_ROUGH_WEIGHT]
        if len(cells) <= MOST_CELLS:
            return _centres(cells, rows_in_all)
        rows_in_all = int(rows_in_all / _GROWTH)
