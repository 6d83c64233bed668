"""The Data page's account of the tags: what was dropped, assumed, and might be merged."""

from itertools import groupby

import streamlit as st

import lsprof
from lsprof.dashboard import panels, text, upload_form, url
from lsprof.errors import InputError
from lsprof.session import CorpusSession, Upload, as_aliases, counted

_EXAMPLE = """user,tags,city
u1,energy|oil|pipelines,Houston
u2,energy|green|solar,San Francisco
u3,finance|stock,New York"""
_SYNONYM_HEADINGS = {
    "same_as": "same as",
    "same_as_users": "its users",
    "differ_in": "they differ in",
    "similarity": "used alike",
}
_MOST_SYNONYMS_SHOWN = 500


def account(report: lsprof.Report | None) -> None:
    if not report or not report.lines:
        text.heading("Bring your own data")
        text.plain(
            "This corpus was not read from a file, so nothing was dropped. For a file of yours, this page "
            "says what became of every row and tag. It needs tags, and coordinates or names of places:"
        )
        st.code(_EXAMPLE, language=None)
        return
    panels.header("What became of the file", "report", report.to_frame())
    if report.found:
        keys = ("rows", "rows_with_position", "rows_with_tag", "rows_with_both", "raw_tags")
        text.plain(
            "Of {} rows, {} have a valid position, {} a tag and {} both. They hold {} distinct raw tags.",
            *(f"{report.found[key]:,}" for key in keys),
        )
    for _, lines in groupby(report.lines, lambda line: line.kind):
        with st.container(gap="xxsmall", border=True):
            for line in lines:
                text.plain("{} " + text.literal(line.describe()), f"{line.count:,}")
                if line.examples and line.fate != "kept":
                    text.chips("for example", line.examples[:3])


def assumptions(report: lsprof.Report | None) -> None:
    if report and report.notes:
        text.heading("What was assumed")
        for note in report.notes:
            text.plain(note)


def trace_tag(corpus: lsprof.Corpus) -> None:
    st.text_input("Where did my tag go?", placeholder="A tag, as it is in the file", **url.bound("find"))
    typed = url.current().find[:200]
    if not typed.strip():
        return
    try:
        column = corpus.tags.column(typed)
    except InputError as error:
        text.plain(str(error))
    else:
        text.plain(
            "It is here as {}, with {}.", corpus.tags[column], counted(corpus.users_per_tag[column], "users")
        )


def synonyms(session: CorpusSession, upload: Upload | None) -> None:
    """Likely synonyms, which can be merged at once in an upload and downloaded as aliases otherwise."""
    folder = st.expander("Tags that may mean the same", key="synonyms", on_change="rerun")
    if not folder.open:
        return
    with folder:
        found = session.remember("synonyms", lsprof.suggest_synonyms, session.corpus)
        if found.empty:
            text.plain("No two tags are alike in both name and use.")
            return
        shown = found.head(_MOST_SYNONYMS_SHOWN).rename(columns=_SYNONYM_HEADINGS)
        chosen = found
        if upload and upload.reading.has_tables:
            text.small("Select the rows that are right, and each tag is merged into the commoner one.")
            key = f"synonyms-{upload.reading.number}"
            rows = st.dataframe(shown, hide_index=True, key=key, on_select="rerun").selection["rows"]
            chosen = found.iloc[rows] if rows else found
            aliases = upload.reading.options.get("aliases") or {}
            changes = {"aliases": aliases | dict(zip(chosen["tag"], chosen["same_as"], strict=True))}
            label = f"Merge the {len(rows)} selected" if rows else f"Merge all {len(found)}"
            st.button(label, on_click=upload_form.read_again, args=[changes])
        else:
            st.dataframe(shown, hide_index=True)
        st.download_button(
            "Download as aliases",
            as_aliases(chosen),
            "aliases.txt",
            on_click="ignore",
            help="Delete the wrong lines, and import the data with `--aliases aliases.txt`.",
        )
