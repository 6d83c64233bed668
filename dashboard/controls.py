"""The controls that several pages share. Each reads the URL, draws its widget and returns the value."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from lsprof.charts.similarity import weight_curve
from lsprof.dashboard import panels, url
from lsprof.dashboard.desk import Desk
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.place import Place
from lsprof.geo.search import GLOBAL, find_place
from lsprof.settings import BUILDERS, DECAYS, MEASURES, Settings

MEASURE_NAMES = {
    "mconf": "Modified confidence",
    "cosine": "Cosine",
    "rbf": "RBF kernel",
    "pmi": "Mutual information",
}
BUILDER_NAMES = {
    "ms": "Most similar parent",
    "sc": "Keep the structure",
    "sc-exact": "Keep the structure, exactly",
}

_BANDS = (1.0, 2.0, 5.0, 10.0, 15.0, 25.0, 35.0, 50.0, 75.0, 100.0, 150.0, 250.0, 500.0, 1000.0)
_MOST_TAG_OPTIONS = 3000
_USER_OPTIONS = 60
_HOME_TOWN_MILES = 10


def read_settings() -> Settings:
    return Settings(
        band=url.read_number("band", 0.1, 12_500, Settings.band),
        alpha=url.read_number("alpha", 0, 6, Settings.alpha),
        decay=url.read_choice("decay", DECAYS, Settings.decay),
        shrink=url.read_number("shrink", 0, 1000, Settings.shrink),
    )


def read_method() -> tuple[str, str]:
    """The measure and the builder."""
    return url.read_choice("measure", MEASURES, "mconf"), url.read_choice("builder", BUILDERS, "sc")


def band_slider(settings: Settings) -> None:
    st.select_slider(
        "How far counts as local",
        sorted({*_BANDS, settings.band}),
        format_func="{:g} miles".format,
        help="The band of the paper's zone of indifference: everyone inside it counts in full.",
        **url.bound("band", settings.band),
    )


def alpha_slider(settings: Settings) -> None:
    help_text = "The paper's alpha. At 0, location is ignored."
    st.slider(
        "How fast the rest fade", 0.0, 6.0, step=0.25, help=help_text, **url.bound("alpha", settings.alpha)
    )


def curve(settings: Settings) -> None:
    panels.chart("weights", weight_curve(settings), "A user's weight against distance from the place")


def expert_settings(
    settings: Settings, method: tuple[str, str] | None = None, with_zone: bool = True
) -> None:
    """The folded-away settings; `with_zone` includes the band and alpha, for pages that do not show them."""
    with st.popover("Settings", icon=":material/tune:"):
        if with_zone:
            band_slider(settings)
            alpha_slider(settings)
        st.radio("Shape of the fade", DECAYS, horizontal=True, **url.bound("decay", settings.decay))
        st.number_input(
            "Trust in the global picture, in users",
            0.0,
            1000.0,
            step=1.0,
            format="%g",
            help="Shrinkage: thin local evidence is pulled toward the global value. 0 is the paper's method.",
            **url.bound("shrink", settings.shrink),
        )
        if method:
            measure, builder = method
            st.selectbox(
                "Similarity", MEASURES, format_func=MEASURE_NAMES.__getitem__, **url.bound("measure", measure)
            )
            st.selectbox(
                "Tree builder",
                BUILDERS,
                format_func=BUILDER_NAMES.__getitem__,
                **url.bound("builder", builder),
            )


def named_place(given: str) -> Place | None:
    """`find_place`, with bare coordinates named after a town that is close."""
    place = find_place(given)
    if place and not any(map(str.isalpha, place.name)):
        near = gazetteer().name_near(place.lat, place.lon)
        return Place(f"{place.name} ({near})", place.lat, place.lon) if near.startswith("near") else place
    return place


def home_area(lat: float, lon: float) -> Place | None:
    """A stand-in for a user's exact position, which pages never show: the town, or the point to a few miles."""
    row = gazetteer().largest_near(lat, lon, _HOME_TOWN_MILES)
    return named_place(f"{lat:.1f}, {lon:.1f}") if row is None else gazetteer().place(row)


def place_key(place: Place | None) -> str:
    """The text that `named_place` turns back into the place."""
    if place is None:
        return GLOBAL
    return f"{place.lat:.4f}, {place.lon:.4f}" if "©" in place.name else place.name.split(" (near ")[0]


def place_options(desk: Desk, chosen: Sequence[Place | None] = ()) -> list[str]:
    return list(dict.fromkeys(map(place_key, [*chosen, *desk.main_places()])))


def place_box(
    desk: Desk, label: str, default: Place | None, name: str = "at", resets: Sequence[str] = ()
) -> Place | None:
    place = url.read(name, named_place, default)
    st.selectbox(
        label,
        [*place_options(desk, [place]), *([GLOBAL] if place else [])],
        accept_new_options=True,
        filter_mode="prefix",
        help="Choose one, or type any town or LAT,LON and press Enter.",
        **url.bound(name, place_key(place), resets),
    )
    return place


def places_box(desk: Desk, label: str, default: list[Place], name: str, most: int = 6) -> list[Place]:
    places = [place for place in url.read_all(name, named_place, [*default]) if place][:most]
    st.multiselect(
        label,
        place_options(desk, places),
        accept_new_options=True,
        filter_mode="prefix",
        max_selections=most,
        select_all=False,
        placeholder="Choose, or type any town",
        **url.bound(name, list(dict.fromkeys(map(place_key, places)))),
    )
    return places


def tag_options(desk: Desk, chosen: Sequence[str] = ()) -> list[str]:
    """The commonest tags, for a box that also accepts any other as typed."""
    commonest = np.argsort(-desk.corpus.users_per_tag, kind="stable")[:_MOST_TAG_OPTIONS]
    return list(dict.fromkeys([*chosen, *(desk.corpus.tags[column] for column in commonest)]))


def known_tag(desk: Desk, given: str) -> str:
    return desk.corpus.tags[desk.corpus.tags.column(given)]


def tag_box(desk: Desk, label: str, default: str, name: str = "tag", resets: Sequence[str] = ()) -> str:
    tag = url.read(name, lambda given: known_tag(desk, given), default)
    options = tag_options(desk, [tag])
    st.selectbox(
        label, options, accept_new_options=True, filter_mode="contains", **url.bound(name, tag, resets)
    )
    return tag


def tags_box(desk: Desk, label: str, default: list[str], name: str, most: int | None = None) -> list[str]:
    tags = url.read_all(name, lambda given: known_tag(desk, given), default)[:most]
    st.multiselect(
        label,
        tag_options(desk, tags),
        accept_new_options=True,
        filter_mode="contains",
        max_selections=most,
        select_all=False,
        placeholder="Choose tags",
        **url.bound(name, tags),
    )
    return tags


def user_box(
    desk: Desk, label: str, default: str, among: np.ndarray | None = None, resets: Sequence[str] = ()
) -> str:
    """A user's id. Typed text that is no id or name searches both, and offers its matches."""
    corpus, given = desk.corpus, st.query_params.get("user", "")[:500]
    offers = corpus.search_users(limit=_USER_OPTIONS, among=among)

    def find(given: str) -> str:
        nonlocal offers
        try:
            return corpus.users["user"].iloc[corpus.row(given)]
        except ValueError:
            if (matches := desk.remember(("users", given), corpus.search_users, given, _USER_OPTIONS)).empty:
                raise
            offers = matches
            return matches["user"].iloc[0]

    user = url.read("user", find, default) if given else default

    def describe(user: str) -> str:
        row = corpus.row(user)
        about = corpus.users.iloc[row]
        return " · ".join(
            filter(None, [about["name"] or user, about["place"], f"{corpus.tags_per_user[row]} tags"])
        )

    labels = {each: describe(each) for each in dict.fromkeys([user, *offers["user"]])}
    if len(set(labels.values())) < len(labels):
        labels = {each: f"{words} · {each}" for each, words in labels.items()}
    st.selectbox(
        label,
        list(labels),
        format_func=lambda each: labels.get(each, each),
        accept_new_options=True,
        filter_mode="contains",
        help="Choose one, or type part of any name or id and press Enter.",
        **url.bound("user", user, resets),
    )
    return user
