"""A whole forest as a page of SVG, which needs no browser."""

import textwrap
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

from lsprof.charts.blocks import INK, fill, label, listed
from lsprof.charts.style import BLUE
from lsprof.contrast.tree_diff import moved_notes
from lsprof.folksonomy.edges import ROOT
from lsprof.folksonomy.export import xml_safe
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.overview import forest_blocks
from lsprof.settings import DEFAULT_BUILDER

_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN, _HEADER, _FOOTER = 840, 1188, 36, 62, 40  # the proportions of A4
_PRINT_LEVELS, _PRINT_FONT, _LETTER_WIDTH = 4, 8, 0.55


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
    colour = fill(row, moved, BLUE)
    _add(page, "rect", x=x, y=y, width=width, height=height, fill=colour, stroke="white", stroke_width=0.6)
    if height < _PRINT_FONT:
        return
    size = _PRINT_FONT if row.column == ROOT else min(12, max(_PRINT_FONT, height / 2))
    letters, spacing = int(width / size / _LETTER_WIDTH), 1.25 * size
    if row.column == ROOT:
        names = f"{label(row, moved, letters)}: {listed(row, moved)}"
        lines = textwrap.wrap(names, letters, max_lines=max(int(height / spacing), 1), placeholder=" …")
    else:
        lines = [label(row, moved, letters)]
    for number, line in enumerate(lines):
        _add_text(
            page, line, x + 5, y + height / 2 + size / 3 + (number - (len(lines) - 1) / 2) * spacing, size
        )


def _add(page: ElementTree.Element, kind: str, **attributes: str | float) -> ElementTree.Element:
    texts = {name: value if isinstance(value, str) else f"{value:.5g}" for name, value in attributes.items()}
    return ElementTree.SubElement(page, kind, {name.replace("_", "-"): text for name, text in texts.items()})


def _add_text(page: ElementTree.Element, text: str, x: float, y: float, size: float, **style: str) -> None:
    _add(page, "text", x=x, y=y, font_size=size, fill=INK, **style).text = xml_safe(text)
