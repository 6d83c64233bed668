"""Positions for users who have only the name of a town."""

from collections import Counter
from functools import cache

import pandas as pd

from lsprof.geo.distance import miles_between
from lsprof.geo.gazetteer import fold, gazetteer

AMBIGUOUS = "the town's name is ambiguous, and a state or country would settle it"
REGION_IGNORED = "the state or country is not known, and was ignored"
_SAME_PLACE_MILES = 25


@cache
def _regions() -> frozenset[str]:
    return frozenset("|".join(gazetteer().towns["regions"].unique()).split("|"))


def _candidates(town: str, regions: list[str]) -> tuple[list[int], str | None]:
    if rows := gazetteer().lookup(",".join([town, *regions])):
        return rows, None
    # A known region is never ignored: a small Springfield in Vermont is not the large one in Missouri.
    known = [region for region in regions if fold(region) in _regions()]
    rows = gazetteer().lookup(",".join([town, *known])) if known != regions else []
    return rows, REGION_IGNORED if rows else None


def locate_towns(places: list[list[str]]) -> pd.DataFrame:
    """`lat`, `lon`, the `town` chosen and any `remark`, for each town with its regions; NaN if not found.

    An ambiguous name goes to the country that has over half of the names, and then to the larger town.
    """
    towns, points = gazetteer().towns, gazetteer().points
    country, names = towns["country_code"].tolist(), towns["name"].tolist()
    found = [_candidates(town, regions) for town, *regions in places]
    votes = Counter(country[rows[0]] for rows, _ in found if rows)
    dominant = next((code for code, count in votes.items() if 2 * count > votes.total()), None)
    chosen, remarks = [], []
    for (town, *_), (rows, remark) in zip(places, found, strict=True):
        # Towns that are merely also known by a name do not compete with those that bear it.
        rows = rows[:1] + [row for row in rows[1:] if fold(names[row]) == fold(town.partition(",")[0])]
        best = next((row for row in rows if country[row] == dominant), rows[0] if rows else -1)
        if len(rows) > 1 and miles_between(points[:, rows], points[:, best]).max() > _SAME_PLACE_MILES:
            remark = AMBIGUOUS
        chosen.append(best)
        remarks.append(remark)
    table = towns[["name", "state", "country", "lat", "lon"]].reindex(chosen).reset_index(drop=True)
    label = (table["name"] + ", " + table["state"] + ", " + table["country"]).str.replace(", , ", ", ")
    return table[["lat", "lon"]].assign(town=label, remark=pd.Series(remarks, dtype="str"))
