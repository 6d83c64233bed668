"""A window of a tree as an outline, with the evidence for each edge beside it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.style import BLUE, FAINT, GREY, ORANGE, figure, plain
from lsprof.contrast.tree_diff import moved_notes
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.window import tree_window

ROW_HEIGHT = 23

_INDENT = 0.04
_BARS_START, _BARS_WIDTH = 0.72, 0.14


def local_tree(
    locale: Locale,
    focus: str | None = None,
    measure: str = "mconf",
    builder: str = "sc",
    rows: int = 24,
    colour: str = BLUE,
) -> go.Figure:
    """A place's tree around one tag, with the parents that really differ from elsewhere marked."""
    window = tree_window(locale.folksonomy(measure, builder), focus, rows)
    return tree_outline(
        window, moved_notes(locale, window["tag"].dropna().unique(), measure, builder), colour
    )


def tree_outline(
    window: pd.DataFrame, moved: Mapping[str, str] | None = None, colour: str = BLUE
) -> go.Figure:
    """Draw a `tree_window`. `moved` gives, for each tag to mark, the sentence to show on hover.

    A click's `y` is the row of the window.
    """
    moved, rows = moved or {}, list(window.itertuples())
    hidden_axis = {"visible": False}
    chart = figure(
        ROW_HEIGHT * (len(rows) + 1) + 8,
        xaxis={"range": [-0.025, 1], **hidden_axis},
        yaxis={"range": [len(rows) - 0.5, -1.5], **hidden_axis},
        showlegend=False,
        hovermode="y",
        barmode="overlay",
    )
    xs, ys = _connectors(window["indent"].tolist())
    is_edge = [row.role not in ("root", "more") for row in rows]
    is_moved = [edge and row.tag in moved for edge, row in zip(is_edge, rows, strict=True)]
    edges = window[is_edge]
    still: dict[str, Any] = {"hoverinfo": "skip", "unselected": {"marker": {"opacity": 1}}}
    chart.add_traces(
        [
            go.Scatter(x=xs, y=ys, mode="lines", line={"color": GREY, "width": 1}, hoverinfo="skip"),
            go.Bar(
                x=(edges["similarity"] * _BARS_WIDTH).tolist(),
                y=edges.index.tolist(),
                base=_BARS_START,
                **{"orientation": "h", "width": 0.42, "marker": {"color": colour, "opacity": 0.6}, **still},
            ),
            go.Scatter(
                x=[1] * (len(edges) + 1) + [_BARS_START + _BARS_WIDTH],
                y=[*edges.index, -1, -1],
                text=[
                    *(f"{row.local_support:,.0f}" if row.depth > 1 else "" for row in edges.itertuples()),
                    "users",
                    "similarity",
                ],
                **{"mode": "text", "textposition": "middle left", "textfont": {"size": 12}, **still},
            ),
            go.Scatter(
                x=[row.indent * _INDENT for row in rows],
                y=window.index.tolist(),
                mode="markers+text",
                text=[_label(row, mark) for row, mark in zip(rows, is_moved, strict=True)],
                textposition="middle right",
                textfont={"size": 13},
                marker={
                    "size": [
                        12 if mark or row.role == "focus" else 8
                        for row, mark in zip(rows, is_moved, strict=True)
                    ],
                    "symbol": ["diamond" if mark else "circle" for mark in is_moved],
                    "color": [
                        ORANGE if mark else colour if edge else GREY
                        for mark, edge in zip(is_moved, is_edge, strict=True)
                    ],
                    "opacity": 1,
                    "line": {"width": 0},
                },
                hovertext=[_hover(row, moved) for row in rows],
                hoverinfo="text",
                unselected={"marker": {"opacity": 1}},
            ),
        ]
    )
    for row in window.index[window["role"] == "focus"]:
        band = {"x0": -0.025, "x1": 1, "y0": row - 0.5, "y1": row + 0.5}
        chart.add_shape(type="rect", fillcolor=FAINT, opacity=0.5, line_width=0, layer="below", **band)
    return chart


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
        return f" <i>{row.hidden:,} more…</i>"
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
    if row.depth > 1:
        lines.append(f"under {plain(row.parent, 60)}, similarity {row.similarity:.2f}")
        lines.append(f"{row.local_support:,.0f} users here have both, {row.support:,.0f} in all")
    if row.tag in moved:
        lines.append(plain(moved[row.tag], 90))
    return "<br>".join(lines)
