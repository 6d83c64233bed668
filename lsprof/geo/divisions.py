"""Countries and their first-level divisions, which are all called states here."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

# Places with an ISO code of their own, which addresses also put in another country.
_PARTS_OF = {
    "CN": ("HK", "MO"),
    "FI": ("AX",),
    "FR": ("GF", "GP", "MQ", "RE", "YT"),
    "GB": ("GG", "GI", "IM", "JE"),
    "US": ("AS", "GU", "MP", "PR", "VI"),
}
_SEARCHES_BEFORE_LISTING = 3000
_NOTABLE_POPULATION = 1_000_000


def read_table(name: str) -> pa.Table:
    """One of the tables in data/places."""
    with (files("lsprof.data") / "places" / f"{name}.parquet").open("rb") as file:
        return pq.ParquetFile(file).read(use_threads=False)


class NameIndex:
    """A table that is sorted by its folded names, in the column `key`."""

    def __init__(self, name: str) -> None:
        table = read_table(name)
        self._column = table["key"].combine_chunks()
        self._keys: _Strings | list[bytes] = _Strings(self._column)
        self._columns = [table[column].to_numpy() for column in table.column_names if column != "key"]
        self._searches = 0

    def named(self, key: str) -> Iterable[tuple[Any, ...]]:
        """The other columns of the rows with this name."""
        self._searches += 1
        # A list is searched several times faster, but making one would slow every start.
        if self._searches == _SEARCHES_BEFORE_LISTING:
            self._keys = self._column.cast(pa.binary()).to_pylist()
        keys, wanted = self._keys, key.encode()
        first = last = bisect_left(keys, wanted)
        while last < len(keys) and keys[last] == wanted:
            last += 1
        return (
            zip(*[column[first:last].tolist() for column in self._columns], strict=True)
            if last > first
            else ()
        )

    def starting(self, prefix: str) -> list[Any]:
        """The other columns, whole, for the names that start so."""
        first = bisect_left(self._keys, prefix.encode())
        last = bisect_right(self._keys, prefix.encode() + b"\xff")
        return [column[first:last] for column in self._columns]


class _Strings:
    """An Arrow array of text as a sequence of bytes, which sort as the text does."""

    def __init__(self, array: pa.Array) -> None:
        _, offsets, data = array.cast(pa.large_string()).buffers()
        self._offsets, self._data, self._length = memoryview(offsets).cast("q"), data.to_pybytes(), len(array)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, row: int) -> bytes:
        return self._data[self._offsets[row] : self._offsets[row + 1]]


class Divisions:
    """Every country and state, each known by its row.

    Attributes
    ----------
    country, state, name : list of str
        The ISO alpha-2 code; the state's name, empty for a country; and the name of either.
    postal : list of str
        The code of a US state, and otherwise empty.
    population : list of int
        That of its towns.
    miles : list of int
        Its width, if it were a square.
    """

    def __init__(self) -> None:
        columns = read_table("divisions").to_pydict()
        self.country, self.state, self.name = columns["country"], columns["state"], columns["name"]
        self.population, self.miles = columns["population"], columns["miles"]
        self.postal = columns["postal"]
        self.rows = {pair: row for row, pair in enumerate(zip(self.country, self.state, strict=True))}

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex("division_names")

    @cached_property
    def by_full_name(self) -> dict[str, int]:
        """The states' rows."""
        return {self.full_name(row): row for row, state in enumerate(self.state) if state}

    def country_of(self, row: int) -> int:
        return self.rows[self.country[row], ""]

    def holds(self, outer: int, inner: int) -> bool:
        """Whether one is the other, or its country."""
        if self.state[outer]:
            return outer == inner
        country = self.country[outer]
        return self.country[inner] == country or self.country[inner] in _PARTS_OF.get(country, ())

    def is_major(self, row: int) -> bool:
        """Whether it is a country or a US state, whose name never means a place outside it."""
        return not self.state[row] or self.country[row] == "US"

    def is_notable(self, row: int) -> bool:
        """Whether it is worth offering to someone who has not named it."""
        return self.is_major(row) or self.population[row] > _NOTABLE_POPULATION

    def full_name(self, row: int) -> str:
        """Such as "Texas, United States"."""
        return ", ".join(filter(None, [self.state[row], self.name[self.country_of(row)]]))

    def columns(self, rows: Any) -> tuple[Any, Any]:
        """The `country` and `state` of each row, as arrays of text; empty for -1."""
        country, state = (
            pd.array([*names, ""], dtype="str").take(rows) for names in (self.country, self.state)
        )
        return country, state


@cache
def divisions() -> Divisions:
    return Divisions()
