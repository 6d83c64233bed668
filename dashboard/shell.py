"""What surrounds every page: navigation, the corpus's name, and bad input as a plain sentence."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from threading import Thread

import streamlit as st

from lsprof import scratch
from lsprof.dashboard import text, url
from lsprof.dashboard.desk import current_desk, served_desk
from lsprof.dashboard.views import explore
from lsprof.dashboard.visitors import recall_upload
from lsprof.errors import InputError
from lsprof.geo.distance import say_miles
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
    recall_upload()
    is_lost = st.query_params.get("data") == "upload" and "upload" not in st.session_state
    corpus, band = current_desk().corpus, current_desk().defaults().band
    with st.container(gap=None):
        about = f"{len(corpus.users):,} users and {len(corpus.tags):,} tags"
        caution = (
            ". Simulated data shows how the method works, and nothing about real places." * corpus.simulated
        )
        if band != Settings.band and "band" not in st.query_params:
            about += f". Nearly all are in one area, so the band starts at {say_miles(band)}"
        text.small(f"{{}}: {about}{caution}", corpus.title)
        if is_lost:
            text.notice(
                "This link is to an upload, which is kept only for the browser that made it, and for an hour "
                "after its last use. Upload it on Data."
            )
    if is_lost and current.title != "Data":  # another corpus's results would pass for the upload's
        return
    try:
        current.run()
    except InputError as error:
        text.notice(str(error))


@asynccontextmanager
async def warm_up(app: object) -> AsyncIterator[None]:
    """Start on the first view while the browser is still loading, and leave no upload on disk."""

    def prepare() -> None:
        # Whatever fails here fails again on the page that needs it, which reports it.
        with suppress(Exception):
            explore.prepare(served_desk())

    scratch.remove_abandoned()
    Thread(target=prepare, daemon=True).start()
    yield
    scratch.remove_own()
