"""All the regions of one kind in a corpus: its countries, its states, its areas, or a column's values."""

from collections import Counter
from typing import Literal, overload

import numpy as np

from lsprof.errors import InputError, option
from lsprof.geo import columns
from lsprof.geo.areas import ColumnValue, Division
from lsprof.geo.divisions import divisions
from lsprof.geo.names import fold
from lsprof.geo.positions import Positions
from lsprof.geo.region import Region
from lsprof.settings import Settings

_MOST_NAMES_OF_A_COLUMN = 2000


def regions_by(positions: Positions, by: str) -> list[Region]:
    """The regions of one kind, those with most users first.

    Parameters
    ----------
    positions : Positions
    by : str
        "country", "state", "area" (the user's own polygons), "place" or a kept column.

    Returns
    -------
    list of Region
        Those that have users, and all of the user's polygons. No two have the same name.
    """
    grouping = find_grouping(positions, by, required=True)
    regions: list[Region]
    if grouping == "area" and positions.areas:
        regions = list(positions.areas)
    elif grouping in ("country", "state"):
        regions = _divisions(
            list((columns.by_state if grouping == "state" else columns.by_country)(positions))
        )
    else:
        values = columns.by_value(positions, grouping)
        regions = [ColumnValue(name, grouping, name) for name in values.names if name]
    settings = Settings()
    return sorted(regions, key=lambda region: (-len(region.rows(positions, settings)), region.name))


def _divisions(pairs: list[tuple[str, str]]) -> list[Region]:
    known, uses = divisions(), Counter(state for _, state in pairs)
    regions: list[Region] = []
    for country, state in pairs:
        name = known.name[known.rows[country, ""]] if (country, "") in known.rows else country
        if state:
            name = state if uses[state] == 1 else f"{state}, {name}"
        regions.append(Division(name, country, state))
    return regions


@overload
def find_grouping(positions: Positions, title: str, required: Literal[True]) -> str: ...
@overload
def find_grouping(positions: Positions, title: str) -> str | None: ...
def find_grouping(positions: Positions, title: str, required: bool = False) -> str | None:
    """The grouping that a title means, whatever its case and accents."""
    known = [*(["area"] if positions.areas else []), "country", "state", *positions.kept_columns, "place"]
    known += ["group"] if "group" in positions.users else []
    found = (
        title if title in known else next((each for each in known if fold(each) == fold(str(title))), None)
    )
    if found is None and required:
        if fold(str(title)) in ("area", "areas"):
            raise InputError(f"This corpus has no areas: give a file of polygons with {option('areas')}.")
        raise InputError(
            f"This corpus has no column {title!r} to make places from: choose from "
            f"{', '.join(positions.groupings())}, or read the file again with {option('keep_column', title)}."
        )
    return found


def own_names(positions: Positions | None, grouping: str | None = None) -> list[str]:
    """The names of the user's areas and the commonest kept values, or those of one grouping."""
    if positions is None:
        return []
    names = []
    for each in [grouping] if grouping else ["area", *positions.kept_columns, "place"]:
        if each == "area" and positions.areas:
            names += [area.name for area in positions.areas]
        elif each in positions.users:
            values = columns.by_value(positions, each)
            commonest = np.argsort(-values.sizes, kind="stable")[:_MOST_NAMES_OF_A_COLUMN]
            names += [values.names[code] for code in commonest if values.sizes[code]]
    return list(dict.fromkeys(names))
