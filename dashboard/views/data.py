"""Data: what is in my file, and what was dropped?"""

from functools import partial

import pandas as pd
import streamlit as st

from lsprof.charts import count_bars
from lsprof.dashboard import corrections, layers, maps, navigation, panels, text, upload_form, url, visitors
from lsprof.dashboard.corpora import current_session, is_upload_gone, source_titles
from lsprof.dashboard.views import data_report
from lsprof.session import CorpusSession, Upload, as_zip, counted, doubling_bins, tag_sizes

_TOP_TAGS = 12


def show() -> None:
    upload, is_chosen = visitors.current_upload(), url.current().data == "upload"
    choice, drop = st.columns([1, 2], gap="medium")
    with choice:
        _corpus_box()
        _actions(upload)
    with drop:
        upload_form.data_zone()
    own_files = upload if upload and upload.files and is_chosen else None
    if own_files:
        corrections.show(own_files)
    # Another corpus's or reading's report below the message would pass for this one's.
    if is_upload_gone() or (own_files and upload_form.problem_of(own_files)):
        return

    session = current_session()
    corpus = session.corpus
    summary = session.remember("summary", corpus.summary)
    sizes = (counted(summary[kind], kind) for kind in ("users", "tags", "labels"))
    text.lead("{} has {}, {} and {}.", corpus.title, *sizes)
    for warning in corpus.report.warnings if corpus.report else ():
        text.notice(warning)
    account, where = st.columns([3, 2], gap="medium")
    with account:
        data_report.account(corpus.report)
        data_report.trace_tag(corpus)
        data_report.synonyms(session, own_files)
    with where:
        _map(session)
        upload_form.areas_zone()
        data_report.assumptions(corpus.report)
    _distributions(session)


def _corpus_box() -> None:
    titles, source = source_titles(), url.current().data
    # With nothing selected, choosing the served corpus is a change, and so takes effect.
    shown = None if is_upload_gone() else source if source in titles else "served"
    st.selectbox(
        "The corpus that every page shows",
        list(titles),
        format_func=titles.__getitem__,
        placeholder="Choose one",
        **url.bound("data", shown),
    )


def _actions(upload: Upload | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if not is_upload_gone():
            st.button("Explore it", type="primary", on_click=navigation.go, args=["explore"])
        # A served corpus is not offered, even with the visitor's areas: it holds its users' exact positions.
        if upload and upload.files and upload.reading.session and url.current().data == "upload":
            st.download_button(
                "Save it",
                partial(_zipped, upload),
                "corpus.zip",
                "application/zip",
                on_click="ignore",
                help="The cleaned corpus with its report. Drop it here again, or give it to any command.",
            )
        if upload:
            st.button("Forget this file" if upload.files else "Forget my areas", on_click=upload_form.forget)


def _zipped(upload: Upload) -> bytes:
    """Through the upload, so that a button in another tab keeps no forgotten corpus in memory."""
    session = upload.reading.session
    return as_zip(session.corpus) if session else b""


def _map(session: CorpusSession) -> None:
    settings, geography = session.corpus.settings, session.geography
    if geography.has_points:
        frame = geography.dots(None, settings)[["lat", "lon", "users"]].round(2)
    else:
        frame = pd.DataFrame(
            [(area.name, size) for area, size in geography.areas.items()], columns=["place", "users"]
        )
    panels.header("Where the users are", "users-map", frame)
    drawn = [*layers.users(session, None, settings), *layers.places(session, [], settings, {})]
    maps.draw("users-map", drawn, maps.whole(session), height=380, about="Where the users are")
    if geography.has_points:
        text.small("Each dot is a group of users, larger with more of them.")
    if without := int((~session.corpus.positions.located).sum()):
        text.small("{} known only by an area, with no point.", counted(without, "users"))


def _distributions(session: CorpusSession) -> None:
    corpus = session.corpus
    common, by_user, by_tag = st.columns(3, gap="medium")
    with common:
        tags = session.remember("tag-sizes", tag_sizes, corpus)
        panels.header("The commonest tags", "tags", tags)
        panels.chart("tags", count_bars(tags.head(_TOP_TAGS)), "The number of users of the commonest tags")
    for column, title, sizes, measured, things in (
        (by_user, "Tags per user", corpus.tags_per_user, "tags", "users"),
        (by_tag, "Users per tag", corpus.users_per_tag, "users", "tags"),
    ):
        with column:
            name = f"{things}-by-{measured}"
            bins = session.remember(name, doubling_bins, sizes, measured, things)
            panels.header(title, name, bins)
            panels.chart(name, count_bars(bins, measured), title)
