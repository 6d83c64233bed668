"""What all figures share: colours, margins, and labels that stay text."""

import html
import textwrap
from collections.abc import Iterable

import plotly.graph_objects as go

# Okabe and Ito's colours, which stay apart for colour-blind readers, on light and on dark.
BLUE, VERMILION, GREEN, PINK, ORANGE, SKY = PALETTE = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
)
GREY = "#8A8F98"
FAINT = "rgba(138, 143, 152, 0.3)"


def place_colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each place, by its position among them. The global model is always grey.

    Parameters
    ----------
    names : iterable of str

    Returns
    -------
    dict
        Each name's colour, as "#rrggbb".
    """
    places = [name for name in dict.fromkeys(names) if name != "global"]
    return {name: PALETTE[number % len(PALETTE)] for number, name in enumerate(places)} | {"global": GREY}


def rgb(colour: str) -> list[int]:
    """A colour as maps take it.

    Parameters
    ----------
    colour : str
        As "#rrggbb".

    Returns
    -------
    list of int
    """
    return list(bytes.fromhex(colour[1:]))


def plain(text: str, most: int | None = None) -> str:
    """Someone's text for a plotly label, where markup would be applied, cut to `most` characters."""
    text = text if most is None or len(text) <= most else f"{text[: most - 1]}…"
    # "%{" starts a field in hover templates, and "$" a formula.
    return html.escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def wrapped(text: str, width: int = 48, lines: int = 8) -> str:
    """A sentence as `plain` lines for a label, which plotly does not wrap."""
    return "<br>".join(map(plain, textwrap.wrap(text, width, max_lines=lines, placeholder=" …")))


def figure(height: int, **layout: object) -> go.Figure:
    """An empty figure with tight margins, a legend on top and no zooming."""
    base = {
        "template": "none",
        "height": height,
        "margin": {"l": 4, "r": 4, "t": 4, "b": 4},
        "legend": {
            "orientation": "h",
            "x": 0,
            "xref": "container",
            "y": 1,
            "yref": "container",
            "yanchor": "top",
        },
        "xaxis": {"fixedrange": True, "automargin": True, "gridcolor": FAINT, "zerolinecolor": FAINT},
        "yaxis": {"fixedrange": True, "automargin": True, "gridcolor": FAINT, "zerolinecolor": FAINT},
        "dragmode": False,
    }
    for key, value in layout.items():
        old = base.get(key)
        base[key] = old | value if isinstance(old, dict) and isinstance(value, dict) else value
    return go.Figure(layout=base)


def rows_axis(labels: Iterable[str]) -> dict[str, object]:
    """A y axis with a labelled row at 0, 1, 2... from the top. Labels never merge or turn into numbers."""
    labels = list(labels)
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels, "ticklabelstandoff": 6}
    return {"range": [len(labels) - 0.5, -0.5], "showgrid": False, "zeroline": False, **ticks}
