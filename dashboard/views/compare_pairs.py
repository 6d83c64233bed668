"""The Compare page's pairs that differ, and the bars, users and trees of the chosen one."""

import pandas as pd
import streamlit as st

from lsprof import Comparison, Locale, charts, contrast
from lsprof.dashboard import panels, pickers, text, tree_panel, url
from lsprof.geo import Region
from lsprof.session import CorpusSession

_TREES_ACROSS = 3
_MOST_PARTNERS = 4
_MOST_ROWS = 500
Q_VALUE = st.column_config.NumberColumn(
    format="%.2g", help="The share of chance findings to expect among those this clear."
)


def show(session: CorpusSession, result: Comparison, places: list[Region]) -> None:
    with st.spinner("Testing every pair of tags"):
        is_searched = result.pairs_searched > 0
    if not is_searched:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.heading(contrast.TITLES["pairs"])
            _report_button(result)
        text.plain(result.headline)
        return
    lead = st.container()
    # The chosen pair stands beside the list, so that a click changes something in view.
    ranking, chosen = st.columns([2.3, 1], gap="medium")
    bars, users = st.columns(2, gap="medium")
    with bars:
        heading = st.container()
        tag, partners = _choose_pairs(session, result, places)
        locales = result.tree_locales(tag)
        colours = charts.place_colours(locale.name for locale in locales)
        table = contrast.similarity_intervals(
            locales, [(tag, partner) for partner in partners], result.measure
        )
        with heading:
            panels.header(
                f"What goes with {tag}, with 95% intervals", "similarity", table, contrast.SIMILARITY_HEADINGS
            )
        if partners:
            panels.chart(
                "similarity", charts.similarity_bars(table, colours), "Similarity of tag pairs by place"
            )
            text.small("Similarity also rises where both tags are common. The test sets that aside.")
    narrowed = result.about(tag) if url.current().only else result
    with lead:
        _lead(narrowed)
    with ranking:
        _ranking(narrowed, tag, partners)
    if partners:
        # The rarer tag comes first, as in the list of differences.
        corpus = result.corpus
        first, second = sorted(
            (tag, partners[0]), key=lambda each: corpus.users_per_tag[corpus.tags.column(each)]
        )
        with chosen:
            _shares(result, first, second, colours)
        with users:
            _users(result, first, second)
    _trees(result, locales, tag, colours)


def _choose_pairs(session: CorpusSession, result: Comparison, places: list[Region]) -> tuple[str, list[str]]:
    """The tag and its partners, which the rest of the page follows."""
    example, table = session.example(), result.differences
    opening = example.tag if places == example.places or table.empty else table["tag_a"].iloc[0]
    tag_slot, partners_slot = st.columns([1, 2])
    with tag_slot:
        tag = pickers.tag_box(session, "Tag", opening)
    if (places, tag) == (example.places, example.tag) and len(example.pairs) > 1:
        usual = [partner for _, partner in example.pairs]
    else:
        usual = result.partners(tag)[:2]
        usual = usual or result.tree_locales()[0].neighbours(tag, result.measure, 2)["tag"].tolist()
    with partners_slot:
        return tag, pickers.tags_box(session, "Paired with", usual, "partners", _MOST_PARTNERS)


def _lead(result: Comparison) -> None:
    table = result.differences
    with st.container(horizontal=True, vertical_alignment="center"):
        text.heading(f"{contrast.TITLES['pairs']}: click one" if len(table) else contrast.TITLES["pairs"])
        if len(table):
            panels.download("differences", lambda: contrast.pairs_table(table), "CSV")
        _report_button(result)
        if len(table) or result.only_tag:
            st.toggle("Only the tag chosen below", **url.bound("only"))
    text.plain(result.headline)


def _report_button(result: Comparison) -> None:
    name = "simulated-comparison.html" if result.corpus.simulated else "comparison.html"
    st.download_button(
        "HTML report", lambda: charts.comparison_report(result), name, "text/html", on_click="ignore"
    )


def _rows_of(table: pd.DataFrame, pair: list[str]) -> pd.DataFrame:
    return table[table["tag_a"].isin(pair) & table["tag_b"].isin(pair)]


def _ranking(result: Comparison, tag: str, partners: list[str]) -> None:
    """The ranked pairs, with the row of the chosen pair selected."""
    table = result.differences
    if table.empty:
        return
    shown = table.head(_MOST_ROWS)
    rows = _rows_of(shown, [tag, *partners[:1]]).index.tolist()

    def pick() -> None:
        selection = st.session_state["differences"]["selection"]
        # Streamlit also reports the row that this page itself selected, when another widget changes.
        clicked = [*(cell[0] for cell in selection["cells"]), *set(selection["rows"]) - set(rows)]
        for position in clicked[:1]:
            first, second = shown.iloc[position][["tag_a", "tag_b"]]
            first, second = (second, first) if second == tag else (first, second)
            others = list(dict.fromkeys([second, *result.partners(first)[:2]]))
            url.change(tag=first, partners=others[:_MOST_PARTNERS])

    st.session_state["differences"] = {"selection": {"rows": rows, "columns": [], "cells": []}}
    st.dataframe(
        contrast.readable_pairs(shown),
        hide_index=True,
        height=min(290, 38 + 28 * len(shown)),
        row_height=28,
        column_config={"relation": st.column_config.TextColumn(" "), "q-value": Q_VALUE},
        key="differences",
        on_select=pick,
        selection_mode=["single-row", "single-cell"],
    )
    cut = f" The first {_MOST_ROWS} are shown; the CSV has all." if len(table) > _MOST_ROWS else ""
    text.small(f"{result.summary}{cut} {contrast.PAIRS_KEY}")


def _shares(result: Comparison, tag: str, partner: str, colours: dict[str, str]) -> None:
    shares = result.shares(tag, partner)
    title = f"How many have {partner}, with and without {tag}"
    panels.header(title, "shares", shares, contrast.pair_headings(tag, partner))
    figure = charts.share_gaps(
        shares.set_index("place").filter(colours, axis=0).reset_index(names="place"), tag, colours
    )
    panels.chart("shares", figure, "The share of users with the partner, among the tag's users and the rest")
    rows = _rows_of(result.differences, [tag, partner])
    if rows.empty:
        text.small("This pair was not found to differ beyond chance.")
    elif rows.index[0] > 0:  # the first is the headline above
        text.small(contrast.describe_pair(rows.iloc[0]))


def _users(result: Comparison, tag: str, partner: str) -> None:
    users = result.users_behind(tag, partner).rename(columns=contrast.user_headings(tag, partner))
    panels.header(f"The users with both {tag} and {partner}", "users", users)
    if users.empty:
        text.plain("There are none in these places.")
        return
    # The places take turns, so that each is seen without scrolling.
    turns = users.groupby("place").cumcount().sort_values(kind="stable")
    shown = users.loc[turns.index[:_MOST_ROWS]]
    st.dataframe(shown, hide_index=True, height=min(262, 38 + 28 * len(shown)), row_height=28)
    if len(users) > _MOST_ROWS:
        text.small(f"The {_MOST_ROWS} most labelled of {len(users):,}. Table has them all.")


def _trees(result: Comparison, locales: list[Locale], tag: str, colours: dict[str, str]) -> None:
    method = (result.measure, result.builder)
    tree_panel.switch()
    for position, locale in enumerate(locales):
        if position % _TREES_ACROSS == 0:
            columns = st.columns(min(len(locales), _TREES_ACROSS), gap="medium")
        with columns[position % _TREES_ACROSS]:
            name = f"tree-{position}"
            panels.header(
                f"The tree: {locale.name}", name, lambda own=locale: own.folksonomy(*method).to_frame()
            )
            tree_panel.draw(name, locale, method, tag, colours[locale.name], rows=16)
    tree_panel.key()
    if len(locales) < len(result.names):
        text.small(f"The trees and bars show {len(locales)} of the {len(result.names):,} places.")
