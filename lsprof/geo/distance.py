"""Great-circle distances, through points on the unit sphere."""

import numpy as np
from numpy.typing import ArrayLike

EARTH_RADIUS_MILES = 6371.009 / 1.609344
MILES_PER_DEGREE = EARTH_RADIUS_MILES * np.pi / 180


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> np.ndarray:
    """Points on the unit sphere, with x, y and z on the first axis."""
    phi, lam = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)])


def miles_between(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Distances between `unit_vectors`, broadcast over all axes but the first."""
    # The chord keeps its precision at short range, where a dot product loses it.
    chord_squared = sum((a - b) ** 2 for a, b in zip(first, second, strict=True))
    return 2 * EARTH_RADIUS_MILES * np.arcsin(np.minimum(np.sqrt(chord_squared) / 2, 1))


def chord_length(miles: float) -> float:
    """The straight-line distance between `unit_vectors` that are `miles` apart, for k-d trees."""
    return 2 * float(np.sin(min(miles / EARTH_RADIUS_MILES, np.pi) / 2))


def say_miles(miles: float) -> str:
    return f"{miles:g} mile{'s' * (miles != 1)}"
