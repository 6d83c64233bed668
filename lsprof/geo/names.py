"""The form in which names of places are compared, and the words that surround them."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from anyascii import anyascii

_ABBREVIATIONS = {"st": "saint", "ste": "sainte", "ft": "fort", "mt": "mount"}
_ACCENTED_LATIN = re.compile("[\u00c0-\u036f\u1e00-\u1eff\u2018\u2019]+")
# Apostrophes, and the dots of initials such as U.S.A., do not part words.
_SILENT = re.compile(r"['`]|(?<=\b[a-z])\.(?: ?(?=[a-z]\b))")
_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=10_000)
def fold(name: str) -> str:
    """A name without case, accents, punctuation or abbreviation.

    Other scripts are not transliterated: that would make "USA" a name of a town in Japan.
    """
    if not name.isascii():
        name = _ACCENTED_LATIN.sub(lambda run: anyascii(run[0]), unicodedata.normalize("NFKC", name))
    words = _WORD.findall(_SILENT.sub("", name.casefold().replace("&", " and ")))
    if len(words) == 1:
        return words[0]
    return " ".join(_ABBREVIATIONS.get(word, word) for word in words)


@cache
def place_words() -> dict[str, Any]:
    """The lists of `data/place_words.toml`, as sets of folded words."""
    lists = tomllib.loads((files("lsprof.data") / "place_words.toml").read_text("utf-8"))
    return {name: frozenset(map(fold, text.split(","))) for name, text in lists.items()}
