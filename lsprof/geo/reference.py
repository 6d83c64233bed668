"""Typed names of towns, states and countries as regions, each under a name that leads back to it."""

from collections.abc import Collection
from functools import lru_cache

from lsprof.errors import did_you_mean
from lsprof.geo.areas import Division
from lsprof.geo.divisions import divisions
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.meanings import Meaning, look_up
from lsprof.geo.names import fold
from lsprof.geo.place import Place
from lsprof.geo.readings import readings_of
from lsprof.geo.region import Region

_SUGGESTED_TOWNS = 5000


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


def offer_names(text: str, own: Collection[str]) -> str:
    """A sentence (with its leading space) that offers places for a text that names none, or nothing."""
    first, known = text.partition(",")[0], divisions()
    if name := look_up(fold(first), only="towns"):
        towns = [repr(town_place(each.town.row).name) for each in name.alone[:3] if each.town]
        return f" Did you mean {' or '.join(towns)}?"
    areas = [known.name[row] for row in range(len(known.name)) if known.is_notable(row)]
    return did_you_mean(first.title(), {*own, *areas, *gazetteer().towns["name"][:_SUGGESTED_TOWNS]})
