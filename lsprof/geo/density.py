"""Users gathered into a bounded number of dots for a map: fine near a place, coarse far from it."""

import numpy as np
import pandas as pd

from lsprof.geo.distance import MILES_PER_DEGREE, miles_between, unit_vectors
from lsprof.geo.hubs import degrees, snap_to_grid
from lsprof.geo.place import Place
from lsprof.geo.zone import zone_weights
from lsprof.settings import Settings

# Positions are first moved to a fixed grid of about this many miles, so that no dot is anyone's home.
BLUR_MILES = 2.0

_COARSEST_DEGREES = 4


class Density:
    """Where a set of points is, with every exact position forgotten."""

    def __init__(self, points: np.ndarray) -> None:
        cells, self._centres = snap_to_grid(points, BLUR_MILES)
        self._users = np.bincount(cells)
        self._lat, self._lon = degrees(self._centres)
        self.nbytes = 2 * self._centres.nbytes

    def dots(self, place: Place | None, settings: Settings) -> pd.DataFrame:
        """`lat`, `lon`, `users` and their mean `weight` for the place."""
        miles = miles_between(self._centres, unit_vectors(place.lat, place.lon)) if place else 0 * self._lat
        wanted = np.maximum(miles, 1.5 * settings.band) / 10 / MILES_PER_DEGREE if place else miles + 2
        level = np.ceil(np.log2(np.minimum(wanted, _COARSEST_DEGREES))).astype(np.int64).clip(-8)
        row, column = (((angle + 180) * 2.0**-level).astype(np.int64) for angle in (self._lat, self._lon))
        dot = pd.factorize((row << 32) + (column << 8) + level)[0]
        users = np.bincount(dot, self._users)
        lat, lon, weight = (
            np.bincount(dot, self._users * values) / users
            for values in (self._lat, self._lon, zone_weights(miles, settings))
        )
        return pd.DataFrame({"lat": lat, "lon": lon, "users": users.astype(int), "weight": weight})
