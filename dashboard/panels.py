"""A chart with its heading, its table and its download, all from one frame."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lsprof import tables
from lsprof.dashboard import text
from lsprof.dashboard.desk import current_desk

_MOST_ROWS_SHOWN = 2000


def header(title: str, name: str, frame: pd.DataFrame | Callable[[], pd.DataFrame]) -> None:
    """A heading, with a button beside it that opens the table. A slow table can be given as a function."""
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text.heading(title)
        opener = st.popover("Table", type="tertiary", key=f"table-{name}", on_change="rerun")
    if opener.open:
        with opener:
            table(name, frame() if callable(frame) else frame)


def table(name: str, frame: pd.DataFrame) -> None:
    st.dataframe(frame.head(_MOST_ROWS_SHOWN), hide_index=True, width=700)
    if len(frame) > _MOST_ROWS_SHOWN:
        st.caption(f"The first {_MOST_ROWS_SHOWN:,} of {len(frame):,} rows. The download has them all.")
    download(name, frame)


def download(
    name: str, frame: pd.DataFrame | Callable[[], pd.DataFrame], label: str = "Download CSV"
) -> None:
    file_name = f"{'simulated-' if current_desk().corpus.simulated else ''}{name}.csv"
    # The byte order mark is what tells Excel that the file is UTF-8.
    st.download_button(
        label,
        lambda: tables.to_csv(frame() if callable(frame) else frame).encode("utf-8-sig"),
        file_name,
        "text/csv",
        f"download-{name}",
        on_click="ignore",
    )


def chart(
    name: str, figure: go.Figure, about: str, on_click: Callable[[dict[str, Any]], None] | None = None
) -> None:
    """Draw a figure that `about` describes to screen readers. `on_click` gets plotly's clicked point."""
    key = f"chart-{name}"

    def clicked() -> None:
        if on_click and (points := st.session_state[key]["selection"]["points"]):
            on_click(points[0])

    picture = {"filename": f"{'simulated-' if current_desk().corpus.simulated else ''}{name}", "scale": 3}
    config = {"displaylogo": False, "modeBarButtons": [["toImage"]], "toImageButtonOptions": picture}
    selection: dict[str, Any] = {"on_select": clicked, "selection_mode": "points"} if on_click else {}
    st.plotly_chart(
        figure, key=key, config=config, height=figure.layout.height or "content", alt=about, **selection
    )
