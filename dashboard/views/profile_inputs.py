"""The controls of Profile: whose profile, how much of it is known, and which model."""

from typing import NamedTuple

import streamlit as st

from lsprof.dashboard import pickers, text, url
from lsprof.geo import Region, home_of
from lsprof.profiling import SEEN_SHARE, STORED_KNOWN, hide_profile
from lsprof.session import CorpusSession

_SOURCES = {"user": "A user", "quiz": "A user, 75% hidden", "tags": "Typed tags"}
_MODELS = {"boosted": "Ours", "paper": "The paper's"}
_SHARES = {0.1: "A tenth", 0.25: "A quarter", 0.5: "Half", 0.75: "Three quarters", 0.9: "Nearly all"}
_USUAL_SHARES = {"user": STORED_KNOWN, "quiz": SEEN_SHARE, "tags": None}
_NOT_KNOWN = "Not known: judge by their number"


class Subject(NamedTuple):
    """The profile to complete."""

    name: str
    user: str | None
    seen: dict[str, float]
    revealed: list[str] | None  # the hidden tags of a quiz, once they are shown
    home: Region | None
    shown_home: Region | None  # a stand-in, as a stored user's own point never reaches a browser


def choose_subject(session: CorpusSession) -> Subject:
    corpus, source = session.corpus, url.current().source
    text.heading("Whose profile?")
    st.radio("Start from", list(_SOURCES), format_func=_SOURCES.__getitem__, **url.bound("source"))
    if source == "tags":
        example = session.example()
        tags, place = pickers.tags_box(session, "Seen tags", [example.tag], "seen"), example.places[0]
        return Subject(", ".join(tags) or "No tags", None, dict.fromkeys(tags, 1.0), None, place, place)
    user = pickers.user_box(session, "User", session.example_user())
    row, profile, revealed = corpus.row(user), corpus.profile(user), None
    if source == "quiz" and len(profile) < 2:
        text.notice("This user has only one tag, so there is none to hide. Choose a user with more.")
    elif source == "quiz":
        draw = url.current().draw
        profile, hidden = hide_profile(corpus, user, draw)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Hide other tags", on_click=url.change, kwargs={"draw": draw + 1})
            if st.toggle("Reveal", **url.bound("reveal")):
                revealed = hidden["tag"].tolist()
    text.chips("Seen", profile["tag"], most=20)
    if revealed:
        text.chips("Hidden", revealed, most=20)
    seen = dict(zip(profile["tag"], profile["count"], strict=True))
    home, shown = (home_of(corpus.positions, row, exact) for exact in (True, False))
    return Subject(corpus.users["name"].iloc[row] or f"User {user}", user, seen, revealed, home, shown)


def choose_known() -> float | None:
    view = url.current()
    usual = _USUAL_SHARES[view.source]
    known = view.known or usual
    labels: dict[float, str] = {0.0: _NOT_KNOWN} if usual is None else {}
    for share in sorted({*_SHARES, known or STORED_KNOWN}):
        labels[share] = f"{_SHARES[share]} ({share:.0%})" if share in _SHARES else f"{share:.0%}"
    st.session_state["widget-known"] = known or 0.0
    st.selectbox(
        "How much of their true profile is seen?",
        list(labels),
        format_func=labels.__getitem__,
        disabled=view.model != "boosted",
        help="The less of a profile is seen, the likelier it is that any other tag belongs to it.",
        key="widget-known",
        on_change=lambda: url.change(known=st.session_state["widget-known"] or None),
    )
    return known


def choose_model() -> tuple[str, float]:
    """The model's name, and the specificity."""
    view = url.current()
    st.radio("Model", list(_MODELS), format_func=_MODELS.__getitem__, horizontal=True, **url.bound("model"))
    st.slider(
        "From likely to informative",
        0.0,
        1.0,
        step=0.1,
        disabled=view.model != "boosted",
        help="Specificity. Higher values pass over tags that almost everyone has.",
        **url.bound("specificity"),
    )
    return view.model, view.specificity
