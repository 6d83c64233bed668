"""Compare: what is typical of these places, how do their pairs and trees differ, and what is real?"""

import streamlit as st

from lsprof import Comparison, charts, compare, contrast
from lsprof.dashboard import controls, layers, maps, panels, pickers, text, url
from lsprof.dashboard.corpora import current_session
from lsprof.dashboard.views import compare_lists, compare_pairs
from lsprof.dashboard.views.grouping import grouping_box, who_was_counted
from lsprof.errors import InputError
from lsprof.geo import Region
from lsprof.session import CorpusSession
from lsprof.settings import Settings

_VIEW_IN_BANDS = 12


def show() -> None:
    session = current_session()
    settings, view = controls.settings(session), url.current()
    where, findings = st.columns([1, 1.9], gap="medium")
    with where:
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
            with st.container():
                has_areas = view.at is None and bool(session.geography.areas)
                by = grouping_box(session, "Compare", has_areas, "The places below")
            controls.expert_settings(settings, with_method=True)
        places = [] if by else _places(session, settings)
    key = (
        "comparison",
        tuple(places),
        by,
        settings,
        settings.unit,
        view.measure,
        view.builder,
        view.count_repeats,
    )
    try:
        method = {"measure": view.measure, "builder": view.builder, "count_repeats": view.count_repeats}
        result = session.remember(key, compare, session.corpus, places, settings, by=by, **method)
    except InputError as error:
        with where:
            _map_of_places(session, places, settings)
        with findings:
            text.notice(str(error) if by or places else "Add a place, or choose a kind of place to compare.")
        return
    panels.show_places(result.sample.regions, settings)
    with findings:
        _typical(result)
    with where:
        if by:
            _map_of_areas(session, result)
        else:
            _map_of_places(session, places, settings)
        who_was_counted(result.typical)
    st.divider()
    compare_pairs.show(session, result, places)
    st.divider()
    compare_lists.show(session, key, result)


def _places(session: CorpusSession, settings: Settings) -> list[Region]:
    """The chosen places that have users, with a notice for each that has none."""
    places = pickers.places_box(
        session, "Add places: search, or click the map", session.example().places, "at"
    )
    key = ("empty places", tuple(places), settings.band, settings.unit)
    empty = session.remember(key, contrast.empty_places, session.corpus, places, settings) if places else {}
    for reason in empty.values():
        text.notice(reason)
    if len(places) == 1 and not empty:
        text.small("One place is compared with everywhere else.")
    return [place for place in places if place not in empty]


def _map_of_places(session: CorpusSession, places: list[Region], settings: Settings) -> None:
    def add(at: str) -> None:
        url.change(at=tuple(dict.fromkeys([*map(pickers.place_key, places), at])))

    colours = charts.place_colours(place.name for place in places)
    drawn = [
        *layers.users(session, None, settings, faded=True),
        *layers.places(session, places, settings, colours),
    ]
    bounds = maps.around(session, places, settings, _VIEW_IN_BANDS * settings.band)
    legend = {place.name: colours[place.name] for place in places}
    maps.draw("compare", drawn, bounds, add, height=300, legend=legend, about="The places compared")


def _map_of_areas(session: CorpusSession, result: Comparison) -> None:
    sample = result.sample
    colouring, leading = charts.colour_leading_tags(result.typical), result.typical.leading_tags
    areas = {region: name for region, name in zip(sample.regions, sample.names, strict=True) if region}
    # Where names would overlap, those of the places with a finding are shown.
    drawn = layers.outlines(
        session,
        sorted(areas, key=lambda area: areas[area] not in leading),
        sample.settings,
        fills={area.name: fill for area, fill in zip(areas, colouring.fills, strict=False)},
        labels={area.name: f"{name}: {leading.get(name, 'nothing typical')}" for area, name in areas.items()},
    )
    about = "Each place's most distinctive tag"
    maps.draw("compare-areas", drawn, maps.whole(session), height=380, legend=colouring.key, about=about)
    panels.chart("areas-legend", colouring.legend("place"), about)


def _typical(result: Comparison) -> None:
    with st.spinner("Finding what is typical"):
        typical = result.typical
    found = typical.to_frame()
    text.lead(typical.headline)
    if found.empty:
        return
    panels.header(contrast.TITLES["common"], "typical", contrast.shares_table(found))
    figure, key = charts.typical_chart(typical)
    panels.chart("typical", figure, "The tags that are typical of each place")
    text.small(f"{key} {typical.summary} {contrast.TYPICAL_KEY}")
