"""A whole forest as an icicle: to click into on a screen, and as an SVG for print."""

import textwrap
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

import pandas as pd
import plotly.graph_objects as go

from lsprof.charts.style import BLUE, GREY, ORANGE, figure, plain, rgb, wrapped
from lsprof.contrast.tree_diff import moved_notes
from lsprof.folksonomy.edges import ROOT
from lsprof.folksonomy.export import xml_safe
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.overview import forest_blocks
from lsprof.settings import DEFAULT_BUILDER

TOP_ID, MORE_ID = "top", "more"
_INK = "#16181D"
# Pale enough for dark text, whatever the page's theme. The last serves all deeper levels.
_TINTS = (0.5, 0.34, 0.22, 0.14)
_LABEL_PIXELS = 15

_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN, _HEADER, _FOOTER = 840, 1188, 36, 62, 40  # the proportions of A4
_PRINT_LEVELS, _PRINT_FONT, _LETTER_WIDTH = 4, 8, 0.55
_MOST_NAMES = 500


def forest_overview(
    locale: Locale,
    branch: str | None = None,
    measure: str = "mconf",
    builder: str = DEFAULT_BUILDER,
    *,
    height: int = 600,
    levels: int = 3,
    colour: str = BLUE,
    zoomable: bool = True,
) -> go.Figure:
    """A place's whole forest as an icicle, sized by local users. A click opens a branch.

    Parameters
    ----------
    locale : Locale
    branch : str, optional
        Draw only what is below this tag.
    measure, builder : str
        As for `Locale.folksonomy`.
    height, levels : int
        The figure's pixels, and the levels in view at once.
    colour : str
        As "#rrggbb".
    zoomable : bool
        Include the deeper and smaller blocks that a click brings into view.

    Returns
    -------
    plotly.graph_objects.Figure
        A block's id is its tag's vocabulary column, or `MORE_ID` and that of its parent.
    """
    tree, least_size = locale.folksonomy(measure, builder), _LABEL_PIXELS / height
    depth, least_size = (len(tree), least_size / 20) if zoomable else (levels, least_size)
    blocks = forest_blocks(tree, branch, min(depth, 100), least_size)
    moved = moved_notes(locale, blocks["tag"].dropna(), measure, builder)
    rows = list(blocks.itertuples())
    icicle = go.Icicle(
        ids=[TOP_ID, *(f"{MORE_ID}{row.under}" if row.column == ROOT else str(row.column) for row in rows)],
        parents=["", *(TOP_ID if row.level == 1 else str(row.under) for row in rows)],
        labels=["all tags" if branch is None else plain(branch, 40), *(_label(row, moved) for row in rows)],
        # Each level is a hair smaller, as plotly draws nothing if rounding lets children outgrow a parent.
        values=[1, *(row.size * (1 - 1e-9 * row.level) for row in rows)],
        branchvalues="total",
        hovertext=["", *(_hover(row, moved) for row in rows)],
        hoverinfo="text",
        marker={"colors": [_tint(GREY, 0.3), *(_fill(row, moved, colour) for row in rows)]},
        maxdepth=levels + 1,
        sort=False,
        textfont={"color": _INK, "size": 12},
        textposition="middle left",
        leaf={"opacity": 1},
        tiling={"pad": 0},
        pathbar={"visible": zoomable},
    )
    chart = figure(height, uniformtext={"minsize": 11, "mode": "hide"}, margin={"t": 24 if zoomable else 4})
    return chart.add_trace(icicle)


def forest_svg(locale: Locale, measure: str = "mconf", builder: str = DEFAULT_BUILDER) -> str:
    """A place's forest as a page for print, with its title, key and source.

    Parameters
    ----------
    locale : Locale
    measure, builder : str
        As for `Locale.folksonomy`.

    Returns
    -------
    str
        An SVG document.
    """
    tree, corpus = locale.folksonomy(measure, builder), locale.corpus
    height = _PAGE_HEIGHT - 2 * _MARGIN - _HEADER - _FOOTER
    blocks = forest_blocks(tree, None, _PRINT_LEVELS, (_PRINT_FONT + 1) / height)
    blocks = blocks[(blocks["column"] != ROOT) | (blocks["size"] * height >= _PRINT_FONT)]
    moved = moved_notes(locale, blocks["tags"].explode(), measure, builder)
    width = (_PAGE_WIDTH - 2 * _MARGIN) / blocks["level"].max()
    title = f"The tags of {tree.title}"

    page = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", width="210mm", height="297mm")
    page.attrib |= {
        "viewBox": f"0 0 {_PAGE_WIDTH} {_PAGE_HEIGHT}",
        "font-family": "Helvetica, Arial, sans-serif",
    }
    ElementTree.SubElement(page, "title").text = xml_safe(title)
    _add(page, "rect", width=_PAGE_WIDTH, height=_PAGE_HEIGHT, fill="white")
    _add_text(page, title, _MARGIN, _MARGIN + 16, min(20, 1300 / len(title)), font_weight="bold")
    _add_text(page, locale.describe_evidence(), _MARGIN, _MARGIN + 38, 12)
    for row in blocks.itertuples():
        x, y = _MARGIN + (row.level - 1) * width, _MARGIN + _HEADER + row.start * height
        # Nothing is drawn beside a block of several tags, so it has the rest of the line for their names.
        box = (x, y, _PAGE_WIDTH - _MARGIN - x if row.column == ROOT else width, row.size * height)
        _add_block(page, row, moved, *box)
    key = (
        "Broader tags are on the left. Numbers are users; among siblings, heights are in proportion to them."
    )
    key += " ◆ has another parent globally." if moved else ""
    source = f"Source: {corpus.title}, {len(corpus.users):,} users and {len(corpus.tags):,} tags."
    _add_text(page, key, _MARGIN, _PAGE_HEIGHT - _MARGIN - 16, 10)
    _add_text(page, f"{source} Made with lsprof ({builder}).", _MARGIN, _PAGE_HEIGHT - _MARGIN, 10)
    return ElementTree.tostring(page, encoding="unicode")


def _add_block(
    page: ElementTree.Element,
    row: Any,
    moved: Mapping[str, str],
    x: float,
    y: float,
    width: float,
    height: float,
) -> None:
    fill = _fill(row, moved, BLUE)
    _add(page, "rect", x=x, y=y, width=width, height=height, fill=fill, stroke="white", stroke_width=0.6)
    if height < _PRINT_FONT:
        return
    size = _PRINT_FONT if row.column == ROOT else min(12, max(_PRINT_FONT, height / 2))
    letters, spacing = int(width / size / _LETTER_WIDTH), 1.25 * size
    if row.column == ROOT:
        names = f"{len(row.tags):,} more: {_listed(row, moved)}"
        lines = textwrap.wrap(names, letters, max_lines=max(int(height / spacing), 1), placeholder=" …")
    else:
        lines = [_words(row, moved, most=letters - 8)]
    for number, line in enumerate(lines):
        _add_text(
            page, line, x + 5, y + height / 2 + size / 3 + (number - (len(lines) - 1) / 2) * spacing, size
        )


def _add(page: ElementTree.Element, kind: str, **attributes: str | float) -> ElementTree.Element:
    texts = {name: value if isinstance(value, str) else f"{value:.5g}" for name, value in attributes.items()}
    return ElementTree.SubElement(page, kind, {name.replace("_", "-"): text for name, text in texts.items()})


def _add_text(page: ElementTree.Element, text: str, x: float, y: float, size: float, **style: str) -> None:
    _add(page, "text", x=x, y=y, font_size=size, fill=_INK, **style).text = xml_safe(text)


def _words(row: Any, moved: Mapping[str, str], most: int) -> str:
    if pd.isna(row.tag):
        return f"{len(row.tags):,} more"
    name = row.tag if len(row.tag) <= most else f"{row.tag[: most - 1]}…"
    return f"{'◆ ' if row.tag in moved else ''}{name} · {row.users:,}"


def _listed(row: Any, moved: Mapping[str, str]) -> str:
    return ", ".join(f"◆\u00a0{tag}" if tag in moved else tag for tag in row.tags[:_MOST_NAMES])


def _label(row: Any, moved: Mapping[str, str]) -> str:
    return plain(_words(row, moved, most=22))


def _hover(row: Any, moved: Mapping[str, str]) -> str:
    if pd.isna(row.tag):
        return wrapped(_listed(row, moved))
    return "<br>".join(filter(None, [f"<b>{plain(row.tag, 60)}</b>: {row.users:,} users", wrapped(row.why)]))


def _fill(row: Any, moved: Mapping[str, str], colour: str) -> str:
    if pd.isna(row.tag):
        return _tint(GREY, 0.18)
    return _tint(ORANGE, 0.7) if row.tag in moved else _tint(colour, _TINTS[min(row.level, len(_TINTS)) - 1])


def _tint(colour: str, strength: float) -> str:
    return "#" + bytes(round(255 - strength * (255 - part)) for part in rgb(colour)).hex()
