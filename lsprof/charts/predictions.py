"""Predicted tags as bars."""

from collections.abc import Collection

import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.style import BLUE, GREY, figure, plain, rows_axis
from lsprof.errors import InputError


def prediction_bars(
    predictions: pd.DataFrame, colour: str = BLUE, hits: Collection[str] | None = None
) -> go.Figure:
    """One profile's rows of `Profiler.predict`. With `hits`, each tag is marked as right or wrong."""
    if predictions["user"].nunique() > 1:
        raise InputError("These bars are for one profile: pick the rows of one user first.")
    rows, is_chance = list(predictions.itertuples()), "global_score" in predictions
    missed = [hits is not None and row.tag not in hits for row in rows]
    labels, hovers = [], []
    for row, is_miss in zip(rows, missed, strict=True):
        mark = "" if hits is None else "✗ " if is_miss else "✓ "
        because = getattr(row, "because", None)
        reason = f"from {plain(str(because), 22)}" if pd.notna(because) else "common here"
        labels.append(f'<b>{mark}{plain(row.tag, 24)}</b><br><span style="font-size:11px">{reason}</span>')
        hovers.append(f"<b>{plain(row.tag, 60)}</b>")
        if is_chance:
            hovers[-1] += f": {row.score:.0%} here, {row.global_score:.0%} ignoring location"
        if is_chance and pd.notna(because):
            hovers[-1] += (
                f"<br>{row.local_support:,} of {row.local_out_of:,} users here "
                f"with {plain(str(because), 40)} have it"
            )
    axis = {"tickformat": ".0%", "range": [0, 1.14], "tickvals": [0, 0.5, 1]} if is_chance else {}
    chart = figure(
        52 + 36 * len(rows),
        xaxis={"showgrid": True, **axis},
        yaxis=rows_axis(labels),
        showlegend=is_chance,
        bargap=0.45,
    )
    positions = list(range(len(rows)))
    chart.add_bar(
        x=predictions["score"].tolist(),
        y=positions,
        orientation="h",
        name="chance here",
        marker={"color": colour, "opacity": [0.35 if is_miss else 1 for is_miss in missed]},
        hovertext=hovers,
        hoverinfo="text",
    )
    if is_chance:
        tick = {"symbol": "diamond", "size": 9, "color": GREY, "line": {"color": "white", "width": 1}}
        overall = predictions["global_score"].tolist()
        chart.add_scatter(
            x=overall, y=positions, mode="markers", marker=tick, name="ignoring location", hoverinfo="skip"
        )
        shares = [f"{score:.0%}" for score in predictions["score"]]
        text = {"mode": "text", "textposition": "middle left", "showlegend": False, "hoverinfo": "skip"}
        chart.add_scatter(x=[1.14] * len(rows), y=positions, text=shares, **text)
    return chart
