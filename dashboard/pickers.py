"""Boxes that choose places, tags and users. Each reads the view, draws its widget and returns the value."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from lsprof import Corpus
from lsprof.dashboard import text, url
from lsprof.dashboard.search_box import SUGGESTIONS, SearchBox
from lsprof.errors import InputError
from lsprof.geo import GLOBAL, Region, suggest_names
from lsprof.session import CorpusSession

Value = TypeVar("Value")

_PLACE_HELP = (
    "Type a town, a state, a country, an area of your own, `COLUMN=VALUE` or `LAT,LON`. "
    "Join areas with +, and name them so: `Scandinavia:Norway+Sweden+Denmark`."
)
# The browser rebuilds every option on every run, so few are offered until something is typed.
_TAGS_OFFERED = 30
_AREAS_OFFERED = 50


def _found(given: Iterable[str], find: Callable[[str], Value]) -> list[Value]:
    """What these texts from the URL name, with a notice for each that names nothing."""
    values = []
    for each in given:
        try:
            values.append(find(each))
        except InputError as error:
            text.notice(str(error))
    return list(dict.fromkeys(values))


def _one(
    field: str, find: Callable[[str], Value], default: Value
) -> tuple[Value, Callable[[list[str]], None]]:
    """A field's value, and how to store another. Of several values, this is the first, and the rest stay."""
    given = getattr(url.current(), field)
    first, *rest = given if isinstance(given, tuple) and given else [given]

    def store(keys: list[str]) -> None:
        url.change(**{field: tuple(dict.fromkeys([*keys, *rest])) if field == "at" else keys[0]})

    return next(iter(_found([first] if first else [], find)), default), store


def _many(
    field: str, find: Callable[[str], Value], default: Sequence[Value]
) -> tuple[list[Value], Callable[[list[str]], None]]:
    given = getattr(url.current(), field)
    return list(default) if given is None else _found(given, find), lambda keys: url.change(**{field: keys})


def place_key(region: Region | None) -> str:
    """The text that leads back to the region."""
    return GLOBAL if region is None else region.key


def move_to(key: str) -> None:
    """Make this the view's first place. Any others that are being compared stay."""
    url.change(at=tuple(dict.fromkeys([key, *(url.current().at or ())[1:]])))


def compared_places(session: CorpusSession) -> list[Region]:
    """The places in the view, without a notice for any that is unknown."""
    regions = []
    for key in url.current().at or ():
        with suppress(InputError):
            regions.append(session.find_place(key))
    return [region for region in regions if region]


def _place_search(
    session: CorpusSession, field: str, label: str, chosen: Sequence[Region | None], store: Any, *more: str
) -> SearchBox:
    def find(typed: str) -> str:
        return place_key(session.find_place(typed))

    def describe(key: str) -> str:
        return getattr(session.find_place(key), "name", GLOBAL)

    def remark(typed: str) -> str:
        return getattr(session.find_place(typed), "note", "")

    def suggest(typed: str) -> dict[str, str]:
        keys = suggest_names(session.corpus.positions, SUGGESTIONS, typed) if typed.strip() else []
        usual = [*islice(session.geography.areas, _AREAS_OFFERED), *session.main_places()]
        named = {key: describe(key) for key in keys} | {region.key: region.name for region in usual}
        return named | {key: key for key in more}

    for region in chosen:
        if region and region.note:
            text.small(region.note)
    return SearchBox(field, label, [*map(place_key, chosen)], find, suggest, store, describe, remark)


def place_box(session: CorpusSession, label: str, default: Region | None, field: str = "at") -> Region | None:
    region, store = _one(field, session.find_place, default)
    _place_search(session, field, label, [region], store, GLOBAL).draw_one(_PLACE_HELP)
    return region


def places_box(
    session: CorpusSession, label: str, default: Sequence[Region], field: str, most: int | None = None
) -> list[Region]:
    usual: list[Region | None] = [*default]
    found, store = _many(field, session.find_place, usual)
    regions = [region for region in found if region][:most]
    _place_search(session, field, label, regions, store).draw_many("Choose, or type any", most, _PLACE_HELP)
    return regions


def known_tag(session: CorpusSession, given: str) -> str:
    return session.corpus.tags[session.corpus.tags.column(given)]


def _commonest_first(corpus: Corpus) -> list[str]:
    return [corpus.tags[column] for column in np.argsort(-corpus.users_per_tag, kind="stable")]


def _tag_search(session: CorpusSession, field: str, label: str, chosen: list[str], store: Any) -> SearchBox:
    def suggest(typed: str) -> dict[str, str]:
        tags, part = session.remember("tags by size", _commonest_first, session.corpus), typed.lower().strip()
        if part:
            tags = [tag for tag in tags if part in tag.lower()]
            tags.sort(key=lambda tag: (tag.lower() != part, not tag.lower().startswith(part)))
        return {tag: tag for tag in islice(tags, _TAGS_OFFERED)}

    return SearchBox(field, label, chosen, lambda typed: known_tag(session, typed), suggest, store)


def tag_box(session: CorpusSession, label: str, default: str, field: str = "tag") -> str:
    tag, store = _one(field, lambda given: known_tag(session, given), default)
    _tag_search(session, field, label, [tag], store).draw_one()
    return tag


def tags_box(
    session: CorpusSession, label: str, default: Sequence[str], field: str, most: int | None = None
) -> list[str]:
    tags, store = _many(field, lambda given: known_tag(session, given), default)
    _tag_search(session, field, label, tags[:most], store).draw_many("Choose tags", most)
    return tags[:most]


def _user_labels(users: pd.DataFrame) -> dict[str, str]:
    labels = {}
    for user, name, place, tags in zip(
        *(users[c].tolist() for c in ("user", "name", "place", "tags")), strict=True
    ):
        known_as = name or (f"User {user}" if user.isdigit() else user)
        labels[user] = " · ".join(filter(None, [known_as, place, f"{tags} tag{'s' * (tags != 1)}"]))
    return labels


def user_box(session: CorpusSession, label: str, default: str, among: np.ndarray | None = None) -> str:
    """A user's id. `among` is a mask of those to offer before anything is typed."""
    corpus = session.corpus

    def suggest(typed: str) -> dict[str, str]:
        return _user_labels(corpus.search_users(typed, SUGGESTIONS, None if typed else among))

    def find(typed: str) -> str:
        try:
            return corpus.users["user"].iloc[corpus.row(typed)]
        except InputError:
            if not (matches := suggest(typed)):
                raise
            return next(iter(matches))

    def describe(user: str) -> str:
        row = corpus.row(user)
        return _user_labels(corpus.users.iloc[[row]].assign(tags=corpus.tags_per_user[row]))[user]

    user, store = _one("user", find, default)
    box = SearchBox("user", label, [user], find, suggest, store, describe)
    box.draw_one("Choose one, or type part of any name or id.")
    if (given := url.current().user) and given != user and suggest(given):
        text.small("That is the closest match for {}.", given)
    return user
