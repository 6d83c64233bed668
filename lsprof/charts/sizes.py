"""Counts of things, as labelled bars."""

import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.style import BLUE, figure, plain, rows_axis

_ROW_PIXELS = 24


def count_bars(frame: pd.DataFrame, row_title: str | None = None) -> go.Figure:
    """A bar for each row of a table.

    Parameters
    ----------
    frame : DataFrame
        A column of labels, and then one of counts.
    row_title : str, optional
        The title of the axis of labels.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    labels, counts = frame.iloc[:, 0], frame.iloc[:, 1]
    chart = figure(
        _ROW_PIXELS * len(frame) + 55,
        xaxis={
            "title": frame.columns[1],
            "range": [0, 1.25 * counts.max()],
            "showticklabels": False,
            "showgrid": False,
        },
        yaxis=rows_axis(plain(label, 26) for label in labels) | {"title": {"text": row_title, "standoff": 8}},
    )
    return chart.add_bar(
        x=counts.tolist(),
        y=list(range(len(frame))),
        orientation="h",
        marker_color=BLUE,
        texttemplate="%{x:,}",
        textposition="outside",
        cliponaxis=False,
        hovertext=[plain(label, 200) for label in labels],
        hoverinfo="text",
    )
