"""The colours of a map's cells or areas, and its legend, which also counts those of each colour."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.style import BLUE, GREEN, GREY, ORANGE, PINK, SKY, VERMILION, figure, plain, rgb, rows_axis
from lsprof.contrast.phrases import counted
from lsprof.contrast.typical import THIN_USERS, Typical

Fill = list[int]  # red, green, blue and opacity, from 0 to 255

# The blues come last, since the sea is blue.
TAG_COLOURS = (VERMILION, GREEN, PINK, ORANGE, BLUE, SKY)
# An area fills its coast, so here a blue would be taken for sea.
_AREA_COLOURS = (*TAG_COLOURS[:4], "#6A3D9A", "#7F5539")
UNKNOWN: Fill = [*rgb(GREY), 55]
_THIN_LABEL = f"under {THIN_USERS} users"
# From pale to deep, and none like the sea or the grey of thin places.
_SHARE_COLOURS = ("#FDE3B0", "#F8C170", "#EE9A45", "#D55E00", "#8F3600")
_CLASS_WIDTHS = (0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2)


class LegendEntry(NamedTuple):
    label: str
    fill: Fill
    members: int


class Colouring(NamedTuple):
    """The colours of a map.

    Attributes
    ----------
    fills : list
        The RGBA of each cell or area.
    entries : list
        The legend: each colour's `label` and `fill`, and how many `members` have it.
    """

    fills: list[Fill]
    entries: list[LegendEntry]

    @property
    def key(self) -> dict[str, str]:
        """A CSS colour for each label."""
        return {entry.label: css_colour(entry.fill) for entry in self.entries}

    def legend(self, noun: str) -> go.Figure:
        """The legend as a figure, which counts members as `noun`s."""
        labels = [plain(entry.label, 30) for entry in self.entries]
        hidden = {"visible": False, "range": [0, 1]}
        return figure(26 * len(labels) + 8, xaxis=hidden, yaxis=rows_axis(labels)).add_bar(
            x=[0.25] * len(labels),
            y=list(range(len(labels))),
            orientation="h",
            marker_color=[css_colour(entry.fill) for entry in self.entries],
            text=[f" {counted(entry.members, noun)}" for entry in self.entries],
            textposition="outside",
            hoverinfo="skip",
        )


def css_colour(fill: Fill) -> str:
    red, green, blue, opacity = fill
    return f"rgba({red}, {green}, {blue}, {opacity / 255:.2f})"


def by_class(classes: np.ndarray, legend: list[tuple[str, Fill]]) -> Colouring:
    """The colouring of things that each have a position in the legend."""
    members = np.bincount(classes, minlength=len(legend)).tolist()
    entries = [LegendEntry(label, fill, count) for (label, fill), count in zip(legend, members, strict=True)]
    return Colouring([entries[each].fill for each in classes], entries)


def colour_shares(shares: pd.DataFrame) -> Colouring:
    """Colour places by one tag's share. A thin place is grey, unless the tag is typical of it.

    Parameters
    ----------
    shares : DataFrame
        `Typical.shares` of one tag, or `TagShares.cells`.

    Returns
    -------
    Colouring
    """
    count, values = len(_SHARE_COLOURS), shares["share"].fillna(0).to_numpy()
    is_known = (~shares["thin"] | shares.get("typical", False)).to_numpy()
    # One extreme place must not leave all the others in the palest class.
    top = np.quantile(values[is_known], 0.98, method="higher") if is_known.any() else 0
    width = next((width for width in _CLASS_WIDTHS if (count + 1) * width > top), _CLASS_WIDTHS[-1])
    edges = [f"{100 * width * number:.3g}" for number in range(count)]
    labels = [*(f"{low} to {high}%" for low, high in pairwise(edges)), f"{edges[-1]}% or more"]
    legend = [(label, [*rgb(colour), 215]) for label, colour in zip(labels, _SHARE_COLOURS, strict=True)]
    from_the_top = count - 1 - np.minimum(values // width, count - 1).astype(int)
    return by_class(np.where(is_known, from_the_top, count), [*legend[::-1], (_THIN_LABEL, UNKNOWN)])


def colour_leading_tags(typical: Typical) -> Colouring:
    """Colour places by their most distinctive tags.

    Parameters
    ----------
    typical : Typical

    Returns
    -------
    Colouring
        In the order of `typical.users`.
    """
    leading = typical.leading_tags
    tags = pd.Series(leading, dtype="str").value_counts().index[: len(_AREA_COLOURS)].tolist()
    legend = [(tag, [*rgb(colour), 150]) for tag, colour in zip(tags, _AREA_COLOURS, strict=False)]
    legend += [("another tag", [240, 228, 66, 150]), ("nothing typical", [*rgb(GREY), 95])]
    legend.append((_THIN_LABEL, [*rgb(GREY), 25]))

    def class_of(place: str, users: int) -> int:
        if place in leading:
            return tags.index(leading[place]) if leading[place] in tags else len(tags)
        return len(tags) + (2 if users < THIN_USERS else 1)

    fills, entries = by_class(np.array([class_of(*each) for each in typical.users.items()]), legend)
    return Colouring(fills, [entry for entry in entries if entry.members])
