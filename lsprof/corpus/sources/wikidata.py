"""People from Wikidata, placed at their birthplaces and tagged with their occupations, fields and genres."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from lsprof.corpus.sources.sparql import QueryService, Rows, TooSlow
from lsprof.errors import InputError
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.place import Place

CITIES = ("New York", "Los Angeles", "Nashville", "Detroit", "London", "Paris", "Berlin", "Vienna", "Tokyo")
_ANSWERS = ".answers"
_PEOPLE_AT_ONCE = 200
_ITEM = re.compile(r"Q\d+")

_PLACES = """
SELECT ?place ?point (MAX(?people) AS ?population) WHERE {
  SERVICE wikibase:around {
    ?place wdt:P625 ?point .
    bd:serviceParam wikibase:center "Point(%s %s)"^^geo:wktLiteral ; wikibase:radius "20" .
  }
  ?place wdt:P1082 ?people .
} GROUP BY ?place ?point ORDER BY DESC(?population) ?place LIMIT 40"""
_BORN = """
SELECT ?person ?place ?links WHERE {
  VALUES ?place { ITEMS }
  ?person wdt:P19 ?place ; wikibase:sitelinks ?links .
} ORDER BY DESC(?links) ?person LIMIT %d"""
# P106 is occupation, P101 field of work and P136 genre. Nothing else about a person is asked for.
_TAGS = """
SELECT DISTINCT ?person ?personLabel ?tagLabel WHERE {
  VALUES ?person { ITEMS }
  ?person wdt:P31 wd:Q5 ; wdt:P106|wdt:P101|wdt:P136 ?tag .
  FILTER(!wikibase:isSomeValue(?tag))
  SERVICE wikibase:label { bd:serviceParam wikibase:language "en,mul" . }
}"""


class _Download:
    """Keeps each answer on disk, so that a run that was broken off asks only for what it lacks."""

    def __init__(self, service: QueryService, folder: Path, waiting: Callable[[float], None]) -> None:
        self.service, self.folder, self.waiting = service, folder, waiting

    def _kept(self, query: str, compute: Callable[[], Rows]) -> Rows:
        file = self.folder / hashlib.sha256(f"{self.service.endpoint}{query}".encode()).hexdigest()
        if not file.exists():
            file.with_suffix(".part").write_text(json.dumps(compute()), encoding="utf-8")
            file.with_suffix(".part").replace(file)
        return json.loads(file.read_text(encoding="utf-8"))

    def ask(self, query: str, items: Sequence[str] = ()) -> Rows:
        """The answer for some items, asked in halves for as long as the service finds them too many."""
        filled = query.replace("ITEMS", " ".join(f"wd:{item}" for item in items))

        def compute() -> Rows:
            try:
                return self.service.ask(filled, self.waiting)
            except TooSlow:
                if len(items) < 2:
                    raise
                return self.ask(query, items[: len(items) // 2]) + self.ask(query, items[len(items) // 2 :])

        return self._kept(filled, compute)


def _id(address: str) -> str:
    return address.rpartition("/")[2]


def _born_near(download: _Download, city: Place, limit: int) -> dict[str, str]:
    """The birthplace, as a WKT point, of each of the people with articles on the most Wikimedia sites."""
    near = download.ask(_PLACES % (city.lon, city.lat))
    points = {_id(row["place"]): row["point"] for row in near if _ITEM.fullmatch(_id(row["place"]))}
    born = download.ask(_BORN % limit, list(points)) if points else []
    born = [row for row in born if _ITEM.fullmatch(_id(row["person"]))]
    born.sort(key=lambda row: (-int(row["links"]), row["person"], row["place"]))
    return {_id(row["person"]): points[_id(row["place"])] for row in born[:limit]}


def _find(city: str) -> Place:
    if not (rows := gazetteer().lookup(city)):
        raise InputError(
            f"No town {city!r} is known. Name one of 15,000 people or more, such as 'Portland, ME'."
        )
    return gazetteer().place(rows[0])


def fetch_people(
    cities: Sequence[str],
    folder: Path,
    service: QueryService,
    limit: int = 2000,
    progress: Callable[[float, str], None] = lambda done, what: None,
) -> dict[str, int]:
    """Write `users.parquet` and `labels.parquet`, and return how many people each city gave."""
    places = list(dict.fromkeys(map(_find, cities)))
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
            for row in download.ask(_TAGS, people[start : start + _PEOPLE_AT_ONCE]):
                person, tag = _id(row["person"]), row["tagLabel"]
                if not _ITEM.fullmatch(tag):  # the label service gives the id where there is no label
                    users[person] = (person, row["personLabel"], city.name, homes[person])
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
