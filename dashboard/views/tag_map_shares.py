"""The tag map of shares: how common one tag is, cell by cell or in named areas."""

from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lsprof import charts, contrast, tag_shares, typical
from lsprof.dashboard import layers, maps, navigation, panels, pickers, text, url
from lsprof.dashboard.views import tag_map_cells
from lsprof.dashboard.views.grouping import grouping_box, who_was_counted
from lsprof.errors import InputError
from lsprof.geo import Region
from lsprof.session import CorpusSession
from lsprof.settings import Settings

_SHRUNK = "A small place's share leans toward the others'."


def _describe(row: Any, tag: str) -> str:
    if not row.out_of:
        return "no users"
    interval = f"{contrast.percent(row.low)} to {contrast.percent(row.high)}"
    return f"{row.users:,} of {contrast.counted(row.out_of, 'user')} with {tag} (95% interval: {interval})"


def _legend(tag: str, colouring: charts.Colouring, noun: str) -> None:
    text.plain("The share of users with {}", tag)
    panels.chart("legend", colouring.legend(noun), f"The map's colours, with the {noun}s of each")


def show_cells(session: CorpusSession, tag: str, settings: Settings, main: DeltaGenerator) -> Region | None:
    """Draw the controls here and the map in `main`; return the place in view."""
    found = session.remember(("tag shares", tag, settings), tag_shares, session.corpus, tag, settings)
    cells = found.cells
    colouring = charts.colour_shares(cells)
    excess = np.maximum(cells["users"] - found.overall * cells["out_of"], 0).to_numpy()
    place = tag_map_cells.look_at(session, cells, excess, settings)
    _legend(tag, colouring, "cell")
    text.small(f"Over the whole map, {contrast.percent(found.overall)} have it. {_SHRUNK}")
    with main:
        panels.header(f"Where {tag} is common", "tag-map", cells, contrast.SHARE_HEADINGS)
        if cells.empty:
            text.notice("No cell has five users with a point. Try a wider band, or map by country or state.")
        labels = [_describe(row, tag) for row in cells.itertuples()]
        bounds = tag_map_cells.bounds_around(session, place, settings)
        tag_map_cells.draw(cells, found.step, colouring, labels, bounds, tag=tag)
        text.small("Click a cell to explore that place. A cell with under five users is left blank.")
    return place


def show_areas(session: CorpusSession, tag: str, settings: Settings, main: DeltaGenerator) -> Region | None:
    """Draw the controls here and the map in `main`; return the place that is selected."""
    by = grouping_box(session, "Map by", by_default=True)
    if by is None:
        raise InputError("No user of this corpus is in a named area.")
    with st.spinner("Counting every area"):
        repeats = url.current().count_repeats
        key = ("typical", by, settings, repeats)
        result = session.remember(key, typical, session.corpus, None, settings, by=by, count_repeats=repeats)
    shares, regions = result.shares(tag), result.sample.regions
    colouring = charts.colour_shares(shares)
    rows = list(shares.itertuples())
    place = pickers.place_box(
        session, "Selected", regions[int(shares["low"].fillna(0).argmax())] or regions[0]
    )
    if place in regions:
        row = rows[regions.index(place)]
        verdict = "The tag is typical of it." if row.typical else "The tag is not shown to be typical of it."
        text.plain(f"{{}}: {text.literal(_describe(row, tag))}. {verdict}", row.place)
    navigation.link(
        "explore", "Explore this place", at=tag_map_cells.leading(pickers.place_key(place)), tag=tag
    )
    panels.show_places(regions, settings)
    _legend(tag, colouring, "area")
    text.small(_SHRUNK)
    who_was_counted(result)
    with main:
        panels.header(f"Where {tag} is common, by {by}", "tag-map", contrast.shares_table(shares))
        text.plain(contrast.describe_tag(shares, result.sample.names))
        # Where names would overlap, those of the higher shares are shown.
        order = [
            row for row in np.argsort(-shares["low"].fillna(0).to_numpy(), kind="stable") if regions[row]
        ]
        drawn = layers.outlines(
            session,
            [regions[row] for row in order],
            settings,
            {place.name: charts.BLUE} if place else {},
            {regions[row].name: colouring.fills[row] for row in order},
            {regions[row].name: f"{rows[row].place}: {_describe(rows[row], tag)}" for row in order},
        )
        legend, height = colouring.key, tag_map_cells.MAP_HEIGHT
        bounds = maps.whole(session)
        maps.draw(
            "tag-map", drawn, bounds, pickers.move_to, click_anywhere=False, height=height, legend=legend
        )
        text.small("Click an area to select it. A grey one has too few users to say.")
    return place
