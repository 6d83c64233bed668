"""Boxes that choose places, tags and users. Each reads the URL, draws its widget and returns the value."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from lsprof.dashboard import url
from lsprof.dashboard.desk import Desk
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.place import Place
from lsprof.geo.search import GLOBAL, named_place

_MOST_TAG_OPTIONS = 3000
_USER_OPTIONS = 60
_HOME_TOWN_MILES = 10

# Anything can be typed. Enter takes the first option that matches, so matching is kept strict.
_TYPED: dict[str, Any] = {"accept_new_options": True, "filter_mode": "prefix"}


def home_area(lat: float, lon: float) -> Place | None:
    """A stand-in for a user's exact position, which pages never show: the town, or a rounded point."""
    row = gazetteer().largest_near(lat, lon, _HOME_TOWN_MILES)
    return named_place(f"{lat:.1f}, {lon:.1f}") if row is None else gazetteer().place(row)


def place_key(place: Place | None) -> str:
    """The text that `named_place` turns back into the place."""
    if place is None:
        return GLOBAL
    return f"{place.lat:.4f}, {place.lon:.4f}" if "©" in place.name else place.name.split(" (near ")[0]


def place_options(desk: Desk, chosen: Sequence[Place | None] = ()) -> list[str]:
    return list(dict.fromkeys(map(place_key, [*chosen, *desk.main_places()])))


def place_box(
    desk: Desk, label: str, default: Place | None, name: str = "at", resets: Sequence[str] = ()
) -> Place | None:
    place = url.read(name, named_place, default)
    st.selectbox(
        label,
        [*place_options(desk, [place]), *([GLOBAL] if place else [])],
        **_TYPED,
        help="Choose one, or type any town or LAT,LON and press Enter.",
        **url.bound(name, place_key(place), resets),
    )
    return place


def places_box(desk: Desk, label: str, default: list[Place], name: str, most: int = 6) -> list[Place]:
    places = [place for place in url.read_all(name, named_place, [*default]) if place][:most]
    st.multiselect(
        label,
        place_options(desk, places),
        **_TYPED,
        max_selections=most,
        select_all=False,
        wrap=True,
        placeholder="Choose, or type any town",
        **url.bound(name, list(dict.fromkeys(map(place_key, places)))),
    )
    return places


def tag_options(desk: Desk, chosen: Sequence[str] = ()) -> list[str]:
    """The commonest tags, for a box that also accepts any other as typed."""
    commonest = np.argsort(-desk.corpus.users_per_tag, kind="stable")[:_MOST_TAG_OPTIONS]
    return list(dict.fromkeys([*chosen, *(desk.corpus.tags[column] for column in commonest)]))


def known_tag(desk: Desk, given: str) -> str:
    return desk.corpus.tags[desk.corpus.tags.column(given)]


def tag_box(desk: Desk, label: str, default: str, name: str = "tag", resets: Sequence[str] = ()) -> str:
    tag = url.read(name, lambda given: known_tag(desk, given), default)
    options = tag_options(desk, [tag])
    st.selectbox(label, options, **_TYPED, **url.bound(name, tag, resets))
    return tag


def tags_box(desk: Desk, label: str, default: list[str], name: str, most: int | None = None) -> list[str]:
    tags = url.read_all(name, lambda given: known_tag(desk, given), default)[:most]
    st.multiselect(
        label,
        tag_options(desk, tags),
        **_TYPED,
        max_selections=most,
        select_all=False,
        wrap=True,
        placeholder="Choose tags",
        **url.bound(name, tags),
    )
    return tags


def user_box(
    desk: Desk, label: str, default: str, among: np.ndarray | None = None, resets: Sequence[str] = ()
) -> str:
    """A user's id. Typed text that is no id or name searches both, and offers its matches."""
    corpus, given = desk.corpus, st.query_params.get("user", "")[:500]
    offers = corpus.search_users(limit=_USER_OPTIONS, among=among)

    def find(given: str) -> str:
        nonlocal offers
        try:
            return corpus.users["user"].iloc[corpus.row(given)]
        except ValueError:
            if (matches := desk.remember(("users", given), corpus.search_users, given, _USER_OPTIONS)).empty:
                raise
            offers = matches
            return matches["user"].iloc[0]

    user = url.read("user", find, default) if given else default

    def describe(user: str) -> str:
        row = corpus.row(user)
        about = corpus.users.iloc[row]
        name = about["name"] or (f"User {user}" if user.isdigit() else user)
        return " · ".join(filter(None, [name, about["place"], f"{corpus.tags_per_user[row]} tags"]))

    labels = {each: describe(each) for each in dict.fromkeys([user, *offers["user"]])}
    if len(set(labels.values())) < len(labels):
        labels = {each: f"{words} · {each}" for each, words in labels.items()}
    st.selectbox(
        label,
        list(labels),
        format_func=lambda each: labels.get(each, each),
        accept_new_options=True,
        filter_mode="contains",
        help="Choose one, or type part of any name or id and press Enter.",
        **url.bound("user", user, resets),
    )
    return user
