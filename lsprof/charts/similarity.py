"""Similarity bars (the paper's Figure 3) and the curve of the zone weights."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.style import BLUE, GREY, figure, place_colours, plain, rows_axis
from lsprof.contrast.counting import MIN_USERS
from lsprof.geo.zone import zone_weights
from lsprof.settings import Settings
from lsprof.units import parse_distance

_NOTE_IN_A_BAR = {
    "insidetextanchor": "start",
    "constraintext": "none",
    "textfont": {"size": 11, "color": GREY},
}


def similarity_bars(frame: pd.DataFrame, colours: dict[str, str] | None = None) -> go.Figure:
    """Draw a bar for each pair of tags in each place.

    Parameters
    ----------
    frame : DataFrame
        `place, tag_a, tag_b, similarity` and perhaps `low, high, users, fewest`: `Comparison.similarities`.
    colours : dict, optional
        A colour for each place.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    colours = colours or place_colours(frame["place"])
    pairs = list(dict.fromkeys(zip(frame["tag_a"], frame["tag_b"], strict=True)))
    places = frame["place"].nunique()
    chart = figure(
        70 + 18 * (places // 3) + len(pairs) * max(16 * places + 14, 44),
        xaxis={"rangemode": "tozero", "showgrid": True, "title": {"text": "similarity", "standoff": 8}},
        yaxis=rows_axis(f"{plain(a, 22)}<br>+ {plain(b, 20)}" for a, b in pairs),
        bargap=0.22,
        showlegend=True,
    )
    for place, rows in frame.groupby("place", sort=False):
        hover = [
            f"{plain(row.tag_a)} + {plain(row.tag_b)}: {row.similarity:.3f}" for row in rows.itertuples()
        ]
        # Such a value comes from other places, and its narrow interval says nothing about this one.
        is_borrowed = (rows.reindex(columns=["fewest"])["fewest"] < MIN_USERS) & (place != "global")
        whiskers = None
        if "low" in rows:
            whiskers = {
                "array": (rows["high"] - rows["similarity"]).mask(is_borrowed),
                "arrayminus": (rows["similarity"] - rows["low"]).mask(is_borrowed),
            }
            whiskers |= {"color": GREY, "thickness": 1.3, "width": 2}
            details = zip(hover, rows["low"], rows["high"], rows["users"], strict=True)
            hover = [
                f"{text}<br>95%: {low:.3f} to {high:.3f}<br>{n:,} users have both"
                for text, low, high, n in details
            ]
        opacity = [0.25 if borrowed else 0.55 if place == "global" else 1 for borrowed in is_borrowed]
        chart.add_bar(
            x=rows["similarity"].tolist(),
            y=[pairs.index(pair) for pair in zip(rows["tag_a"], rows["tag_b"], strict=True)],
            orientation="h",
            name=plain(str(place), 28),
            marker={"color": colours[str(place)], "opacity": opacity},
            text=["too few users here" * borrowed for borrowed in is_borrowed],
            **_NOTE_IN_A_BAR,
            error_x=whiskers,
            hovertext=hover,
            hoverinfo="text+name",
        )
    return chart


def weight_curve(settings: Settings) -> go.Figure:
    """Draw a user's weight against distance from the place.

    Parameters
    ----------
    settings : Settings

    Returns
    -------
    plotly.graph_objects.Figure
    """
    miles = np.linspace(0, 5 * settings.band, 101)
    distances = miles / parse_distance(f"1{settings.unit}")[0]
    unit = "miles" if settings.unit == "mi" else settings.unit
    chart = figure(
        130,
        xaxis={"title": {"text": f"{unit} away", "standoff": 8}, "showgrid": False},
        yaxis={"range": [0, 1.08], "tickvals": [0, 0.5, 1], "title": {"text": "weight", "standoff": 10}},
    )
    hover = f"%{{x:.3r}} {unit}: weight %{{y:.2f}}<extra></extra>"
    return chart.add_scatter(
        x=distances, y=zone_weights(miles, settings), fill="tozeroy", line_color=BLUE, hovertemplate=hover
    )
