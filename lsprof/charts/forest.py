"""A whole forest as an icicle that can be clicked into."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.blocks import INK, fill, label, listed, tint
from lsprof.charts.style import BLUE, GREY, figure, plain, wrapped
from lsprof.contrast.tree_diff import moved_notes
from lsprof.folksonomy.edges import ROOT
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.overview import forest_blocks
from lsprof.settings import DEFAULT_BUILDER

_LEVELS_IN_VIEW, _DEEPEST_LEVEL = 3, 100
_LABEL_PIXELS, _LETTERS = 14, 22
_SEE_THROUGH = "rgba(138, 143, 152, 0.18)"
_ZOOM = 20  # how much smaller than a label a block may be, and still come into view


def forest_overview(
    locale: Locale,
    branch: str | None = None,
    measure: str = "mconf",
    builder: str = DEFAULT_BUILDER,
    *,
    height: int = 600,
    colour: str = BLUE,
) -> go.Figure:
    """A place's whole forest as an icicle, sized by local users. A click opens a branch.

    Parameters
    ----------
    locale : Locale
    branch : str, optional
        Draw only what is below this tag.
    measure, builder : str
        As for `Locale.folksonomy`.
    height : int
        In pixels.
    colour : str
        As "#rrggbb".

    Returns
    -------
    plotly.graph_objects.Figure
    """
    blocks = forest_blocks(
        locale.folksonomy(measure, builder), branch, _DEEPEST_LEVEL, _LABEL_PIXELS / height / _ZOOM
    )
    moved = moved_notes(locale, blocks["tags"].explode(), measure, builder)
    rows = list(blocks.itertuples())
    icicle = go.Icicle(
        ids=["top", *(f"more {row.under}" if row.column == ROOT else str(row.column) for row in rows)],
        parents=["", *("top" if row.level == 1 else str(row.under) for row in rows)],
        labels=[plain(branch or "all tags", 40), *(plain(label(row, moved, 30)) for row in rows)],
        # Each level is a hair smaller, as plotly draws nothing if rounding lets children outgrow a parent.
        values=[1, *(row.size * (1 - 1e-9 * row.level) for row in rows)],
        branchvalues="total",
        hovertext=["", *(_hover(row, moved) for row in rows)],
        hoverinfo="text",
        marker={"colors": [tint(GREY, 0.3), *(fill(row, moved, colour) for row in rows)]},
        maxdepth=_LEVELS_IN_VIEW + 1,
        sort=False,
        textfont={"color": INK, "size": 12},
        textposition="middle left",
        leaf={"opacity": 1},
    )
    return figure(height, uniformtext={"minsize": 11, "mode": "hide"}, margin={"t": 24}).add_trace(icicle)


def forest_branch(
    locale: Locale, branch: str | None, measure: str, builder: str, height: int, colour: str
) -> tuple[go.Figure, pd.DataFrame]:
    """`forest_overview` for a narrow column of a page, which follows the clicks itself.

    Plotly's own icicle would give a third of the width to its root.

    Parameters
    ----------
    locale, branch, measure, builder, height, colour
        As for `forest_overview`.

    Returns
    -------
    tuple
        The figure, and the `forest_blocks` whose row is a click's `point_index`.
    """
    least_size = _LABEL_PIXELS / height
    blocks = forest_blocks(locale.folksonomy(measure, builder), branch, _LEVELS_IN_VIEW, least_size)
    blocks = blocks[(blocks["size"] >= least_size) | (blocks["level"] == 1)]
    moved = moved_notes(locale, blocks["tags"].explode(), measure, builder)
    rows = list(blocks.itertuples())
    levels = int(max(blocks["level"], default=1))
    # Nothing is drawn beside a block of several tags, so it has the rest of the line for their names.
    spans = [levels - row.level + 1 if row.column == ROOT else 1 for row in rows]
    letters = [_LETTERS * span * _LEVELS_IN_VIEW // levels for span in spans]
    bars = go.Bar(
        orientation="h",
        base=(blocks["level"] - 1).tolist(),
        x=spans,
        y=(blocks["start"] + blocks["size"] / 2).tolist(),
        width=blocks["size"].tolist(),
        marker={
            "color": [_SEE_THROUGH if row.column == ROOT else fill(row, moved, colour) for row in rows],
            "line": {"color": "white", "width": 0.7},
        },
        hovertext=[_hover(row, moved) for row in rows],
        hoverinfo="text",
        unselected={"marker": {"opacity": 1}},
    )
    texts = [
        _text(row, moved, room, int(row.size / least_size)) for row, room in zip(rows, letters, strict=True)
    ]
    labelled, is_tag = blocks.assign(text=texts), blocks["column"] != ROOT
    # Blocks of several tags let the page show through, so their text takes its colour.
    names = [_names(labelled[is_tag], INK), _names(labelled[~is_tag], None)]
    axes = {"xaxis": {"range": [0, levels], "visible": False}, "yaxis": {"range": [1, 0], "visible": False}}
    return figure(height, barmode="overlay", hovermode="closest", showlegend=False, **axes).add_traces(
        [bars, *names]
    ), blocks


def _names(blocks: pd.DataFrame, colour: str | None) -> go.Scatter:
    return go.Scatter(
        x=(blocks["level"] - 0.97).tolist(),
        y=(blocks["start"] + blocks["size"] / 2).tolist(),
        text=blocks["text"].tolist(),
        mode="text",
        textposition="middle right",
        textfont={"color": colour, "size": 11},
        hoverinfo="skip",
        unselected={"textfont": {"color": colour or GREY}},
    )


def _text(block: Any, moved: Mapping[str, str], letters: int, lines: int) -> str:
    if not lines:
        return ""
    if block.column == ROOT:
        return wrapped(f"{label(block, moved, letters)}: {listed(block, moved)}", letters, lines)
    return plain(label(block, moved, letters))


def _hover(block: Any, moved: Mapping[str, str]) -> str:
    if block.column == ROOT:
        return wrapped(listed(block, moved))
    return "<br>".join(
        filter(None, [f"<b>{plain(block.tag, 60)}</b>: {block.users:,} users", wrapped(block.why)])
    )
