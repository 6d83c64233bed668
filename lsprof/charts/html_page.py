"""Sentences, tables and figures as one HTML page that needs no network."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from lsprof.contrast import PERCENTAGES, percent

Part: TypeAlias = str | go.Figure

_MOST_ROWS = 500
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 68rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h2 { margin-top: 2.2rem; } .lead { font-size: 1.2rem; } .small { color: #555; font-size: 0.9rem; }
.table { overflow: auto; max-height: 30rem; } table { border-collapse: collapse; font-size: 0.88rem; }
th, td { padding: 0.2rem 0.6rem; border-bottom: 1px solid #ddd; text-align: left; white-space: nowrap; }
th { position: sticky; top: 0; background: #fff; }
.trees { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr));
  gap: 1.5rem; }
"""


def heading(words: str, level: int = 2) -> str:
    return f"<h{level}>{escape(words)}</h{level}>"


def paragraph(words: str, kind: str = "small") -> str:
    return f'<p class="{kind}">{escape(words)}</p>'


def table(frame: pd.DataFrame) -> str:
    if frame.empty:
        return paragraph("There are none.")
    shown = frame.head(_MOST_ROWS)
    shown = shown.assign(
        **{name: shown[name].map(percent, "ignore") for name in PERCENTAGES if name in shown}
    )
    rows = shown.to_html(index=False, border=0, na_rep="", float_format="{:.3g}".format)
    cut = f"The first {_MOST_ROWS} of {len(frame):,} rows; the CSV export has them all."
    return f'<div class="table">{rows}</div>' + (paragraph(cut) if len(frame) > _MOST_ROWS else "")


def page(title: str, parts: Iterable[Part]) -> str:
    """A whole page. Parts that are text must already be HTML."""
    config = {"displayModeBar": False, "responsive": True}
    body = "\n".join(
        part
        if isinstance(part, str)
        else part.to_html(config, full_html=False, include_plotlyjs=False, div_id=f"chart-{number}")
        for number, part in enumerate(parts)
    )
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style><script>{get_plotlyjs()}</script></head>"
        f"<body>{heading(title, 1)}{body}</body></html>\n"
    )
