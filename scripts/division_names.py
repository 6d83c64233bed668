"""What countries and states are called: their own names, other names, codes, and the names of their parts."""

import gettext
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

import pandas as pd
import pycountry
import shapely

from lsprof.geo.names import fold

# Strongest first. A name is kept for an area under the first of these that it has.
KINDS = ("own", "code", "other", "part")
LANGUAGES = (
    "ar",
    "de",
    "es",
    "fr",
    "id",
    "it",
    "ja",
    "ko",
    "nl",
    "pl",
    "pt",
    "ru",
    "sv",
    "tr",
    "uk",
    "zh_CN",
)
# The language of a country's name for itself, where it is not among those.
_OWN_LANGUAGES = {
    "BG": "bg", "CZ": "cs", "DK": "da", "EE": "et", "FI": "fi", "GR": "el", "HR": "hr", "HU": "hu",
    "IE": "ga", "IL": "he", "IR": "fa", "LT": "lt", "LV": "lv", "NO": "nb_NO", "RO": "ro", "RS": "sr@latin",
    "SI": "sl", "SK": "sk", "TH": "th", "TW": "zh_TW", "VN": "vi",
}  # fmt: skip
# Where an address names the county or province rather than the state.
_NAMED_BY_PARTS = ("BE", "ES", "FR", "GB", "IE", "IT", "US")
_GENERIC = (
    r"(?:province|provincia|oblast|region|district|county|governorate|prefecture|department|departamento"
    r"|state|voivodeship|parish|municipality|republic|krai|kray|canton|division|territory|borough|city)"
)
_GENERIC_ENDS = re.compile(
    rf"^(?:the )?{_GENERIC} (?:of the |of |de la |de |del |di |du |des )?| {_GENERIC}$"
)

Names = dict[int, dict[str, set[str]]]


@cache
def _translator(domain: str, language: str) -> Any:
    return gettext.translation(domain, pycountry.LOCALES_DIR, [language], fallback=True).gettext


def _keys(names: Iterable[Any]) -> set[str]:
    return {fold(each) for name in names if isinstance(name, str) for each in name.split("|")} - {""}


def _with_short_forms(keys: set[str]) -> set[str]:
    return keys | {_GENERIC_ENDS.sub("", key) for key in keys}


def collect(
    divisions: pd.DataFrame, shapes: pd.DataFrame, pieces: pd.DataFrame, counties: list[dict], aliases: dict
) -> pd.DataFrame:
    """A row for each `key`, `division` and `kind`."""
    names: Names = defaultdict(lambda: defaultdict(set))
    rows = dict(zip(divisions["id"], divisions.index, strict=True))
    for division in divisions.itertuples():
        if division.id == division.country:
            _add_country(names[division.Index], division)
        else:
            keys = _keys([division.name, division.listed_name])
            # The District of Columbia is not Columbia.
            names[division.Index]["own"] |= keys if division.country == "US" else _with_short_forms(keys)
    by_code = _add_natural_earth(names, divisions, shapes, pieces)
    _add_iso_subdivisions(names, divisions, by_code)
    for county in counties:
        country, state, _ = county["code"].split(".")
        if country in _NAMED_BY_PARTS and f"{country}.{state}" in rows:
            keys = _keys([county["name"]])
            # "Orange" is no name for Orange County.
            names[rows[f"{country}.{state}"]]["part"] |= keys if country == "US" else _with_short_forms(keys)
    for section, kind in (("areas", "own"), ("parts", "part")):
        for code, more in aliases[section].items():
            names[rows[code]][kind] |= _keys(more)
    found = [(key, row, kind) for row in names for kind in KINDS for key in sorted(names[row][kind])]
    return pd.DataFrame(found, columns=["key", "division", "kind"]).drop_duplicates(["key", "division"])


def _add_country(names: dict[str, set[str]], country: Any) -> None:
    names["own"] |= _keys([country.name, country.listed_name])
    names["code"] |= _keys([country.id, country.iso3])
    if listed := pycountry.countries.get(alpha_2=country.id):
        english = [getattr(listed, field, "") for field in ("name", "official_name", "common_name")]
        names["own"] |= _keys(english)
        for language in (*LANGUAGES, _OWN_LANGUAGES.get(country.id, "en")):
            names["other"] |= _keys(map(_translator("iso3166-1", language), filter(None, english)))


def _add_natural_earth(
    names: Names, divisions: pd.DataFrame, shapes: pd.DataFrame, pieces: pd.DataFrame
) -> dict[str, int]:
    """Returns the states' rows by the ISO codes that Natural Earth has for them, some of them out of date."""
    by_code = {}
    area = pd.Series(shapely.area(pieces["geometry"]))
    share_of_state = area / area.groupby(pieces["division"]).transform("sum")
    share_of_shape = area / area.groupby(pieces["shape"]).transform("sum")
    translated = [f"name_{language[:2]}" for language in LANGUAGES]
    for piece in pieces[share_of_shape > 0.7].itertuples():
        shape, found = shapes.iloc[piece.shape], names[piece.division]
        country = divisions["country"][piece.division]
        if divisions["id"][piece.division] == country:
            continue
        if share_of_state[piece.Index] > 0.7:
            by_code[shape["iso_3166_2"]] = piece.division
            found["other"] |= _keys(shape[["name", "name_en", "name_local", *translated]])
            if country in ("US", "CA", "AU", "MX", "IN"):
                found["code"] |= _keys(shape[["postal", "abbrev"]])
            found["code"] |= {code for code in _keys([shape["iso_3166_2"][3:]]) if code.isalpha()}
        elif country in _NAMED_BY_PARTS:
            found["part"] |= _keys(shape[["name", "name_en"]])
            if country in ("ES", "IT"):
                found["other"] |= _keys([shape["region"]])
    return by_code


def _add_iso_subdivisions(names: Names, divisions: pd.DataFrame, by_code: dict[str, int]) -> None:
    states = divisions[divisions["id"] != divisions["country"]]
    by_name = {
        (state.country, key): state.Index
        for kind in ("other", "own")
        for state in states.itertuples()
        for key in names[state.Index][kind]
    }
    by_part = {
        (each.country, key): each.Index for each in states.itertuples() for key in names[each.Index]["part"]
    }
    children = defaultdict(list)
    for listed in pycountry.subdivisions:
        children[listed.parent_code].append((listed.country_code, fold(listed.name)))
    rows = {}
    for listed in sorted(pycountry.subdivisions, key=lambda each: (each.parent_code is not None, each.code)):
        # Such as "Catalunya [Cataluña]".
        spellings = _keys(re.split(r"[\[\]]", listed.name))
        spellings |= _keys(_translator("iso3166-2", each)(listed.name) for each in ("en", "de", "es", "fr"))
        short_code = listed.code[3:].lower()
        if listed.parent_code in rows:
            if listed.country_code in _NAMED_BY_PARTS:
                names[rows[listed.parent_code]]["part"] |= spellings
            if listed.country_code == "IT":  # as in "Monza (MB)"
                names[rows[listed.parent_code]]["code"].add(short_code)
            continue
        keys = [(listed.country_code, key) for key in sorted(_with_short_forms(spellings))]
        row = next((by_name[key] for key in keys if key in by_name), by_code.get(listed.code))
        if row is None:  # Normandie is the state that holds Calvados
            votes = Counter(by_part[key] for key in children[listed.code] if key in by_part)
            row = next(
                (each for each, count in votes.items() if 2 * count > len(children[listed.code])), None
            )
        if row is not None:
            rows[listed.code] = row
            names[row]["other"] |= spellings | {fold(listed.code)}
            if short_code.isalpha() and len(short_code) > 1:
                names[row]["code"].add(short_code)
