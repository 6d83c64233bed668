"""Data: what is in my file, and what was dropped?"""

from functools import partial
from itertools import groupby

import numpy as np
import streamlit as st

from lsprof.charts.sizes import count_bars
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.distributions import doubling_bins, tag_sizes
from lsprof.corpus.report import Report, counted
from lsprof.dashboard import maps, panels, shell, text, upload_form, url
from lsprof.dashboard.desk import Desk, current_desk, source_titles
from lsprof.dashboard.uploads import as_zip
from lsprof.errors import InputError
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.settings import Settings

_EXAMPLE = """user,tags,city
u1,energy|oil|pipelines,Houston
u2,energy|green|solar,San Francisco
u3,finance|stock,New York"""
_TOP_TAGS = 12
_REGION_MILES = 400
_CONTINENT_MILES = 3000


def show() -> None:
    desk, titles = current_desk(), source_titles()
    choice, drop = st.columns([1, 2], gap="medium")
    with choice:
        source = st.query_params.get("data")
        bound = url.bound("data", source if source in titles else "served", resets=["at", "tag", "user"])
        st.selectbox("The corpus that every page shows", list(titles), format_func=titles.get, **bound)
        _actions(desk)
    with drop:
        upload_form.drop_zone()
    upload = st.session_state.get("files")
    if upload and (upload.problem or desk.is_private):
        upload_form.corrections(upload)
        if upload.problem:  # another corpus's report below the message would pass for this file's
            return

    summary = desk.remember("summary", desk.corpus.summary)
    sizes = (counted(summary[kind], kind) for kind in ("users", "tags", "labels"))
    text.lead("{} has {}, {} and {}.", desk.corpus.title, *sizes)
    if (report := desk.corpus.report) and 3 * report.dropped["users"] > report.total("users"):
        lost = f"{report.dropped['users']:,} of {report.total('users'):,} users were dropped"
        text.notice(f"{lost}. The reasons are below: check the columns and the separator of the tags.")
    account, where = st.columns([3, 2], gap="medium")
    with account:
        _report(desk.corpus.report)
        _trace_tag(desk.corpus)
    with where:
        _map(desk)
        _assumptions(desk.corpus.report)
    _distributions(desk)


def _actions(desk: Desk) -> None:
    with st.container(horizontal=True):
        if st.button("Explore it", type="primary"):
            st.switch_page(shell.page("explore"), query_params=st.query_params.to_dict())
        # A served corpus is not offered: it holds its users' exact positions.
        if desk.is_private:
            st.download_button(
                "Save it",
                partial(as_zip, desk.corpus),
                "corpus.zip",
                "application/zip",
                on_click="ignore",
                help="The cleaned corpus with its report. Unpack it, then run `lsprof dashboard corpus`.",
            )


def _report(report: Report | None) -> None:
    if not report or not report.lines:
        text.heading("Bring your own data")
        text.plain(
            "This corpus was not read from a file, so nothing was dropped. For a file of yours, this page "
            "says what became of every row and tag. It needs tags, and coordinates or towns:"
        )
        st.code(_EXAMPLE, language=None)
        return
    frame = report.to_frame()
    panels.header("What became of the file", "report", frame)
    if report.found:
        keys = ("rows", "rows_with_position", "rows_with_tag", "rows_with_both", "raw_tags")
        text.plain(
            "Of {} rows, {} have a valid position, {} a tag and {} both. They hold {} distinct raw tags.",
            *(f"{report.found[key]:,}" for key in keys),
        )
    for _, lines in groupby(report.lines, lambda line: line.kind):
        with st.container(gap="xxsmall", border=True):
            for line in lines:
                # A saved corpus's report may come from anyone, so its words cannot be a template as they are.
                text.plain("{} " + line.describe().replace("{", "{{").replace("}", "}}"), f"{line.count:,}")
                if line.examples and line.fate != "kept":
                    text.chips("for example", line.examples[:3])


def _assumptions(report: Report | None) -> None:
    if report and report.notes:
        text.heading("What was assumed")
        for note in report.notes:
            text.plain(note)


def _trace_tag(corpus: Corpus) -> None:
    typed = st.query_params.get("find", "")[:200]
    st.text_input(
        "Where did my tag go?", placeholder="A tag, as it is in the file", **url.bound("find", typed)
    )
    if typed.strip():
        try:
            column = corpus.tags.column(typed)
            text.plain(
                "It is here as {}, with {}.",
                corpus.tags[column],
                counted(corpus.users_per_tag[column], "users"),
            )
        except InputError as error:
            text.plain(str(error))


def _map(desk: Desk) -> None:
    places = desk.main_places()
    miles = miles_between(desk.corpus.points, unit_vectors(places[0].lat, places[0].lon))
    reach = max(float(np.quantile(miles, 0.95)), 30)
    # Users of one region get a close view with fine dots.
    centre, zone = (
        (places[0], Settings(band=reach / 3, alpha=0)) if reach < _REGION_MILES else (None, Settings())
    )
    dots = desk.remember(("data-dots", centre), desk.density().dots, centre, zone)
    panels.header("Where the users are", "users-map", dots[["lat", "lon", "users"]].round(2))
    view = (
        maps.view_of([centre], 2.5 * reach)
        if centre
        else maps.view_of(places if reach < _CONTINENT_MILES else [], reach)
    )
    maps.draw("data", [maps.user_dots(dots)], view, height=380)
    text.small("Each dot is a group of users, larger with more of them.")


def _distributions(desk: Desk) -> None:
    corpus = desk.corpus
    common, by_user, by_tag = st.columns(3, gap="medium")
    with common:
        tags = desk.remember("tag-sizes", tag_sizes, corpus)
        panels.header("The commonest tags", "tags", tags)
        panels.chart("tags", count_bars(tags.head(_TOP_TAGS)), "The number of users of the commonest tags")
    for column, title, sizes, measured, things in (
        (by_user, "Tags per user", corpus.tags_per_user, "tags", "users"),
        (by_tag, "Users per tag", corpus.users_per_tag, "users", "tags"),
    ):
        with column:
            name = f"{things}-by-{measured}"
            bins = desk.remember(name, doubling_bins, sizes, measured, things)
            panels.header(title, name, bins)
            panels.chart(name, count_bars(bins, measured), title)
