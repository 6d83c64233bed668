"""What surrounds every page: navigation, the corpus's name, and bad input as a plain sentence."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib import import_module
from threading import Thread

import streamlit as st

from lsprof.dashboard import text, url
from lsprof.dashboard.desk import current_desk, served_desk
from lsprof.errors import InputError
from lsprof.settings import Settings

# By module, which is also the path in the URL.
PAGES = {
    "explore": "Explore",
    "compare": "Compare",
    "tag_map": "Tag map",
    "profile": "Profile",
    "evaluate": "Evaluate",
    "data": "Data",
}


def page(module: str) -> st.Page:
    """A page, for `st.switch_page` and `st.page_link` too. Its module's `show()` draws it."""
    show: Callable[[], None] = lambda: import_module(f"lsprof.dashboard.views.{module}").show()  # noqa: E731
    return st.Page(show, title=PAGES[module], url_path=module.replace("_", "-"), default=module == "explore")


def show_page() -> None:
    current = st.navigation([page(module) for module in PAGES], position="top")
    st.set_page_config(page_title=f"{current.title} · lsprof", page_icon="📍", layout="wide")
    st.html(text.STYLE)
    url.carry_over(current.title)
    corpus = current_desk().corpus
    with st.container(gap=None):
        about = f"{len(corpus.users):,} users and {len(corpus.tags):,} tags"
        caution = (
            ". Simulated data shows how the method works, and nothing about real places." * corpus.simulated
        )
        text.small(f"{{}}: {about}{caution}", corpus.title)
        if st.query_params.get("data") == "upload" and "upload" not in st.session_state:
            text.notice(
                "This link is to an upload, which is kept only in the tab that made it. Upload it again on Data."
            )
    try:
        current.run()
    except InputError as error:
        text.notice(str(error))


@asynccontextmanager
async def warm_up(app: object) -> AsyncIterator[None]:
    """Start on the first view while the browser is still loading."""

    def prepare(step: Callable[[], object]) -> None:
        try:
            step()
        except Exception:  # the page that needs it will meet the same error, and report it
            logging.getLogger(__name__).debug("Warm-up failed", exc_info=True)

    desk = served_desk()
    steps = (
        lambda: (
            desk.example(),
            desk.main_places(),
            desk.locale(desk.example().places[0], Settings()).folksonomy(),
        ),
        lambda: (desk.density(), desk.profiler(Settings()).predict([])),
    )
    for step in steps:
        Thread(target=prepare, args=[step], daemon=True).start()
    yield
