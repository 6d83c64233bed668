"""Where a row is that has only the name of a place: in a town, in a state or country, or nowhere.

A wrong place is worse than none. So a name that is in doubt gives only the area that its readings share.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsprof.geo.divisions import divisions
from lsprof.geo.gazetteer import Town, gazetteer
from lsprof.geo.matching import Match, is_same_place, rank
from lsprof.geo.meanings import CITY_POPULATION
from lsprof.geo.mentions import says_nothing
from lsprof.geo.names import fold
from lsprof.importing.place_text import Reading, read_place

# Remarks
AMBIGUOUS = "the name is ambiguous, and the likeliest place was taken; a state or country would settle it"
AREA_OF_NAMESAKES = "several towns have the name, so only their state or country was taken"
AREA_OF_UNKNOWN_TOWN = "no such town is known there, so only the state or country was taken"
FIRST_OF_SEVERAL = "several places are named, and the first was taken"
REGION_IGNORED = "the state or country is not known, and was ignored"
# Faults
NO_PLACE = "the text names no place"
POSTAL_CODE = "postal codes are not looked up"
NOT_FOUND = "the place is not in the gazetteer, which has countries, states and towns of 1,000 people or more"
UNSETTLED = "the name is ambiguous, and a state or country would settle it"
CONTRADICTORY = "the names are of places that lie apart"

# How much likelier than any other a reading must be: to be taken; to be taken where the area that they share
# would keep the row anyway; and to go without remark.
_LIKELIER, _MUCH_LIKELIER, _CERTAIN = 3, 8, 30
_POSTAL_CODE = re.compile(r"(?=.*\d)(?:[a-z]{0,2}\d[a-z\d]*|\d+)(?: (?:[a-z]{2}|[a-z]?\d[a-z\d]*))?")


class Verdict(NamedTuple):
    division: int = -1
    town: Town | None = None
    remark: str = ""
    fault: str = ""


class FileContext:
    """What the places that are beyond doubt say about the rest: where they are, and what codes stand for."""

    # A file that is all from one country makes its towns 100 times likelier; half of one, 9 times.
    _OUTSIDE_SHARE = 0.01
    _OTHER_CODE_SHARE = 0.002
    _FEWEST_VOTES, _NEARLY_ALL = 4, 0.8

    def __init__(self, readings: Iterable[Reading]) -> None:
        self._countries: Counter[str] = Counter()
        self._states: Counter[int] = Counter()
        self._codes: Counter[str] = Counter()
        for reading in readings:
            ranked = rank(reading.matches)
            if ranked and ranked[0].is_believed and not _rivals(ranked, _CERTAIN):
                self._countries[divisions().country[ranked[0].meaning.division]] += 1
                self._states[ranked[0].meaning.division] += 1
                if ranked[0].code and all(each.code == ranked[0].code for each in ranked):
                    self._codes[ranked[0].code] += 1
        self._votes, self._code_votes = self._countries.total(), self._codes.total()

    def prior(self, match: Match) -> float:
        row = match.meaning.division
        country = self._countries[divisions().country[row]] / (self._votes + 1)
        state = self._states[row] / (self._votes + 1)
        odds = (self._OUTSIDE_SHARE + country / 30 + country**4) * (1 + state**4 / self._OUTSIDE_SHARE)
        if match.code:
            odds *= self._OTHER_CODE_SHARE + ((self._codes[match.code] + 0.5) / (self._code_votes + 1)) ** 3
        return odds

    def is_home(self, division: int) -> bool:
        """Whether nearly all of the file is from this one's country."""
        votes = self._countries[divisions().country[division]]
        return votes >= max(self._FEWEST_VOTES, self._NEARLY_ALL * self._votes)

    def misreads_code(self, match: Match) -> bool:
        """Whether it takes a code for a country in a file whose codes are states, or the reverse."""
        others = self._code_votes - self._codes[match.code]
        return bool(match.code) and others >= max(self._FEWEST_VOTES, 0.9 * self._code_votes)


def locate_places(places: pd.DataFrame) -> pd.DataFrame:
    """Place the distinct rows of a file, all in one call, since the rest of a file settles a doubtful name.

    Parameters
    ----------
    places : DataFrame
        The text of `town` (or of any free-form location), `state` and `country`; empty where there is none.

    Returns
    -------
    DataFrame
        In the same order: `lat` and `lon` (NaN without a town), `country`, `state`, a `label` for what was
        taken, any `remark` on an assumption, and the `fault` of a row that is placed nowhere.
    """
    cells = places.reindex(columns=["town", "state", "country"], fill_value="").fillna("").astype("str")
    readings = [read_place(*row) for row in cells.itertuples(index=False)]
    context = FileContext(readings)
    verdicts = [_judge(reading, context) for reading in readings]
    country, state = divisions().columns(np.array([each.division for each in verdicts], int))
    columns = {
        "lat": np.array([each.town.lat if each.town else np.nan for each in verdicts]),
        "lon": np.array([each.town.lon if each.town else np.nan for each in verdicts]),
        "country": country,
        "state": state,
        "label": pd.array([_label(each) for each in verdicts], dtype="str"),
        "remark": pd.array([each.remark for each in verdicts], dtype="str"),
        "fault": pd.array([each.fault for each in verdicts], dtype="str"),
    }
    return pd.DataFrame(columns, places.index)


def locate_towns(places: list[list[str]]) -> pd.DataFrame:
    found = locate_places(pd.DataFrame({"town": [", ".join(parts) for parts in places]}))
    return found[["lat", "lon"]].assign(town=found["label"], remark=found["remark"].replace("", None))


def name_regions(places: pd.DataFrame) -> pd.DataFrame:
    """The `country` and `state` that cells of those names give; empty where they give none."""
    return locate_places(places.assign(town=""))[["country", "state"]]


def _label(verdict: Verdict) -> str:
    if verdict.town:
        return ", ".join(dict.fromkeys(gazetteer().full_name(verdict.town.row).split(", ")))
    return "" if verdict.fault else divisions().full_name(verdict.division)


def _rivals(ranked: list[Match], ratio: float) -> list[Match]:
    first = ranked[0]
    close = (each for each in ranked[1:] if each.weight * ratio > first.weight)
    return [each for each in close if not is_same_place(each.meaning, first.meaning)]


def _judge(reading: Reading, context: FileContext) -> Verdict:
    ranked = rank(reading.matches, context.prior)
    if not ranked:
        return Verdict(fault=_fault(reading))
    best = ranked[0]
    meaning, is_home = best.meaning, context.is_home(best.meaning.division)
    if meaning.town and meaning.population < CITY_POPULATION:
        if context.misreads_code(best) and reading.has_code_of_both_kinds:
            return _judge(reading.without_towns(), context)
        # Whatever is not understood beside a small town may be what puts it elsewhere.
        if reading.has_unknown_part and not best.support and not is_home:
            return Verdict(fault=NOT_FOUND)
    if not best.is_believed and not is_home:
        return Verdict(fault=NO_PLACE if says_nothing(fold(reading.text)) else UNSETTLED)
    if rivals := _rivals(ranked, _MUCH_LIKELIER):
        shared = _shared_area(
            [each.meaning.division for each in (best, *rivals)], AREA_OF_NAMESAKES, UNSETTLED
        )
        # How many people an area has says less than a town's size does about how often it is named.
        is_vague = meaning.town is None and (
            meaning.kind == "code" or not divisions().is_major(meaning.division)
        )
        has_large_rival = any(
            (town := each.meaning.town) and town.large and not town.district for each in rivals
        )
        if is_vague or (has_large_rival and not shared.fault):
            return shared
    if rivals := _rivals(ranked, _LIKELIER):
        return _shared_area([each.meaning.division for each in (best, *rivals)], AREA_OF_NAMESAKES, UNSETTLED)
    if meaning.town is None:
        return _judge_area(reading, best, is_home)
    if reading.means_state_around(best):
        return _judge_area(reading, best, is_home)
    remark = AMBIGUOUS if _rivals(rank(reading.matches), _CERTAIN) else ""
    if reading.is_list(best):
        remark = FIRST_OF_SEVERAL
    return Verdict(meaning.division, meaning.town, REGION_IGNORED if reading.ignores_region else remark)


def _judge_area(reading: Reading, best: Match, is_home: bool) -> Verdict:
    row, city = best.meaning.division, reading.city_outside(best)
    # "London, New York" is a list, and "Hyderabad, Andhra Pradesh" is out of date.
    if city is not None and (not is_home or divisions().country[city] == divisions().country[row]):
        return _shared_area([row, city], AREA_OF_UNKNOWN_TOWN, CONTRADICTORY)
    if reading.names_a_town(best):
        return Verdict(row, remark=AREA_OF_UNKNOWN_TOWN)
    return Verdict(row, remark=FIRST_OF_SEVERAL if reading.was_cut else "")


def _shared_area(rows: list[int], remark: str, fault: str) -> Verdict:
    for shared in (set(rows), set(map(divisions().country_of, rows))):
        if len(shared) == 1:
            return Verdict(shared.pop(), remark=remark)
    return Verdict(fault=fault)


def _fault(reading: Reading) -> str:
    key = fold(reading.text)
    if _POSTAL_CODE.fullmatch(key) and len(key) > 3:
        return POSTAL_CODE
    is_wordless = says_nothing(" ".join(word for word in key.split() if word.isalpha()))
    if (
        reading.has_unknown_part
        or reading.ignores_region
        or not (reading.names or is_wordless or "." in reading.text)
    ):
        return NOT_FOUND
    return (
        CONTRADICTORY
        if sum(not name.alone[0].needs for name in reading.names + reading.given) > 1
        else NO_PLACE
    )
