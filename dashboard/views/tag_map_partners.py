"""The tag map of partners: where does a tag go with one, and where with another?"""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lsprof import Surface, charts, contrast, tag_surface
from lsprof.dashboard import panels, pickers, text, url
from lsprof.dashboard.views import tag_map_cells
from lsprof.errors import InputError
from lsprof.geo import Region
from lsprof.session import CorpusSession
from lsprof.settings import Settings

_MOST_PARTNERS = 6
_LEAST_SHARE_FOR_A_SECOND_COLOUR = 0.05


def show(session: CorpusSession, tag: str, settings: Settings, main: DeltaGenerator) -> Region | None:
    """Draw the controls here and the map in `main`; return the place in view."""
    measure = url.current().measure
    key = (tag, settings, measure)

    def surface_of(partners: list[str]) -> Surface:
        return session.remember(
            ("surface", key, *partners), tag_surface, session.corpus, tag, partners, settings, measure
        )

    usual = session.remember(("partners", key), contrast.local_partners, session.corpus, *key)
    partners = pickers.tags_box(session, "Partners", usual, "partners", _MOST_PARTNERS)
    partners = [partner for partner in partners if partner != tag]
    if not partners:
        raise InputError(f"Choose a partner for {tag}." if usual else f"Nobody has {tag} with another tag.")
    with st.spinner("Working out every cell"):
        surface = surface_of(partners)
    if len(partners) > 1 and (pair := _colour_box(surface)) != tag:
        surface = surface_of([pair])
    colouring = charts.colour_surface(surface)
    opacity = np.array([fill[3] for fill in colouring.fills], float)
    place = tag_map_cells.look_at(session, surface.cells, opacity**3, settings)
    _legend(surface, colouring)
    with main:
        is_one = len(surface.partners) == 1
        title = (
            f"Where {tag} goes with {surface.partners[0]}"
            if is_one
            else f"What {tag} goes with, place by place"
        )
        panels.header(title, "tag-map", surface.cells, contrast.CELL_HEADINGS)
        if surface.cells.empty:
            text.notice("No place has five users with these tags, so the map is blank. Try a wider band.")
        labels = [_label(tag, cell) for cell in surface.cells.itertuples()]
        bounds = tag_map_cells.bounds_around(session, place, settings)
        tag_map_cells.draw(surface.cells, surface.step, colouring, labels, bounds, tag=tag, partners=partners)
        text.small(
            "Click a cell to explore that place. Where it is blank, too few users nearby have these tags."
        )
    return place


def _colour_box(surface: Surface) -> str:
    """The partner whose pair to draw, or the tag itself for the contest of them all."""
    tag, shares = surface.tag, surface.clear_winners.value_counts(normalize=True)
    pair = url.current().pair
    if pair is None:
        # A map in one colour says nothing, so it opens on that winner's own ups and downs.
        is_one_colour = len(shares) and shares.iloc[0] > 1 - _LEAST_SHARE_FOR_A_SECOND_COLOUR
        pair = shares.index[0] if is_one_colour else tag
    elif pair not in surface.partners:  # a pair that has left the list is no mistake, so it gets no notice
        pair = tag
    st.selectbox(
        "Colour by",
        [tag, *surface.partners],
        format_func=lambda each: "Which partner wins" if each == tag else f"Strength with {each}",
        **url.bound("pair", pair),
    )
    return pair


def _label(tag: str, cell: Any) -> str:
    users = "Fewer than five" if pd.isna(cell.users) else f"{cell.users:,}"
    both = "" if pd.isna(cell.both) else f", {cell.both:,} with both"
    values = f"{cell.similarity:.2f} (globally {cell.global_similarity:.2f})"
    return f"Here, {tag} + {cell.partner}: {values}\n{users} users in the band have it{both}"


def _legend(surface: Surface, colouring: charts.Colouring) -> None:
    if surface.cells.empty:
        return
    if len(surface.partners) == 1:
        text.plain(
            "Similarity against its global value of {}", f"{surface.cells['global_similarity'].iloc[0]:.2f}"
        )
    else:
        text.plain("The most similar of the partners that have users there. Colour deepens with its lead.")
    panels.chart("legend", colouring.legend("cell"), "The map's colours, with the number of cells of each")
    text.small("The map describes and does not test. Compare says whether a difference is more than chance.")
