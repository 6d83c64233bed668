"""What a simulation planted, for tests to look for. The engine never reads it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lsprof.settings import Settings
from lsprof.simulation.geography import LABELLING
from lsprof.simulation.world import World


@dataclass(frozen=True, eq=False)
class Truth:
    """The structure behind a simulated corpus.

    Attributes
    ----------
    parents : dict
        Each tag's usual parent. Tags at the top are absent.
    associations : DataFrame
        `place`, `tag`, `partner` and `usual_partner`: in that city, the tag's parent is the partner.
    cities : DataFrame
        `name`, `lat` and `lon`.
    labelling : Settings
        A labeler's chance of labelling a user is in proportion to this zone weight.
    """

    parents: dict[str, str]
    associations: pd.DataFrame
    cities: pd.DataFrame
    labelling: Settings = LABELLING

    @classmethod
    def of(cls, world: World) -> "Truth":
        names, usual = world.names, world.parents[-1]
        rows = [
            (world.cities["name"][city], names[tag], names[world.parents[city, tag]], names[usual[tag]])
            for city, tag in np.argwhere(world.parents != usual)
        ]
        return cls(
            {names[tag]: names[parent] for tag, parent in enumerate(usual) if parent >= 0},
            pd.DataFrame(rows, columns=["place", "tag", "partner", "usual_partner"]),
            world.cities[["name", "lat", "lon"]],
        )

    def differences(self, first: str, second: str) -> set[tuple[str, str]]:
        """The (tag, partner) pairs planted in one of two cities and not in the other."""
        one, other = (
            {(row.tag, row.partner) for row in self.associations.itertuples() if row.place == city}
            for city in (first, second)
        )
        return one ^ other

    def to_dict(self) -> dict[str, Any]:
        return {
            "labelling": {name: getattr(self.labelling, name) for name in ("band", "alpha", "decay")},
            "cities": self.cities.to_dict("records"),
            "associations": self.associations.to_dict("records"),
            "parents": self.parents,
        }
