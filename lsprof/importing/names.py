"""The usual names of columns."""

import re
from collections.abc import Iterable, Sequence

from anyascii import anyascii

from lsprof.importing.options import Options

_SUBJECTS = """person author member account artist venue business restaurant listing station company item
    customer client employee profile"""
# For each role, the likeliest name first.
_USUAL = {
    "user": "user userid uid username screenname handle id identifier identifiant uuid osmid objectid "
    + " ".join(f"{subject}id" for subject in _SUBJECTS.split()),
    "tag": """tag tags listname listnames list lists labels hashtag hashtags keywords keyword skills skill
        categories topics interests genres occupations cuisines amenities themes subjects label category topic
        interest genre occupation cuisine amenity theme tagname taglist categorias categoria categorie
        kategorien kategorie etiquetas schlagworte motscles""",
    "lat": "lat latitude latitud latitudine breitengrad breite",
    "lon": "lon lng long longitude longitud longitudine langengrad laengengrad lange",
    "position": """position coordinates coords coord latlon latlng latlong lonlat lnglat geometry geom
        thegeom wkt point geopoint geopoint2d geolocation geolocalisation geo gps location coordonnees
        koordinaten""",
    "city": """city town cityname place location hometown ville commune stadt ort ciudad cidade citta
        localidad municipality residence basedin office""",
    "state": "state province statecode stateprovince region bundesland estado provincia",
    "country": "country countrycode countryname pays land pais",
    "count": "count counts tagcount labelcount weight frequency freq n times",
    "name": "name displayname fullname title nom nombre nome screenname username " + _SUBJECTS,
    "labeler": "labeler labeller labelerid labellerid tagger taggerid listowner annotator",
}
USUAL = {role: names.split() for role, names in _USUAL.items()}
for _axis in ("lat", "lon"):
    USUAL[f"labeler_{_axis}"] = [who + axis for who in USUAL["labeler"] for axis in USUAL[_axis]]
_TELLING_WORDS = {
    "tag": {
        "tags",
        "keywords",
        "skills",
        "categories",
        "topics",
        "interests",
        "genres",
        "expertise",
        "specialties",
    },
    "city": {"city", "town"},
}
_ALL = {name for names in USUAL.values() for name in names}


def plain(name: str) -> str:
    """A column name without case, accents or punctuation."""
    return re.sub(r"[^a-z0-9]", "", anyascii(name).lower())


def words(name: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", anyascii(name)).lower())


def usual_for(role: str, columns: Iterable[str]) -> list[str]:
    """The columns with one of a role's usual names, the likeliest first. `a.city` counts after `city`."""
    ranks: dict[str, tuple[int, int, str]] = {}
    for column in columns:
        for depth, name in enumerate(
            (plain(re.sub(r"[(\[].*", "", column)), plain(column.rpartition(".")[2]))
        ):
            if name in USUAL[role]:
                ranks.setdefault(column, (depth, USUAL[role].index(name), column))
    return sorted(ranks, key=ranks.__getitem__)


def hinting_at(role: str, columns: Iterable[str]) -> list[str]:
    """The columns whose titles hold a telling word, such as "Key skills" or "Home town"."""
    return [column for column in columns if "." not in column and set(words(column)) & _TELLING_WORDS[role]]


def familiar_names(row: Sequence[str], options: Options) -> int:
    """How much a row looks like a header: a point for each usual name, two for each one given."""
    named: set[str] = set()
    for option, value in options.items():
        if option.endswith("_column"):
            named.update(map(plain, value if isinstance(value, list) else [str(value)]))
    if any(re.fullmatch(r"\s*-?\d+[.,]\d{3,}\s*", cell) for cell in row):
        return 0  # a coordinate, so this is a row of data
    cells = {plain(cell) for cell in row if len(cell) < 100} - {""}
    return len(cells & _ALL) + 2 * len(cells & named)
