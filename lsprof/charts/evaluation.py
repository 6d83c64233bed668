"""An evaluation's tables as figures."""

import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.style import BLUE, GREY, PALETTE, figure, plain, rows_axis
from lsprof.units import parse_distance


def estimates(
    frame: pd.DataFrame, label: str, value: str, axis_title: str, stressed: str | None = None
) -> go.Figure:
    """A bar for each row of an evaluation's table, with its interval.

    Parameters
    ----------
    frame : DataFrame
        With columns `low` and `high`, such as `Evaluation.models`.
    label, value : str
        The columns of the bars' names and lengths.
    axis_title : str
    stressed : str, optional
        The name of the bar that stands out.

    Returns
    -------
    Figure
    """
    whiskers = {"array": frame["high"] - frame[value], "arrayminus": frame[value] - frame["low"]}
    is_gain = value == "gain"
    strong = frame["low"] > 0 if is_gain else frame[label] == stressed
    numbers = [f"{100 * each:+.1f}" if is_gain else f"{each:.1%}" for each in frame[value]]
    chart = figure(
        max(64 + 30 * len(frame), 140),
        xaxis={"tickformat": ".0%", "showgrid": True, "title": {"text": axis_title, "standoff": 8}},
        yaxis=rows_axis(
            f"{plain(name, 28)}  <b>{number}</b>" for name, number in zip(frame[label], numbers, strict=True)
        ),
    )
    return chart.add_bar(
        x=frame[value],
        y=list(range(len(frame))),
        orientation="h",
        marker={
            "color": [BLUE if each else GREY for each in strong],
            "opacity": [0.9 if each else 0.5 for each in strong],
        },
        error_x={**whiskers, "color": GREY, "thickness": 1.5, "width": 3},
        hovertext=[
            f"95% interval: {low:.1%} to {high:.1%}"
            for low, high in zip(frame["low"], frame["high"], strict=True)
        ],
        hoverinfo="text",
    )


def radius_curve(curve: pd.DataFrame, unit: str = "mi") -> go.Figure:
    """P@5 against the band, a line for each alpha, beside ignoring location.

    Parameters
    ----------
    curve : DataFrame
        `Tuning.curve`.
    unit : {"mi", "km"}
        That of the axis.

    Returns
    -------
    Figure
    """
    curve = curve.assign(band=(curve["band"] / parse_distance(f"1{unit}")[0]).round(2))
    local, baseline = curve[curve["alpha"] > 0], curve.loc[curve["alpha"] == 0, "P@5"].item()
    chart = figure(
        300,
        xaxis={
            "type": "log",
            "tickvals": local["band"].unique(),
            "title": f"band, {'miles' if unit == 'mi' else unit}",
        },
        yaxis={"tickformat": ".1%", "title": "right, of the top five"},
    )
    for number, (alpha, rows) in enumerate(local.groupby("alpha")):
        line = {"line_color": PALETTE[number % len(PALETTE)], "marker": {"symbol": number, "size": 8}}
        chart.add_scatter(
            x=rows["band"], y=rows["P@5"], mode="lines+markers", name=f"alpha {alpha:g}", **line
        )
    ends, dashed = [local["band"].min(), local["band"].max()], {"color": GREY, "dash": "dash"}
    return chart.add_scatter(x=ends, y=[baseline] * 2, mode="lines", name="ignoring location", line=dashed)


def labelling_curve(bins: pd.DataFrame) -> go.Figure:
    """The paper's Figure 2: the chance of a label against distance.

    Parameters
    ----------
    bins : DataFrame
        `Evaluation.labelling.bins`.

    Returns
    -------
    Figure
    """
    chart = figure(
        300,
        xaxis={"type": "log", "dtick": 1, "title": "miles between labeler and user"},
        yaxis={"type": "log", "dtick": 1, "exponentformat": "power", "title": "chance of a label"},
    )
    chart.add_scatter(
        x=bins["miles"], y=bins["chance"], mode="markers", name="measured", marker={"color": BLUE, "size": 8}
    )
    for name, dash, colour in (("power fit", "solid", PALETTE[1]), ("exponential fit", "dot", GREY)):
        chart.add_scatter(
            x=bins["miles"], y=bins[name], mode="lines", name=name, line={"color": colour, "dash": dash}
        )
    return chart


def calibration_curve(bins: pd.DataFrame) -> go.Figure:
    """How often predictions are right, against the chance that they claimed.

    Parameters
    ----------
    bins : DataFrame
        `Evaluation.calibration()`.

    Returns
    -------
    Figure
    """
    shares = {"range": [0, 1.03], "tickformat": ".0%"}
    chart = figure(300, xaxis={"title": "claimed chance", **shares}, yaxis={"title": "share right", **shares})
    chart.add_scatter(x=[0, 1], y=[0, 1], mode="lines", name="perfect", line={"color": GREY, "dash": "dash"})
    dots = {
        "color": BLUE,
        "size": 5 + 14 * (bins["predictions"] / bins["predictions"].max()) ** 0.5,
        "opacity": 1,
    }
    hover = [f"{count:,} predictions" for count in bins["predictions"]]
    return chart.add_scatter(
        x=bins["score"], y=bins["right"], mode="markers", name="ours", marker=dots, hovertext=hover
    )
