"""A named point on the globe."""

import math
from dataclasses import dataclass

from lsprof.errors import InputError


@dataclass(frozen=True)
class Place:
    """A point and the name to show for it. Longitudes are wrapped into [-180, 180]."""

    name: str
    lat: float
    lon: float

    def __post_init__(self) -> None:
        if not -90 <= self.lat <= 90:
            raise InputError(f"Latitude {self.lat:g} is outside -90 to 90; the order is latitude, longitude.")
        if not math.isfinite(self.lon):
            raise InputError(f"Longitude {self.lon} is not a number of degrees.")
        object.__setattr__(self, "lat", float(self.lat))
        object.__setattr__(self, "lon", math.remainder(self.lon, 360))

    def __str__(self) -> str:
        return self.name


PlaceLike = Place | str | tuple[float, float] | None
