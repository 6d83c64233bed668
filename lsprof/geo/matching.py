"""The one place that several names agree on, such as the Paris that is in Texas."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lsprof.geo.distance import MILES_PER_DEGREE
from lsprof.geo.divisions import divisions
from lsprof.geo.gazetteer import Town
from lsprof.geo.meanings import (
    AREA_RENOWN,
    CITY_POPULATION,
    GREAT_CITY_POPULATION,
    Meaning,
    Name,
    Needs,
    code_kind,
)

SAME_PLACE_MILES = 25
# Lying in a named area is better evidence than lying near a named city, or being the area named again.
_INSIDE, _NEARBY, _REPEATED = 1.0, 0.9, 0.5
# In a list, a town this much smaller than the largest is more likely an unknown district of it.
_LISTED_RATIO = 20
# How much larger a town must be, with a name that is not its own, to compete and to cast doubt.
_WELL_KNOWN_RATIO, _WELL_KNOWN_POPULATION, _DOUBTING_RATIO = 40, 200_000, 6


class Match(NamedTuple):
    """A meaning of one of the names that goes against none of the others."""

    meaning: Meaning
    position: int  # of its name
    weight: float
    support: float  # how well the other names bear it out
    agreeing: int  # how many of them do
    is_believed: bool
    code: str  # the `code_kind` that it takes the last code in the text for, if there is one


Prior = Callable[[Match], float]


def find_matches(names: Sequence[Name], given: Sequence[Name] = ()) -> list[Match]:
    """The best supported readings of the names in a text, and of the areas `given` in columns."""
    everything = [*names, *given]
    matches = []
    for position, name in enumerate(everything):
        others = [(at, other) for at, other in enumerate(everything) if at != position]
        binding = [at for at, other in others if at >= len(names) or binds(other, follows=at > position)]
        # A meaning that the name does not have alone, like Delaware in Ohio, needs its own state beside it.
        rarer = [each for each in name.towns + name.areas if each not in name.alone] if others else []
        for meaning in (*name.alone, *(each._replace(needs=_needs_of_rarer(each, name)) for each in rarer)):
            if match := _match(meaning, position, others, binding, len(names)):
                matches.append(match)
    matches = [each for each in matches if each.is_believed or each.meaning.needs < Needs.STATE]
    most = max((match.support for match in matches), default=0)
    return _behind_own_names([match for match in matches if match.support == most])


def binds(name: Name, follows: bool) -> bool:
    """Whether a name is that of an area, which the other places in the text must lie in."""
    first = name.alone[0]
    is_major = follows and any(
        each.kind == "own" and divisions().is_major(each.division) for each in name.areas
    )
    return is_major or (first.town is None and not first.needs and (follows or first.kind != "part"))


def _needs_of_rarer(meaning: Meaning, name: Name) -> Needs:
    """ "Missouri, USA" is the state; "Florida, Uruguay" may be a town, as no likelier Florida is there."""
    country = divisions().country
    has_likelier = any(country[each.division] == country[meaning.division] for each in name.alone)
    return Needs.STATE if has_likelier else max(meaning.needs, Needs.COUNTRY)


def _match(
    meaning: Meaning, position: int, others: list[tuple[int, Name]], binding: list[int], in_text: int
) -> Match | None:
    known, weight, met = divisions(), meaning.weight, Needs.NOTHING
    support = []
    codes = {position: meaning} if meaning.kind == "code" else {}
    for at, other in others:
        holders = [area for area in other.areas if known.holds(area.division, meaning.division)]
        if holders:
            holder = max(holders, key=lambda area: area.weight)
            is_repeat = meaning.town is None and holder.division == meaning.division
            support.append(_REPEATED if is_repeat else _INSIDE)
            is_state = known.state[holder.division] and not is_repeat
            met = max(met, Needs.STATE if is_state else Needs.COUNTRY)
            if holder.kind == "code":
                codes[at] = holder
                weight *= holder.weight / max(holder.population, 1000) / AREA_RENOWN
        elif at < in_text and meaning.town and _is_near(meaning.town, other):
            support.append(_NEARBY)
            met = max(met, Needs.COUNTRY)
        elif at in binding:
            return None
    code = code_kind(codes[max(codes)].division) if codes else ""
    return Match(meaning, position, weight, sum(support), len(support), met >= meaning.needs, code)


def miles_apart(first: Town, second: Town) -> float:
    """Good for short distances, and far quicker than an array for one pair."""
    east = math.remainder(first.lon - second.lon, 360) * math.cos(math.radians(first.lat))
    return math.hypot(first.lat - second.lat, east) * MILES_PER_DEGREE


def is_same_place(first: Meaning, second: Meaning) -> bool:
    """Whether two towns are neighbours, or an area is the other or holds it."""
    if first.town and second.town:
        return miles_apart(first.town, second.town) <= SAME_PLACE_MILES
    return first.division == second.division


def _is_near(town: Town, name: Name) -> bool:
    """Whether one is a city, and the other its district or neighbour."""
    return any(
        other.town is not None
        and other.needs < Needs.STATE
        and max(town.population, other.population) >= CITY_POPULATION
        and miles_apart(town, other.town) <= SAME_PLACE_MILES
        for other in name.towns
    )


def _behind_own_names(matches: list[Match]) -> list[Match]:
    """A town's own name comes before another's other name, unless that is as well known as Roma or Bombay."""
    if len(matches) < 2:
        return matches
    bearers: dict[int, Match] = {}
    for match in sorted(matches, key=lambda each: each.weight):
        if match.meaning.town and match.meaning.kind == "own":
            bearers[match.position] = match
    kept = []
    for match in matches:
        bearer, people = bearers.get(match.position), match.meaning.population
        if (
            bearer is None
            or match.meaning.town is None
            or match.meaning.kind == "own"
            or people >= max(_WELL_KNOWN_RATIO * bearer.meaning.population, _WELL_KNOWN_POPULATION)
        ):
            kept.append(match)
        elif not match.support and people >= _DOUBTING_RATIO * bearer.meaning.population:
            # Enough to cast doubt, as Derry does on Londonderry in New Hampshire.
            kept.append(match._replace(weight=min(match.weight, bearer.weight / 2)))
    return kept


def rivals(ranked: Sequence[Match], ratio: float) -> list[Match]:
    """The other places that the first reading is less than so many times as likely as."""
    close = (each for each in ranked[1:] if each.weight * ratio > ranked[0].weight)
    return [each for each in close if not is_same_place(each.meaning, ranked[0].meaning)]


def rank(matches: Sequence[Match], prior: Prior | None = None) -> list[Match]:
    """The readings of the name that is taken, the likeliest first. Of several places, that is the first."""
    if len(matches) < 2:
        return list(matches)
    weighed = [match._replace(weight=match.weight * prior(match)) for match in matches] if prior else matches
    by_name: dict[int, list[Match]] = {}
    for match in sorted(weighed, key=lambda each: (each.position, -each.weight)):
        by_name.setdefault(match.position, []).append(match)
    lists = [each for each in by_name.values() if each[0].is_believed] or list(by_name.values())
    if len(lists) < 2:
        return lists[0] if lists else []
    leaders = [each[0].meaning for each in lists]
    largest = max(leaders, key=lambda each: each.population)
    for readings, leader in zip(lists, leaders, strict=True):
        is_beside = (
            leader.town and largest.town and miles_apart(leader.town, largest.town) <= SAME_PLACE_MILES
        )
        is_alike = divisions().country[leader.division] == divisions().country[largest.division]
        is_listed = leader.population * _LISTED_RATIO >= largest.population and is_alike
        if is_beside or is_listed or leader.population >= GREAT_CITY_POPULATION:
            return readings
    raise AssertionError("The largest is always listed.")
