"""Where a corpus's users are, in the forms that regions ask for."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from lsprof.geo.boundaries import locate_points
from lsprof.geo.distance import miles_from, unit_vectors
from lsprof.geo.place import Place
from lsprof.geo.region import Region
from lsprof.settings import Settings

if TYPE_CHECKING:
    from lsprof.geo.area_files import Areas
    from lsprof.geo.nearest import CellTree

Value = TypeVar("Value")

_STANDARD_COLUMNS = ("user", "name", "place", "lat", "lon", "country", "state", "group")
# Both ends of a distance move, and it may be off by a tenth of the band. Few users need not save time.
_TOLERANCE, _FINE_TOLERANCE, _FEW_USERS = 1 / 20, 1 / 1000, 50_000
_BANDS_REMEMBERED = 2


class Positions:
    """The users' points, countries, states and kept columns, and any polygons that go with them.

    Parameters
    ----------
    users : DataFrame
        A corpus's users table. `lat` and `lon` are NaN for a user who has no point.
    areas : Areas, optional
        The user's own polygons.
    """

    def __init__(self, users: pd.DataFrame, areas: "Areas | None" = None) -> None:
        self.users, self.areas = users, areas or ()
        self.lat, self.lon = users["lat"].to_numpy(float), users["lon"].to_numpy(float)
        self._derived: dict[Hashable, Any] = {}
        self._cell_trees: dict[float, CellTree] = {}
        self._last_circle: tuple[tuple[float, float] | None, np.ndarray] = (None, np.empty(0))

    def __len__(self) -> int:
        return len(self.users)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Positions, (self.users, self.areas)

    @cached_property
    def points(self) -> np.ndarray:
        """The users' `unit_vectors`, NaN where they have no point."""
        return unit_vectors(self.lat, self.lon)

    @cached_property
    def located(self) -> np.ndarray:
        """A mask of the users who have a point."""
        return ~np.isnan(self.lat)

    def members(self, region: Region | None, settings: Settings) -> np.ndarray:
        """`Region.members`, or everyone for the global model."""
        return np.ones(len(self), bool) if region is None else region.members(self, settings)

    def weights(self, region: Region | None, settings: Settings) -> np.ndarray:
        """`Region.weights`, or 1 for everyone in the global model."""
        return np.ones(len(self)) if region is None else region.weights(self, settings)

    def assign(self, regions: Sequence[Region | None], settings: Settings) -> np.ndarray:
        """Each user's position in `regions`, or -1, so that no one is evidence for two of them.

        A user in several circles goes to the nearest, and one in other regions that overlap to the one with
        fewer users: Germany beside Berlin is the rest of Germany. None takes all who are left.
        """
        rows = {at: region.rows(self, settings) for at, region in enumerate(regions) if region is not None}
        sizes = {at: len(members) for at, members in rows.items()}
        circles = {at: region for at, region in enumerate(regions) if isinstance(region, Place)}
        if len(circles) > 1:
            nearest, least = np.full(len(self), -1), np.full(len(self), np.inf)
            for at, circle in circles.items():
                miles = miles_from(circle.point, self.points[:, rows[at]])
                closer = miles < least[rows[at]]
                nearest[rows[at][closer]], least[rows[at][closer]] = at, miles[closer]
            rows |= {at: rows[at][nearest[rows[at]] == at] for at in circles}
        rest = next((at for at, region in enumerate(regions) if region is None), -1)
        assigned = np.full(len(self), rest, np.int32)
        for at in sorted(rows, key=lambda at: (sizes[at], at), reverse=True):
            assigned[rows[at]] = at
        return assigned

    @cached_property
    def kept_columns(self) -> list[str]:
        """The columns that were kept from the file to make places from."""
        return [column for column in self.users if column not in _STANDARD_COLUMNS]

    def groupings(self) -> list[str]:
        """What `corpus.regions` can list for this corpus, the user's own areas and columns first."""
        columns = [*self.kept_columns, "country", "state", "place"]
        filled = [column for column in columns if (self.column(column) != "").any()]
        return list(dict.fromkeys(["area", *filled] if self.areas else filled))

    def column(self, name: str) -> pd.Series:
        """A column of text. A table without countries and states gets those of its points."""
        if name in self.users:
            return self.users[name]
        if name in ("country", "state"):
            found = self.derived("divisions", lambda: locate_points(self.lat, self.lon))
            return pd.Series(found[name == "state"], dtype="str")
        return pd.Series("", range(len(self)), dtype="str")

    def derived(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Something worked out from these positions, once."""
        if key not in self._derived:
            self._derived[key] = make()
        return self._derived[key]

    def miles_from(self, lat: float, lon: float) -> np.ndarray:
        """Each user's distance from a point, read-only. A circle's members and weights share the last one."""
        centre, miles = self._last_circle
        if centre != (lat, lon):
            miles = miles_from(unit_vectors(lat, lon), self.points)
            miles.flags.writeable = False
            self._last_circle = ((lat, lon), miles)
        return miles

    def cell_tree(self, band: float) -> "CellTree":
        """The index that gives the distance to an area's nearest member, closely enough for this band."""
        from lsprof.geo.nearest import CellTree  # numba is slow to import, and circles do without it

        trees = self._cell_trees
        if band not in trees:
            tolerance = band * (_FINE_TOLERANCE if len(self) <= _FEW_USERS else _TOLERANCE)
            latest = [*trees.items(), (band, CellTree(self.points, tolerance))]
            self._cell_trees = trees = dict(latest[-_BANDS_REMEMBERED:])
        return trees[band]
