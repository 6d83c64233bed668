"""The Compare page's lists of single tags, and its view of the whole corpus."""

from collections.abc import Hashable

import pandas as pd
import streamlit as st

from lsprof import Comparison, Overview, charts, contrast
from lsprof.dashboard import panels, text, url
from lsprof.dashboard.views.compare_pairs import Q_VALUE
from lsprof.session import CorpusSession
from lsprof.settings import Settings

_MOST_ROWS = 500
_LISTS = ("common", "shifts", "parents", "tags")
_SIZE = st.column_config.NumberColumn(format="%.1f")
_FORMATS = dict.fromkeys(contrast.PERCENTAGES, st.column_config.NumberColumn(format="percent"))
_FORMATS |= {
    "what differs": st.column_config.TextColumn(width=900),
    "shift": _SIZE,
    "difference": _SIZE,
    "q-value": Q_VALUE,
}


def show(session: CorpusSession, key: Hashable, result: Comparison) -> None:
    _single_tags(session, key, result)
    with st.container(width=640):
        _cities(session, result.sample.settings)


def _single_tags(session: CorpusSession, key: Hashable, result: Comparison) -> None:
    heading = st.container()
    which = url.current().listing or ("shifts" if len(result.differences) else "common")
    st.segmented_control(
        "List",
        _LISTS,
        format_func=contrast.TITLES.__getitem__,
        required=True,
        label_visibility="collapsed",
        **url.bound("listing", which),
    )
    with st.spinner("Working it out"):
        table, about = session.remember((key, which), _list, session, result, which)
    with heading:
        panels.header("Single tags", which, table)
    cut = (
        f" The first {_MOST_ROWS} of {len(table):,} rows; Table has them all."
        if len(table) > _MOST_ROWS
        else ""
    )
    text.small(about + cut)
    if len(table):
        shown = table.head(_MOST_ROWS).round(dict.fromkeys(contrast.PERCENTAGES, 3))
        height = min(346, 38 + 28 * len(shown))
        st.dataframe(shown, hide_index=True, height=height, row_height=28, column_config=_FORMATS)


def _list(session: CorpusSession, result: Comparison, which: str) -> tuple[pd.DataFrame, str]:
    """The table, and what it is or why it is empty."""
    if which == "common":
        table = contrast.shares_table(result.typical.to_frame())
        return table, result.typical.summary if len(table) else result.typical.headline
    if which == "shifts":
        table = contrast.shifts_table(result.shifts(neighbours=False))
        return table, "Every tag whose partners differ between these places." if len(
            table
        ) else result.headline
    if which == "parents":
        diff = result.tree_diff()
        return contrast.parents_table(diff.changes), contrast.describe_agreement(diff)
    overview = _overview(session, result.sample.settings)
    table = contrast.local_tags_table(overview.location_dependent_tags)
    about = "Tags whose partners differ most among the corpus's main cities, with the largest difference."
    return table, about if len(table) else overview.why_none


def _overview(session: CorpusSession, settings: Settings) -> Overview:
    return session.remember(("overview", settings.band), Overview, session.corpus, settings)


def _cities(session: CorpusSession, settings: Settings) -> None:
    likeness = _overview(session, settings).likeness
    if likeness.notna().sum().sum() > len(likeness):
        panels.header("How alike the main cities are", "likeness", likeness.reset_index(names="place"))
        figure = charts.likeness_heat_map(likeness)
        panels.chart(
            "likeness", figure, "A heat map of how alike each two cities are", place="The main cities"
        )
        text.small("The correlation of their similarities among common tags. Blank: too few users to say.")
