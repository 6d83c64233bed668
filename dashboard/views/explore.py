"""Explore: what do tags mean here?"""

import pandas as pd
import streamlit as st

import lsprof
from lsprof import Locale, charts
from lsprof.contrast import similarity_intervals
from lsprof.dashboard import controls, navigation, panels, pickers, text, tree_panel, url
from lsprof.dashboard.corpora import current_session
from lsprof.dashboard.views import explore_map
from lsprof.geo import Region
from lsprof.session import CorpusSession, is_first_start

_MOST_PINNED = 4
_MOST_PARTNERS = 6
_FIRST_START = "The very first start compiles the engine and trains a ranker. Later starts skip both."


def show() -> None:
    session, view = current_session(), url.current()
    settings, method = controls.settings(session), (view.measure, view.builder)
    where, tree, rest = st.columns([1.12, 1, 1], gap="medium")
    with tree, st.container(), st.spinner("Looking for what differs most between the main places"):
        example = session.example()
    with where:
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
            with st.container():
                place = pickers.place_box(session, "Click the map, or search for a place", example.places[0])
            controls.expert_settings(settings, with_method=True, with_zone=False)
        locale, map_slot = session.locale(place, settings), st.container(gap="xsmall")
        with st.container(horizontal=True, gap="medium"):
            controls.band_slider(settings)
            controls.alpha_slider()
        controls.curve(settings)
    panels.show_places([place], settings)
    with rest:
        waiting = st.empty()
        if is_first_start():
            waiting.info(_FIRST_START)
        bars_slot, user_slot = st.container(gap="xsmall"), st.container(gap="xsmall")
    with bars_slot:
        bars_header, boxes = st.container(), st.container(horizontal=True, wrap=False, gap="xsmall")
    with boxes:
        partners_slot = st.container()
        with st.container():
            pinned = _pinned(session, place)
    colours = charts.place_colours([locale.name, *(pin.name for pin in pinned)])
    with map_slot:
        explore_map.show(session, locale, pinned, colours)
    with tree:
        tag = _tree(session, locale, method, colours[locale.name])
    with partners_slot:
        usual = _partners(session, locale, tag, view.measure)
        partners = pickers.tags_box(session, "Paired with", usual, "partners", _MOST_PARTNERS)
    bars = _bars(session, [place, *pinned, None], settings, [(tag, each) for each in partners], view.measure)
    with bars_header:
        panels.header(f"What goes with {tag}", "similarity", bars, {"tag_a": "tag", "tag_b": "paired with"})
    if partners:
        with bars_slot:
            places = panels.describe_places([place, *pinned], settings)
            figure = charts.similarity_bars(bars, colours)
            panels.chart("similarity", figure, "Similarity of tag pairs by place", place=places)
    elif not usual:
        with bars_slot:
            text.plain("No user here has {} together with another tag.", tag)
    with user_slot:
        _user(session, locale, colours[locale.name])
    waiting.empty()


def _pinned(session: CorpusSession, place: Region | None) -> list[Region]:
    """The places beside this one: unless the visitor chose, those being compared, or the example's other."""
    compared = pickers.compared_places(session)[1:] or [p for p in session.example().places if p != place][:1]
    pinned = pickers.places_box(session, "Beside", compared, "pin", _MOST_PINNED)
    return [pin for pin in pinned if pin != place]


def _tree(session: CorpusSession, locale: Locale, method: tuple[str, str], colour: str) -> str:
    panels.header(f"The tree of tags: {locale.name}", "tree", lambda: locale.folksonomy(*method).to_frame())
    tag = pickers.tag_box(session, "Search for a tag, or click one below", _usual_tag(session, locale))
    tree_panel.switch()
    tree_panel.draw("tree", locale, method, tag, colour, rows=22)
    tree_panel.key()
    return tag


def _usual_tag(session: CorpusSession, locale: Locale) -> str:
    """The example's tag, unless the place has users and none of them has it."""
    tag = session.example().tag
    if locale.in_band.any() and not (locale.in_band & locale.carries(tag)).any():
        return session.corpus.tags[int(locale.weighted_users.argmax())]
    return tag


def _partners(session: CorpusSession, locale: Locale, tag: str, measure: str) -> list[str]:
    """The discovered pairs for the opening tag, and otherwise the tag's nearest neighbours here."""
    example = session.example()
    if tag == example.tag and len(example.pairs) > 1:
        return [partner for _, partner in example.pairs]
    key = ("neighbours", locale.place, locale.settings, tag, measure)
    return session.remember(key, locale.neighbours, tag, measure, 2)["tag"].tolist()


def _bars(
    session: CorpusSession,
    places: list[Region | None],
    settings: lsprof.Settings,
    pairs: list[tuple[str, str]],
    measure: str,
) -> pd.DataFrame:
    def bars_at(place: Region | None) -> pd.DataFrame:
        return similarity_intervals([session.locale(place, settings)], pairs, measure)

    keys = {place: ("bars", place, settings, tuple(pairs), measure) for place in places}
    return pd.concat(
        [session.remember(key, bars_at, place) for place, key in keys.items()], ignore_index=True
    )


def _user(session: CorpusSession, locale: Locale, colour: str) -> None:
    if session.corpus.tags_per_user.max() == 1:
        text.plain("Every user has one tag, so none can be predicted from another.")
        navigation.link("compare", "See what is typical of each place →")
        return
    heading, local_users = st.container(), locale.in_band if locale.in_band.any() else None
    user = pickers.user_box(session, "User", session.example_user(locale), local_users)
    with st.container(), st.spinner("Training the ranker, once for these settings"):
        predictions = session.profiler(locale.settings).predict(user=user, at=locale.place or "global")
    seen, reasons = session.corpus.profile(user)["tag"].tolist(), predictions["because"].dropna().tolist()
    text.chips("Known for", dict.fromkeys([*reasons, *seen]), most=7)
    with heading:
        panels.header("A user's missing tags, predicted here", "predictions", predictions)
    if predictions.empty:
        text.plain("This user already has every tag.")
        return
    whose = f"User {user}, as if in {panels.describe_places([locale.place], locale.settings)}"
    panels.chart(
        "predictions", charts.prediction_bars(predictions, colour), "The user's predicted tags", place=whose
    )
