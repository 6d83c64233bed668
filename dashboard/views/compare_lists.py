"""The Compare page's ranked lists, and its view of the whole corpus."""

from collections.abc import Hashable
from typing import Any

import pandas as pd
import streamlit as st

from lsprof.charts import comparison_report, likeness_heat_map
from lsprof.contrast import wording
from lsprof.contrast.comparison import Comparison
from lsprof.contrast.overview import Overview
from lsprof.dashboard import panels, text, url
from lsprof.session import CorpusSession
from lsprof.settings import Settings

_MOST_ROWS = 500
_LISTS = {
    "shifts": "Means something else",
    "common": "More common",
    "parents": "Changed parent",
    "tags": "Most local overall",
}
_SHARES = ("share", "other_share")
_SIZE = st.column_config.NumberColumn(format="%.1f")
_Q_VALUE = st.column_config.NumberColumn(
    "q-value", format="%.0e", help="The share of chance findings to expect among those this clear."
)


def _share(title: str) -> Any:
    return st.column_config.NumberColumn(title, format="percent")


def differences(result: Comparison, tag: str, partners: list[str], most_partners: int) -> None:
    """The headline and the ranked pairs, with the row of the chosen pair selected."""
    is_narrowed = url.current().only
    result = result.about(tag) if is_narrowed else result
    table = result.differences
    with st.container(gap=None):
        if table.empty:
            text.lead(result.headline)
        else:
            text.lead("{}", wording.claim(table.iloc[0]))
            text.plain(wording.evidence(table.iloc[0]))
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(table):
            text.heading("Pairs that differ: click one")
            panels.download("differences", table, "CSV")
        _report_button(result)
        if len(table) or is_narrowed:
            st.toggle("Only the tag chosen below", **url.bound("only", is_narrowed))
    if table.empty:
        return
    shown = wording.readable(table.head(_MOST_ROWS))

    def pick() -> None:
        selection = st.session_state["differences"]["selection"]
        # Streamlit also reports the row that this page itself selected, when another widget changes.
        clicked = [*(cell[0] for cell in selection["cells"]), *set(selection["rows"]) - set(rows)]
        for position in clicked[:1]:
            first, second = shown.iloc[position][["tag_a", "tag_b"]]
            first, second = (second, first) if second == tag else (first, second)
            others = list(dict.fromkeys([second, *result.partners(first)[:2]]))
            url.change(tag=first, skip=None, partners=others[:most_partners])

    chosen = [tag, *partners[:1]]
    rows = shown.index[shown["tag_a"].isin(chosen) & shown["tag_b"].isin(chosen)].tolist()
    st.session_state["differences"] = {"selection": {"rows": rows, "columns": [], "cells": []}}
    sizes = [f"{row.difference:.1f} ({row.low:.1f} to {row.high:.1f})" for row in shown.itertuples()]
    titles = {"tag_a": "tag", "tag_b": "goes with", "stronger_in": "more in", "weaker_in": "than in"}
    st.dataframe(
        shown.assign(difference=sizes).drop(columns=["low", "high"]),
        hide_index=True,
        height=min(262, 38 + 28 * len(shown)),
        row_height=28,
        column_config=titles | {"stronger_users": "users", "weaker_users": "users", "q_value": _Q_VALUE},
        key="differences",
        on_select=pick,
        selection_mode=["single-row", "single-cell"],
    )
    cut = f" The first {_MOST_ROWS} are shown; the CSV has all." * (len(table) > _MOST_ROWS)
    text.small(f"{result.summary}{cut} {wording.HOW_TO_READ}")


def _report_button(result: Comparison) -> None:
    name = f"{'simulated-' * result.corpus.simulated}comparison.html"
    st.download_button("HTML report", lambda: comparison_report(result), name, "text/html", on_click="ignore")


def other_lists(session: CorpusSession, key: Hashable, result: Comparison) -> None:
    heading, which = st.container(), url.current().listing
    st.segmented_control(
        "List",
        list(_LISTS),
        format_func=_LISTS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **url.bound("listing"),
    )
    with st.spinner("Working it out"):
        table, about = _list(session, key, result, which)
    with heading:
        panels.header("Single tags", which, table)
    text.small(about)
    if table.empty:
        text.plain("There are none.")
        return
    formats = {name: _share(name.replace("_", " ")) for name in _SHARES}
    formats |= {f"stability_{side}": _share("stability") for side in "ab"}
    formats |= {"shift": _SIZE, "difference": _SIZE, "q_value": _Q_VALUE}
    if which == "parents":
        table = table[
            ["tag", "real", *(f"{n}_{side}" for side in "ab" for n in ("place", "parent", "stability"))]
        ]
        if len(result.locales) == 2:
            titles = {
                f"parent_{side}": locale.name for side, locale in zip("ab", result.locales, strict=True)
            }
            table = table.drop(columns=["place_a", "place_b"]).rename(columns=titles)
    st.dataframe(
        table.head(_MOST_ROWS).round(dict.fromkeys(_SHARES, 3)),
        hide_index=True,
        height=min(346, 38 + 28 * len(table)),
        row_height=28,
        placeholder="(top)",
        column_config={name: name.replace("_", " ") for name in table} | formats,
    )


def _list(session: CorpusSession, key: Hashable, result: Comparison, which: str) -> tuple[pd.DataFrame, str]:
    if which == "shifts":
        return session.remember(
            (key, which), result.shifts
        ), "Tags whose partners differ most between these places."
    if which == "common":
        return (
            result.more_common,
            "Tags that more users have in one place. They may mean the same everywhere.",
        )
    if which == "parents":
        return result.tree_diff().changes, wording.agreement(result.tree_diff())
    tags = _overview(session, result.locales[0].settings).location_dependent_tags
    return (
        tags,
        "Tags whose partners differ most among the corpus's main cities, with the largest difference.",
    )


def _overview(session: CorpusSession, settings: Settings) -> Overview:
    return session.remember(("overview", settings.band), Overview, session.corpus, settings)


def cities(session: CorpusSession, settings: Settings) -> None:
    likeness = _overview(session, settings).likeness
    panels.header("How alike the main cities are", "likeness", likeness.reset_index(names="place"))
    if likeness.notna().sum().sum() > len(likeness):
        panels.chart("likeness", likeness_heat_map(likeness), "A heat map of how alike each two cities are")
        text.small("The correlation of their similarities among common tags. Blank: too few users to say.")
    else:
        text.plain("This corpus has no two places with enough users to say.")
