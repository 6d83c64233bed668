"""The colours of a tag map, and its legend, which also counts the cells of each colour."""

from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.style import BLUE, GREEN, GREY, ORANGE, PINK, SKY, VERMILION, figure, plain, rgb, rows_axis
from lsprof.contrast.surface import Surface

# The blues come last, since the sea is blue.
PARTNER_COLOURS = (VERMILION, GREEN, PINK, ORANGE, BLUE, SKY)
# A partner that leads by less than this is not shown as the winner.
CLEAR_LEAD = 0.05
_FULL_LEAD = 0.3
# The change from the global value at which a pair's colour is full. It is fixed, so that noise stays pale.
_FULL_CHANGE = 0.3
_STEPS = 4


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


def surface_legend(surface: Surface) -> go.Figure:
    cells = surface.cells
    if len(surface.partners) == 1:
        steps, found = range(_STEPS, -_STEPS - 1, -1), _steps(surface)
        ends = {_STEPS: " or more", -_STEPS: " or less"}
        labels = [
            f"{step * _FULL_CHANGE / _STEPS:+.2f}{ends.get(step, '')}" if step else "as globally"
            for step in steps
        ]
        counts, fills = [int((found == step).sum()) for step in steps], [_step_fill(step) for step in steps]
    else:
        winners = clear_winners(surface)
        labels = [*(plain(partner, 22) for partner in surface.partners), "no clear winner"]
        counts = [
            *(int((winners == partner).sum()) for partner in surface.partners),
            len(cells) - len(winners),
        ]
        fills = [*([*rgb(colour), 220] for colour in _partner_colours(surface).values()), _step_fill(0)]
    chart = figure(26 * len(labels) + 8, xaxis={"visible": False, "range": [0, 1]}, yaxis=rows_axis(labels))
    return chart.add_bar(
        x=[0.25] * len(labels),
        y=list(range(len(labels))),
        orientation="h",
        marker_color=[f"rgba({r}, {g}, {b}, {opacity / 255:.2f})" for r, g, b, opacity in fills],
        text=[f" {count:,} cell{'s' * (count != 1)}" for count in counts],
        textposition="outside",
        hoverinfo="skip",
    )
