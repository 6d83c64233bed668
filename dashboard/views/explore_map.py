"""Explore's map, and what it says about the chosen place."""

import streamlit as st

from lsprof import Locale, charts
from lsprof.contrast import describe_typical
from lsprof.dashboard import layers, maps, pickers, text
from lsprof.geo import Place, Region
from lsprof.session import Bounds, CorpusSession, enclosing
from lsprof.settings import Settings

_WIDTH_IN_BANDS, _WIDTH_OF_AN_AREA = 22, 8
_HEIGHT = 405
_DOTS = "Dots are groups of users: larger with more users, bluer with more weight."
_AREAS = "These users have no points. An area is darker with more of them."


def show(session: CorpusSession, locale: Locale, pinned: list[Region], colours: dict[str, str]) -> None:
    place, settings = locale.place, locale.settings
    chosen = [place, *pinned] if place else pinned
    has_points = session.geography.has_points
    legend = {region.name: colours[region.name] for region in chosen}
    note = _DOTS if has_points else _AREAS
    maps.draw(
        "explore",
        [*layers.users(session, place, settings), *layers.places(session, chosen, settings, colours)],
        _bounds(session, place, settings),
        pickers.move_to,
        click_anywhere=has_points,
        height=_HEIGHT,
        legend=legend | {note: charts.GREY},
        about="Where the users are",
    )
    _evidence(locale)
    key = ("typical", place, settings, settings.unit)
    if typical := session.remember(key, describe_typical, session.corpus, place, settings):
        text.plain(typical)
    text.small(note)


def _bounds(session: CorpusSession, place: Region | None, settings: Settings) -> Bounds | None:
    """The place among its surroundings, but no more of them than the users cover."""
    if not session.geography.has_points:  # then only the areas can be clicked, so all are in view
        return maps.whole(session)
    miles = _WIDTH_IN_BANDS * settings.band if isinstance(place, Place) else _WIDTH_OF_AN_AREA * settings.band
    own, near = (maps.around(session, [place], settings, width) for width in (0, miles))
    if not (own and near and (whole := maps.whole(session))):
        return near
    everything = enclosing([own, whole])
    return min(near, everything, key=lambda box: max(box[2] - box[0], box[3] - box[1]))


def _evidence(locale: Locale) -> None:
    users, share = locale.evidence()
    if locale.place is None:
        text.plain("This is the global model: all {} users count in full.", f"{users:,}")
        return
    extent = locale.place.describe(locale.settings)
    if users:
        counted = f"{users:,} user{'s' * (users > 1)}"
        text.plain(f"{{}} {text.literal(extent)}, with {{}} of the weight.", counted, f"{share:.0%}")
        return
    text.notice(f"Nobody is {extent}, so this is mostly the global picture.")
    if nearest := locale.nearest_place_with_data():
        st.button("Go to the nearest place with data", on_click=pickers.move_to, args=[nearest.key])
        text.small("That is {}.", nearest.name)
