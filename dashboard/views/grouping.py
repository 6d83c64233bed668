"""What Compare and Tag map share: the choice of a kind of place, and of who counts."""

import streamlit as st

from lsprof import Typical
from lsprof.dashboard import controls, pickers, text, url
from lsprof.session import CorpusSession


def grouping_box(session: CorpusSession, label: str, by_default: bool, none: str | None = None) -> str | None:
    """The view's `by` or, `by_default`, the corpus's first grouping. `none` names the choice of no kind."""
    groupings, view = session.remember("groupings", session.corpus.positions.groupings), url.current()
    by = next((each for each in groupings if view.by and each.casefold() == view.by.casefold()), None)
    if view.by and not by:
        text.notice(f"This corpus has no places by “{view.by}”.")
    if by_default and groupings:
        by = by or groupings[0]

    def choose() -> None:
        if chosen := st.session_state["widget-by"]:
            url.change(by=chosen)
        else:  # naming the places keeps the default grouping from coming back
            url.change(by=None, at=view.at or [*map(pickers.place_key, session.example().places)])

    choices: list[str] = ["", *groupings] if none else groupings
    st.selectbox(
        label,
        choices,
        format_func=lambda each: f"Every {each}" if each else str(none),
        **url.bound("by", by or ("" if none else None)) | {"on_change": choose},
    )
    return by


def who_was_counted(result: Typical) -> None:
    text.small(" ".join(result.notes))
    if result.sample.set_aside or result.sample.counts_repeats:
        st.checkbox(controls.LABELS["count_repeats"], **url.bound("count_repeats"))
