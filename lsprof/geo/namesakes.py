"""Which town, state or country a typed name means, and the note that says so."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lsprof.geo.distance import MILES_PER_DEGREE, miles_from, unit_vectors
from lsprof.geo.divisions import divisions
from lsprof.geo.matching import Match, rivals
from lsprof.geo.meanings import Meaning
from lsprof.geo.mentions import says_nothing
from lsprof.geo.names import fold
from lsprof.geo.positions import Positions
from lsprof.geo.readings import readings_of
from lsprof.geo.reference import division_region, region_of, town_place
from lsprof.geo.region import Region
from lsprof.settings import Settings

# Where the users are counts for far more than fame does: twice the users outweigh sixteen times the fame.
_FAME_POWER = 0.25
_TOWN_MILES = 10
_MOST_NAMESAKES = 8
# A namesake this much less likely goes unmentioned.
_NOTED_RATIO = 30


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
    readings = _candidates(text, beside, level)
    if not readings:
        return None
    first = readings[0]
    others = rivals(readings[:_MOST_NAMESAKES], np.inf)
    region = region_of(first.meaning)
    if not others or text == region.key:
        return region
    taken = first if positions is None else max([first, *others], key=lambda each: _odds(each, positions))
    if taken is not first:
        return _noted(text, taken.meaning, first.meaning, ", where the users are")
    is_close = others[0].weight * _NOTED_RATIO >= first.weight
    return _noted(text, first.meaning, others[0].meaning) if is_close else region


def _candidates(text: str, beside: Sequence[str], level: str) -> list[Match]:
    if level:
        return [each for each in _areas_named(text) if (level == "state") == bool(_peer_group(each.meaning))]
    peers = _peers(tuple(beside)) if beside else None
    if peers is not None and (
        alike := [each for each in _areas_named(text) if _peer_group(each.meaning) == peers]
    ):
        return alike
    readings = [each for each in readings_of(text) if each.meaning.kind != "part"]
    if says_nothing(fold(text)):
        return [each for each in readings if each.is_believed]
    return [each for each in readings if each.support or each.code != "local"]


def _areas_named(text: str) -> list[Match]:
    # A county is not the state that it is in.
    return [each for each in readings_of(text, "areas") if each.meaning.kind != "part"]


def _peer_group(area: Meaning) -> str:
    """Empty for a country, or the country of a state."""
    return divisions().country[area.division] if divisions().state[area.division] else ""


@lru_cache(maxsize=16)
def _peers(texts: tuple[str, ...]) -> str | None:
    """The `_peer_group` that most parts of a union could be in, unless most of them are towns."""
    areas = sum(each.meaning.town is None for text in texts for each in readings_of(text)[:1])
    votes = Counter(
        group for text in texts for group in {_peer_group(each.meaning) for each in _areas_named(text)}
    )
    (group, most), (_, next_most), *_ = [*votes.most_common(2), ("", 0), ("", 0)]
    return group if 2 * areas >= len(texts) and most > max(next_most, 1) else None


def _odds(match: Match, positions: Positions) -> float:
    return (1 + _users_in(match.meaning, positions)) * match.weight**_FAME_POWER


def _users_in(meaning: Meaning, positions: Positions) -> int:
    if meaning.town is None:
        return len(division_region(meaning.division).rows(positions, Settings()))
    strip = np.abs(positions.lat - meaning.town.lat) <= _TOWN_MILES / MILES_PER_DEGREE
    miles = miles_from(unit_vectors(meaning.town.lat, meaning.town.lon), positions.points[:, strip])
    return int(np.count_nonzero(miles <= _TOWN_MILES))


def _noted(text: str, taken: Meaning, other: Meaning, why: str = "") -> Region:
    key = region_of(other).key
    spelling = "that" if key == _in_full(other) else repr(key)
    note = f"Took {text!r} as {_in_full(taken)}{why}; for {_in_full(other)}, write {spelling}."
    return replace(region_of(taken), note=note)


def _in_full(meaning: Meaning) -> str:
    if meaning.town:
        return town_place(meaning.town.row).name
    name = divisions().full_name(meaning.division)
    return name if _peer_group(meaning) else f"the country {name}"
