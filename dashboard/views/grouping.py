"""The box that chooses a kind of place, on Compare and Tag map."""

import streamlit as st

from lsprof.dashboard import text, url
from lsprof.session import CorpusSession


def grouping_box(session: CorpusSession, label: str, none: str | None) -> str | None:
    """The view's `by`. `none` is what to call the choice of no kind, where there is one."""
    groupings = session.remember("groupings", session.corpus.positions.groupings)
    by = url.current().by
    if by is not None and by not in groupings:
        by = next((each for each in groupings if each.lower() == by.lower()), None)
        if by is None:
            text.notice(f"This corpus has no places by “{url.current().by}”.")
    by = by or (None if none else groupings[0])
    widget = url.bound("by", by or "")
    widget["on_change"] = lambda: url.change(by=st.session_state[widget["key"]] or None)
    st.selectbox(
        label,
        ["", *groupings] if none else groupings,
        format_func=lambda each: f"Every {each}" if each else none,
        **widget,
    )
    return by
