"""Predicted tags as bars."""

import textwrap
from collections.abc import Collection
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from lsprof.arguments import as_list
from lsprof.charts.style import BLUE, GREY, figure, plain, rows_axis
from lsprof.errors import InputError
from lsprof.profiling.wording import say_chance, say_reason

# The axis ends at the first of these that holds every chance, so that small ones can still be compared.
_AXIS_ENDS = (0.1, 0.2, 0.5, 1.0)
_ROOM_FOR_NUMBERS = 1.16


def prediction_bars(
    predictions: pd.DataFrame, colour: str = BLUE, hits: Collection[str] | None = None, most: float = 0.0
) -> go.Figure:
    """One profile's predicted tags.

    Parameters
    ----------
    predictions : DataFrame
        One user's rows of `Profiler.predict`.
    colour : str
    hits : list of str, optional
        The right answers. Each tag is then marked as right or wrong.
    most : float
        A chance that the axis must reach, to give two charts the same scale.

    Returns
    -------
    Figure
    """
    if predictions["user"].nunique() > 1:
        raise InputError("These bars are for one profile: pick the rows of one user first.")
    rows, is_chance = predictions.to_dict("records"), "global_score" in predictions
    verdicts = [None if hits is None else row["tag"] in as_list(hits) for row in rows]
    axis: dict[str, Any] = {"showgrid": True}
    if is_chance:
        greatest = max([most, *predictions["score"], *predictions["global_score"]])
        end = next(end for end in _AXIS_ENDS if greatest <= end)
        axis |= {"tickformat": ".0%", "range": [0, end * _ROOM_FOR_NUMBERS], "tickvals": [0, end / 2, end]}
    labels = rows_axis(map(_label, rows, verdicts))
    chart = figure(52 + 36 * len(rows), xaxis=axis, yaxis=labels, showlegend=is_chance, bargap=0.45)
    positions = list(range(len(rows)))
    chart.add_bar(
        x=predictions["score"].tolist(),
        y=positions,
        orientation="h",
        name="chance here",
        marker={"color": colour, "opacity": [0.35 if verdict is False else 1 for verdict in verdicts]},
        hovertext=[_hover(row) for row in rows],
        hoverinfo="text",
    )
    if is_chance:
        tick = {"symbol": "diamond", "size": 9, "color": GREY, "line": {"color": "white", "width": 1}}
        overall = predictions["global_score"].tolist()
        chart.add_scatter(
            x=overall, y=positions, mode="markers", marker=tick, name="ignoring location", hoverinfo="skip"
        )
        shares = [plain(say_chance(score)) for score in predictions["score"]]
        text = {"mode": "text", "textposition": "middle left", "showlegend": False, "hoverinfo": "skip"}
        chart.add_scatter(x=[axis["range"][1]] * len(rows), y=positions, text=shares, **text)
    return chart


def _label(row: dict[Any, Any], is_right: bool | None) -> str:
    mark = {None: "", True: "✓ ", False: "✗ "}[is_right]
    because = row.get("because")
    reason = row.get("relation", "") if pd.isna(because) else f"from {plain(str(because), 22)}"
    return f'<b>{mark}{plain(row["tag"], 24)}</b><br><span style="font-size:11px">{reason}</span>'


def _hover(row: dict[Any, Any]) -> str:
    title = f"<b>{plain(row['tag'], 60)}</b>"
    if "global_score" in row:
        title += plain(
            f": {say_chance(row['score'])} here, {say_chance(row['global_score'])} ignoring location", 60
        )
    return "<br>".join([title, *(plain(line, 70) for line in textwrap.wrap(say_reason(row), 60))])
