"""Profile: what else is this user known for, why, and what if they moved?"""

import pandas as pd
import streamlit as st

from lsprof.charts.predictions import prediction_bars
from lsprof.charts.style import place_colours
from lsprof.dashboard import controls, panels, pickers, text, url
from lsprof.dashboard.corpora import current_session
from lsprof.folksonomy.locale import Locale
from lsprof.geo import home_of
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.place import Place
from lsprof.profiling.examples import hide_profile
from lsprof.session import CorpusSession

_SOURCES = {"user": "A user", "quiz": "A user, 75% hidden", "tags": "Typed tags"}
_MODELS = {"boosted": "Ours (boosted)", "paper": "The paper's"}
_TOP = 8


def show() -> None:
    session = current_session()
    settings = controls.settings(session)
    example, source = session.example(), url.current().source
    inputs, results = st.columns([1, 2], gap="medium")
    with inputs:
        text.heading("Whose profile?")
        st.radio("Start from", list(_SOURCES), format_func=_SOURCES.__getitem__, **url.bound("source"))
        user, seen, hidden, home = _subject(session, source)
        here = pickers.place_box(session, "Where they are", home, field="home")
        others = (*example.places, *session.main_places())
        elsewhere = next((place for place in others if not _is_near(place, here, settings.band)), None)
        there = pickers.place_box(session, "What if they moved to", elsewhere, field="move")
        model = url.current().model
        st.radio(
            "Model",
            list(_MODELS),
            format_func=_MODELS.__getitem__,
            horizontal=True,
            **url.bound("model", model),
        )
        specificity = url.current().specificity * (model == "boosted")
        st.slider(
            "From likely to informative",
            0.0,
            1.0,
            step=0.1,
            disabled=model != "boosted",
            help="Specificity. Higher values pass over tags that almost everyone has.",
            **url.bound("specificity", specificity),
        )
        controls.expert_settings(settings)
    with results:
        with st.spinner("Training the ranker, once for these settings"):
            profiler = session.profiler(settings, model)
            locales = [session.locale(place, settings) for place in (here, there)]
            lists = [
                profiler.predict(seen, locale.place or "global", _TOP, user=user, specificity=specificity)
                for locale in locales
            ]
        _summary(locales, lists, hidden)
        colours = place_colours(locale.name for locale in locales)
        for side, column in enumerate(st.columns(2, gap="medium")):
            with column:
                _predictions(side, locales[side], lists[side], colours[locales[side].name], hidden)
        for side, column in enumerate(st.columns(2, gap="medium")):
            with column:
                _reasons(locales[side], lists[side], locales[1 - side], lists[1 - side])


def _is_near(place: Place, other: Place | None, band: float) -> bool:
    if other is None:
        return False
    return bool(
        miles_between(unit_vectors(place.lat, place.lon), unit_vectors(other.lat, other.lon)) < 2 * band
    )


def _subject(
    session: CorpusSession, source: str
) -> tuple[str | None, dict[str, float], list[str] | None, Place | None]:
    """The stored user if any, the seen tags, the hidden ones once revealed, and the place to start from."""
    corpus, example = session.corpus, session.example()
    if source == "tags":
        tags = pickers.tags_box(session, "Seen tags", [example.tag], "seen")
        return None, dict.fromkeys(tags, 1.0), None, example.places[0]
    user = pickers.user_box(session, "User", session.example_user())
    profile, hidden = corpus.profile(user), None
    if source == "quiz":
        draw = url.current().draw
        profile, rest = hide_profile(corpus, user, draw)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Hide other tags", on_click=url.change, kwargs={"draw": draw + 1})
            if st.toggle("Reveal", **url.bound("reveal")):
                hidden = rest["tag"].tolist()
    text.chips("Seen", profile["tag"], most=20)
    if hidden is not None:
        text.chips("Hidden", hidden, most=20)
    return (
        user,
        dict(zip(profile["tag"], profile["count"], strict=True)),
        hidden,
        home_of(corpus.positions, corpus.row(user), exact=False),
    )


def _summary(locales: list[Locale], lists: list[pd.DataFrame], hidden: list[str] | None) -> None:
    here, there = (set(each["tag"]) for each in lists)
    change = "A move to {}" if locales[1].place else "The {} model"
    if hidden is not None:
        hits = f"{len(here & set(hidden))} of {len(here)}"
        text.lead(
            "{} predicted tags are right in {}, with this user left out of the statistics.",
            hits,
            locales[0].name,
        )
    elif changed := [tag for tag in lists[1]["tag"] if tag not in here]:
        text.lead(change + " brings in {}.", locales[1].name, ", ".join(changed))
    else:
        text.lead(
            change + " brings in no new tag." if there else "No tag can be predicted in {}.",
            locales[1].name,
        )


def _predictions(
    side: int, locale: Locale, predictions: pd.DataFrame, colour: str, hidden: list[str] | None
) -> None:
    name = ("predictions", "predictions-after-move")[side]
    panels.header(locale.name, name, predictions)
    if predictions.empty:
        text.plain("This model has no candidates for these tags.")
    else:
        panels.chart(name, prediction_bars(predictions, colour, hidden), "Predicted tags")
    text.small(locale.describe_evidence() if locale.place else "The global model: location is ignored.")


def _others(locale: Locale, user: str, *tags: str) -> pd.DataFrame:
    users = locale.users_with(*tags)
    return users[users["user"] != user]


def _share(locale: Locale, seen: str, predicted: str, user: str) -> str:
    both, either = len(_others(locale, user, seen, predicted)), len(_others(locale, user, seen))
    return f"{both / either:.0%} ({both:,} of {either:,})" if either else "none to count"


def _reasons(locale: Locale, predictions: pd.DataFrame, other: Locale, others: pd.DataFrame) -> None:
    """For each tag that only this place predicts: the users behind it, and its way through both trees."""
    only_here = predictions[~predictions["tag"].isin(others["tag"])]
    text.heading(f"{locale.name}: why it differs" if len(only_here) else f"{locale.name}: why")
    for row in (only_here if len(only_here) else predictions).head(4).itertuples():
        with st.container(gap=None):
            if pd.isna(row.because):
                text.plain("{} is common here; no seen tag points to it.", row.tag)
                continue
            here, there = (_share(each, row.because, row.tag, row.user) for each in (locale, other))
            text.plain(
                f"Other users with {{}} who have {{}}: {here} here, and {there} there.", row.because, row.tag
            )
            for label, each in (("Tree here", locale), ("Tree there", other)):
                text.small(
                    f"{label}: {' → '.join(each.folksonomy().route(row.because, row.tag)) or 'not connected'}"
                )
            if len(both := _others(locale, row.user, row.because, row.tag)):
                text.small(
                    f"Such as {', '.join(both['name'].where(both['name'] != '', both['user']).head(3))}"
                )
