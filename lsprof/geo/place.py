"""A circle around a named point."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from lsprof.errors import InputError
from lsprof.geo.distance import EARTH_RADIUS_MILES, degrees, unit_vectors
from lsprof.geo.region import Bounds, Region
from lsprof.settings import Settings
from lsprof.units import say_distance

if TYPE_CHECKING:
    from lsprof.geo.positions import Positions

_RING_POINTS = 61


@dataclass(frozen=True)
class Place(Region):
    """A point and the name to show for it. Its members are the users within the band.

    Parameters
    ----------
    name : str
    lat, lon : float
        Degrees. The longitude is wrapped into [-180, 180].
    """

    lat: float
    lon: float
    # The text that it was found by, where that is known to lead back to it.
    address: str = field(default="", kw_only=True, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not -90 <= self.lat <= 90:
            raise InputError(f"Latitude {self.lat:g} is outside -90 to 90; the order is latitude, longitude.")
        if not math.isfinite(self.lon):
            raise InputError(f"Longitude {self.lon} is not a number of degrees.")
        object.__setattr__(self, "lat", float(self.lat))
        object.__setattr__(self, "lon", math.remainder(self.lon, 360))

    @property
    def key(self) -> str:
        return self.address or f"{self.name}:{self.lat!r},{self.lon!r}"

    @property
    def point(self) -> np.ndarray:
        """Its centre as a unit vector."""
        return unit_vectors(self.lat, self.lon)

    def members(self, positions: "Positions", settings: Settings) -> np.ndarray:
        return self.miles(positions, settings) <= settings.band

    def miles(self, positions: "Positions", settings: Settings) -> np.ndarray:
        return positions.miles_from(self.lat, self.lon)

    def describe(self, settings: Settings) -> str:
        return f"within {say_distance(settings.band, settings.unit)}"

    def outline(self, positions: "Positions", settings: Settings) -> dict[str, Any]:
        return {"type": "MultiPolygon", "coordinates": [[self.ring(settings.band).round(5).tolist()]]}

    def bounds(self, positions: "Positions", settings: Settings) -> Bounds:
        ring = self.ring(settings.band)
        (west, south), (east, north) = ring.min(axis=0).tolist(), ring.max(axis=0).tolist()
        turn = 360 if west < -180 else 0
        return west + turn, south, east + turn, north

    def centre(self, positions: "Positions") -> tuple[float, float]:
        return self.lat, self.lon

    def ring(self, miles: float) -> np.ndarray:
        """The longitudes and latitudes of a circle around it, running on past 180 degrees if need be."""
        angle = min(miles / EARTH_RADIUS_MILES, np.pi)
        bearings = np.linspace(0, 2 * np.pi, _RING_POINTS)
        north, east = unit_vectors(self.lat + 90, 0), unit_vectors(0, 90)
        outward = np.outer(north, np.cos(bearings)) - np.outer(east, np.sin(bearings))
        lat, offset = degrees(unit_vectors(self.lat, 0)[:, None] * np.cos(angle) + outward * np.sin(angle))
        return np.column_stack([self.lon + offset, lat])
