"""The colours of a tag map, and its legend, which also counts the cells of each colour."""

from itertools import cycle, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.style import BLUE, GREEN, GREY, ORANGE, PINK, SKY, VERMILION, figure, plain, rgb, rows_axis
from lsprof.contrast.phrases import counted
from lsprof.contrast.surface import Surface
from lsprof.contrast.typical import THIN_USERS

# The blues come last, since the sea is blue.
PARTNER_COLOURS = (VERMILION, GREEN, PINK, ORANGE, BLUE, SKY)
# A partner that leads by less than this is not shown as the winner.
CLEAR_LEAD = 0.05
_FULL_LEAD = 0.3
# The change from the global value at which a pair's colour is full. It is fixed, so that noise stays pale.
_FULL_CHANGE = 0.3
_STEPS = 4
# From pale to deep, and none like the sea or the grey of thin places.
_SHARE_COLOURS = ("#FDEBC8", "#F8C77E", "#EE9A45", "#D55E00", "#8F3600")
_CLASS_WIDTHS = np.array([0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2])


def _partner_colours(surface: Surface) -> dict[str, str]:
    return dict(zip(surface.partners, cycle(PARTNER_COLOURS)))


def _steps(surface: Surface) -> np.ndarray:
    change = (surface.cells["similarity"] - surface.cells["global_similarity"]).to_numpy()
    return np.round(change / _FULL_CHANGE * _STEPS).clip(-_STEPS, _STEPS).astype(int)


def _step_fill(step: int) -> list[int]:
    return [*rgb(VERMILION if step > 0 else BLUE), 40 + 45 * abs(step)] if step else [*rgb(GREY), 55]


def clear_winners(surface: Surface) -> pd.Series:
    return surface.cells["partner"][surface.cells["lead"] >= CLEAR_LEAD]


def cell_fills(surface: Surface) -> list[list[int]]:
    """Each cell's RGBA: by its winner or, for one partner, against the global value."""
    if len(surface.partners) == 1:
        return [_step_fill(step) for step in _steps(surface).tolist()]
    colours = _partner_colours(surface)
    return [
        [*rgb(colours[partner]), round(70 + 150 * min(lead / _FULL_LEAD, 1))]
        if lead >= CLEAR_LEAD
        else _step_fill(0)
        for partner, lead in zip(surface.cells["partner"], surface.cells["lead"], strict=True)
    ]


class LegendEntry(NamedTuple):
    label: str
    fill: list[int]
    members: int


def surface_entries(surface: Surface) -> list[LegendEntry]:
    if len(surface.partners) == 1:
        found = _steps(surface)
        ends = {_STEPS: " or more", -_STEPS: " or less"}
        return [
            LegendEntry(
                f"{step * _FULL_CHANGE / _STEPS:+.2f}{ends.get(step, '')}" if step else "as globally",
                _step_fill(step),
                int((found == step).sum()),
            )
            for step in range(_STEPS, -_STEPS - 1, -1)
        ]
    winners = clear_winners(surface)
    entries = [
        LegendEntry(partner, [*rgb(colour), 220], int((winners == partner).sum()))
        for partner, colour in _partner_colours(surface).items()
    ]
    return [*entries, LegendEntry("no clear winner", _step_fill(0), len(surface.cells) - len(winners))]


def css_colour(fill: list[int]) -> str:
    red, green, blue, opacity = fill
    return f"rgba({red}, {green}, {blue}, {opacity / 255:.2f})"


def map_legend(entries: list[LegendEntry], noun: str = "cell") -> go.Figure:
    """A map's colours, each with the number of cells or areas that have it."""
    labels = [plain(entry.label, 22) for entry in entries]
    chart = figure(26 * len(labels) + 8, xaxis={"visible": False, "range": [0, 1]}, yaxis=rows_axis(labels))
    return chart.add_bar(
        x=[0.25] * len(labels),
        y=list(range(len(labels))),
        orientation="h",
        marker_color=[css_colour(entry.fill) for entry in entries],
        text=[f" {counted(entry.members, noun)}" for entry in entries],
        textposition="outside",
        hoverinfo="skip",
    )


def share_fills(shares: pd.DataFrame) -> tuple[list[list[int]], list[LegendEntry]]:
    """The RGBA of each row of `Typical.shares` or `TagShares.cells`, and the legend.

    A thin place is grey, unless the tag is typical of it.
    """
    is_typical = shares.get("typical", False)
    is_known = (~shares["thin"] | is_typical).to_numpy()
    known = shares["share"].to_numpy()[is_known]
    # One extreme place must not leave all the others in the palest class.
    top = np.quantile(known, 0.98, method="higher") if len(known) else 0
    width = _CLASS_WIDTHS[
        np.searchsorted(_CLASS_WIDTHS * len(_SHARE_COLOURS), top).clip(max=len(_CLASS_WIDTHS) - 1)
    ]
    classes = np.minimum(np.nan_to_num(shares["share"].to_numpy()) // width, len(_SHARE_COLOURS) - 1)
    classes = np.where(is_known, classes, -1).astype(int)
    fills = [*([*rgb(colour), 215] for colour in _SHARE_COLOURS), _step_fill(0)]
    edges = [f"{100 * width * number:.3g}" for number in range(len(_SHARE_COLOURS))]
    labels = [*(f"{low} to {high}%" for low, high in pairwise(edges)), f"{edges[-1]}% or more"]
    labels.append(f"under {THIN_USERS} users")
    order = [*reversed(range(len(_SHARE_COLOURS))), -1]
    entries = [LegendEntry(labels[each], fills[each], int((classes == each).sum())) for each in order]
    return [fills[each] for each in classes], entries


def legend_colours(entries: list[LegendEntry]) -> dict[str, str]:
    return {entry.label: css_colour(entry.fill) for entry in entries}
