"""Something worth seeing first, found in the corpus itself."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lsprof.contrast.overview import Overview, both_ways
from lsprof.corpus.corpus import Corpus
from lsprof.folksonomy.locale import Locale
from lsprof.geo import Region, dense_places
from lsprof.settings import Settings

PLACES_SEARCHED = 6
_READABLE_PROFILE = 14  # tags
_VISIBLE_GAP = 0.2  # between two cosines


class Example(NamedTuple):
    """One or two places, the denser first, a tag, and up to two pairs of that tag: one for each place."""

    places: list[Region]
    tag: str
    pairs: list[tuple[str, str]]


def opening_example(corpus: Corpus, settings: Settings | None = None) -> Example:
    """The tag whose partners differ most tellingly between two of the corpus's main places.

    Where no difference is real, it is the densest place's commonest tag with its nearest neighbours.

    Parameters
    ----------
    corpus : Corpus
    settings : Settings, optional
        By default, the corpus's.

    Returns
    -------
    Example
    """
    settings = settings or corpus.settings
    overview = Overview(corpus, settings, PLACES_SEARCHED)
    if overview.differences.empty:
        return _plain_example(corpus, settings, list(overview.places[:2]))
    ties = both_ways(overview.differences)
    # Telling is a difference that is surely large, that many users show, and that similarity bars show too.
    here, there = (
        ties[f"{side}_both"] / np.sqrt(ties[f"{side}_a"] * ties[f"{side}_b"])
        for side in ("stronger", "weaker")
    )
    ties["score"] = (
        ties["low"].clip(lower=0.01)
        * np.sqrt(ties["stronger_both"])
        * (here - there).clip(0.01, _VISIBLE_GAP)
    )
    ties = ties.sort_values("score", ascending=False, kind="stable")
    ties = ties.drop_duplicates(["tag", "stronger_in", "weaker_in"])[
        ["tag", "partner", "stronger_in", "weaker_in", "score"]
    ]
    # Best of all is a tag with a different partner on each side; it is as good as its weaker side.
    answers = ties.rename(columns={"stronger_in": "weaker_in", "weaker_in": "stronger_in"})
    ties = ties.merge(answers, "left", ["tag", "stronger_in", "weaker_in"], suffixes=("", "_there"))
    ties["weaker_score"] = np.minimum(ties["score"], ties["score_there"])
    best = ties.sort_values(["weaker_score", "score"], ascending=False, kind="stable").iloc[0]
    partners = {best["stronger_in"]: best["partner"], best["weaker_in"]: best["partner_there"]}
    places = [place for place in overview.places if place.name in partners]
    places.sort(key=lambda place: pd.isna(partners[place.name]))
    pairs = [(best["tag"], partners[place.name]) for place in places if pd.notna(partners[place.name])]
    return Example(places, best["tag"], pairs)


def _plain_example(corpus: Corpus, settings: Settings, places: list[Region]) -> Example:
    if len(places) < 2:
        places = dense_places(corpus.positions, settings.band, 2)
    locale = Locale(corpus, places[0], settings)
    tag = corpus.tags[int(locale.weighted_users.argmax())]
    return Example(places, tag, [(tag, other) for other in locale.neighbours(tag, top=2)["tag"]])


def opening_user(locale: Locale, pairs: list[tuple[str, str]]) -> str:
    """A user to show first: local, named and readable, with the pairs' first tag and none of their second."""
    corpus = locale.corpus
    wishes = [locale.in_band, *(locale.carries(a) & ~locale.carries(b) for a, b in pairs)]
    chosen = np.ones(len(corpus.users), bool)
    for wish in (*wishes, corpus.tags_per_user <= _READABLE_PROFILE):
        if (chosen & wish).any():
            chosen &= wish
    return corpus.search_users(limit=1, among=chosen)["user"].iloc[0]
