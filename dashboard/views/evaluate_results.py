"""The charts of a finished evaluation."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lsprof import charts
from lsprof.dashboard import controls, panels, text
from lsprof.evaluation import OURS, Evaluation, labelling_by_distance
from lsprof.session import CorpusSession
from lsprof.settings import Settings

_RIGHT = "right, of the top five (P@5)"
_GAIN = "points of P@5 gained from location"


def show(
    session: CorpusSession, settings: Settings, full: bool, found: Evaluation, tuned: Any = None
) -> None:
    (models, places), (radius, scores), (rankings, trees), (labelers, rest) = (
        st.columns(2, gap="large") for _ in range(4)
    )
    with models:
        draw = partial(charts.estimates, label="model", value="P@5", axis_title=_RIGHT, stressed=OURS)
        note = "The paper's Table 4. “Boosted” is ours; “global” ignores location. Whiskers: 95% intervals."
        _panel("Which model predicts best?", "models", found.models(), draw, note)
    with places:
        draw = partial(charts.estimates, label="place", value="gain", axis_title=_GAIN)
        note = "Blue where the whole interval is above 0."
        _panel("Where does location help?", "places", found.by_place(), draw, note)
    with radius:
        if tuned:
            _panel(
                "How far should count as local?", "radius", tuned.curve, charts.radius_curve, tuned.verdict
            )
    with scores:
        note = (
            f"Claimed and measured chances differ by {100 * found.calibration_error:.1f} points on average."
        )
        _panel(
            "Can the chances be trusted?", "calibration", found.calibration(), charts.calibration_curve, note
        )
    with rankings:
        draw = partial(charts.estimates, label="ranking", value="P@5", axis_title=_RIGHT, stressed="learned")
        title = "How should the tree's candidates be ranked?"
        _panel(title, "rankings", found.rankings(), draw, "The paper's Table 2.")
    with trees:
        _variants(found, full)
    with labelers:
        labelling(session, settings)
    with rest:
        text.heading("Every figure")
        text.small("All metrics for each model and place, with intervals and paired tests.")
        panels.download("evaluation", found.to_frame)


def _variants(found: Evaluation, full: bool) -> None:
    variants = found.variants()
    variants.insert(0, "tree", variants["measure"].map(controls.MEASURE_NAMES) + ", " + variants["builder"])
    draw = partial(charts.estimates, label="tree", value="gain", axis_title=_GAIN)
    note = "The paper's Table 3. Builder sc keeps the structure, and ms takes the most similar parent."
    if not full:
        note += " The longer run has every measure and builder."
    _panel("Does a local tree beat the global one?", "variants", variants, draw, note)


def labelling(session: CorpusSession, settings: Settings) -> None:
    title, key = "Do labelers label those who are near?", ("labelling", settings.band)
    if found := session.remember(key, labelling_by_distance, session.corpus, settings.band):
        _panel(
            title,
            "labelling",
            found.bins,
            charts.labelling_curve,
            f"The paper's Figure 2. {found.describe()}",
        )
    else:
        text.heading(title)
        text.small("The paper's Figure 2 needs labelers with positions, and this corpus has too few or none.")


def _panel(
    title: str, name: str, frame: pd.DataFrame, draw: Callable[[pd.DataFrame], go.Figure], note: str
) -> None:
    panels.header(title, name, frame)
    panels.chart(name, draw(frame), title)
    text.small(note)
