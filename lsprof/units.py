"""Distances as people write and read them. The engine itself works in miles."""

import re
from numbers import Real

from lsprof.errors import InputError

KM_PER_MILE = 1.609344
UNITS = ("mi", "km")

_DISTANCE = re.compile(r"(?P<number>.*?)\s*(?:(?P<km>kms?|kilomet(?:re|er)s?)|(?P<mi>mi|miles?))?\.?")


def parse_distance(given: str | float) -> tuple[float, str | None]:
    """The miles in "80km", "50mi" or a bare number of miles, and the unit that was written, if any."""
    if isinstance(given, Real):
        return float(given), None
    found = _DISTANCE.fullmatch(" ".join(str(given).lower().split()))
    assert found is not None
    try:
        number = float(found["number"])
    except ValueError:
        raise InputError(f"{given!r} is not a distance: write it like 80km or 50mi.") from None
    if found["km"]:
        return number / KM_PER_MILE, "km"
    return number, "mi" if found["mi"] else None


def say_distance(miles: float, unit: str = "mi") -> str:
    """A distance in words, such as "50 miles" or "80 km", to three figures or the nearest whole number."""
    amount = miles * KM_PER_MILE if unit == "km" else miles
    number = f"{amount:,.0f}" if amount >= 100 else f"{amount:.3g}"
    if unit == "km":
        return f"{number} km"
    return "1 mile" if number == "1" else f"{number} miles"
