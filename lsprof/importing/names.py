"""The usual names of columns."""

import re
from collections.abc import Iterable, Sequence

from anyascii import anyascii

from lsprof.importing.options import Options

_SUBJECTS = """person author member account artist venue business restaurant listing station company item
    customer client employee profile"""
# For each role, the likeliest name first.
_USUAL = {
    "user": """user userid userguid useruuid usernsid userkey userhash uid username screenname handle id
        identifier identifiant uuid guid osmid objectid respondent respondentid responseid """
    + " ".join(f"{subject}id" for subject in _SUBJECTS.split()),
    "tag": """tag tags listname listnames list lists labels hashtag hashtags keywords keyword skills skill
        categories topics interests genres occupations cuisines amenities themes subjects label category topic
        interest genre occupation cuisine amenity theme tagname taglist categorias categoria categorie
        kategorien kategorie etiquetas schlagworte motscles cocina cucina cozinha kuche species""",
    "lat": "lat latitude latitud latitudine lattitude breitengrad breite shirota",
    "lon": "lon lng long longitude longitud longitudine longtitude langengrad laengengrad lange dolgota",
    "position": """position coordinates coords coord latlon latlng latlong lonlat lnglat geometry geom
        thegeom wkt point geopoint geopoint2d geolocation geolocalisation geoloc geo gps location coordonnees
        koordinaten""",
    "city": """city town place location hometown ville commune stadt ort wohnort ciudad cidade citta
        localidad municipality residence basedin office birthplace placeofbirth""",
    "state": "state province statecode usstate stateprovince region bundesland estado provincia",
    "country": "country countrycode countryregion pays land pais paese",
    "count": "count counts tagcount labelcount weight frequency freq n times",
    "name": "name displayname fullname title nom nomofficiel nombre nome screenname username "
    + " ".join(f"{subject} {subject}name" for subject in _SUBJECTS.split()),
    "labeler": "labeler labeller labelerid labellerid tagger taggerid listowner annotator",
    "group": """hostid host chainid chain franchise brandid brand ownerid owner photographerid photographer
        sellerid seller vendorid vendor applicant operator employer cadena enseigne""",
}
_WORDS = {
    # Words that hint at a role in a longer title, such as "Key skills".
    "tag": """tag tags hashtags keyword keywords skill skills category categories topic topics interests genre
        genres cuisine cuisines amenities expertise specialties specialities features facilities services
        products items activities languages technologies label theme themes thematique type types style
        industry industries profession professions""",
    "town": "city town hometown ville commune stadt wohnort ciudad cidade citta localidad municipality",
    "area": """barrio bairro quartier quartiere neighbourhood neighborhood borough boro district distrito
        bezirk stadtteil ortsteil stadtbezirk arrondissement comuna ward county province provincia departement
        departamento region regione subregion market metro suburb locality municipio gemeinde kreis landkreis
        canton kanton prefecture oblast parish wijk buurt zone zona continent territory precinct""",
    "qualifier": "name label nom nombre de del group cleansed area",
    "status": "verified active deleted enabled valid flag protected retweet duplicate consent subscribed",
    "personal": """name names firstname lastname surname fullname username nom prenom nombre apellido nome
        vorname nachname author authors coauthors artist artists artiste cast actors director directors
        contact contacts manager owner owners members friends people staff mentions phone telephone tel
        telefono telefon mobile fax email mail address addr adresse direccion street website url race
        ethnicity""",
}
USUAL = {role: names.split() for role, names in _USUAL.items()}
for _axis in ("lat", "lon"):
    USUAL[f"labeler_{_axis}"] = [who + axis for who in USUAL["labeler"] for axis in USUAL[_axis]]
WORDS = {kind: frozenset(words.split()) for kind, words in _WORDS.items()}
MISSING = ("na", "n/a", "#n/a", "nan", "null", "none", "-")  # what programs and people write for a blank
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
        forms = [plain(re.sub(r"[(\[].*", "", column)), plain(column.rpartition(".")[2])]
        if role in ("tag", "city", "state", "country"):
            forms.append(re.sub("(name|label)$", "", forms[1]))
        for depth, name in enumerate(forms):
            if name in USUAL[role]:
                ranks.setdefault(column, (depth, USUAL[role].index(name), column))
    return sorted(ranks, key=ranks.__getitem__)


def has_word(column: str, kind: str) -> bool:
    return not WORDS[kind].isdisjoint(words(column.rpartition(".")[2]))


def names_an_area(column: str) -> bool:
    """Whether a title is like `barrio` or `District name`, and not like `market_cap`."""
    rest = set(words(column.rpartition(".")[2])) - WORDS["qualifier"]
    return (bool(rest) or plain(column) in ("area", "areaname")) and rest <= WORDS["area"]


def familiar_names(row: Sequence[str], options: Options) -> int:
    """How much a row looks like a header: a point for each usual name, two for each one given."""
    named: set[str] = set()
    for option, value in options.items():
        if option.endswith("_column"):
            named.update(map(plain, value if isinstance(value, list) else [str(value)]))
    if any(re.fullmatch(r"\s*-?\d+[.,]\d{3,}\s*", cell) for cell in row):
        return 0  # a coordinate, so this is a row of data
    cells = {plain(cell) for cell in row if len(cell) < 100} - {""}
    return len(cells & _ALL) + 2 * len(cells & (named - {"none"}))
