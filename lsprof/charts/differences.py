"""The largest differences between places, and the likeness of cities."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.style import BLUE, GREY, figure, place_colours, plain, rows_axis
from lsprof.contrast.phrases import inside
from lsprof.contrast.wording import as_said


def difference_intervals(differences: pd.DataFrame, colours: dict[str, str] | None = None) -> go.Figure:
    """Draw a point and an interval for each pair, coloured by the place that the finding is about.

    Parameters
    ----------
    differences : DataFrame
        Rows of `Comparison.differences`.
    colours : dict, optional
        A colour for each place.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    table = as_said(differences.reset_index(drop=True))
    colours = colours or place_colours(table["more_in"].unique())
    labels = [
        f"{plain(row.tag_a, 24)} <i>{row.relation}</i> {plain(row.tag_b, 24)}" for row in table.itertuples()
    ]
    chart = figure(
        90 + 24 * len(table),
        xaxis={"rangemode": "tozero", "title": {"text": "log ratio of the odds ratios", "standoff": 4}},
        yaxis=rows_axis(labels),
        showlegend=True,
    )
    for place, rows in table.groupby("more_in", sort=False):
        colour = colours.get(str(place), GREY)
        whiskers = {
            "array": rows["high"] - rows["difference"],
            "arrayminus": rows["difference"] - rows["low"],
        }
        chart.add_scatter(
            x=rows["difference"],
            y=rows.index,
            mode="markers",
            name=f"more {plain(inside(str(place)), 32)}",
            marker={"color": colour, "size": 9},
            error_x=whiskers | {"color": colour, "width": 0},
            hovertext=[f"against {plain(row.than_in)}, q = {row.q_value:.2g}" for row in rows.itertuples()],
            hoverinfo="x+text",
        )
    return chart


def share_gaps(shares: pd.DataFrame, tag: str, colours: dict[str, str] | None = None) -> go.Figure:
    """Draw, for each place, a line from the other users' share of a partner to that of a tag's users.

    Parameters
    ----------
    shares : DataFrame
        Rows of `Comparison.shares`.
    tag : str
        The first tag of the pair.
    colours : dict, optional
        A colour for each place.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    shares = shares.reset_index(drop=True)
    chart = figure(
        66 + 26 * len(shares),
        xaxis={"range": [-0.03, 1.03], "tickformat": ".0%"},
        yaxis=rows_axis(f"{plain(row.place, 18)}: {row.both:,} of {row.a:,}" for row in shares.itertuples()),
        showlegend=True,
    )
    colours = colours or place_colours(shares["place"])
    tints = [colours.get(place, GREY) for place in shares["place"]]
    for row, tint in zip(shares.itertuples(), tints, strict=True):
        line = {"x0": row.other_share, "x1": row.share, "y0": row.Index, "y1": row.Index}
        if pd.notna(row.share + row.other_share):
            chart.add_shape(type="line", line={"color": tint, "width": 2}, layer="below", **line)
    kinds = (
        ("share", f"users with {plain(tag, 24)}", "circle"),
        ("other_share", "other users", "circle-open"),
    )
    for column, name, symbol in kinds:
        marker = {"color": tints, "symbol": symbol, "size": 11, "line": {"width": 2 * (symbol != "circle")}}
        chart.add_scatter(
            x=shares[column], y=shares.index, name=name, mode="markers", marker=marker, hoverinfo="x"
        )
    return chart


def likeness_heat_map(likeness: pd.DataFrame) -> go.Figure:
    """Draw how alike each two places are.

    Parameters
    ----------
    likeness : DataFrame
        `Overview.likeness`.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    # A place named by its coordinates has no region to leave out.
    towns = [name.split(",")[0] if name[0].isalpha() else name for name in likeness.index]
    names = [
        plain(town if towns.count(town) == 1 else name, 16)
        for town, name in zip(towns, likeness.index, strict=True)
    ]
    values = likeness.to_numpy().copy()
    np.fill_diagonal(values, np.nan)
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "tickangle": -45}
    chart = figure(
        120 + 27 * len(names), xaxis={"showgrid": False, "zeroline": False, **ticks}, yaxis=rows_axis(names)
    )
    return chart.add_heatmap(
        z=values,
        hovertext=[[f"{first} and {second}" for second in names] for first in names],
        hovertemplate="%{hovertext}: %{z:.2f}<extra></extra>",
        hoverongaps=False,
        colorscale=[[0, "rgba(0, 114, 178, 0.08)"], [1, BLUE]],
        colorbar={"thickness": 10, "outlinewidth": 0, "title": {"text": "alike"}},
        xgap=2,
        ygap=2,
    )
