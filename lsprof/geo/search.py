"""From what someone types to a place."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from lsprof.errors import InputError, did_you_mean
from lsprof.geo import columns
from lsprof.geo.areas import ColumnValue, Union
from lsprof.geo.coordinates import place_at, read_coordinates
from lsprof.geo.geocoder import search_online
from lsprof.geo.groupings import find_grouping, own_names
from lsprof.geo.meanings import look_up
from lsprof.geo.names import fold
from lsprof.geo.namesakes import known_place
from lsprof.geo.place import Place
from lsprof.geo.positions import Positions
from lsprof.geo.reference import offer_names
from lsprof.geo.region import PlaceLike, Region
from lsprof.settings import Settings

GLOBAL = "global"

_MOST_CHARACTERS, _MOST_PARTS = 5000, 300
# A plus sign before a number belongs to it.
_PLUS = re.compile(r"(?<![\s,;(\[:+])\s*\+|\s\+(?![\d.])")


def find_place(place: PlaceLike, positions: Positions | None = None) -> Region | None:
    """The region that a name, "LAT,LON" or a (lat, lon) pair means.

    Names are looked up offline. Only if the environment variable `LSPROF_GEOCODER` holds the address of
    a Nominatim service is a name that is not found sent there.

    Parameters
    ----------
    place : str, (lat, lon), Region or None
        A town, a country, a state, `COLUMN=VALUE`, one of the user's areas, or a union such as
        "Scandinavia:Norway+Sweden+Denmark".
    positions : Positions, optional
        A corpus's, as `corpus.find_place` passes them. Its own places then come first, and of several
        namesakes the one where its users are.

    Returns
    -------
    Region or None
        A `Place` for a town or a point, and None for None and "global".

    Examples
    --------
    >>> find_place("nyc").name
    'New York City, NY'
    >>> find_place("UK").name
    'United Kingdom'
    """
    if place is None or isinstance(place, Region):
        return place
    if isinstance(place, str):
        if len(place) > _MOST_CHARACTERS or place.count("+") > _MOST_PARTS:
            raise InputError(f"A place has at most {_MOST_CHARACTERS:,} characters and {_MOST_PARTS} parts.")
        return None if place.strip().casefold() == GLOBAL else _search(place.strip(), positions)
    try:
        lat, lon = map(float, place)
    except (TypeError, ValueError):
        raise InputError(f"A place is a name or a (lat, lon) pair, not {place!r}.") from None
    return place_at(lat, lon)


def _search(text: str, positions: Positions | None) -> Region:
    """A name that holds a colon or a plus sign is tried whole before it is taken apart."""
    if found := read_coordinates(text) or _own_place(text, positions, loosely=not re.search("[:+=]", text)):
        return found
    name, colon, rest = text.partition(":")
    if colon and name.strip() and "=" not in name and "+" not in name and rest.strip():
        parts = _parts(rest, positions)
        if len(parts) == 1 and isinstance(parts[0], Place):
            return Place(name.strip(), parts[0].lat, parts[0].lon)
        return _union(parts, name.strip())
    parts = _parts(text, positions)
    return parts[0] if len(parts) == 1 else _union(parts)


def _union(parts: list[Region], name: str = "") -> Region:
    return replace(Union.of(parts, name), note=" ".join(filter(None, (part.note for part in parts))))


def _parts(text: str, positions: Positions | None) -> list[Region]:
    texts = [part.strip() for part in _PLUS.split(text.strip())]
    beside = texts if len(texts) > 1 else []
    return list(dict.fromkeys(_one_place(part, positions, beside) for part in texts))


def _one_place(text: str, positions: Positions | None, beside: Sequence[str]) -> Region:
    if ":" in text and beside:
        return _search(text, positions)
    if found := read_coordinates(text) or _own_place(text, positions):
        return found
    title, equals, value = text.partition("=")
    if equals:
        return _value_of(title.strip(), value.strip(), positions)
    found = known_place(text, positions, beside)
    if positions is not None and (named := _named_in_file(text, found, positions)):
        return named
    service = os.environ.get("LSPROF_GEOCODER")
    if found or (text and service and (found := search_online(service, text))):
        return found
    offer = offer_names(text, own_names(positions))
    if look_up(fold(text), only="towns"):
        raise InputError(f"{text!r} on its own is seldom a town: add its state or country.{offer}")
    raise InputError(
        f"No place {text!r} is known: "
        f"give a town of 1,000 people or more, a state, a country or LAT,LON.{offer}"
    )


def _own_place(text: str, positions: Positions | None, loosely: bool = True) -> Region | None:
    """One of the user's areas, or a value of a kept column, with or without "COLUMN=" before it."""
    if positions is None:
        return None
    title, equals, value = text.partition("=")
    if equals and (grouping := find_grouping(positions, title.strip())):
        return _own_value(grouping, value.strip(), positions, loosely="+" not in value)
    found = (_own_value(grouping, text, positions, loosely) for grouping in ("area", *positions.kept_columns))
    return next(filter(None, found), None)


def _own_value(grouping: str, text: str, positions: Positions, loosely: bool) -> Region | None:
    if grouping == "area" and positions.areas:
        exact = [area for area in positions.areas if area.name == text]
        loose = (area for area in positions.areas if loosely and fold(area.name) == fold(text) != "")
        return exact[0] if exact else next(loose, None)
    if grouping in ("country", "state") or grouping not in positions.users:
        return None
    value = columns.by_value(positions, grouping).find(text, loosely)
    return ColumnValue(value, grouping, value) if value else None


def _value_of(title: str, value: str, positions: Positions | None) -> Region:
    """ "country=GE" or "state=Berlin". Any other column that gets here lacks the value."""
    if title.casefold() in ("country", "state"):
        if found := known_place(value, positions, level=title.casefold()):
            return found
        raise InputError(f"No {title.casefold()} {value!r} is known.")
    if positions is None:
        raise InputError(f"{title}={value} is a place only in a corpus that has kept the column {title!r}.")
    grouping = find_grouping(positions, title, required=True)
    names = own_names(positions, grouping)
    raise InputError(f"No user has {value!r} as their {grouping}.{did_you_mean(value, names)}")


def _named_in_file(text: str, known: Region | None, positions: Positions) -> Region | None:
    """The users whose `place` is the text, unless most of them are in the known place of that name."""
    values = columns.by_value(positions, "place")
    value = values.find(text, loosely=known is None)
    if value is None:
        return None
    own = ColumnValue(value, "place", value)
    if known is None:
        return own
    rows = values.rows(value)
    if not isinstance(known, Place) or 2 * known.members(positions, Settings())[rows].sum() >= len(rows):
        return None
    return replace(own, note=f"Took {text!r} as the {len(rows):,} users whose place it is, not as {known}.")
