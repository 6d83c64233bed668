"""Profile: what else is this user known for, why, and what if they moved?"""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from lsprof import Locale, Profiler, charts
from lsprof.dashboard import controls, panels, pickers, text
from lsprof.dashboard.corpora import current_session
from lsprof.dashboard.views.profile_inputs import Subject, choose_known, choose_model, choose_subject
from lsprof.geo import GLOBAL, Region
from lsprof.profiling import explain_move, say_reason
from lsprof.session import CorpusSession
from lsprof.settings import Settings

_TOP = 8
_FIRST_REASONS, _MORE_REASONS = 3, 2
# Below this chance, the best guess is not worth acting on.
_UNLIKELY = 0.1


class Side(NamedTuple):
    locale: Locale
    predictions: pd.DataFrame


def show() -> None:
    session = current_session()
    settings = controls.settings(session)
    inputs, results = st.columns([1, 2], gap="medium")
    with inputs:
        subject = choose_subject(session)
        here = pickers.place_box(session, "Where they are", subject.shown_home, field="home")
        here = subject.home if here == subject.shown_home else here
        there = pickers.place_box(
            session, "What if they moved to", _away(session, here, settings), field="move"
        )
        known = choose_known()
        model, specificity = choose_model()
        controls.expert_settings(settings)
    with results:
        with st.spinner("Training the ranker, once for these settings"):
            profiler = session.profiler(settings, model)
        options = {"known": known, "specificity": specificity} if profiler.fitted.gives_probabilities else {}
        sides = [
            Side(
                session.locale(place, settings),
                profiler.predict(subject.seen, place or GLOBAL, _TOP, user=subject.user, **options),
            )
            for place in (here, there)
        ]
        _summary(sides[0], sides[1], subject, profiler.fitted.gives_probabilities)
        colours = charts.place_colours(side.locale.name for side in sides)
        most = pd.concat(side.predictions.filter(like="score") for side in sides).to_numpy().max(initial=0)
        names = ("predictions", "predictions-after-move")
        for name, side, column in zip(names, sides, st.columns(2, gap="medium"), strict=True):
            with column:
                _predictions(name, side, colours[side.locale.name], subject, most)
        for side, other, column in zip(sides, sides[::-1], st.columns(2, gap="medium"), strict=True):
            with column:
                _reasons(profiler, side, other, subject.user)


def _away(session: CorpusSession, here: Region | None, settings: Settings) -> Region | None:
    """The first of the corpus's main places that shares no user with this one."""
    for place in (*session.example().places, *session.main_places()):
        if (
            here is None
            or not (session.locale(here, settings).in_band & session.locale(place, settings).in_band).any()
        ):
            return place
    return None


def _summary(here: Side, there: Side, subject: Subject, has_chances: bool) -> None:
    tags, moved = here.predictions["tag"].tolist(), there.predictions["tag"].tolist()
    if subject.revealed:
        hits, hidden = len(set(tags) & set(subject.revealed)), len(subject.revealed)
        text.lead(
            f"{{}} predicted tags are right in {{}}. {hidden:,} {'was' if hidden == 1 else 'were'} hidden, "
            "and this user is left out of the statistics.",
            f"{hits} of {len(tags)}",
            here.locale.name,
        )
        return
    change = "A move to {}" if there.locale.place else "The {} model"
    if new := [tag for tag in moved if tag not in tags]:
        text.lead(change + " brings in {}.", there.locale.name, ", ".join(new))
    else:
        text.lead(
            change + " brings in no new tag." if moved else "No tag can be predicted in {}.",
            there.locale.name,
        )
    if has_chances and tags and here.predictions["score"].max() < _UNLIKELY:
        text.small(
            f"No tag has even a {_UNLIKELY:.0%} chance of being missing here. These are the likeliest."
        )


def _predictions(name: str, side: Side, colour: str, subject: Subject, most: float) -> None:
    locale, predictions = side
    panels.header(locale.name, name, predictions)
    if predictions.empty:
        text.plain("This model has no candidates for these tags.")
    else:
        figure = charts.prediction_bars(predictions, colour, subject.revealed, most)
        place = f"{subject.name}, in {panels.describe_places([locale.place], locale.settings)}"
        panels.chart(name, figure, "Predicted tags", place=place)
    text.small(locale.describe_evidence() if locale.place else "The global model: location is ignored.")


def _reasons(profiler: Profiler, side: Side, other: Side, user: str | None) -> None:
    """The evidence for the first tags, and for some that only this place predicts."""
    (locale, predictions), other_place = side, other.locale.place
    if predictions.empty:
        return
    is_own = ~predictions["tag"].isin(other.predictions["tag"])
    shown = predictions[
        (predictions["rank"] <= _FIRST_REASONS) | (is_own & (is_own.cumsum() <= _MORE_REASONS))
    ]
    text.heading(f"{locale.name}: the evidence")
    contrasts = explain_move(profiler.fitted, shown, other_place, user)
    for row, contrast in zip(shown.to_dict("records"), contrasts, strict=True):
        with st.container(gap=None):
            reason = say_reason(row, "here" if locale.place else "")
            text.plain("{}. " + text.literal(f"{reason} {contrast}".strip()), row["tag"])
            if names := _examples(locale, row, user):
                text.small(f"Such as {names}")


def _examples(locale: Locale, row: dict, user: str | None) -> str:
    because = row.get("because")
    users = locale.users_with(row["tag"], *([] if pd.isna(because) else [str(because)]))
    users = users[users["user"] != user].head(3)
    return ", ".join(users["name"].where(users["name"] != "", users["user"]))
