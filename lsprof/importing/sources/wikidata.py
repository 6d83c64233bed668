"""People from Wikidata, placed at their birthplaces and tagged with their occupations, fields and genres."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from lsprof.errors import InputError
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.place import Place
from lsprof.geo.reference import town_place, towns_named
from lsprof.importing.sources import wikidata_queries as queries
from lsprof.importing.sources.sparql import QueryService, Rows, TooSlow

CITIES = ("New York", "Los Angeles", "Nashville", "Detroit", "London", "Paris", "Berlin", "Vienna", "Tokyo")
_ANSWERS = ".answers"
_PEOPLE_AT_ONCE = 200
_MOST_TIME_OUTS = 8  # in a row
_ITEM = re.compile(r"Q\d+")

_RADIUS_MILES = 20 / 1.609344
_PLACES_PER_CITY = 40
# Standard SPARQL has no spatial index, so places are searched by population, a range at a time.
_POPULATIONS = (10**9, 100_000, 20_000, 5_000, 1_000)


class _Download:
    """Keeps each answer on disk, so that a run that was broken off asks only for what it lacks."""

    def __init__(self, service: QueryService, folder: Path, waiting: Callable[[float], None]) -> None:
        self.service, self.folder, self.waiting = service, folder, waiting
        self._time_outs = 0

    def _kept(self, query: str, compute: Callable[[], Rows]) -> Rows:
        file = self.folder / hashlib.sha256(f"{self.service.endpoint}{query}".encode()).hexdigest()
        if not file.exists():
            file.with_suffix(".part").write_text(json.dumps(compute()), encoding="utf-8")
            file.with_suffix(".part").replace(file)
        return json.loads(file.read_text(encoding="utf-8"))

    def ask(self, query_for: Callable[[Any], str], items: Sequence[str] | range) -> Rows:
        """The answer for some items, asked in halves for as long as the service finds them too many."""
        query = query_for(items)

        def compute() -> Rows:
            try:
                return self.service.ask(query, self.waiting)
            except TooSlow:
                self._time_outs += 1
                if len(items) < 2 or self._time_outs > _MOST_TIME_OUTS:
                    raise
            middle = len(items) // 2
            return self.ask(query_for, items[:middle]) + self.ask(query_for, items[middle:])

        rows = self._kept(query, compute)
        self._time_outs = 0
        return rows


def _id(address: str) -> str:
    return address.rpartition("/")[2]


def _label(row: dict[str, str], name: str) -> str:
    """The English label, or else the one that all languages share, or else nothing."""
    return row.get(f"{name}_en") or row.get(f"{name}_mul", "")


def _places_near(download: _Download, city: Place) -> dict[str, str]:
    """The most populous places near a city, each with its position as a WKT point."""
    centre = unit_vectors(city.lat, city.lon)
    points: dict[str, str] = {}
    for most, least in pairwise(_POPULATIONS):
        rows = download.ask(partial(queries.places, city, _RADIUS_MILES), range(least, most))
        rows.sort(key=lambda row: (-float(row["people"]), row["place"], row["lat"], row["lon"]))
        for row in rows:
            lat, lon = float(row["lat"]), float(row["lon"])
            near = miles_between(centre, unit_vectors(lat, lon)) <= _RADIUS_MILES
            if near and _ITEM.fullmatch(_id(row["place"])):
                points.setdefault(_id(row["place"]), f"Point({lon} {lat})")
            if len(points) == _PLACES_PER_CITY:
                return points
    return points


def _born_near(download: _Download, city: Place, limit: int) -> dict[str, str]:
    """The birthplace, as a WKT point, of each of the people with articles on the most Wikimedia sites."""
    points = _places_near(download, city)
    born = download.ask(partial(queries.born_in, limit), list(points)) if points else []
    born = [row for row in born if _ITEM.fullmatch(_id(row["person"]))]
    born.sort(key=lambda row: (-int(row["links"]), row["person"], row["place"]))
    return {_id(row["person"]): points[_id(row["place"])] for row in born[:limit]}


def _find(city: str) -> Place:
    if not (rows := towns_named(city, "towns")):
        raise InputError(
            f"No town {city!r} is known. Name one of 1,000 people or more, such as 'Portland, ME'."
        )
    return town_place(rows[0])


def fetch_people(
    cities: Sequence[str] | str,
    folder: Path,
    service: QueryService,
    limit: int = 2000,
    progress: Callable[[float, str], None] = lambda done, what: None,
) -> dict[str, int]:
    """Write `users.parquet` and `labels.parquet`, and return how many people each city gave."""
    places = list(dict.fromkeys(map(_find, [cities] if isinstance(cities, str) else cities)))
    answers = folder / _ANSWERS
    if folder.exists() and not answers.is_dir() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and holds no unfinished download. Name a new or empty folder.")
    answers.mkdir(parents=True, exist_ok=True)
    users: dict[str, tuple[str, str, str, str]] = {}
    labels = set()
    done = 0.0
    download = _Download(
        service, answers, lambda wait: progress(done, f"Waiting {wait:.0f} s, as the service asks")
    )
    for number, city in enumerate(places):
        progress(done := number / len(places), city.name)
        homes = _born_near(download, city, limit)
        people = [person for person in homes if person not in users]
        for start in range(0, len(people), _PEOPLE_AT_ONCE):
            for row in download.ask(queries.tags_of, people[start : start + _PEOPLE_AT_ONCE]):
                person, tag = _id(row["person"]), _label(row, "tag")
                if tag:  # an unknown value has no label either
                    users[person] = (person, _label(row, "name") or person, city.name, homes[person])
                    labels.add((person, tag))
    if not users:
        raise InputError("The query service knows no people with an occupation, field or genre from there.")
    people_table = pd.DataFrame(sorted(users.values()), columns=["user", "name", "place", "position"])
    for name, table in (
        ("labels", pd.DataFrame(sorted(labels), columns=["user", "tag"])),
        ("users", people_table),
    ):
        table.to_parquet(answers / name, index=False)
        (answers / name).replace(folder / f"{name}.parquet")
    shutil.rmtree(answers)
    return {city.name: int((people_table["place"] == city.name).sum()) for city in places}
