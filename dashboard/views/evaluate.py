"""Evaluate: does location help on this corpus, and at what radius?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lsprof.charts.evaluation import calibration_curve, estimates, labelling_curve, radius_curve
from lsprof.dashboard import controls, panels, text, url
from lsprof.dashboard.background import watch
from lsprof.dashboard.desk import Desk, current_desk
from lsprof.evaluation.experiment import evaluate
from lsprof.evaluation.labelling import labelling_by_distance
from lsprof.evaluation.protocol import FEWEST_USERS, Protocol
from lsprof.evaluation.results import OURS, Evaluation
from lsprof.evaluation.tuning import tune
from lsprof.geo.distance import say_miles
from lsprof.settings import Settings

_RIGHT = "right, of the top five (P@5)"
_GAIN = "points of P@5 gained from location"


def show() -> None:
    desk, settings = current_desk(), controls.read_settings()
    verdict = st.container()
    workable = desk.remember(("workable", settings.band), _workable_threshold, desk, settings.band)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        more_than = int(url.read_number("more_than", 1, 1000, workable or 1))
        st.number_input(
            "Test users with more tags than", 1, 1000, width=220, **url.bound("more_than", more_than, ["run"])
        )
        controls.expert_settings(settings)
        run = url.read_choice("run", ("no", "quick", "full"), "no")
        for kind, label in (("quick", "Run the evaluation"), ("full", "Run it with every variant")):
            st.button(
                label,
                type="primary" if kind == "quick" else "secondary",
                disabled=workable is None or run == kind,
                on_click=url.write,
                kwargs={"run": kind},
            )
    if workable is None:
        text.notice(
            f"This corpus is too small to test: no place has {FEWEST_USERS} users with two or more tags "
            f"within {say_miles(settings.band)}. A wider band, under Settings, may gather enough."
        )
    elif run == "no":
        with verdict:
            text.lead("Does location help to predict tags in {}, and at what radius?", desk.corpus.title)
        _plan(desk, settings, more_than)
    else:
        _results(desk, settings, more_than, run == "full", verdict)


def _workable_threshold(desk: Desk, band: float) -> int | None:
    """The paper's 10 tags where three places allow it, and otherwise as near to that as this corpus can."""
    largest = partial(Protocol().largest_workable_threshold, desk.corpus, band)
    return largest(places=3) or largest()


def _panel(
    title: str, name: str, frame: pd.DataFrame, draw: Callable[[pd.DataFrame], go.Figure], note: str
) -> None:
    panels.header(title, name, frame)
    panels.chart(name, draw(frame), title)
    text.small(note)


def _plan(desk: Desk, settings: Settings, more_than: int) -> None:
    users = desk.remember(
        ("test users", settings.band, more_than),
        Protocol(more_than=more_than).test_users,
        desk.corpus,
        settings.band,
    )
    left, right = st.columns(2, gap="large")
    with left:
        text.heading("What will be tested")
        text.plain(
            "In each of these places, a quarter of the users at a time are taken out of the corpus. "
            "Each model sees 25% of their tags and predicts the rest, with and without knowing the place. "
            "It takes about a minute on 30,000 users."
        )
        plan = pd.DataFrame(
            {
                "place": [place.name for place in users],
                "users to test": [min(len(rows), Protocol.most_users) for rows in users.values()],
            }
        )
        st.dataframe(plan, hide_index=True)
    with right:
        _labelling(desk, settings)


def _labelling(desk: Desk, settings: Settings) -> None:
    title = "Do labelers label those who are near?"
    if found := desk.remember(
        ("labelling", settings.band), labelling_by_distance, desk.corpus, settings.band
    ):
        _panel(title, "labelling", found.bins, labelling_curve, f"The paper's Figure 2. {found.describe()}")
    else:
        text.heading(title)
        text.small("The paper's Figure 2 needs labelers with positions, and this corpus has too few or none.")


def _result(desk: Desk, work: Callable[..., Any], settings: Settings, **options: Any) -> Any:
    """The finished result, or None after drawing a progress bar."""
    job = desk.job(
        (work, settings, *options.items()),
        lambda progress: work(desk.corpus, settings, progress=progress, **options),
    )
    if job.outcome.done():
        return job.outcome.result()
    watch(job)
    return None


def _results(desk: Desk, settings: Settings, more_than: int, full: bool, verdict: Any) -> None:
    found: Evaluation | None = _result(desk, evaluate, settings, more_than=more_than, full=full)
    if found is None:
        _plan(desk, settings, more_than)
        return
    with verdict:
        text.lead(found.verdict)
    (models, places), (radius, scores), (rankings, trees), (labelling, rest) = (
        st.columns(2, gap="large") for _ in range(4)
    )
    with models:
        draw = partial(estimates, label="model", value="P@5", axis_title=_RIGHT, stressed=OURS)
        note = "The paper's Table 4. “Boosted” is ours; “global” ignores location. Whiskers: 95% intervals."
        _panel("Which model predicts best?", "models", found.models(), draw, note)
    with places:
        draw = partial(estimates, label="place", value="gain", axis_title=_GAIN)
        _panel(
            "Where does location help?",
            "places",
            found.by_place(),
            draw,
            "Blue where the whole interval is above 0.",
        )
    with scores:
        note = (
            f"Claimed and measured chances differ by {100 * found.calibration_error:.1f} points on average."
        )
        _panel("Can the chances be trusted?", "calibration", found.calibration(), calibration_curve, note)
    with rankings:
        draw = partial(estimates, label="ranking", value="P@5", axis_title=_RIGHT, stressed="learned")
        _panel(
            "How should the tree's candidates be ranked?",
            "rankings",
            found.rankings(),
            draw,
            "The paper's Table 2.",
        )
    with trees:
        variants = found.variants()
        variants.insert(
            0, "tree", variants["measure"].map(controls.MEASURE_NAMES) + ", " + variants["builder"]
        )
        draw = partial(estimates, label="tree", value="gain", axis_title=_GAIN)
        note = "The paper's Table 3. Builder sc keeps the structure, and ms takes the most similar parent."
        note += " The longer run has every measure and builder." * (not full)
        _panel("Does a local tree beat the global one?", "variants", variants, draw, note)
    with labelling:
        _labelling(desk, settings)
    with rest:
        text.heading("Every figure")
        text.small("All metrics for each model and place, with intervals and paired tests.")
        panels.download("evaluation", found.to_frame)
    with radius:
        if tuned := _result(desk, tune, settings, more_than=more_than):
            _panel("How far should count as local?", "radius", tuned.curve, radius_curve, tuned.verdict)
