"""A comparison as one HTML page that needs no network."""

from html import escape
from itertools import count

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from lsprof.charts.differences import difference_intervals
from lsprof.charts.similarity import similarity_bars
from lsprof.charts.style import place_colours
from lsprof.charts.tree import local_tree
from lsprof.contrast import wording
from lsprof.contrast.comparison import Comparison
from lsprof.geo.distance import say_miles

_CHARTED_PAIRS, _PAIRS_WITH_BARS, _MOST_ROWS = 20, 6, 500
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


def _paragraph(words: str, kind: str = "small") -> str:
    return f'<p class="{kind}">{escape(words)}</p>'


def _table(frame: pd.DataFrame) -> str:
    if frame.empty:
        return _paragraph("None.")
    table = frame.head(_MOST_ROWS).to_html(index=False, border=0, na_rep="", float_format="{:.3g}".format)
    cut = f"The first {_MOST_ROWS} of {len(frame):,} rows; the CSV export has them all."
    return f'<div class="table">{table}</div>' + (_paragraph(cut) if len(frame) > _MOST_ROWS else "")


def _findings(result: Comparison) -> list[str | go.Figure]:
    """The largest differences, their similarities, and the trees around the first."""
    table, colours = result.differences, place_colours(locale.name for locale in result.locales)
    pairs = list(zip(table["tag_a"], table["tag_b"], strict=True))[:_PAIRS_WITH_BARS]
    focus = result.only_tag or pairs[0][0]
    parts: list[str | go.Figure] = [
        "<h2>Pairs that differ</h2>",
        _paragraph(f"{result.summary} {wording.HOW_TO_READ}"),
        difference_intervals(table.head(_CHARTED_PAIRS), colours),
        _table(wording.readable(table)),
        "<h2>Their similarities, with 95% intervals</h2>",
        similarity_bars(result.similarities(pairs), colours),
        f"<h2>The trees around {escape(focus)}</h2>",
        _paragraph(wording.TREE_KEY),
        '<div class="trees">',
    ]
    for locale in result.locales:
        tree = local_tree(locale, focus, result.measure, result.builder, 14, colours[locale.name])
        parts += [f"<div><h3>{escape(locale.name)}</h3>", tree, "</div>"]
    return [*parts, "</div>"]


def comparison_report(result: Comparison) -> str:
    """A comparison's charts and tables, as one HTML page that opens offline."""
    corpus, settings, diff = result.corpus, result.locales[0].settings, result.tree_diff()
    title = escape(f"{' against '.join(result.names)}: {corpus.title}")
    about = (
        f"Users: {wording.sizes(result.users)}. Band {say_miles(settings.band)}, alpha {settings.alpha:g}, "
        f"{settings.decay} decay, shrinkage {settings.shrink:g}, {result.measure}, {result.builder}."
    )
    caution = "This corpus is simulated: it shows how the method works, and nothing about real places."
    parts = [
        f"<h1>{title}</h1>",
        _paragraph(caution, "lead") if corpus.simulated else "",
        _paragraph(result.headline, "lead"),
        _paragraph(about),
        *(_findings(result) if len(result.differences) else []),
        f"<h2>Tags that mean something else</h2>{_table(result.shifts())}",
        f"<h2>Tags that are more common in one place</h2>{_table(result.more_common)}",
        f"<h2>Tags that changed parent</h2>{_paragraph(wording.agreement(diff))}{_table(diff.changes)}",
    ]
    numbers, config = count(), {"displayModeBar": False, "responsive": True}
    body = "\n".join(
        part
        if isinstance(part, str)
        else part.to_html(config, full_html=False, include_plotlyjs=False, div_id=f"chart-{next(numbers)}")
        for part in parts
    )
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{_STYLE}</style><script>{get_plotlyjs()}</script></head>"
        f"<body>{body}</body></html>\n"
    )
