"""A point as someone types it."""

import re

from lsprof.errors import InputError
from lsprof.geo.place import Place

_NUMBER = r"([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)"
_TWO_NUMBERS = re.compile(rf"[(\[]?\s*{_NUMBER}\s*[,;\s]\s*{_NUMBER}\s*[)\]]?")
_COMPASS_POINTS = re.compile(r"[^a-z]*[ns][^a-z]*[ew][^a-z]*", re.IGNORECASE)


def place_at(lat: float, lon: float) -> Place:
    """A point, named by its coordinates."""
    point = Place("", lat, lon)
    name = f"{round(point.lat, 4):.10g}, {round(point.lon, 4):.10g}"
    return Place(name, point.lat, point.lon, address=f"{point.lat:.15g}, {point.lon:.15g}")


def read_coordinates(text: str) -> Place | None:
    """The point in "29.76,-95.37" or "29.76N 95.37W"; None for any other text."""
    text = text.replace("−", "-").partition(" (near ")[0]
    if numbers := _TWO_NUMBERS.fullmatch(text):
        return place_at(float(numbers[1]), float(numbers[2]))
    if not _COMPASS_POINTS.fullmatch(text) or not any(map(str.isdigit, text)):
        return None
    from geopy import Point

    try:
        point = Point(re.sub(r"\s*([NSEW])", r" \1", text.upper()).strip())
    except ValueError:
        raise InputError(f"{text!r} is not a position: write LAT,LON, such as 29.76,-95.37.") from None
    return place_at(point.latitude, point.longitude)
