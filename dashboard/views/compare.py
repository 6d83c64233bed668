"""Compare: how do these places differ, and which differences are real?"""

import streamlit as st

from lsprof.charts.differences import share_gaps
from lsprof.charts.similarity import similarity_bars
from lsprof.charts.style import place_colours
from lsprof.contrast import wording
from lsprof.contrast.comparison import MOST_PLACES, Comparison, compare
from lsprof.dashboard import controls, layers, maps, panels, pickers, text, tree_panel, url
from lsprof.dashboard.corpora import current_session
from lsprof.dashboard.views import compare_lists
from lsprof.errors import InputError
from lsprof.folksonomy.locale import Locale
from lsprof.geo.distance import say_miles
from lsprof.geo.place import Place
from lsprof.session import CorpusSession
from lsprof.settings import Settings

_TREES_ACROSS = 3
_MOST_PARTNERS = 4
_MOST_USERS_SHOWN = 500


def show() -> None:
    session = current_session()
    with st.container():
        settings, (measure, builder) = (
            controls.settings(session),
            (url.current().measure, url.current().builder),
        )
    where, findings = st.columns([1, 2.3], gap="medium")
    with where:
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
            with st.container():
                label = "Add places: search, or click the map"
                places = pickers.places_box(session, label, session.example().places, "at", MOST_PLACES)
            controls.expert_settings(settings, with_method=True)
        _map(session, places, settings)
    try:
        with findings, st.spinner("Testing every pair of tags"):
            key = ("comparison", tuple(places), settings, measure, builder)
            result = session.remember(
                key, compare, session.corpus, places, settings, measure=measure, builder=builder
            )
    except InputError as error:
        with findings:
            text.notice(str(error))
        return
    with where:
        text.small(f"Users within {say_miles(settings.band)}: {wording.sizes(result.users)}.")

    bars, users = st.columns([1, 1], gap="medium")
    with bars:
        tag, partners = _bars(session, result, places)
    with findings:
        compare_lists.differences(result, tag, partners, _MOST_PARTNERS)
    with users:
        if partners:
            _users(result, tag, partners[0])
    for start in range(0, len(result.locales), _TREES_ACROSS):
        columns = st.columns(min(len(result.locales), _TREES_ACROSS), gap="medium")
        for position, column in zip(range(start, len(result.locales)), columns, strict=False):
            with column:
                _tree(result, position, tag)
    text.small(f"{wording.TREE_KEY} Click a tag to centre every tree on it.")
    compare_lists.other_lists(session, key, result)
    with st.container(width=640):
        compare_lists.cities(session, settings)


def _colours(locales: list[Locale]) -> dict[str, str]:
    return place_colours(locale.name for locale in locales)


def _map(session: CorpusSession, places: list[Place], settings: Settings) -> None:
    def add(at: str) -> None:
        if len(places) < MOST_PLACES:
            url.change(at=(*map(pickers.place_key, places), at))
        else:
            st.toast(f"{MOST_PLACES} places is the most: remove one first.")

    colours = place_colours(place.name for place in places)
    drawn = [
        *layers.users(session, None, settings, faded=True),
        *layers.places(session, places, settings, colours),
    ]
    maps.draw("compare", drawn, maps.around(session, places, settings, 20 * settings.band), add, height=340)


def _bars(session: CorpusSession, result: Comparison, places: list[Place]) -> tuple[str, list[str]]:
    """Choose the tag and its partners, which the rest of the page follows, and draw their similarities."""
    heading, example, table = st.container(), session.example(), result.differences
    opening = example.tag if places == example.places or table.empty else table["tag_a"].iloc[0]
    tag_slot, partners_slot = st.columns([1, 2])
    with tag_slot:
        tag = pickers.tag_box(session, "Tag", opening)
    if (places, tag) == (example.places, example.tag) and len(example.pairs) > 1:
        usual = [partner for _, partner in example.pairs]
    else:
        usual = (
            result.partners(tag)[:2] or result.locales[0].neighbours(tag, result.measure, 2)["tag"].tolist()
        )
    with partners_slot:
        partners = pickers.tags_box(session, "Paired with", usual, "partners", _MOST_PARTNERS)
    bars = result.similarities([(tag, partner) for partner in partners])
    with heading:
        panels.header(f"What goes with {tag}, with 95% intervals", "similarity", bars)
    if partners:
        figure = similarity_bars(bars, _colours(result.locales))
        panels.chart("similarity", figure, "Similarity of tag pairs by place")
        text.small(
            "Similarity also rises where both tags are common. The test sets that aside: it asks how much "
            "more often the tag's users have the partner than other users do."
        )
    return tag, partners


def _users(result: Comparison, tag: str, partner: str) -> None:
    # The rarer tag comes first, as in the list of differences.
    corpus = result.corpus
    tag, partner = sorted((tag, partner), key=lambda each: corpus.users_per_tag[corpus.tags.column(each)])
    shares, users = result.shares(tag, partner), result.users_behind(tag, partner)
    panels.header(f"How many have {partner}, with and without {tag}", "shares", shares)
    figure = share_gaps(shares, tag, _colours(result.locales))
    panels.chart("shares", figure, "The share of users with the partner, among the tag's users and the rest")
    table = result.differences
    rows = table[table["tag_a"].isin([tag, partner]) & table["tag_b"].isin([tag, partner])]
    text.small(
        wording.evidence(rows.iloc[0]) if len(rows) else "This pair was not found to differ beyond chance."
    )
    panels.header(f"The users with both {tag} and {partner}", "users", users)
    if users.empty:
        text.plain("There are none in these places.")
    else:
        # The places take turns, so that each is seen without scrolling.
        turns = users.groupby("place").cumcount().sort_values(kind="stable")
        shown = users.loc[turns.index[:_MOST_USERS_SHOWN]]
        titles = {"count_a": tag, "count_b": partner}
        st.dataframe(
            shown, hide_index=True, height=min(150, 38 + 28 * len(shown)), row_height=28, column_config=titles
        )
    if len(users) > _MOST_USERS_SHOWN:
        text.small(f"The {_MOST_USERS_SHOWN} most labelled of {len(users):,}. Table has them all.")


def _tree(result: Comparison, position: int, tag: str) -> None:
    locale, method = result.locales[position], (result.measure, result.builder)
    panels.header(
        f"The tree: {locale.name}", f"tree-{position}", lambda: locale.folksonomy(*method).to_frame()
    )
    tree_panel.draw(f"tree-{position}", locale, method, tag, _colours(result.locales)[locale.name], rows=13)
