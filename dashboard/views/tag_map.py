"""Tag map: where does a tag go with one partner, and where with another?"""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from lsprof.charts.surface import CLEAR_LEAD, PARTNER_COLOURS, cell_fills, clear_winners, surface_legend
from lsprof.contrast.partners import local_partners
from lsprof.contrast.surface import Surface, tag_surface
from lsprof.dashboard import controls, layers, maps, navigation, panels, pickers, text, url
from lsprof.dashboard.corpora import current_session
from lsprof.geo.distance import MILES_PER_DEGREE, miles_between, unit_vectors
from lsprof.geo.place import Place
from lsprof.session import CorpusSession
from lsprof.settings import Settings

_LEAST_SHARE_FOR_A_SECOND_COLOUR = 0.05
_VIEW_IN_CELLS = 46


def show() -> None:
    session = current_session()
    with st.container():
        settings, method = controls.settings(session), (url.current().measure, url.current().builder)
    side, main = st.columns([1, 2], gap="medium")
    with side:
        tag = pickers.tag_box(session, "Tag", session.example().tag)
        key = (tag, settings, method[0])
        usual = session.remember(("partners", key), local_partners, session.corpus, *key)
        partners = pickers.tags_box(session, "Partners", usual, "partners", len(PARTNER_COLOURS))
        if not partners:
            text.notice(f"Choose a partner for {tag}." if usual else f"Nobody has {tag} with another tag.")
            return
        with main, st.spinner("Working out every cell"):
            surface = _surface(session, key, partners)
        if len(partners) > 1 and (pair := _colour_box(surface)) != tag:
            surface = _surface(session, key, [pair])
        view_slot = st.container(horizontal=True, wrap=False, vertical_alignment="bottom")
    with view_slot:
        with st.container():
            centre = pickers.place_box(session, "Look at", _busiest_place(session, surface))
        controls.expert_settings(settings, with_method=True)
    with main:
        _map(
            surface,
            maps.around(session, [centre], settings, _VIEW_IN_CELLS * MILES_PER_DEGREE * surface.step),
        )
    with side:
        _legend(surface)


def _surface(session: CorpusSession, key: tuple[str, Settings, str], partners: list[str]) -> Surface:
    tag, settings, measure = key
    return session.remember(
        ("surface", key, *partners), tag_surface, session.corpus, tag, partners, settings, measure
    )


def _colour_box(surface: Surface) -> str:
    """The partner whose pair to draw, or the tag itself for the contest of them all."""
    tag, shares = surface.tag, clear_winners(surface).value_counts(normalize=True)
    # A map in one colour says nothing, so it opens on that winner's own ups and downs.
    default = (
        shares.index[0] if len(shares) and shares.iloc[0] > 1 - _LEAST_SHARE_FOR_A_SECOND_COLOUR else tag
    )
    # A pair that has left the list is no mistake, so it gets no notice.
    pair = url.current().pair or default
    pair = pair if pair in surface.partners else tag
    st.selectbox(
        "Colour by",
        [tag, *surface.partners],
        format_func=lambda each: "Which partner wins" if each == tag else f"Strength with {each}",
        **url.bound("pair", pair),
    )
    return pair


def _busiest_place(session: CorpusSession, surface: Surface) -> Place:
    """The main place with the most colour around it."""
    points = unit_vectors(surface.cells["lat"].to_numpy(), surface.cells["lon"].to_numpy())
    opacity = np.array([fill[3] for fill in cell_fills(surface)], float)
    reach = _VIEW_IN_CELLS / 2 * MILES_PER_DEGREE * surface.step

    def colour(place: Place) -> float:
        return float((opacity[miles_between(points, unit_vectors(place.lat, place.lon)) < reach] ** 3).sum())

    return max([*session.example().places, *session.main_places()], key=colour)


def _map(surface: Surface, bounds: maps.Bounds | None) -> None:
    cells, tag = surface.cells, surface.tag
    one = len(surface.partners) == 1
    title = f"Where {tag} goes with {surface.partners[0]}" if one else f"What {tag} goes with, place by place"
    panels.header(title, "tag-map", cells)
    if cells.empty:
        text.notice("No place has five users with these tags, so the map is blank. Try a wider band.")
    data = [
        {
            "x": cell.lon,
            "y": cell.lat,
            "c": fill,
            "at": f"{cell.lat:.4f}, {cell.lon:.4f}",
            "label": _label(tag, cell),
        }
        for cell, fill in zip(cells.itertuples(), cell_fills(surface), strict=True)
    ]
    half = f"{surface.step / 2:.6f}"
    corners = ", ".join(f"[x {east} {half}, y {north} {half}]" for east, north in ("--", "+-", "++", "-+"))
    squares = layers.layer(
        "SolidPolygonLayer", "cells", data, getPolygon=f"@@=[{corners}]", getFillColor="@@=c"
    )
    maps.draw(
        "tag-map",
        [squares | {"pickable": True}],
        bounds,
        lambda at: navigation.go("explore", at=(at,), tag=tag, partners=tuple(surface.partners)),
        click_anywhere=False,
        height=640,
    )
    text.small(
        "Click a cell to explore that place. Where there is no colour, too few users nearby have these tags."
    )


def _label(tag: str, cell: Any) -> str:
    users = (
        "Fewer than five users in the band have it"
        if pd.isna(cell.users)
        else f"{cell.users:,} users in the band have it"
    )
    both = "" if pd.isna(cell.both) else f", {cell.both:,} with both"
    values = f"{cell.similarity:.2f} (globally {cell.global_similarity:.2f})"
    return f"Here, {tag} + {cell.partner}: {values}\n{users}{both}"


def _legend(surface: Surface) -> None:
    if surface.cells.empty:
        return
    if len(surface.partners) == 1:
        text.plain(
            "Similarity against its global value of {}", f"{surface.cells['global_similarity'].iloc[0]:.2f}"
        )
    else:
        text.plain(
            f"The most similar partner. Colour deepens with its lead; a lead under {CLEAR_LEAD} is grey."
        )
    panels.chart("legend", surface_legend(surface), "The map's colours, with the number of cells of each")
    text.small("The map describes and does not test. Compare says whether a difference is more than chance.")
