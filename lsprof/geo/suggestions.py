"""Places to offer in a box, before and while someone types."""

from functools import partial

import numpy as np

from lsprof.geo.divisions import divisions
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.groupings import own_names, regions_by
from lsprof.geo.names import fold
from lsprof.geo.namesakes import known_place
from lsprof.geo.place import Place
from lsprof.geo.positions import Positions
from lsprof.geo.readings import division_key
from lsprof.geo.reference import town_place
from lsprof.geo.region import Region

# Of the room in the list, what the user's own names, countries and states may each take.
_SHARE_OF_LIST = 0.3
_SHORTEST_WHOLE_NAME = 4


def suggest_names(positions: Positions, limit: int, typed: str = "") -> list[str]:
    """Texts that `find_place` takes.

    Parameters
    ----------
    positions : Positions
    limit : int
        The most to give.
    typed : str
        What their names must start with.

    Returns
    -------
    list of str
        The user's areas and kept values; the place that the text already names; the countries and states
        that have users; then other areas and towns, the best known first.
    """
    prefix, room = fold(typed), max(1, int(_SHARE_OF_LIST * limit))
    groupings = [by for by in ("area", *positions.kept_columns) if by in positions.users or positions.areas]
    own = positions.derived(
        "own names", lambda: {name: fold(name) for by in groupings for name in own_names(positions, by)}
    )
    keys = [name for name, key in own.items() if key.startswith(prefix)][: limit if not prefix else room]
    named = known_place(typed, positions) if prefix else None
    # Three letters are more often the start of a name than a village in full.
    if named and (len(prefix) >= _SHORTEST_WHOLE_NAME or not isinstance(named, Place) or typed.isupper()):
        keys.insert(sum(own[name] == prefix for name in keys), named.key)
    for by in ("country", "state"):
        peopled = positions.derived(("names", by), partial(_folded_names, positions, by))
        keys += [
            each.key for each in [each for each, key in peopled.items() if key.startswith(prefix)][:room]
        ]
    if prefix:
        keys += _areas_starting(prefix, room)
    keys = list(dict.fromkeys(keys))
    if len(keys) < limit:
        keys += _towns_starting(typed, limit - len(keys))
    return list(dict.fromkeys(keys))[:limit]


def _folded_names(positions: Positions, by: str) -> dict[Region, str]:
    return {region: fold(region.name) for region in regions_by(positions, by)}


def _areas_starting(prefix: str, count: int) -> list[str]:
    known = divisions()
    rows, kinds, _ = known.names.starting(prefix)
    named = {row for row in rows[kinds == "own"].tolist() if fold(known.name[row]).startswith(prefix)}
    notable = [row for row in named if known.is_notable(row)]
    largest = sorted(notable, key=lambda row: (-known.population[row], row))[:count]
    return [division_key(known.country[row], known.state[row]) for row in largest]


def _towns_starting(typed: str, count: int) -> list[str]:
    """Past a comma, the text narrows the towns of that name by their state or country."""
    towns, (name, comma, _) = gazetteer(), typed.partition(",")
    rows, is_own, _ = towns.names.starting(fold(name))
    rows = np.unique(rows[is_own])
    fame = towns.columns["population"][rows] * towns.columns["renown"][rows].astype(float)
    places = (
        town_place(row) for row in rows[np.argsort(-fame, kind="stable")][: 50 if comma else count].tolist()
    )
    return [
        each.key for each in places if each.address and (not comma or fold(each.name).startswith(fold(typed)))
    ]
