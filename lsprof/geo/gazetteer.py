"""Towns of 1,000 people or more, by name and by position, offline."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.divisions import NameIndex, divisions, read_table

# Coordinates are stored as whole numbers.
_STEPS_PER_DEGREE = 1e5


class Town(NamedTuple):
    row: int
    division: int
    lat: float
    lon: float
    population: int
    renown: int  # two more than the number of names that the world has for it
    large: bool  # it has 15,000 people, or is a capital
    district: bool  # it lies close to the centre of a far larger city


class Gazetteer:
    """GeoNames' towns, each known by its row. The large come first, each group in order of size."""

    def __init__(self) -> None:
        table = read_table("towns")
        self._names = table["name"]
        self.columns = {field: table[field].to_numpy() for field in Town._fields[1:]}
        self.columns |= {axis: self.columns[axis] / _STEPS_PER_DEGREE for axis in ("lat", "lon")}

    def __len__(self) -> int:
        return len(self._names)

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex("town_names")

    @cached_property
    def towns(self) -> pd.DataFrame:
        """The large towns: `name`, `country_code`, `state`, `lat`, `lon`, `population` and `renown`."""
        count = np.count_nonzero(self.columns["large"])
        country, state = divisions().columns(self.columns["division"][:count])
        numbers = {column: self.columns[column][:count] for column in ("lat", "lon", "population", "renown")}
        names = self._names[:count].to_pandas()
        return pd.DataFrame({"name": names, "country_code": country, "state": state, **numbers})

    @cached_property
    def points(self) -> np.ndarray:
        """The large towns as `unit_vectors`."""
        large = self.columns["large"]
        return unit_vectors(self.columns["lat"][large], self.columns["lon"][large])

    def town(self, row: int) -> Town:
        return Town(row, *(column.item(row) for column in self.columns.values()))

    def name(self, row: int) -> str:
        return self._names[row].as_py()

    def full_name(self, row: int) -> str:
        """Such as "Paris, Texas, United States"."""
        return f"{self.name(row)}, {divisions().full_name(self.columns['division'][row])}"

    def largest_near(self, lat: float, lon: float, miles: float) -> int | None:
        """The row of the largest of the large towns within so many miles."""
        near = np.flatnonzero(miles_between(self.points, unit_vectors(lat, lon)) <= miles)
        return int(near[0]) if len(near) else None


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer()
