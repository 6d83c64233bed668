"""The URL is the only state of the view. Widgets show what it says, and write to it when they change."""

from functools import lru_cache
from typing import Any

import streamlit as st

from lsprof.dashboard.view import View

_FROM_THE_VIEW = object()


def parse() -> tuple[View, list[str]]:
    """The view, and a sentence for each parameter that cannot be used."""
    return _parse(tuple((name, *st.query_params.get_all(name)) for name in st.query_params))


@lru_cache(maxsize=64)  # every widget asks
def _parse(query: tuple[tuple[str, ...], ...]) -> tuple[View, list[str]]:
    return View.from_query({name: values for name, *values in query})


def current() -> View:
    return parse()[0]


def change(**changes: Any) -> None:
    """Change fields of the view, in one step of the browser's history. None gives a field its default."""
    st.query_params.from_dict(current().changed(**changes).to_query())


def bound(field: str, shown: Any = _FROM_THE_VIEW) -> dict[str, Any]:
    """A widget's `key` and `on_change`, so that it shows a field of the view, or `shown`, and changes it."""
    key = f"widget-{field}"
    st.session_state[key] = getattr(current(), field) if shown is _FROM_THE_VIEW else shown
    return {"key": key, "on_change": lambda: change(**{field: st.session_state[key]})}
