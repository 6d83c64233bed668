"""What surrounds every page: the menu, the corpus's name, and bad input as a plain sentence."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from threading import Thread

import streamlit as st

from lsprof.dashboard import controls, navigation, panels, search_box, text, upload_form, url, visitors
from lsprof.dashboard.corpora import current_session, is_upload_gone, served_session
from lsprof.errors import InputError, options_named
from lsprof.session import Turns, clearing_scratch_folders
from lsprof.settings import Settings
from lsprof.units import say_distance

_turns = Turns(most_seconds=1.0)


def show_page() -> None:
    with _turns.take(), options_named(controls.field_label):
        _show_page()


def _show_page() -> None:
    page = navigation.current_page()
    st.set_page_config(page_title=f"{page.title} · lsprof", page_icon="📍", layout="wide")
    st.html(text.STYLE)
    with st.container(gap="xsmall"):
        navigation.menu()
        search_box.listen_for_typing()
        panels.start_page()
        upload_form.wait_for_reading()
        _about_the_corpus()
        if navigation.follow_destination():
            return
    if is_upload_gone() and page.title != "Data":  # another corpus's results would pass for the upload's
        return
    try:
        page.run()
    except InputError as error:
        text.notice(str(error))


def _about_the_corpus() -> None:
    session, (view, faults) = current_session(), url.parse()
    if is_upload_gone():
        text.notice(visitors.why_no_upload())
        st.button("Show the served corpus instead", on_click=url.change, kwargs={"data": None})
        return
    corpus, settings = session.corpus, controls.settings(session)
    about = f"{len(corpus.users):,} users and {len(corpus.tags):,} tags"
    if view.band is None and settings.band != Settings.band:
        band = say_distance(settings.band, settings.unit)
        about += f". Nearly all are in one area, so the band starts at {band}"
    if corpus.simulated:
        about += ". Simulated data shows how the method works, and nothing about real places."
    text.small(f"{{}}: {about}", corpus.title)
    for fault in [*(corpus.report.warnings if corpus.report else ()), *faults]:
        text.notice(fault)


@asynccontextmanager
async def warm_up(app: object) -> AsyncIterator[None]:
    """Start on the first view while the browser is still loading, and leave no upload on disk."""

    def prepare() -> None:
        # Whatever fails here fails again on the page that needs it, which reports it.
        with suppress(Exception):
            served_session().warm_up()
        # Streamlit collects garbage after every run, which would visit all the libraries' objects.
        gc.collect()
        gc.freeze()

    with clearing_scratch_folders():
        Thread(target=prepare, daemon=True).start()
        yield
