"""The towns, states and countries that one name may mean, and how likely each is."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from lsprof.geo.divisions import divisions
from lsprof.geo.gazetteer import Town, gazetteer
from lsprof.geo.names import fold, place_words

CITY_POPULATION, GREAT_CITY_POPULATION = 100_000, 250_000
# Countries whose addresses give the state as a code.
_CODED = ("US", "CA", "AU")
_CODE_ODDS = {"state": 1, "country": 1 / 30, "local": 1 / 300}
# An area counts as a town with this renown and as many people; a county, as a town of this size.
AREA_RENOWN, _COUNTY_POPULATION = 30, 200_000
_COUNTRY_ODDS = 10
_CITY_SHARE_OF_NAME = 1 / 3  # of the weight of the area that it stands for
_DISTRICT_ODDS = 0.3
# A town that is merely also known by a name must be this much larger to compete with one that bears it.
_OTHER_NAME_RATIO = 20
# A city takes the name of its state if it has a million people, or this share of the state's.
_SHARE_OF_STATE, _MILLION = 0.1, 1_000_000
# A state, or a country, no wider than this is hardly more than its city.
CITY_STATE_MILES, _CITY_COUNTRY_MILES = 30, 20


class Needs(IntEnum):
    """What must go with a name before it is believed."""

    NOTHING = 0
    COUNTRY = 1  # its state or country beside it, or a file that is all from there
    STATE = 2


class Meaning(NamedTuple):
    division: int  # the area, or the one that the town is in
    town: Town | None
    weight: float
    kind: str  # "own" or "other" name, "code", or the name of a "part" of the area
    needs: Needs

    @property
    def population(self) -> int:
        return self.town.population if self.town else divisions().population[self.division]


class Name(NamedTuple):
    """A name in a text."""

    alone: tuple[Meaning, ...]  # what it means where nothing says otherwise, the likeliest first
    towns: tuple[Meaning, ...]
    areas: tuple[Meaning, ...]


@lru_cache(maxsize=20_000)
def look_up(key: str, capitals: bool = False, only: str = "") -> Name | None:
    """The meanings of a folded name, or `only` its "towns" or "areas". Codes are trusted in `capitals`."""
    towns = () if only == "areas" else _towns(key)
    areas = () if only == "towns" else _areas(key, capitals)
    if not towns and not areas:
        return None
    words = place_words()
    is_direction = words["compass"].issuperset(key.split())
    if is_direction or any(key in words[name] for name in ("nowhere", "blank", "town_words", "area_words")):
        towns = tuple(each._replace(needs=Needs.STATE) for each in towns)
        areas = tuple(each if each.kind == "code" else each._replace(needs=Needs.COUNTRY) for each in areas)
    alone = sorted(_alone(towns, areas), key=lambda each: -each.weight)
    return Name(tuple(alone), towns, areas)


def code_kind(row: int) -> str:
    """What an area's code is: that of a "country", a "state" where addresses use them, or a "local" one."""
    if not divisions().state[row]:
        return "country"
    return "state" if divisions().country[row] in _CODED else "local"


def _towns(key: str) -> tuple[Meaning, ...]:
    found = []
    for row, is_own, word in gazetteer().names.named(key):
        town = gazetteer().town(row)
        weight = max(town.population, 1) * town.renown * (_DISTRICT_ODDS if town.district else 1)
        kind = "own" if is_own else "other"
        weight /= 1 if is_own else _OTHER_NAME_RATIO
        found.append(
            Meaning(
                town.division, town, weight, kind, Needs(len(key) < 2 or _is_doubtful(town, is_own, word))
            )
        )
    return tuple(found)


def _is_doubtful(town: Town, is_own: bool, word: str) -> bool:
    """Whether a name on its own may well mean something else: the smaller the town, the more easily."""
    if town.population >= CITY_POPULATION:
        return not is_own and word == "common" and town.population < GREAT_CITY_POPULATION
    if town.large and is_own:
        return word == "common" and town.population < CITY_POPULATION / 2
    return bool(word) or not is_own


def _areas(key: str, capitals: bool) -> tuple[Meaning, ...]:
    known, found = divisions(), []
    for row, kind, word in known.names.named(key):
        is_country, population = not known.state[row], known.population[row]
        weight: float = AREA_RENOWN * (_COUNTY_POPULATION if kind == "part" else max(population, 1000))
        if kind == "code":
            weight *= _CODE_ODDS[code_kind(row)]
            is_trusted = code_kind(row) != "local" and (capitals or not (word or is_country))
        elif kind == "own" and known.is_major(row):
            weight *= _COUNTRY_ODDS if is_country else 1
            is_trusted = True
        else:
            is_small = population < _MILLION and kind != "part"
            is_trusted = word != "common" or (kind == "own" and not is_small) or known.country[row] == "GB"
            weight /= _OTHER_NAME_RATIO if kind == "other" and is_small else 1
        found.append(Meaning(row, None, weight, kind, Needs(not is_trusted)))
    return tuple(_behind_exact_names(found, key))


def _behind_exact_names(areas: list[Meaning], key: str) -> Iterator[Meaning]:
    """Moscow is also short for Moscow Oblast, but its country has a state of just that name."""
    known = divisions()
    exact = {known.country[each.division]: each for each in areas if fold(known.state[each.division]) == key}
    for area in areas:
        bearer = exact.get(known.country[area.division], area)
        if bearer == area or not known.state[area.division]:
            yield area
        else:
            yield area._replace(weight=min(area.weight, bearer.weight / _OTHER_NAME_RATIO))


def _alone(towns: tuple[Meaning, ...], areas: tuple[Meaning, ...]) -> list[Meaning]:
    """A city takes the place of its area, and a country or US state that of everything outside it."""
    if not areas:
        return list(towns)
    known = divisions()
    cities = {area: [town for town in towns if _stands_for(town, area)] for area in areas}
    major = [area for area in areas if area.kind == "own" and known.is_major(area.division)]
    meanings = [] if major else [town for town in towns if not any(town in each for each in cities.values())]
    for area in major or areas:
        if cities[area]:
            city = max(cities[area], key=lambda each: each.weight)
            meanings.append(
                city._replace(
                    weight=max(city.weight, area.weight * _CITY_SHARE_OF_NAME),
                    needs=min(city.needs, area.needs),
                )
            )
        else:
            meanings.append(area)
    return meanings


def _stands_for(meaning: Meaning, area: Meaning) -> bool:
    """Whether those who write an area's name mean its city, as with New York, Berlin or Singapore."""
    known, town = divisions(), meaning.town
    assert town is not None
    is_inside = known.holds(area.division, town.division)
    if not known.state[area.division]:
        return is_inside and town.large and known.miles[area.division] <= _CITY_COUNTRY_MILES
    if area.kind == "part":
        return is_inside and town.large
    if meaning.kind == "other" and area.kind == "own" and known.miles[area.division] > CITY_STATE_MILES:
        return False
    if town.population >= _MILLION and area.kind != "code":
        return known.country[area.division] == known.country[town.division]
    return is_inside and town.large and town.population >= _SHARE_OF_STATE * area.population
