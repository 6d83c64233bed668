"""Explore: what do tags mean here?"""

import pandas as pd
import streamlit as st

from lsprof.charts.predictions import prediction_bars
from lsprof.charts.similarity import similarity_bars
from lsprof.charts.style import place_colours
from lsprof.contrast.intervals import similarity_intervals
from lsprof.contrast.tree_diff import moved_parents
from lsprof.contrast.wording import TREE_KEY
from lsprof.dashboard import controls, maps, panels, pickers, text, tree_panel, url
from lsprof.dashboard.desk import Desk, current_desk
from lsprof.folksonomy.locale import Locale
from lsprof.geo.distance import say_miles
from lsprof.geo.place import Place

_MAP_WIDTH_IN_BANDS = 26


def prepare(desk: Desk) -> None:
    """Compute what the first view needs, in the order that it is drawn."""
    locale = desk.locale(desk.example().places[0], desk.defaults())
    desk.main_places()
    desk.density()
    moved_parents(locale, [desk.example().tag])
    desk.profiler(desk.defaults()).predict(user=desk.example_user())


def show() -> None:
    desk = current_desk()
    with st.container():
        settings, method = controls.read_settings(), controls.read_method()
        with st.spinner("Looking through the corpus. The very first start also compiles the engine, once."):
            example = desk.example()
    where, tree, rest = st.columns([1.12, 1, 1], gap="medium")
    with where:
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
            with st.container():
                place = pickers.place_box(
                    desk, "Click the map, or search for a place", example.places[0], resets=["skip"]
                )
            controls.expert_settings(settings, method, with_zone=False)
        locale, map_slot = desk.locale(place, settings), st.container()
        with st.container(horizontal=True, gap="medium"):
            controls.band_slider(settings)
            controls.alpha_slider(settings)
        controls.curve(settings)
    with rest:
        bars_slot, user_slot = st.container(gap="xsmall"), st.container(gap="xsmall")
    with bars_slot:
        bars_header, boxes = st.container(), st.container(horizontal=True, wrap=False, gap="xsmall")
    with boxes:
        partners_slot = st.container()
        others = [other for other in example.places if other != place][:1]
        with st.container():
            pinned = [
                pin for pin in pickers.places_box(desk, "Beside", others, "pin", most=4) if pin != place
            ]
    colours = place_colours([locale.name, *(pin.name for pin in pinned)])
    with map_slot:
        _map(desk, locale, pinned, colours)
    with tree:
        tag = _tree(desk, locale, method, example.tag, colours[locale.name])
    with partners_slot:
        partners = pickers.tags_box(
            desk, "Paired with", _partners(desk, locale, tag, method[0]), "with", most=6
        )
    with bars_slot:
        bars = _bars(desk, [locale.place, *pinned, None], locale, tag, partners, method[0])
        if partners:
            panels.chart("similarity", similarity_bars(bars, colours), "Similarity of tag pairs by place")
    with bars_header:
        panels.header(f"What goes with {tag}", "similarity", bars)
    with user_slot:
        _user(desk, locale, colours[locale.name])


def view_around(place: Place | None, band: float) -> dict[str, float]:
    return maps.view_of([place] if place else [], _MAP_WIDTH_IN_BANDS * band)


def _map(desk: Desk, locale: Locale, pinned: list[Place], colours: dict[str, str]) -> None:
    here, band = [locale.place] if locale.place else [], locale.settings.band
    dots = desk.remember(
        ("dots", locale.place, locale.settings), desk.density().dots, locale.place, locale.settings
    )
    layers = [maps.user_dots(dots), maps.rings([*here, *pinned], band, colours)]
    maps.draw(
        "explore",
        layers,
        view_around(locale.place, band),
        lambda at: url.write(at=at, skip=None),
        height=405,
    )
    users, share = locale.evidence()
    if locale.place is None:
        text.plain("This is the global model: all {} users count in full.", f"{users:,}")
    elif users:
        counted = f"{users:,} user{'s' * (users > 1)}"
        text.plain(
            f"{{}} within {say_miles(band)} (the ring), with {{}} of the weight.", counted, f"{share:.0%}"
        )
    else:
        nearest = locale.nearest_place_with_data()
        text.notice(f"Nobody is within {say_miles(band)} of here, so this is mostly the global picture.")
        st.button(
            "Go to the nearest place with data",
            on_click=url.write,
            kwargs={"at": pickers.place_key(nearest)},
        )
        text.small("That is {}.", nearest)
    text.small("Dots are groups of users: larger with more users, bluer with more weight.")


def _tree(desk: Desk, locale: Locale, method: tuple[str, str], default_tag: str, colour: str) -> str:
    panels.header(f"The tree of tags: {locale.name}", "tree", lambda: locale.folksonomy(*method).to_frame())
    label = "Search for a tag, or click one below"
    tag = pickers.tag_box(desk, label, default_tag, resets=tree_panel.OF_THE_FOCUS)
    tree_panel.draw("tree", locale, method, tag, colour, rows=24)
    text.small(f"{TREE_KEY} +N counts the tags below one.")
    return tag


def _partners(desk: Desk, locale: Locale, tag: str, measure: str) -> list[str]:
    """The discovered pairs for the opening tag, and otherwise the tag's nearest neighbours here."""
    example = desk.example()
    if tag == example.tag and len(example.pairs) > 1:
        return [partner for _, partner in example.pairs]
    key = ("neighbours", locale.place, locale.settings, tag, measure)
    return desk.remember(key, locale.neighbours, tag, measure, 2)["tag"].tolist()


def _bars(
    desk: Desk, places: list[Place | None], here: Locale, tag: str, partners: list[str], measure: str
) -> pd.DataFrame:
    pairs = tuple((tag, partner) for partner in partners)

    def bars_at(place: Place | None) -> pd.DataFrame:
        return similarity_intervals([desk.locale(place, here.settings)], pairs, measure)

    keys = {place: ("bars", place, here.settings, pairs, measure) for place in places}
    return pd.concat([desk.remember(key, bars_at, place) for place, key in keys.items()], ignore_index=True)


def _user(desk: Desk, locale: Locale, colour: str) -> None:
    heading = st.container()
    user = pickers.user_box(
        desk, "User", desk.example_user(), locale.in_band if locale.in_band.any() else None
    )
    with st.spinner("Training the ranker, once for these settings"):
        predictions = desk.profiler(locale.settings).predict(user=user, at=locale.place or "global")
    seen, reasons = desk.corpus.profile(user)["tag"].tolist(), predictions["because"].dropna().tolist()
    text.chips("Known for", dict.fromkeys([*reasons, *seen]), most=7)
    with heading:
        panels.header("A user's missing tags, predicted here", "predictions", predictions)
    if predictions.empty:
        text.plain("This user already has every tag.")
    else:
        panels.chart("predictions", prediction_bars(predictions, colour), "The user's predicted tags")
