"""Zone-of-indifference weights."""

import numpy as np

from lsprof.settings import Settings

MIN_WEIGHT = 1e-9


def zone_weights(miles: np.ndarray, settings: Settings) -> np.ndarray:
    """The weight of a user at each distance: 1 inside the band, and falling beyond it."""
    bands = np.maximum(miles / settings.band, 1)
    falling = bands**-settings.alpha if settings.decay == "power" else np.exp(-settings.alpha * (bands - 1))
    return np.maximum(falling, MIN_WEIGHT)
