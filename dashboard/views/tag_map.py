"""Tag map: where does a tag go with one partner, and where with another?"""

from typing import Any

import pandas as pd
import streamlit as st

from lsprof.charts.style import PALETTE
from lsprof.charts.surface import CLEAR_LEAD, cell_fills, surface_legend
from lsprof.contrast.partners import local_partners
from lsprof.contrast.surface import Surface, tag_surface
from lsprof.dashboard import controls, maps, panels, text, url
from lsprof.dashboard.desk import Desk, current_desk
from lsprof.dashboard.shell import page
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.place import Place

_WINNER = ""
_VIEW_IN_CELLS = 32


def show() -> None:
    desk = current_desk()
    with st.container():
        settings, method = controls.read_settings(), controls.read_method()
    side, main = st.columns([1, 3], gap="medium")
    with side:
        tag = controls.tag_box(desk, "Tag", desk.example().tag, resets=["with", "pair"])
        key = (tag, settings, method[0])
        usual = desk.remember(("partners", key), local_partners, desk.corpus, *key)
        partners = controls.tags_box(desk, "Partners", usual, "with", len(PALETTE))
        drawn = _colour_box(partners)
        view_slot = st.container(horizontal=True, wrap=False, vertical_alignment="bottom")
    with main:
        if not drawn:
            text.notice(f"Choose a partner for {tag}." if usual else f"Nobody has {tag} with another tag.")
            return
        with st.spinner("Working out every cell"):
            surface = desk.remember(("surface", key, *drawn), tag_surface, desk.corpus, tag, drawn, *key[1:])
    with view_slot:
        with st.container():
            centre = controls.place_box(desk, "Look at", _busiest_place(desk, surface))
        controls.expert_settings(settings, method)
    if at := st.session_state.pop("tag-map-click", None):
        shared = {name: st.query_params[name] for name in url.SHARED if name in st.query_params}
        st.switch_page(page("explore"), query_params=shared | {"at": at, "tag": tag, "with": partners})
    with main:
        _map(surface, centre)
    with side:
        _legend(surface)


def _colour_box(partners: list[str]) -> list[str]:
    """The partners to draw: all of them, or the one whose pair is chosen."""
    if len(partners) < 2:
        return partners
    # A pair that has left the list is no mistake, so it gets no notice.
    pair = url.read("pair", lambda given: given if given in partners else _WINNER, _WINNER)
    st.selectbox(
        "Colour by",
        [_WINNER, *partners],
        format_func=lambda each: f"Strength with {each}" if each else "Which partner wins",
        **url.bound("pair", pair),
    )
    return [pair] if pair else partners


def _busiest_place(desk: Desk, surface: Surface) -> Place | None:
    if surface.tag == desk.example().tag or surface.cells["users"].isna().all():
        return desk.example().places[0]
    cell = surface.cells.loc[surface.cells["users"].idxmax()]
    row = gazetteer().largest_near(cell["lat"], cell["lon"], 69 * surface.step)
    return (
        controls.named_place(f"{cell['lat']:.2f}, {cell['lon']:.2f}")
        if row is None
        else gazetteer().place(row)
    )


def _map(surface: Surface, centre: Place | None) -> None:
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
    squares = maps.layer(
        "SolidPolygonLayer", "cells", data, getPolygon=f"@@=[{corners}]", getFillColor="@@=c"
    )
    view = maps.view_of([centre] if centre else [], _VIEW_IN_CELLS * 69 * surface.step)
    maps.draw(
        "tag-map",
        [squares | {"pickable": True}],
        view if centre else view | {"zoom": 0.9},
        lambda at: st.session_state.update({"tag-map-click": at}),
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
    return f"Here, {tag} + {cell.partner}: {cell.similarity:.2f} (globally {cell.global_similarity:.2f})\n{users}{both}"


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
