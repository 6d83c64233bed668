"""The cells of a map that lie near enough to some users to be worth computing."""

import numpy as np
import pandas as pd

from lsprof.geo.distance import MILES_PER_DEGREE
from lsprof.geo.zone import zone_weights
from lsprof.settings import Settings

MOST_CELLS = 8000
REACH_IN_CELLS = 4
# A rough sum of weights, from near users only, that a cell needs before its true sums are worked out.
_LEAST_ROUGH_WEIGHT = 2.0


def cells_near(users: pd.DataFrame, settings: Settings) -> tuple[np.ndarray, np.ndarray, float]:
    """The centres of the cells around these users, and their side in degrees.

    A cell is about a band high, or larger where that would give too many.
    """
    lat, lon = users["lat"].to_numpy(), users["lon"].to_numpy()
    rows_in_all = int(np.clip(180 * MILES_PER_DEGREE / settings.band, 18, 2**24))
    # Cells narrow toward the poles, so twice as many are looked at from side to side.
    up, across = np.mgrid[-REACH_IN_CELLS : REACH_IN_CELLS + 1, -2 * REACH_IN_CELLS : 2 * REACH_IN_CELLS + 1]
    while True:
        step, width = 180 / rows_in_all, 2 * rows_in_all
        keys = ((lat + 90) // step).astype(np.int64) * width + ((lon + 180) // step).astype(np.int64) % width
        occupied, sizes = np.unique(keys, return_counts=True)
        row, column = (values[:, None] for values in np.divmod(occupied, width))
        away = np.hypot(up.ravel(), across.ravel() * np.cos(np.radians((row + 0.5) * step - 90)))
        row, column = row + up.ravel(), (column + across.ravel()) % width
        near = (away <= REACH_IN_CELLS + 0.3) & (row >= 0) & (row < rows_in_all)
        weights = sizes[:, None] * zone_weights(away * step * MILES_PER_DEGREE, settings)
        cells, cell = np.unique((row * width + column)[near], return_inverse=True)
        cells = cells[np.bincount(cell, weights[near]) >= _LEAST_ROUGH_WEIGHT]
        if len(cells) <= MOST_CELLS:
            row, column = np.divmod(cells, width)
            return ((row + 0.5) * step - 90).round(5), ((column + 0.5) * step - 180).round(5), step
        rows_in_all = int(rows_in_all / 1.4)
