"""A map of named places that needs no base map, for reports and notebooks."""

import numpy as np
import plotly.graph_objects as go

from lsprof.charts.colouring import Colouring, colour_leading_tags, colour_shares, css_colour
from lsprof.charts.style import GREY, figure, plain
from lsprof.contrast.typical import Typical

# In pixels.
_WIDTH = 1000
_HEIGHT = 760
_LETTER_WIDTH = 5.4
_LINE_HEIGHT = 12


def area_map(typical: Typical, tag: str | None = None) -> go.Figure:
    """Draw and name the places, each coloured by its most distinctive tag or by one tag's share.

    Parameters
    ----------
    typical : Typical
    tag : str, optional
        The tag whose share to map.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    (fills, entries), captions = _colours_and_captions(typical, tag)
    sample = typical.sample
    chart = figure(_HEIGHT, xaxis={"visible": False}, yaxis={"visible": False}, showlegend=True)
    labels = []
    for region, name, fill, caption in zip(sample.regions, sample.names, fills, captions, strict=True):
        centre = region and region.centre(sample.corpus.positions)
        if not (region and centre):
            continue
        outline = region.outline(sample.corpus.positions, sample.settings)
        lines = [name, caption] if caption else [name]
        look = {"showlegend": False, "hoverinfo": "text", "text": "<br>".join(map(plain, lines))}
        if outline:
            x, y = _path(outline["coordinates"])
            look |= {"fillcolor": css_colour(fill), "line": {"color": GREY, "width": 0.7}}
            chart.add_scatter(x=x, y=y, mode="lines", fill="toself", **look)
        else:
            marker = {"color": css_colour(fill), "size": 14}
            chart.add_scatter(x=[centre[1]], y=[centre[0]], mode="markers", marker=marker, **look)
        labels.append((centre[1], centre[0], lines))
    for entry in (entry for entry in entries if entry.members):
        marker = {"color": css_colour(entry.fill), "size": 12, "symbol": "square"}
        chart.add_scatter(x=[None], y=[None], mode="markers", marker=marker, name=plain(entry.label, 30))
    return _named(chart, labels) if labels else chart


def _colours_and_captions(typical: Typical, tag: str | None) -> tuple[Colouring, list[str]]:
    if tag is None:
        leading = typical.leading_tags
        return colour_leading_tags(typical), [leading.get(place, "") for place in typical.users]
    shares = typical.shares(tag)
    return colour_shares(shares), [f"{row.users:,} of {row.out_of:,}" for row in shares.itertuples()]


def _path(polygons: list) -> np.ndarray:
    """The longitudes and latitudes of all rings, with a gap between each two."""
    gap = [[np.nan, np.nan]]
    return np.vstack([part for rings in polygons for ring in rings for part in (ring, gap)]).T


def _named(chart: go.Figure, labels: list[tuple[float, float, list[str]]]) -> go.Figure:
    """Fit the view to the places, and write each name that does not cover an earlier one."""
    x, y = (np.concatenate([np.array(trace[axis], float) for trace in chart.data]) for axis in "xy")
    stretch = 1 / max(np.cos(np.radians(np.mean([lat for _, lat, _ in labels]))), 0.2)
    width, height = (max(np.nanmax(values) - np.nanmin(values), 1e-3) for values in (x, y))
    pixels = 0.9 * min(_WIDTH / width, _HEIGHT / (height * stretch))
    taken: list[tuple[float, float, float, float]] = []
    for lon, lat, lines in sorted(labels, key=lambda label: -len(label[2])):
        across, up = lon * pixels, lat * pixels * stretch
        wide, tall = _LETTER_WIDTH * min(max(map(len, lines)), 22), _LINE_HEIGHT * len(lines)
        if all(2 * abs(across - a) > wide + w or 2 * abs(up - u) > tall + t for a, u, w, t in taken):
            taken.append((across, up, wide, tall))
            words = "<br>".join([f"<b>{plain(lines[0], 22)}</b>", *(plain(line, 22) for line in lines[1:])])
            chart.add_annotation(x=lon, y=lat, text=words, showarrow=False, font={"size": 9})
    return chart.update_yaxes(scaleanchor="x", scaleratio=stretch)
