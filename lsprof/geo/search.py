"""From what someone types to a place."""

import os
import re

from lsprof.errors import InputError, did_you_mean
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.geocoder import search_online
from lsprof.geo.place import Place, PlaceLike

GLOBAL = "global"

_NUMBER = r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)"
_TWO_NUMBERS = re.compile(rf"[(\[]?\s*{_NUMBER}\s*[,;\s]\s*{_NUMBER}\s*[)\]]?")
_COMPASS_POINTS = re.compile(r"[^a-z]*[ns][^a-z]*[ew][^a-z]*", re.IGNORECASE)
_SUGGESTED_TOWNS = 5000


def find_place(place: PlaceLike) -> Place | None:
    """The place that a name, "LAT,LON" or a (lat, lon) pair means; None for None and "global".

    Names are looked up offline. Only if the environment variable `LSPROF_GEOCODER` holds the address of
    a Nominatim service is a name that is not found sent there.

    Examples
    --------
    >>> find_place("nyc").name
    'New York City, NY'
    """
    if place is None or isinstance(place, Place):
        return place
    if isinstance(place, str):
        return _search(place.strip().replace("−", "-"))
    try:
        lat, lon = map(float, place)
    except (TypeError, ValueError):
        raise InputError(f"A place is a name or a (lat, lon) pair, not {place!r}.") from None
    point = Place("", lat, lon)
    return Place(f"{round(point.lat, 4):.10g}, {round(point.lon, 4):.10g}", point.lat, point.lon)


def named_place(given: PlaceLike) -> Place | None:
    """`find_place`, with bare coordinates named after a town that is close. That name leads back to them."""
    place = find_place(given)
    if place and not any(map(str.isalpha, place.name)):
        near = gazetteer().name_near(place.lat, place.lon)
        return Place(f"{place.name} ({near})", place.lat, place.lon) if near.startswith("near") else place
    return place


def _search(text: str) -> Place | None:
    if text.casefold() == GLOBAL:
        return None
    if numbers := _TWO_NUMBERS.fullmatch(text.partition(" (near ")[0]):
        return find_place((float(numbers[1]), float(numbers[2])))
    if _COMPASS_POINTS.fullmatch(text) and any(map(str.isdigit, text)):
        return find_place(_read_compass_points(text))
    towns = gazetteer()
    if rows := towns.lookup(text):
        return towns.place(rows[0])
    service = os.environ.get("LSPROF_GEOCODER")
    if text and service and (found := search_online(service, text)):
        return found
    town = text.split(",")[0]
    namesakes = " or ".join(repr(towns.place(row).name) for row in towns.matches(town)[:3])
    offer = did_you_mean(town.title(), set(towns.towns["name"][:_SUGGESTED_TOWNS]))
    offer = f" Did you mean {namesakes}?" if namesakes else offer
    raise InputError(f"No place {text!r} is known: give a town of 15,000 people or more, or LAT,LON.{offer}")


def _read_compass_points(text: str) -> tuple[float, float]:
    from geopy import Point

    try:
        point = Point(re.sub(r"\s*([NSEW])", r" \1", text.upper()).strip())
    except ValueError:
        raise InputError(f"{text!r} is not a position: write LAT,LON, such as 29.76,-95.37.") from None
    return point.latitude, point.longitude
