"""The few things that Streamlit cannot do from Python, each a small script in `scripts/`."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st


@cache
def _source(*names: str) -> str:
    return "\n".join(
        (files("lsprof.dashboard") / "scripts" / f"{name}.js").read_text("utf-8") for name in names
    )


def run(
    script: str,
    data: Any = None,
    on_message: Callable[[Any], None] | None = None,
    name: str = "",
    uses: tuple[str, ...] = (),
) -> None:
    """Run a script in the visitor's browser, after those that it `uses`. `name` tells its copies apart.

    It receives `data`, and what it sends as the trigger "message" is passed to `on_message`.
    """
    key = f"script-{script}{name and '-'}{name}"

    def received() -> None:
        if on_message and (message := st.session_state[key].get("message")):
            on_message(message)

    mount = st.components.v2.component(f"lsprof_{script}", js=_source(*uses, script))
    mount(key=key, data=data, on_message_change=received)
