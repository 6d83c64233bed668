"""Typed names of towns, states and countries as regions, each under a name that leads back to it."""

from collections.abc import Collection
from functools import lru_cache

from lsprof.errors import did_you_mean
from lsprof.geo.areas import Division
from lsprof.geo.divisions import divisions
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.matching import Match, find_matches, rank
from lsprof.geo.meanings import Meaning, look_up
from lsprof.geo.mentions import read_mentions
from lsprof.geo.names import fold, place_words
from lsprof.geo.place import Place
from lsprof.geo.region import Region

# A namesake this much less likely does not keep an area from being known by its bare name.
_UNHEARD_RATIO = 1000
_SUGGESTED_TOWNS = 5000


def readings_of(text: str, only: str = "") -> list[Match]:
    """The places that the whole text may be, the likeliest first. Every part of it must bear them out."""
    mentions = read_mentions(text, only)
    names = [name for name in mentions if name]
    if len(names) < len(mentions) or any(map(_is_narrower, text.split(","))):
        return []
    # "Paris, Peru" is no place, though Peru is one.
    readings = rank([each for each in find_matches(names) if each.agreeing == len(names) - 1])
    return sorted(readings, key=lambda each: each.meaning.kind == "code" and not each.is_believed)


def _is_narrower(part: str) -> bool:
    """Whether it says more than the name in it, as North Texas and Ward 12 do."""
    key = fold(part)
    has_direction = not place_words()["compass"].isdisjoint(key.split()) and len(read_mentions(part)) == 1
    return (has_direction or any(map(str.isdigit, key))) and look_up(key) is None


def region_of(meaning: Meaning) -> Region:
    return town_place(meaning.town.row) if meaning.town else division_region(meaning.division)


@lru_cache(maxsize=4096)
def town_place(row: int) -> Place:
    """A town of the gazetteer, under the shortest usual name that leads back to it."""
    town, known = gazetteer().town(row), divisions()
    name, country = gazetteer().name(row), known.country_of(town.division)
    region = known.postal[town.division] or known.name[country]
    names = (name if name == region else f"{name}, {region}", gazetteer().full_name(row))
    address = next((each for each in names if towns_named(each)[:1] == [row]), "")
    return Place(address or names[-1], town.lat, town.lon, address=address)


def towns_named(text: str, only: str = "") -> list[int]:
    """The rows of the towns that a text may mean, the likeliest first; none if an area is likelier."""
    readings = readings_of(text, only)
    if readings and readings[0].meaning.town is None:
        return []
    return [each.meaning.town.row for each in readings if each.meaning.town]


@lru_cache(maxsize=4096)
def division_region(row: int) -> Division:
    """A country or state. A state is named with its country where a better known area has its name."""
    known = divisions()
    first = readings_of(known.name[row], "areas")[:1]
    is_plain = not known.state[row] or not first or first[0].meaning.division == row
    return Division(
        known.name[row] if is_plain else known.full_name(row), known.country[row], known.state[row]
    )


@lru_cache(maxsize=4096)
def division_key(country: str, state: str) -> str:
    """The shortest text that means this country or state, wherever a corpus's users are."""
    known = divisions()
    row = known.rows.get((country, state))
    if row is None:
        return f"state={state}, {country}" if state else f"country={country}"
    for text in (known.name[row], known.full_name(row)):
        readings = readings_of(text)
        meanings = [each.meaning for each in readings if each.weight * _UNHEARD_RATIO > readings[0].weight]
        if [(each.town, each.division) for each in meanings] == [(None, row)] and readings[0].is_believed:
            return text
    return f"state={known.full_name(row)}" if state else f"country={country}"


def offer_names(text: str, own: Collection[str]) -> str:
    """A sentence (with its leading space) that offers places for a text that names none, or nothing."""
    first, known = text.partition(",")[0], divisions()
    if name := look_up(fold(first), only="towns"):
        towns = [repr(town_place(each.town.row).name) for each in name.alone[:3] if each.town]
        return f" Did you mean {' or '.join(towns)}?"
    areas = [known.name[row] for row in range(len(known.name)) if known.is_notable(row)]
    return did_you_mean(first.title(), {*own, *areas, *gazetteer().towns["name"][:_SUGGESTED_TOWNS]})
