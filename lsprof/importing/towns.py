"""Where a row is that has only the name of a place: in a town, in a state or country, or nowhere.

A wrong place is worse than none. So a name that is in doubt gives only the area that its readings share.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lsprof.geo.divisions import divisions
from lsprof.geo.gazetteer import Town, gazetteer
from lsprof.geo.matching import Match, rank, rivals
from lsprof.geo.meanings import CITY_POPULATION
from lsprof.geo.mentions import says_nothing
from lsprof.geo.names import fold
from lsprof.importing.place_context import CERTAIN, FileContext
from lsprof.importing.place_text import Reading, is_postal_code, read_place

# Remarks
AMBIGUOUS = "the name is ambiguous, and the likeliest place was taken"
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

# How much likelier than any other a reading must be to be taken; and where there is more reason for doubt, or
# the area that they share would keep the row anyway.
_LIKELIER, _MUCH_LIKELIER = 3, 8


class Verdict(NamedTuple):
    division: int = -1
    town: Town | None = None
    remark: str = ""
    fault: str = ""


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
    readings = [read_place(*row) for row in zip(*(cells[column].tolist() for column in cells), strict=True)]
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


def name_regions(places: pd.DataFrame) -> pd.DataFrame:
    """The `country` and `state` that cells of those names give; empty where they give none."""
    return locate_places(places.assign(town=""))[["country", "state"]]


def _label(verdict: Verdict) -> str:
    if verdict.town:
        return ", ".join(dict.fromkeys(gazetteer().full_name(verdict.town.row).split(", ")))
    return "" if verdict.fault else divisions().full_name(verdict.division)


def _judge(reading: Reading, context: FileContext) -> Verdict:
    ranked = rank(reading.matches, context.prior)
    if not ranked:
        return Verdict(fault=_fault(reading))
    best = ranked[0]
    meaning, is_home = best.meaning, context.is_home(best.meaning.division)
    # A village that the gazetteer lacks in California may well have a namesake in Canada.
    if (
        meaning.town
        and not meaning.town.large
        and context.misreads_code(best)
        and reading.has_code_of_both_kinds
    ):
        return _judge(reading.without_text(), context) if reading.given else Verdict(fault=UNSETTLED)
    # Whatever is not understood beside a lesser name may be what puts it elsewhere.
    is_lesser = meaning.population < CITY_POPULATION * (1 if meaning.kind == "own" else 5)
    if meaning.town and is_lesser and reading.has_unknown_part and not best.support and not is_home:
        return Verdict(fault=NOT_FOUND)
    if not best.is_believed and not is_home:
        return Verdict(fault=NO_PLACE if says_nothing(fold(reading.text)) else UNSETTLED)
    if doubt := _doubt(reading, ranked):
        return doubt
    if meaning.town is None or reading.means_state_around(best):
        return _judge_area(reading, best, is_home)
    if reading.ignores_region:
        remark = REGION_IGNORED
    elif reading.is_list(best):
        remark = FIRST_OF_SEVERAL
    else:
        remark = AMBIGUOUS if rivals(rank(reading.matches), CERTAIN) else ""
    return Verdict(meaning.division, meaning.town, remark)


def _doubt(reading: Reading, ranked: list[Match]) -> Verdict | None:
    """Where a row goes whose likeliest reading does not lead by enough."""
    best = ranked[0].meaning

    def settle(ratio: float) -> Verdict | None:
        rows = [each.meaning.division for each in rivals(ranked, ratio)]
        return _shared_area([best.division, *rows], AREA_OF_NAMESAKES, UNSETTLED) if rows else None

    close = [each.meaning for each in rivals(ranked, _MUCH_LIKELIER)]
    # How many people an area has says little about how often it is named.
    is_minor_area = best.town is None and not (best.kind != "code" and divisions().is_major(best.division))
    # After an unknown village, LA is as likely to be Louisiana.
    may_be_area = reading.follows_a_town(ranked[0]) and any(each.town is None for each in close)
    if is_minor_area or may_be_area:
        return settle(2 * _MUCH_LIKELIER if best.kind != "code" else _MUCH_LIKELIER)
    # Between two villages, size says little.
    is_village = best.town is not None and not best.town.large
    if is_village or any(each.town and each.town.large and not each.town.district for each in close):
        shared = settle(CERTAIN if is_village else _MUCH_LIKELIER)
        if shared and not shared.fault:
            return shared
    return settle(_LIKELIER)


def _judge_area(reading: Reading, best: Match, is_home: bool) -> Verdict:
    row, city = best.meaning.division, reading.city_outside(best)
    # "London, New York" is a list, and "Hyderabad, Andhra Pradesh" is out of date.
    if city is not None and (not is_home or divisions().country[city] == divisions().country[row]):
        return _shared_area([row, city], AREA_OF_UNKNOWN_TOWN, CONTRADICTORY)
    if reading.names_a_town(best):
        return Verdict(row, remark=AREA_OF_UNKNOWN_TOWN)
    if reading.was_cut:
        return Verdict(row, remark=FIRST_OF_SEVERAL)
    return Verdict(row, remark=REGION_IGNORED if reading.ignores_region else "")


def _shared_area(rows: list[int], remark: str, fault: str) -> Verdict:
    for shared in (set(rows), set(map(divisions().country_of, rows))):
        if len(shared) == 1:
            return Verdict(shared.pop(), remark=remark)
    return Verdict(fault=fault)


def _fault(reading: Reading) -> str:
    key = fold(reading.text)
    if is_postal_code(reading.text):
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
