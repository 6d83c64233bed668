"""What is typical of places: a heat map of many, and a plot of two side by side."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lsprof.arguments import whole_number
from lsprof.charts.style import FAINT, GREY, figure, place_colours, plain, rows_axis
from lsprof.contrast.phrases import percent
from lsprof.contrast.typical import Typical

# Where there are few findings, the commonest tags and the first places make up these numbers.
_FEW_TAGS = 12
_FEW_PLACES = 15
_LARGEST_LOG_RATIO = 3
_SCALE = [
    [0, "rgba(0, 114, 178, 0.6)"],
    [0.499, "rgba(0, 114, 178, 0.04)"],
    [0.5, "rgba(213, 94, 0, 0.04)"],
    [1, "rgba(213, 94, 0, 0.85)"],
]


def _in_turns(typical: Typical, count: int) -> pd.DataFrame:
    """Up to `count` findings with different tags: each place's first, then each one's second, and so on."""
    table = typical.to_frame()
    turns = table.assign(turn=table.groupby("place").cumcount()).sort_values(
        ["turn", "q_value"], kind="stable"
    )
    return turns.drop_duplicates("tag").head(count).sort_index()


def _hover(shares: pd.DataFrame) -> list[str]:
    return [
        f"<b>{plain(row.tag)}</b>, {plain(row.place)}<br>{row.users:,} of {row.out_of:,} users<br>"
        f"share {percent(row.share)} ({percent(row.low)} to {percent(row.high)}), "
        f"against {percent(row.elsewhere)} in the others"
        + (f"<br>typical, q = {row.q_value:.1g}" if row.typical else "")
        for row in shares.itertuples()
    ]


def typical_heat_map(typical: Typical, tags: int = 24, places: int = 50) -> go.Figure:
    """Draw places by tags. Colour is a share's ratio to the others', and a typical share is written in.

    Parameters
    ----------
    typical : Typical
    tags : int
        The most tags to show.
    places : int
        The most places to show. Those where one of these tags is typical come first.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    columns = _in_turns(typical, whole_number("tags", tags))["tag"].tolist()
    corpus = typical.sample.corpus
    commonest = corpus.tags.named(np.argsort(-corpus.users_per_tag, kind="stable")[:_FEW_TAGS])
    columns = list(dict.fromkeys([*columns, *commonest]))[: max(len(columns), min(tags, _FEW_TAGS))]
    shares = typical.shares(columns).query("out_of > 0")
    has_finding = shares.groupby("place", sort=False)["typical"].any()
    count = min(whole_number("places", places), max(has_finding.sum(), _FEW_PLACES))
    rows = has_finding.sort_values(ascending=False, kind="stable").index[:count]
    shares = shares[shares["place"].isin(rows)]
    # Two pseudo-users keep the ratio of rare tags in small places near 1.
    expected = shares["elsewhere"] * shares["out_of"]
    ratios = np.log2((shares["users"] + 2) / (expected + 2))
    written = [
        f"<b>{100 * row.share:.{int(row.share < 0.02)}f}</b>" if row.typical else ""
        for row in shares.itertuples()
    ]
    names = {"tickvals": list(range(len(columns))), "ticktext": [plain(tag, 30) for tag in columns]}
    chart = figure(
        150 + max(24 * len(rows), 90),
        xaxis={"side": "top", "tickangle": -45, "showgrid": False, "zeroline": False, "ticks": "", **names},
        yaxis=rows_axis(f"{plain(place, 24)} ({typical.users[place]:,})" for place in rows),
    )
    ticks = {"tickvals": [-3, 0, 3], "ticktext": ["⅛ of the<br>others'", "the same", "8 times"]}
    return chart.add_heatmap(
        x=pd.Index(columns).get_indexer(shares["tag"]),
        y=rows.get_indexer(shares["place"]),
        z=ratios,
        text=written,
        texttemplate="%{text}",
        textfont={"size": 11},
        hovertext=_hover(shares),
        hoverinfo="text",
        zmin=-_LARGEST_LOG_RATIO,
        zmax=_LARGEST_LOG_RATIO,
        colorscale=_SCALE,
        colorbar={
            "thickness": 10,
            "outlinewidth": 0,
            "lenmode": "pixels",
            "len": 110,
            "y": 1,
            "yanchor": "top",
            **ticks,
        },
        xgap=2,
        ygap=2,
    )


def distinctive_tags(typical: Typical, tags: int = 14, colours: dict[str, str] | None = None) -> go.Figure:
    """Draw each place's most distinctive tags, with every place's share and its 95% interval.

    Parameters
    ----------
    typical : Typical
        Best of two places.
    tags : int
        The most tags to show.
    colours : dict, optional
        A colour for each place.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    leading = _in_turns(typical, whole_number("tags", tags))
    shares = typical.shares(leading["tag"]).query("out_of > 0")
    shares = shares.assign(row=pd.Index(leading["tag"]).get_indexer(shares["tag"]))
    colours = colours or place_colours(typical.users)
    chart = figure(
        76 + 21 * len(leading),
        xaxis={
            "rangemode": "tozero",
            "tickformat": ".0%",
            "title": {"text": "share of users", "standoff": 4},
        },
        yaxis=rows_axis(plain(tag, 30) for tag in leading["tag"]),
        showlegend=True,
    )
    for row, span in shares.groupby("row")["share"]:
        ends = {"x0": span.min(), "x1": span.max(), "y0": row, "y1": row}
        chart.add_shape(type="line", line={"color": FAINT, "width": 1, "dash": "dot"}, layer="below", **ends)
    for place, own in shares.groupby("place", sort=False):
        colour = colours.get(str(place), GREY)
        whiskers = {"array": own["high"] - own["share"], "arrayminus": own["share"] - own["low"]}
        chart.add_scatter(
            x=own["share"],
            y=own["row"],
            mode="markers",
            name=f"{plain(str(place), 28)} ({own['out_of'].iloc[0]:,} users)",
            marker={"color": colour, "size": 9},
            unselected={"marker": {"opacity": 1}},
            error_x=whiskers | {"color": colour, "width": 0, "thickness": 1.5},
            hovertext=_hover(own),
            hoverinfo="text",
        )
    return chart


def typical_chart(typical: Typical, colours: dict[str, str] | None = None) -> tuple[go.Figure, str]:
    """Draw `distinctive_tags` for two places, and `typical_heat_map` for more.

    Parameters
    ----------
    typical : Typical
    colours : dict, optional
        A colour for each of two places.

    Returns
    -------
    figure : plotly.graph_objects.Figure
    key : str
        How to read it.
    """
    if len(typical.users) == 2:
        return distinctive_tags(
            typical, colours=colours
        ), "Each place's most distinctive tags, with 95% intervals."
    chart = typical_heat_map(typical)
    shown, places = len(chart.layout.yaxis.tickvals), len(typical.users)
    cut = (
        f" {shown} of the {places:,} places are shown; the table has every finding." if shown < places else ""
    )
    key = "Colour compares a share with the other places'. A typical tag's percentage is written in."
    return chart, key + cut
