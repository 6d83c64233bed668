"""A window of a tree as an outline, with the evidence for each edge beside it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.style import BLUE, FAINT, GREY, ORANGE, figure, plain, wrapped
from lsprof.contrast.tree_diff import moved_notes
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.window import tree_window
from lsprof.settings import DEFAULT_BUILDER

ROW_HEIGHT = 23

_LEFT, _INDENT = -0.025, 0.04
_BARS_START, _BARS_WIDTH = 0.72, 0.14


def local_tree(
    locale: Locale,
    focus: str | None = None,
    measure: str = "mconf",
    builder: str = DEFAULT_BUILDER,
    rows: int = 24,
    colour: str = BLUE,
) -> go.Figure:
    """A place's tree around one tag, with the parents that really differ from elsewhere marked.

    Parameters
    ----------
    locale : Locale
    focus : str, optional
        By default, the top of the tree is drawn.
    measure, builder : str
        As for `Locale.folksonomy`.
    rows : int
    colour : str

    Returns
    -------
    plotly.graph_objects.Figure
    """
    return tree_outline(locale, focus, measure, builder, rows, colour)[0]


def tree_outline(
    locale: Locale, focus: str | None, measure: str, builder: str, rows: int, colour: str, skip: int = 0
) -> tuple[go.Figure, pd.DataFrame]:
    """`local_tree` for a page that follows clicks.

    Parameters
    ----------
    locale, focus, measure, builder, rows, colour
        As for `local_tree`.
    skip : int
        How many of the focus's children to pass over.

    Returns
    -------
    tuple
        The figure, and the `tree_window` whose row is a click's `y`.
    """
    window = tree_window(locale.folksonomy(measure, builder), focus, rows, skip)
    moved = moved_notes(locale, window["tag"].dropna().unique(), measure, builder)
    chart = figure(
        ROW_HEIGHT * (len(window) + 1) + 8,
        xaxis={"range": [_LEFT, 1], "visible": False},
        yaxis={"range": [len(window) - 0.5, -1.5], "visible": False},
        showlegend=False,
        hovermode="y",
        barmode="overlay",
    )
    xs, ys = _connectors(window["indent"].tolist())
    lines = go.Scatter(x=xs, y=ys, mode="lines", line={"color": GREY, "width": 1}, hoverinfo="skip")
    tags = window[~window["role"].isin(["root", "more"])]
    chart.add_traces([lines, *_evidence(tags, colour), _names(window, moved, colour)])
    for row in window.index[window["role"] == "focus"]:
        band = {"x0": _LEFT, "x1": 1, "y0": row - 0.5, "y1": row + 0.5}
        chart.add_shape(type="rect", fillcolor=FAINT, opacity=0.5, line_width=0, layer="below", **band)
    return chart, window


def _evidence(tags: pd.DataFrame, colour: str) -> list[go.Bar | go.Scatter]:
    """A bar for each edge's similarity, and each tag's local users."""
    edges = tags[tags["depth"] > 1]
    still: dict[str, Any] = {"hoverinfo": "skip", "unselected": {"marker": {"opacity": 1}}}
    bars = go.Bar(
        x=(edges["similarity"] * _BARS_WIDTH).tolist(),
        y=edges.index.tolist(),
        base=_BARS_START,
        orientation="h",
        width=0.42,
        marker={"color": colour, "opacity": 0.6},
        **still,
    )
    numbers = go.Scatter(
        x=[1] * (len(tags) + 1) + [_BARS_START + _BARS_WIDTH],
        y=[*tags.index, -1, -1],
        text=[*(f"{users:,.0f}" for users in tags["local_users"]), "users", "similarity"],
        mode="text",
        textposition="middle left",
        textfont={"size": 12},
        **still,
    )
    return [bars, numbers]


def _names(window: pd.DataFrame, moved: Mapping[str, str], colour: str) -> go.Scatter:
    is_tag = ~window["role"].isin(["root", "more"])
    is_moved = is_tag & window["tag"].isin(moved)
    marker = {
        "size": np.where(is_moved | (window["role"] == "focus"), 12, 8).tolist(),
        "symbol": np.where(is_moved, "diamond", "circle").tolist(),
        "color": np.select([is_moved, is_tag], [ORANGE, colour], GREY).tolist(),
        "opacity": 1,
        "line": {"width": 0},
    }
    return go.Scatter(
        x=(window["indent"] * _INDENT).tolist(),
        y=window.index.tolist(),
        mode="markers+text",
        text=[_label(row, mark) for row, mark in zip(window.itertuples(), is_moved, strict=True)],
        textposition="middle right",
        textfont={"size": 13},
        marker=marker,
        hovertext=[_hover(row, moved) for row in window.itertuples()],
        hoverinfo="text",
        unselected={"marker": {"opacity": 1}},
    )


def _connectors(indents: list[int]) -> tuple[list[float | None], list[int | None]]:
    xs: list[float | None] = []
    ys: list[int | None] = []
    latest = {}
    for row, indent in enumerate(indents):
        latest[indent] = row
        if indent:
            xs += [(indent - 1) * _INDENT, (indent - 1) * _INDENT, indent * _INDENT, None]
            ys += [latest[indent - 1], row, row, None]
    return xs, ys


def _label(row: Any, is_moved: bool) -> str:
    if row.role == "root":
        return " <i>all tags</i>"
    if row.role == "more":
        return f" <i>{row.hidden:,} more…</i>" if row.hidden else " <i>back to the first…</i>"
    name = plain(row.tag, 30 - 2 * row.indent)
    name = f"<b>{name}</b>" if row.role == "focus" or is_moved else name
    skipped = "… " if row.indent == 1 and row.depth > 1 else ""
    size = (
        f' <span style="font-size:11px;color:{GREY}">+{row.descendants:,.0f}</span>'
        if row.descendants
        else ""
    )
    return f" {skipped}{name}{size}"


def _hover(row: Any, moved: Mapping[str, str]) -> str:
    if row.role in ("root", "more"):
        return "Show the top of the tree" if row.role == "root" else "Show more"
    lines = [f"<b>{plain(row.tag, 60)}</b>: {row.local_users:,.0f} users here, {row.users:,.0f} in all"]
    lines.append(wrapped(row.why))
    if row.tag in moved and moved[row.tag] not in row.why:
        lines.append(wrapped(moved[row.tag]))
    return "<br>".join(filter(None, lines))
