"""The settings that several pages share, and their widgets."""

from dataclasses import replace

import streamlit as st

from lsprof import charts
from lsprof.dashboard import panels, upload_labels, url
from lsprof.dashboard.corpora import current_session
from lsprof.session import CorpusSession
from lsprof.settings import BUILDERS, DECAYS, Settings
from lsprof.units import parse_distance, say_distance

MEASURE_NAMES = {
    "mconf": "Modified confidence",
    "cosine": "Cosine",
    "rbf": "RBF kernel",
    "pmi": "Mutual information",
}
UNIT_NAMES = {"mi": "Miles", "km": "Kilometres"}
# What messages call an option, by its keyword in Python.
LABELS = {
    "count_repeats": "Count copies and groups in full",
    "band": "How far counts as local",
    "alpha": "How fast the rest fade",
    "decay": "Shape of the fade",
    "shrink": "Trust in the global picture, in users",
    "measure": "Similarity",
    "builder": "Tree builder",
    "more_than": "Test users with more tags than",
}

_BANDS = (0.5, 1, 2, 5, 10, 15, 25, 35, 50, 80, 100, 150, 250, 500, 1000)


def field_label(name: str, value: object) -> str:
    """An option as a page's messages name it: by the label of its field."""
    label = (LABELS | upload_labels.LABELS).get(name, name.replace("_", " ").capitalize())
    return f"“{label}”" if value is None or value is True else f"“{label}” set to {value}"


def settings(session: CorpusSession) -> Settings:
    """The view's settings. Without a band, it has the one that suits the corpus."""
    view, usual = url.current(), session.corpus.settings
    miles, unit = parse_distance(view.band) if view.band else (usual.band, None)
    unit = view.units or unit or usual.unit
    return replace(usual, band=miles, alpha=view.alpha, decay=view.decay, shrink=view.shrink, unit=unit)


def band_slider(settings: Settings) -> None:
    suffix = "km" if settings.unit == "km" else ""
    texts = {parse_distance(f"{step:g}{suffix}")[0]: f"{step:g}{suffix}" for step in _BANDS}
    labels = {miles: say_distance(miles, settings.unit) for miles in texts}
    now = say_distance(settings.band, settings.unit)
    labels = {miles: label for miles, label in labels.items() if label != now} | {settings.band: now}
    st.session_state["widget-band"] = settings.band
    st.select_slider(
        LABELS["band"],
        sorted(labels),
        format_func=lambda miles: say_distance(miles, settings.unit),
        help="The band of the paper's zone of indifference: everyone inside it counts in full. "
        "Outside an area, it sets how soon users fade.",
        key="widget-band",
        on_change=lambda: url.change(band=texts.get(st.session_state["widget-band"])),
    )


def alpha_slider() -> None:
    help_text = "The paper's alpha. At 0, location is ignored."
    st.slider(LABELS["alpha"], 0.0, 6.0, step=0.25, help=help_text, **url.bound("alpha"))


def curve(settings: Settings) -> None:
    about = "A user's weight against distance from the place"
    figure = current_session().remember(("curve", settings, settings.unit), charts.weight_curve, settings)
    panels.chart("weights", figure, about, place="Any place")


def expert_settings(settings: Settings, with_method: bool = False, with_zone: bool = True) -> None:
    """The folded-away settings; `with_zone` includes the band and alpha, for pages that do not show them."""
    with st.popover("Settings", icon=":material/tune:"):
        units = url.bound("units", settings.unit)
        st.radio("Distances in", UNIT_NAMES, format_func=UNIT_NAMES.get, horizontal=True, **units)
        if with_zone:
            band_slider(settings)
            alpha_slider()
        st.radio(LABELS["decay"], DECAYS, horizontal=True, **url.bound("decay"))
        st.number_input(
            LABELS["shrink"],
            0.0,
            1000.0,
            step=1.0,
            format="%g",
            help="Shrinkage: thin local evidence is pulled toward the global value. 0 is the paper's method.",
            **url.bound("shrink"),
        )
        if with_method:
            for field, names in (("measure", MEASURE_NAMES), ("builder", BUILDERS)):
                st.selectbox(LABELS[field], names, format_func=names.__getitem__, **url.bound(field))
