"""Typed names of towns, states and countries as regions, each under a name that leads back to it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lsprof.errors import did_you_mean
from lsprof.geo.areas import Division
from lsprof.geo.distance import MILES_PER_DEGREE, miles_from, unit_vectors
from lsprof.geo.divisions import divisions
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.matching import Match, find_matches, is_same_place, rank
from lsprof.geo.meanings import Meaning, look_up
from lsprof.geo.mentions import read_mentions, says_nothing
from lsprof.geo.names import fold
from lsprof.geo.place import Place
from lsprof.geo.positions import Positions
from lsprof.geo.region import Region
from lsprof.settings import Settings

# Where the users are counts for far more than fame does: twice the users outweigh sixteen times the fame.
_FAME_POWER = 0.25
_TOWN_MILES = 10
_MOST_NAMESAKES = 8
# A namesake this much less likely goes unmentioned.
_NOTED_RATIO = 30
# One this much less likely does not keep an area from being known by its bare name.
_UNHEARD_RATIO = 1000
_SUGGESTED_TOWNS = 5000


def _readings(text: str, only: str = "") -> list[Match]:
    """The places that the whole text may be, the likeliest first. Every part of it must bear them out."""
    mentions = read_mentions(text, only)
    names = [name for name in mentions if name]
    if len(names) < len(mentions) or (any(map(str.isdigit, text)) and text[0].isdigit()):
        return []
    # "Paris, Peru" is no place, though Peru is one.
    readings = rank([each for each in find_matches(names) if each.agreeing == len(names) - 1])
    return sorted(readings, key=lambda each: each.meaning.kind == "code" and not each.is_believed)


def known_place(
    text: str, positions: Positions | None = None, beside: Sequence[str] = (), level: str = ""
) -> Region | None:
    """The town, state or country that the text names.

    Parameters
    ----------
    text : str
    positions : Positions, optional
        Of several namesakes, the one where these users are is taken, and the region's note says so.
    beside : sequence of str
        The parts of the union that it is in. Among US states, Georgia and New York are states.
    level : {"", "country", "state"}
        What it must be.
    """
    if level == "state" and text in divisions().by_full_name:
        return division_region(divisions().by_full_name[text])
    peers = _peers(beside)
    readings = _readings(text, "areas" if level else "")
    if level:
        readings = [each for each in readings if (level == "state") == bool(_state(each.meaning))]
    elif peers is not None:
        readings = [each for each in _readings(text, "areas") if _kind(each.meaning) == peers] or readings
    # A county is not the state that it is in.
    readings = [each for each in readings if each.meaning.kind != "part"]
    if not readings or (says_nothing(fold(text)) and not readings[0].is_believed and not level):
        return None
    likeliest = region_of(readings[0].meaning)
    rivals = [
        each for each in readings[1:_MOST_NAMESAKES] if not is_same_place(each.meaning, readings[0].meaning)
    ]
    if not rivals or text == likeliest.key:
        return likeliest
    taken, why = readings[0], ""
    if positions is not None:
        taken = max([taken, *rivals], key=lambda each: _odds(each, positions))
        why = "" if taken is readings[0] else ", where the users are"
    other = readings[0] if why else rivals[0]
    if not why and other.weight * _NOTED_RATIO < taken.weight:
        return likeliest
    note = f"Took {text!r} as {_in_full(taken.meaning)}{why}; for {_in_full(other.meaning)}"
    key = region_of(other.meaning).key
    note += ", write that." if key == _in_full(other.meaning) else f", write {key!r}."
    return replace(region_of(taken.meaning), note=note)


def _state(meaning: Meaning) -> str:
    return divisions().state[meaning.division]


def _kind(area: Meaning) -> str:
    """Empty for a country, or the country of a state."""
    return divisions().country[area.division] if _state(area) else ""


@lru_cache(maxsize=16)
def _peers_of(texts: tuple[str, ...]) -> str | None:
    votes: Counter[str] = Counter()
    areas = 0
    for text in texts:
        votes.update(
            {_kind(each.meaning) for each in _readings(text, "areas") if each.meaning.kind != "part"}
        )
        areas += any(each.meaning.town is None for each in _readings(text)[:1])
    ranked = [*votes.most_common(2), ("", 0), ("", 0)]
    return ranked[0][0] if 2 * areas >= len(texts) and ranked[0][1] > max(ranked[1][1], 1) else None


def _peers(texts: Sequence[str]) -> str | None:
    """The `_kind` of area that most parts of a union are, if there is one."""
    return _peers_of(tuple(texts)) if texts else None


def _odds(match: Match, positions: Positions) -> float:
    return (1 + _users_in(match.meaning, positions)) * match.weight**_FAME_POWER


def _users_in(meaning: Meaning, positions: Positions) -> int:
    if meaning.town is None:
        return len(division_region(meaning.division).rows(positions, Settings()))
    strip = np.abs(positions.lat - meaning.town.lat) <= _TOWN_MILES / MILES_PER_DEGREE
    miles = miles_from(unit_vectors(meaning.town.lat, meaning.town.lon), positions.points[:, strip])
    return int(np.count_nonzero(miles <= _TOWN_MILES))


def _in_full(meaning: Meaning) -> str:
    if meaning.town:
        return town_place(meaning.town.row).name
    known = divisions()
    return (
        known.full_name(meaning.division)
        if _state(meaning)
        else f"the country {known.name[meaning.division]}"
    )


def region_of(meaning: Meaning) -> Region:
    return town_place(meaning.town.row) if meaning.town else division_region(meaning.division)


@lru_cache(maxsize=4096)
def town_place(row: int) -> Place:
    """A town of the gazetteer, under the shortest usual name that leads back to it."""
    town, known = gazetteer().town(row), divisions()
    name, country = gazetteer().name(row), known.country_of(town.division)
    region = known.postal[town.division] or known.name[country]
    names = (name if name == region else f"{name}, {region}", gazetteer().full_name(row))
    address = next((each for each in names if towns_named(each, "")[:1] == [row]), "")
    return Place(address or names[-1], town.lat, town.lon, address=address)


def towns_named(text: str, only: str = "") -> list[int]:
    """The rows of the towns that a text may mean, the likeliest first; none if an area is likelier."""
    readings = _readings(text, only)
    if readings and readings[0].meaning.town is None:
        return []
    return [each.meaning.town.row for each in readings if each.meaning.town]


@lru_cache(maxsize=4096)
def division_region(row: int) -> Division:
    """A country or state. A state is named with its country where a better known area has its name."""
    known = divisions()
    first = _readings(known.name[row], "areas")[:1]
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
        readings = _readings(text)
        meanings = [each.meaning for each in readings if each.weight * _UNHEARD_RATIO > readings[0].weight]
        if [(each.town, each.division) for each in meanings] == [(None, row)] and readings[0].is_believed:
            return text
    return f"state={known.full_name(row)}" if state else f"country={country}"


def namesakes(text: str) -> list[str]:
    """Towns with the name that comes first in a text that names no place."""
    name = look_up(fold(text.partition(",")[0]), only="towns")
    return [town_place(each.town.row).name for each in name.alone[:3] if each.town] if name else []


def similar_names(text: str, own: Collection[str]) -> str:
    known = divisions()
    areas = [
        name for row, name in enumerate(known.name) if known.is_major(row) or known.population[row] > 10**6
    ]
    names = {*own, *areas, *gazetteer().towns["name"][:_SUGGESTED_TOWNS]}
    return did_you_mean(text.partition(",")[0].title(), names)
