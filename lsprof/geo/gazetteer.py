"""Towns by name and by position, offline."""

import re
from bisect import bisect_left, bisect_right
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
import pandas as pd
from anyascii import anyascii

from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.place import Place

_ABBREVIATIONS = {"st": "saint", "ste": "sainte", "ft": "fort", "mt": "mount"}
_REGION_ALIASES = {
    "uk": "gb",
    "great britain": "gb",
    "britain": "gb",
    "united states of america": "us",
    "america": "us",
    "holland": "nl",
    "uae": "ae",
    "korea": "kr",
}
# A town that is merely also known by a name must be this much larger to beat one that bears it.
_ALTERNATE_NAME_PENALTY = 20
_NAMING_RADIUS_MILES = 25


def fold(name: str) -> str:
    """The form in which names are compared: no case, accents, punctuation or abbreviation."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"[.'`]", "", anyascii(name).lower().replace(". ", " ")))
    return " ".join(_ABBREVIATIONS.get(word, word) for word in words) if len(words) > 1 else "".join(words)


class Gazetteer:
    """GeoNames' towns of 15,000 people or more, the largest first."""

    def __init__(self, towns: pd.DataFrame) -> None:
        self.towns = towns

    @cached_property
    def _names(self) -> tuple[list[str], list[int]]:
        """Every folded name of every town with the town's row, sorted by name and then best first."""
        names = self.towns["keys"].str.split("|").explode().rename("key").rename_axis("row").reset_index()
        penalty = np.where(names["row"].duplicated(), _ALTERNATE_NAME_PENALTY, 1)
        names["rank"] = -self.towns["population"].to_numpy()[names["row"]] / penalty
        names = names.astype({"key": "str"}).sort_values(["key", "rank", "row"])
        return names["key"].tolist(), names["row"].tolist()

    @cached_property
    def _regions(self) -> list[str]:
        return self.towns["regions"].tolist()

    @cached_property
    def points(self) -> np.ndarray:
        return unit_vectors(self.towns["lat"].to_numpy(), self.towns["lon"].to_numpy())

    def matches(self, town: str, *regions: str) -> list[int]:
        """The rows of the towns with this name that lie in every given state or country, best first."""
        key, (keys, rows) = fold(town), self._names
        rows = rows[bisect_left(keys, key) : bisect_right(keys, key)]
        wanted = {_REGION_ALIASES.get(region, region) for region in map(fold, regions) if region}
        return [row for row in rows if wanted <= set(self._regions[row].split("|"))]

    def lookup(self, text: str) -> list[int]:
        """`matches` for one string, such as "Portland, ME" or "paris texas"."""
        town, *regions = text.split(",")
        words = town.split()
        readings = [[town]] + [
            [" ".join(words[:cut]), " ".join(words[cut:])] for cut in range(len(words))[:0:-1]
        ]
        return next(filter(None, (self.matches(*reading, *regions) for reading in readings)), [])

    def place(self, row: int) -> Place:
        """The town, under the shortest usual name that `lookup` leads back to it from."""
        town = self.towns.iloc[row]
        region = town["state_code"] if town["country_code"] == "US" else town["country"]
        names = (f"{town['name']}, {region}", f"{town['name']}, {town['state']}, {town['country']}")
        name = next((name for name in names if self.lookup(name)[:1] == [row]), names[-1])
        return Place(name, town["lat"], town["lon"])

    def largest_near(self, lat: float, lon: float, miles: float) -> int | None:
        """The row of the largest town within so many miles."""
        near = np.flatnonzero(miles_between(self.points, unit_vectors(lat, lon)) <= miles)
        return int(near[0]) if len(near) else None

    def name_near(self, lat: float, lon: float) -> str:
        """A name for a point: "near" its largest close town, or else its coordinates."""
        row = self.largest_near(lat, lon, _NAMING_RADIUS_MILES)
        return f"{lat:.2f}, {lon:.2f}" if row is None else f"near {self.place(row).name}"


@cache
def gazetteer() -> Gazetteer:
    with (files("lsprof.data") / "towns.parquet").open("rb") as file:
        return Gazetteer(pd.read_parquet(file))
