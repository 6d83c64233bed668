"""Evaluate: does location help on this corpus, and at what radius?"""

from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial

import pandas as pd
import streamlit as st

import lsprof
from lsprof.dashboard import controls, text, url, visitors
from lsprof.dashboard.corpora import current_session
from lsprof.dashboard.views import evaluate_results
from lsprof.errors import InputError
from lsprof.evaluation import FEWEST_USERS, Protocol
from lsprof.session import CorpusSession, Job
from lsprof.settings import Settings

_RUNS = {"quick": "Run the evaluation", "full": "Run it with every variant"}


def show() -> None:
    session, view = current_session(), url.current()
    settings, verdict = controls.settings(session), st.container()
    workable = session.remember(("workable", settings.band), _workable_threshold, session, settings.band)
    more_than = view.more_than or workable or 1
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(controls.LABELS["more_than"], 1, 1000, width=220, **url.bound("more_than", more_than))
        controls.expert_settings(settings)
        for run, label in _RUNS.items():
            is_off = workable is None or view.run == run
            st.button(
                label,
                type="primary" if run == "quick" else "secondary",
                disabled=is_off,
                on_click=url.change,
                kwargs={"run": run},
            )
    job = _job(session, settings, more_than, view.run if workable else "no")
    # Read in this order, a job that ends meanwhile is drawn again by `_progress`.
    has_ended, results = job is None or job.ended.is_set(), list(job.results) if job else []
    with st.container():
        if job and not has_ended:
            _progress(session, job, len(results))
        elif job and job.error:
            _failure(session, job.error)
    with verdict:
        if results:
            text.lead(results[0].verdict)
        else:
            text.lead("Does location help to predict tags in {}, and at what radius?", session.corpus.title)
    if results:
        evaluate_results.show(session, settings, view.run == "full", *results)
    elif workable:
        _plan(session, settings, more_than)
    else:
        text.notice(
            f"This corpus is too small to test: no place has {FEWEST_USERS} users with two or more tags. "
            "A wider band, under Settings, may gather enough."
        )


def _workable_threshold(session: CorpusSession, band: float) -> int | None:
    """The paper's 10 tags where three places allow it, and otherwise as near to that as this corpus can."""
    largest = partial(Protocol().largest_workable_threshold, session.corpus, band)
    return largest(places=3) or largest()


def _job(session: CorpusSession, settings: Settings, more_than: int, run: str) -> Job | None:
    """The evaluation and then the search for a radius. A job for other settings is given up."""
    if run == "no":
        session.jobs.leave(visitors.visitor_id(), unless=(settings, more_than, "quick"))
        return None
    steps: list[Callable[[], object]] = [
        partial(lsprof.evaluate, session.corpus, settings, more_than=more_than, full=run == "full"),
        partial(lsprof.tune, session.corpus, settings, more_than=more_than),
    ]
    return session.jobs.start(visitors.visitor_id(), (settings, more_than, run), steps)


@st.fragment(run_every=1)
def _progress(session: CorpusSession, job: Job, results_shown: int) -> None:
    """A progress bar, which draws the page again whenever the job has more to show."""
    if isinstance(job.error, CancelledError):  # by another tab, whose run a restart would cancel in turn
        url.change(run=None)
    if job.ended.is_set() or len(job.results) > results_shown:
        st.rerun()
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        step = "Finding the best radius" if results_shown else "Testing the models"
        st.progress(min(job.done, 1.0), f"{step}: {job.done:.0%}. The other pages work meanwhile.")
        st.button("Cancel", on_click=_cancel, args=[session])


def _cancel(session: CorpusSession) -> None:
    session.jobs.leave(visitors.visitor_id())
    url.change(run=None)
    st.rerun()


def _failure(session: CorpusSession, error: Exception) -> None:
    is_explained = isinstance(error, InputError)
    text.notice(str(error) if is_explained else f"The run stopped: {type(error).__name__} {error}".strip())
    st.button("Try again", on_click=session.jobs.leave, args=[visitors.visitor_id()])


def _plan(session: CorpusSession, settings: Settings, more_than: int) -> None:
    find = Protocol(more_than=more_than).test_users
    users = session.remember(("test users", settings.band, more_than), find, session.corpus, settings)
    left, right = st.columns(2, gap="large")
    with left:
        text.heading("What will be tested")
        text.plain(
            "In each of these places, a quarter of the users at a time are taken out of the corpus. "
            "Each model sees 25% of their tags and predicts the rest, with and without knowing the place. "
            "It takes about a minute on 30,000 users."
        )
        sizes = [(place.name, min(len(rows), Protocol.most_users)) for place, rows in users.items()]
        st.dataframe(pd.DataFrame(sizes, columns=["place", "users to test"]), hide_index=True)
    with right:
        evaluate_results.labelling(session, settings)
