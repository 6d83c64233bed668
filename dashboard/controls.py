"""The settings that several pages share: reading them from the URL, and their widgets."""

import streamlit as st

from lsprof.charts.similarity import weight_curve
from lsprof.dashboard import panels, url
from lsprof.dashboard.desk import current_desk
from lsprof.geo.distance import say_miles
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


def read_settings() -> Settings:
    return Settings(
        band=url.read_number("band", 0.1, 12_500, current_desk().defaults().band),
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
        format_func=say_miles,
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
