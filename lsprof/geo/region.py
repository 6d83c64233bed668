"""The one definition of "local"."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from lsprof.geo.zone import zone_weights
from lsprof.settings import Settings

if TYPE_CHECKING:
    from lsprof.geo.positions import Positions

Bounds = tuple[float, float, float, float]


@dataclass(frozen=True)
class Region(ABC):
    """A place: a circle, a country or state, a polygon, a value of a column, or a union of these.

    Get one from `corpus.find_place` or `corpus.regions`. Its methods take `corpus.positions`.

    Attributes
    ----------
    name : str
        What to call it.
    note : str
        Empty, or a sentence that says which of several namesakes was taken.
    """

    name: str
    note: str = field(default="", kw_only=True, compare=False, repr=False)

    def __str__(self) -> str:
        return self.name

    @property
    @abstractmethod
    def key(self) -> str:
        """The text that `corpus.find_place` turns back into this region, for URLs and files."""

    @abstractmethod
    def members(self, positions: "Positions", settings: Settings) -> np.ndarray:
        """The users who are in the region.

        Parameters
        ----------
        positions : Positions
        settings : Settings
            Its band is the radius of a circle.

        Returns
        -------
        ndarray of bool
            A mask of the corpus's users.
        """

    def rows(self, positions: "Positions", settings: Settings) -> np.ndarray:
        """`members`, as rows of the users table.

        Parameters
        ----------
        positions : Positions
        settings : Settings

        Returns
        -------
        ndarray of int
            Sorted, and not to be written to.
        """
        return np.flatnonzero(self.members(positions, settings))

    @abstractmethod
    def miles(self, positions: "Positions", settings: Settings) -> np.ndarray:
        """The distance by which each user is weighted.

        Parameters
        ----------
        positions : Positions
        settings : Settings

        Returns
        -------
        ndarray of float
            0 for an area's members, and infinite for an outsider with no point. Not to be written to.
        """

    def weights(self, positions: "Positions", settings: Settings) -> np.ndarray:
        """Each user's zone-of-indifference weight.

        Parameters
        ----------
        positions : Positions
        settings : Settings

        Returns
        -------
        ndarray of float
            1 for members, and less for others the further away they are.
        """
        return zone_weights(self.miles(positions, settings), settings)

    @abstractmethod
    def describe(self, settings: Settings) -> str:
        """Where its members are, in words that follow "users".

        Parameters
        ----------
        settings : Settings

        Returns
        -------
        str
            Such as "within 50 miles" or "in Texas".
        """

    @abstractmethod
    def outline(self, positions: "Positions", settings: Settings) -> dict[str, Any] | None:
        """Its shape, simplified for drawing.

        Parameters
        ----------
        positions : Positions
        settings : Settings

        Returns
        -------
        dict or None
            A GeoJSON MultiPolygon, or None where there is nothing to draw.
        """

    @abstractmethod
    def bounds(self, positions: "Positions", settings: Settings) -> Bounds | None:
        """What a map of it should show.

        Parameters
        ----------
        positions : Positions
        settings : Settings

        Returns
        -------
        tuple or None
            West, south, east and north. Across the date line, east is above 180.
        """

    @abstractmethod
    def centre(self, positions: "Positions") -> tuple[float, float] | None:
        """Where to put its name on a map.

        Parameters
        ----------
        positions : Positions

        Returns
        -------
        (lat, lon) or None
        """


PlaceLike = Region | str | tuple[float, float] | None
