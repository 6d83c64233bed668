"""Regions that are not circles. Members have weight 1, which falls with the distance from them."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from lsprof.geo import columns
from lsprof.geo.boundaries import shape_of
from lsprof.geo.divisions import divisions
from lsprof.geo.place import Place
from lsprof.geo.polygons import PointIndex, bounds_of, label_point, polygons_of, to_outline
from lsprof.geo.readings import division_key
from lsprof.geo.region import Bounds, Region
from lsprof.geo.zone import zone_weights
from lsprof.settings import Settings

if TYPE_CHECKING:
    from lsprof.geo.positions import Positions

_NOBODY = np.empty(0, int)
_MEMBERS_SAMPLED = 2000
# A view leaves out islands with a smaller share of the members than this.
_SHARE_IN_VIEW = 0.03
_TAKE_THE = (
    "United ",
    "Netherlands",
    "Philippines",
    "Bahamas",
    "Maldives",
    "Gambia",
    "District of",
    "Isle of",
)


@dataclass(frozen=True)
class Area(Region):
    """A region given by who is in it. A new kind needs `key`, `rows` and `polygons`."""

    @abstractmethod
    def rows(self, positions: "Positions", settings: Settings) -> np.ndarray:
        """Its members, as sorted rows of the users table."""

    @abstractmethod
    def polygons(self, positions: "Positions", settings: Settings) -> np.ndarray:
        """Its shape, as an array of shapely polygons, which may be empty."""

    def members(self, positions: "Positions", settings: Settings) -> np.ndarray:
        mask = np.zeros(len(positions), bool)
        mask[self.rows(positions, settings)] = True
        return mask

    def miles(self, positions: "Positions", settings: Settings) -> np.ndarray:
        rows, cells = self.rows(positions, settings), positions.cell_tree(settings.band)
        miles = (np.nextafter(settings.band, np.inf) + cells.miles_to(rows)).take(cells.cell_of)
        miles[rows] = 0
        return miles

    def weights(self, positions: "Positions", settings: Settings) -> np.ndarray:
        # The weights of `miles`, worked out once a cell rather than once a user.
        rows, cells = self.rows(positions, settings), positions.cell_tree(settings.band)
        weights = zone_weights(settings.band + cells.miles_to(rows), settings).take(cells.cell_of)
        weights[rows] = 1
        return weights

    def describe(self, settings: Settings) -> str:
        return f"in {self.name}"

    def outline(self, positions: "Positions", settings: Settings) -> dict[str, Any] | None:
        polygons = self.polygons(positions, settings)
        return to_outline(polygons) if len(polygons) else None

    def bounds(self, positions: "Positions", settings: Settings) -> Bounds | None:
        polygons, rows = self.polygons(positions, settings), self.rows(positions, settings)
        if not len(polygons):
            return None
        rows = rows[:: 1 + len(rows) // _MEMBERS_SAMPLED]
        sample, areas = PointIndex(positions.lat[rows], positions.lon[rows]), shapely.area(polygons)
        held = np.array([len(sample.rows_in(polygon)) for polygon in polygons])
        return bounds_of(polygons[(held > _SHARE_IN_VIEW * len(rows)) | (areas > areas.max() / 2)])

    def centre(self, positions: "Positions") -> tuple[float, float] | None:
        polygons = self.polygons(positions, Settings())
        return label_point(polygons) if len(polygons) else None


@dataclass(frozen=True)
class Division(Area):
    """A country, by its ISO alpha-2 code, or a state of one."""

    name: str = field(compare=False)
    country: str
    state: str = ""

    @property
    def key(self) -> str:
        return division_key(self.country, self.state)

    def rows(self, positions: "Positions", settings: Settings) -> np.ndarray:
        groups = columns.by_state(positions) if self.state else columns.by_country(positions)
        return groups.get((self.country, self.state), _NOBODY)

    def polygons(self, positions: "Positions", settings: Settings) -> np.ndarray:
        row = divisions().rows.get((self.country, self.state))
        return np.empty(0, object) if row is None else polygons_of(shapely.from_wkb(shape_of(row)))

    def describe(self, settings: Settings) -> str:
        takes_the = self.name.startswith(_TAKE_THE) or self.name.endswith(("Islands", "Republic", "Congo"))
        return f"in the {self.name}" if takes_the else f"in {self.name}"


@dataclass(frozen=True)
class ColumnValue(Area):
    """The users who have one value in a column, whatever its case and accents."""

    name: str = field(compare=False)
    column: str
    value: str

    @property
    def key(self) -> str:
        return f"{self.column}={self.value}"

    def rows(self, positions: "Positions", settings: Settings) -> np.ndarray:
        return columns.by_value(positions, self.column).rows(self.value)

    def polygons(self, positions: "Positions", settings: Settings) -> np.ndarray:
        return columns.territories(positions, self.column).around(self.rows(positions, settings))


@dataclass(frozen=True)
class Shape(Area):
    """One of the user's own areas, as well-known binary in degrees. A point on its edge is in it."""

    wkb: bytes = field(repr=False)

    @property
    def key(self) -> str:
        return f"area={self.name}"

    def rows(self, positions: "Positions", settings: Settings) -> np.ndarray:
        def find() -> np.ndarray:
            index = positions.derived("points by longitude", lambda: PointIndex(positions.lat, positions.lon))
            inside = [index.rows_in(polygon) for polygon in self.polygons(positions, settings)]
            rows = np.unique(np.concatenate(inside))
            rows.flags.writeable = False
            return rows

        return positions.derived(self, find)

    def polygons(self, positions: "Positions", settings: Settings) -> np.ndarray:
        return polygons_of(shapely.from_wkb(self.wkb))


@dataclass(frozen=True)
class Union(Area):
    """The members of any of several regions."""

    parts: tuple[Region, ...]

    @staticmethod
    def of(parts: list[Region], name: str = "") -> "Union":
        """Named after its parts, unless it is given a name."""
        return Union(name or " + ".join(part.name for part in parts), tuple(parts))

    @property
    def key(self) -> str:
        parts = "+".join(part.key for part in self.parts)
        is_named = self != Union.of(list(self.parts)) or ":" in parts
        return f"{self.name}:{parts}" if is_named else parts

    def members(self, positions: "Positions", settings: Settings) -> np.ndarray:
        mask = np.zeros(len(positions), bool)
        for part in self.parts:
            mask[part.rows(positions, settings)] = True
        return mask

    def rows(self, positions: "Positions", settings: Settings) -> np.ndarray:
        return np.flatnonzero(self.members(positions, settings))

    def polygons(self, positions: "Positions", settings: Settings) -> np.ndarray:
        shapes = [np.empty(0, object)]
        for part in self.parts:
            if isinstance(part, Place):
                shapes.append(polygons_of(shapely.make_valid(shapely.Polygon(part.ring(settings.band)))))
            elif isinstance(part, Area):
                shapes.append(part.polygons(positions, settings))
        return polygons_of(shapely.union_all(np.concatenate(shapes)))
