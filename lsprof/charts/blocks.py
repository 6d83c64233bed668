"""The words and colours of a forest's blocks, on a screen and in print."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from lsprof.charts.style import GREY, ORANGE, rgb

INK = "#16181D"
# Pale enough for dark text, whatever the page's theme. The last serves all deeper levels.
_TINTS = (0.5, 0.34, 0.22, 0.14)
_MOST_NAMES = 500


def label(block: Any, moved: Mapping[str, str], letters: int) -> str:
    """A tag and, if there is room, its users; or the number of tags in a block of several."""
    if pd.isna(block.tag):
        return f"{len(block.tags):,} tags"
    name = _marked(block.tag, moved)
    if len(name) > letters:
        return f"{name[: letters - 1]}…"
    counted = f"{name} · {block.users:,}"
    return counted if len(counted) <= letters else name


def listed(block: Any, moved: Mapping[str, str]) -> str:
    return ", ".join(_marked(tag, moved) for tag in block.tags[:_MOST_NAMES])


def fill(block: Any, moved: Mapping[str, str], colour: str) -> str:
    if pd.isna(block.tag):
        return tint(GREY, 0.18)
    if block.tag in moved:
        return tint(ORANGE, 0.7)
    return tint(colour, _TINTS[min(block.level, len(_TINTS)) - 1])


def tint(colour: str, strength: float) -> str:
    return "#" + bytes(round(255 - strength * (255 - part)) for part in rgb(colour)).hex()


def _marked(tag: str, moved: Mapping[str, str]) -> str:
    return f"◆\u00a0{tag}" if tag in moved else tag
