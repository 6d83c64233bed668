"""What a typed text may mean, and the text that means just one country or state."""

from functools import lru_cache

from lsprof.geo.divisions import divisions
from lsprof.geo.matching import Match, find_matches, rank
from lsprof.geo.meanings import look_up
from lsprof.geo.mentions import read_mentions
from lsprof.geo.names import fold, place_words

# A namesake this much less likely does not keep an area from being known by its bare name.
_UNHEARD_RATIO = 1000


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
