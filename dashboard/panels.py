"""A chart with its heading, its table, its download and its picture, all from one frame."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lsprof import tables
from lsprof.dashboard import browser, text
from lsprof.dashboard.corpora import current_session
from lsprof.geo import Place, Region
from lsprof.settings import Settings

Table: TypeAlias = pd.DataFrame | Callable[[], pd.DataFrame]
Headings = Mapping[str, str] | None

_MOST_ROWS_SHOWN = 2000
_MOST_PLACES_NAMED = 8


def start_page() -> None:
    """Once a run, before any panel is drawn."""
    st.session_state["captions"] = {"titles": {}, "place": ""}
    browser.run("charts", uses=("picture",))


def describe_places(regions: Sequence[Region | None], settings: Settings) -> str:
    """Such as "Houston, TX; Denver, CO (within 50 miles)"."""
    if len(regions) > _MOST_PLACES_NAMED:
        return f"{len(regions)} places"
    names = "; ".join(region.name if region else "All places" for region in regions)
    circle = next((region for region in regions if isinstance(region, Place)), None)
    return f"{names} ({circle.describe(settings)})" if circle else names


def show_places(regions: Sequence[Region | None], settings: Settings) -> None:
    """Say which places the page is about, for the pictures of the charts and maps drawn from here on."""
    st.session_state["captions"]["place"] = describe_places(regions, settings)


def caption(
    name: str, about: str, place: str | None, legend: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The words around a saved picture. The title is that of the `header` with this name, or else `about`."""
    captions, corpus = st.session_state["captions"], current_session().corpus
    return {
        "file": _file_name(name, "png"),
        "title": captions["titles"].get(name, about),
        "place": (captions["place"] or "All places") if place is None else place,
        "legend": [list(entry) for entry in (legend or {}).items()],
        "source": f"Source: {corpus.title}, {len(corpus.users):,} users. Made with lsprof.",
    }


def _file_name(name: str, suffix: str) -> str:
    return f"{'simulated-' if current_session().corpus.simulated else ''}{name}.{suffix}"


def _rows(frame: Table, headings: Headings) -> pd.DataFrame:
    rows = frame() if callable(frame) else frame
    return rows.rename(columns=dict(headings or {}))


def header(title: str, name: str, frame: Table, headings: Headings = None) -> None:
    """A heading, with a button beside it that opens the table. A slow table can be given as a function."""
    st.session_state["captions"]["titles"][name] = title
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text.heading(title)
        opener = st.popover("Table", type="tertiary", key=f"table-{name}", on_change="rerun")
    if opener.open:
        with opener:
            table(name, _rows(frame, headings))


def table(name: str, frame: pd.DataFrame) -> None:
    st.dataframe(frame.head(_MOST_ROWS_SHOWN), hide_index=True, width=700)
    if len(frame) > _MOST_ROWS_SHOWN:
        st.caption(f"The first {_MOST_ROWS_SHOWN:,} of {len(frame):,} rows. The download has them all.")
    download(name, frame)


def download(name: str, frame: Table, label: str = "Download CSV", headings: Headings = None) -> None:
    # The byte order mark is what tells Excel that the file is UTF-8.
    st.download_button(
        label,
        lambda: tables.to_csv(_rows(frame, headings)).encode("utf-8-sig"),
        _file_name(name, "csv"),
        "text/csv",
        f"download-{name}",
        on_click="ignore",
    )


def chart(
    name: str,
    figure: go.Figure,
    about: str,
    on_click: Callable[[dict[str, Any]], None] | None = None,
    place: str | None = None,
) -> None:
    """Draw a figure that `about` describes to screen readers. `on_click` gets plotly's clicked point.

    `place` replaces the page's places in its picture.
    """
    key = f"chart-{name}"

    def clicked() -> None:
        if on_click and (points := st.session_state[key]["selection"]["points"]):
            on_click(points[0])

    figure.layout.meta = caption(name, about, place)
    config = {"displaylogo": False, "modeBarButtons": [["toImage"]]}
    selection: dict[str, Any] = {"on_select": clicked, "selection_mode": "points"} if on_click else {}
    st.plotly_chart(
        figure, key=key, config=config, height=figure.layout.height or "content", alt=about, **selection
    )
