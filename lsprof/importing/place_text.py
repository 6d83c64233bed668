"""The names in one row's town, state and country, and the places that they could mean together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from lsprof.geo.divisions import divisions
from lsprof.geo.matching import Match, binds, find_matches
from lsprof.geo.meanings import CITY_STATE_MILES, GREAT_CITY_POPULATION, Meaning, Name, Needs
from lsprof.geo.mentions import LIST_SEPARATOR, Mention, read_mentions
from lsprof.geo.names import fold

_MOST_NAMES = 6
# Of the people of its towns, among which a city's districts count again.
_MOST_OF_A_STATE = 0.5
# In a column of states, TN is Tennessee long before it is Tunisia.
_COUNTRY_AS_STATE_ODDS = 1e-3
_POSTAL_CODE = re.compile(r"(?=.{4})[a-z]{0,2}\d[a-z\d]*(?: (?:[a-z]{2}|[a-z]?\d[a-z\d]*))?")


@dataclass(frozen=True)
class Reading:
    """A row's text, taken apart.

    Attributes
    ----------
    mentions : list of Name or None
        The parts of the free text; None for one that is not known.
    given : list of Name
        The state and country from columns of their own.
    ignores_region : bool
        One of those columns holds a name that is not known.
    was_cut : bool
        The text lists several places, and this is the first.
    """

    text: str
    mentions: list[Mention]
    given: list[Name]
    ignores_region: bool
    was_cut: bool = False

    @cached_property
    def names(self) -> list[Name]:
        return [name for name in self.mentions if name]

    @cached_property
    def matches(self) -> list[Match]:
        return find_matches(self.names, self.given)

    @property
    def has_unknown_part(self) -> bool:
        return None in self.mentions

    @property
    def is_one_place(self) -> bool:
        """Whether some place agrees with every name."""
        return bool(self.matches) and self.matches[0].agreeing == len(self.names) + len(self.given) - 1

    @property
    def has_code_of_both_kinds(self) -> bool:
        """Whether its last name is, like CA, the code of a country and that of a state."""
        codes = [
            each for each in [*self.names, *self.given][-1].areas if each.kind == "code" and not each.needs
        ]
        return len({bool(divisions().state[each.division]) for each in codes}) == 2

    def without_text(self) -> "Reading":
        return replace(self, mentions=[None])

    def is_list(self, match: Match) -> bool:
        """Whether a later name is that of another place."""
        later = [name for name in self.names[match.position + 1 :] if not name.alone[0].needs]
        return self.was_cut or (bool(later) and not self.is_one_place)

    def names_a_town(self, area: Match) -> bool:
        """Whether something before the area's name is not accounted for."""
        return self.has_unknown_part or any(name.alone[0].town for name in self.names[: area.position])

    def city_outside(self, area: Match) -> int | None:
        """The state of a great city that the text puts in an area where it is not."""
        first = self.names[0].alone[0] if 0 < area.position < len(self.names) else None
        is_great = first and first.town and first.kind == "own" and first.population >= GREAT_CITY_POPULATION
        return first.division if first and is_great and not first.needs else None

    def follows_a_town(self, match: Match) -> bool:
        """Whether the text starts with something that is not known, or not known there."""
        return self.mentions[:1] == [None] or (match.position > 0 and not self.is_one_place)

    def means_state_around(self, city: Match) -> bool:
        """In "Smallville, New York" it is the state that is meant, though "New York" alone is the city."""
        if city.position >= len(self.names):
            return False
        name, known = self.names[city.position], divisions()
        row = city.meaning.division
        is_named_twice = (
            sum(any(area.division == row for area in each.areas) for each in self.names + self.given) > 1
        )
        is_state = any(area.division == row and area.kind != "part" for area in name.areas)
        is_mostly_the_city = city.meaning.population > _MOST_OF_A_STATE * known.population[row]
        is_wide = known.miles[row] > CITY_STATE_MILES and not is_mostly_the_city
        return self.follows_a_town(city) and is_state and is_wide and not is_named_twice


def is_postal_code(text: str) -> bool:
    return any(map(str.isdigit, text)) and bool(_POSTAL_CODE.fullmatch(fold(text)))


def read_place(text: str, state: str, country: str) -> Reading:
    """A row's reading. Of a list such as "Austin, TX / Denver, CO", only the first place counts."""
    given, ignores_region = given_areas(state, country)
    lists_areas = _lists_areas(state) or _lists_areas(country)
    mentions = [] if is_postal_code(text) else read_mentions(text)[:_MOST_NAMES]
    whole = Reading(text, mentions, given, ignores_region, was_cut=lists_areas)
    if len(whole.names) < 2 or whole.is_one_place:
        return whole
    items = LIST_SEPARATOR.split(text)[:_MOST_NAMES]
    listed = [read_mentions(item)[:_MOST_NAMES] for item in items] if len(items) > 1 else []
    shorter = [*listed[:1], *_openings(whole.mentions), *listed[1:]]
    for mentions in shorter:
        first = replace(whole, mentions=mentions, was_cut=True)
        if first.names and first.is_one_place and any(each.is_believed for each in first.matches):
            return first
    return whole


def _openings(mentions: list[Mention]) -> Iterator[list[Mention]]:
    """Where only commas part the places, the first may end before any town's name. Longest first."""
    for end in range(len(mentions) - 1, 0, -1):
        first, following = mentions[0], mentions[end]
        if first is None or following is None or not following.towns or None in mentions[:end]:
            continue
        if end > 1 or (
            first.alone[0].population >= GREAT_CITY_POPULATION and not binds(following, follows=True)
        ):
            yield mentions[:end]


@lru_cache(maxsize=10_000)
def given_areas(state: str, country: str) -> tuple[list[Name], bool]:
    """What a row's state and country may be, and whether either is a name that is not known."""
    known = divisions()
    (countries, is_unknown_country), (states, is_unknown_state) = _areas_in(country), _areas_in(state)
    countries = [each._replace(needs=Needs.NOTHING) for each in countries if not _is_state(each)] or countries
    if countries:
        inside = [each for each in states if any(known.holds(c.division, each.division) for c in countries)]
        is_unknown_state |= bool(states) and not inside
        states = [each._replace(needs=Needs.NOTHING) for each in inside]
    if any(map(_is_state, states)):
        states = [
            each if _is_state(each) else each._replace(weight=each.weight * _COUNTRY_AS_STATE_ODDS)
            for each in states
        ]
    ordered = [tuple(sorted(each, key=lambda area: -area.weight)) for each in (states, countries) if each]
    return [Name(areas, (), areas) for areas in ordered], is_unknown_country or is_unknown_state


@lru_cache(maxsize=10_000)
def _lists_areas(cell: str) -> bool:
    """Such as "Poland, United States", but not "England, UK"."""
    names = [name for name in read_mentions(cell.upper(), "areas")[:_MOST_NAMES] if name]
    return len(names) > 1 and not Reading(cell, [*names], [], False).is_one_place


def _areas_in(cell: str) -> tuple[list[Meaning], bool]:
    mentions = read_mentions(cell.upper(), "areas")
    first = next(filter(None, mentions), None)
    return (list(first.areas), False) if first else ([], bool(mentions))


def _is_state(area: Meaning) -> bool:
    return bool(divisions().state[area.division])
