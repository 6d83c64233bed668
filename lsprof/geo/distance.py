"""Great-circle distances, through points on the unit sphere."""

import numpy as np
from numpy.typing import ArrayLike

from lsprof.units import KM_PER_MILE

EARTH_RADIUS_MILES = 6371.009 / KM_PER_MILE
MILES_PER_DEGREE = EARTH_RADIUS_MILES * np.pi / 180

# Points at a time, so that the steps between stay in the processor's cache.
_BLOCK = 16_384


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> np.ndarray:
    """Points on the unit sphere, with x, y and z on the first axis."""
    phi, lam = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)])


def degrees(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The latitudes and longitudes of unit vectors."""
    x, y, z = points
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def miles_between(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Distances between `unit_vectors`, broadcast over all axes but the first."""
    # The chord keeps its precision at short range, where a dot product loses it.
    chord_squared = sum((a - b) ** 2 for a, b in zip(first, second, strict=True))
    return 2 * EARTH_RADIUS_MILES * np.arcsin(np.minimum(np.sqrt(chord_squared) / 2, 1))


def miles_from(point: np.ndarray, points: np.ndarray) -> np.ndarray:
    """`miles_between` one point and a long row of them. Those that are NaN are infinitely far."""
    miles = np.empty(points.shape[1])
    for start in range(0, len(miles), _BLOCK):
        block = slice(start, start + _BLOCK)
        np.fmin(miles_between(points[:, block], point), np.inf, out=miles[block])
    return miles


def chord_length(miles: float) -> float:
    """The straight-line distance between `unit_vectors` that are `miles` apart, for k-d trees."""
    return 2 * float(np.sin(min(miles / EARTH_RADIUS_MILES, np.pi) / 2))
