"""Zone-of-indifference weights."""

import numpy as np

from lsprof.settings import Settings

MIN_WEIGHT = 1e-9


def zone_weights(miles: np.ndarray, settings: Settings) -> np.ndarray:
    """The weight of a user at each distance: 1 inside the band, and falling beyond it."""
    bands = np.maximum(miles / settings.band, 1)
    if settings.alpha == 0:
        return np.ones_like(bands)
    if settings.decay == "exponential":
        return np.maximum(np.exp(-settings.alpha * (bands - 1)), MIN_WEIGHT)
    # NumPy squares far faster than it takes a negative power. An overflow ends at the least weight.
    with np.errstate(over="ignore"):
        bands **= settings.alpha
    return np.maximum(1 / bands, MIN_WEIGHT)
