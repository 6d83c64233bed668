"""The URL holds the whole view. Widgets show what it says, and write to it when they change."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

import streamlit as st

from lsprof.dashboard import text
from lsprof.errors import InputError

Value = TypeVar("Value")

# What follows a visitor from page to page.
SHARED = ("data", "at", "tag", "user", "band", "alpha", "decay", "shrink", "measure", "builder")


def write(**values: str | float | Sequence[str] | None) -> None:
    """Set parameters in one step of the browser's history. None removes one."""
    merged: dict[str, Any] = {name: st.query_params.get_all(name) for name in st.query_params}
    for name, value in values.items():
        # An empty list is kept as one empty value: it means "none", where an absent one means the default.
        merged[name] = f"{value:g}" if isinstance(value, float) else [""] if value == [] else value
    st.query_params.from_dict({name: value for name, value in merged.items() if value is not None})


def read(name: str, parse: Callable[[str], Value], default: Value) -> Value:
    """The parsed parameter. A bad one is reported on the page, and gives the default."""
    found = read_all(name, parse, [default])
    return found[-1] if found else default


def read_all(name: str, parse: Callable[[str], Value], default: list[Value]) -> list[Value]:
    """The same for a repeated parameter, without duplicates."""
    if name not in st.query_params:
        return default
    values = []
    for given in filter(None, st.query_params.get_all(name)[:50]):
        try:
            values.append(parse(given[:500]))
        except ValueError as error:
            text.notice(
                str(error) if isinstance(error, InputError) else f"{given[:50]!r} is not a valid {name}."
            )
    return list(dict.fromkeys(values))


def read_choice(name: str, choices: Collection[str], default: str) -> str:
    options = list(choices)
    return read(name, lambda given: options[options.index(given)], default)


def read_number(name: str, low: float, high: float, default: float) -> float:
    def parse(given: str) -> float:
        if not low <= float(given) <= high:
            raise InputError(f"The {name} must be from {low:g} to {high:g}.")
        return float(given)

    return read(name, parse, default)


def bound(name: str, value: Any, resets: Sequence[str] = ()) -> dict[str, Any]:
    """A widget's `key` and `on_change`, so that it shows `value` and writes parameter `name`.

    A change also removes the parameters in `resets`.
    """
    key = f"widget-{name}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: write(**dict.fromkeys(resets), **{name: st.session_state[key]})}


def carry_over(page: str) -> None:
    """Streamlit empties the URL on a change of page; put back what all pages share."""
    last_page, shared = st.session_state.get("last-view", (page, {}))
    if page != last_page and shared and not st.query_params:
        st.query_params.from_dict(shared)
    st.session_state["last-view"] = (
        page,
        {name: st.query_params[name] for name in SHARED if name in st.query_params},
    )
