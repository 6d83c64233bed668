"""Users gathered into a bounded number of dots for a map: fine near a place, coarse far from it."""

import numpy as np
import pandas as pd

from lsprof.geo.distance import MILES_PER_DEGREE, degrees, miles_from
from lsprof.geo.grid import snap_to_grid
from lsprof.geo.place import Place
from lsprof.geo.positions import Positions
from lsprof.geo.region import Region
from lsprof.geo.zone import zone_weights
from lsprof.settings import Settings

BLUR_MILES = 2.0

_COARSEST_DEGREES, _GLOBAL_DEGREES = 4, 2
# A dot is about a tenth as wide as it is far from the place, and the place itself about 40 dots across.
_DOTS_PER_DISTANCE, _DOTS_ACROSS = 10, 40


class Density:
    """Where a set of points is, with every exact position forgotten.

    Parameters
    ----------
    points : ndarray
        Unit vectors. Those that are NaN are left out.
    blur_miles : float
        Points are first moved to a fixed grid, by up to this far, so that no dot is anyone's home.
    """

    def __init__(self, points: np.ndarray, blur_miles: float = BLUR_MILES) -> None:
        self._located = ~np.isnan(points[0])
        cells, self._centres = snap_to_grid(points[:, self._located], blur_miles)
        self._cells, self._users = cells.astype(np.int32), np.bincount(cells)
        self._lat, self._lon = degrees(self._centres)
        self.nbytes = 2 * self._centres.nbytes + self._cells.nbytes + self._located.nbytes

    def dots(
        self, region: Region | None, settings: Settings, positions: Positions | None = None
    ) -> pd.DataFrame:
        """`lat`, `lon`, `users` and their mean `weight` for the region. An area needs the `positions`."""
        weights, widths = self._weights_and_widths(region, settings, positions)
        level = np.ceil(np.log2(np.minimum(widths, _COARSEST_DEGREES))).astype(np.int64).clip(-12)
        row = ((self._lat + 180) * 2.0**-level).astype(np.int64)
        column = ((self._lon + 180) * 2.0**-level).astype(np.int64)
        dot = pd.factorize((row << 32) + (column << 8) + level)[0]
        users = np.bincount(dot, self._users)
        means = {"lat": self._lat, "lon": self._lon, "weight": weights}
        frame = pd.DataFrame(
            {name: np.bincount(dot, self._users * each) / users for name, each in means.items()}
        )
        return frame.assign(users=users.astype(int))[["lat", "lon", "users", "weight"]]

    def _weights_and_widths(
        self, region: Region | None, settings: Settings, positions: Positions | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's weight, and the degrees that its dot may span."""
        if region is None or not len(self._users):
            # A corpus of one city would be a single dot of the usual size.
            across = max(np.ptp(self._lat), np.ptp(self._lon), 1e-3) if len(self._users) else 1
            return np.ones(len(self._users)), np.full(
                len(self._users), min(_GLOBAL_DEGREES, across / _DOTS_ACROSS)
            )
        finest = 1.5 * settings.band / _DOTS_PER_DISTANCE / MILES_PER_DEGREE
        if isinstance(region, Place):
            miles = miles_from(region.point, self._centres)
            weights = zone_weights(miles, settings)
        else:
            assert positions is not None
            each = region.miles(positions, settings)[self._located]
            miles = np.bincount(self._cells, each) / self._users
            weights = np.bincount(self._cells, zone_weights(each, settings)) / self._users
            _, south, _, north = region.bounds(positions, settings) or (0, 0, 0, 0)
            finest = max(finest, (north - south) / _DOTS_ACROSS)
        return weights, np.maximum(miles / _DOTS_PER_DISTANCE / MILES_PER_DEGREE, finest)
