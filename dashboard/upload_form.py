"""Dropping files on the Data page, and correcting how they are read."""

from typing import Any

import streamlit as st

from lsprof.dashboard import text, url
from lsprof.dashboard.desk import keep_upload
from lsprof.dashboard.uploads import Upload
from lsprof.errors import InputError
from lsprof.importing.previews import Preview

_ROLES = {
    "tag": "Tags",
    "user": "User id",
    "name": "Name to show",
    "lat": "Latitude",
    "lon": "Longitude",
    "position": "Or both in one cell",
    "place": "Or town, state, country",
    "count": "Count",
    "labeler": "Labeler",
}
_TEXTS = {"tags": "Keep each tag whole", "lists": "Cut list names into words"}
_MOST_COLUMNS_SHOWN = 60


def drop_zone() -> None:
    """Read whatever is newly dropped, and start the page again on it."""
    files = st.file_uploader(
        "Your own data: CSV, TSV, Parquet, Excel, JSON or GeoJSON",
        accept_multiple_files=True,
        key=f"files-{st.session_state.setdefault('uploads', 0)}",
        help="One table with tags and positions, or a users table and a labels table chosen together. "
        "Only this browser can see it.",
    )
    if files:
        st.session_state["uploads"] += 1  # a new, empty drop zone, so that the next file replaces this one
        try:
            st.session_state["files"] = upload = Upload({file.name: file.getvalue() for file in files})
        except InputError as error:
            st.session_state["refusal"] = str(error)
            st.rerun()
        _read(upload, {})
    if refusal := st.session_state.pop("refusal", None):
        text.notice(refusal)


def _read(upload: Upload, options: dict[str, Any]) -> None:
    with st.spinner("Reading"):
        corpus = upload.read(options)
    if corpus:
        keep_upload(corpus)
        url.write(data="upload", at=None, tag=None, user=None)
    st.rerun()


def corrections(upload: Upload) -> None:
    """The first rows, and a form with the role of each column."""
    if upload.problem:
        text.notice(upload.problem)
        st.button("Forget this file", on_click=st.session_state.pop, args=["files"])
    with st.expander("Preview the file and correct its columns", expanded=bool(upload.problem)):
        preview = upload.preview or Preview({}, {})
        for name, table in preview.tables.items():
            text.small("The first rows of {}", name)
            shown = table.iloc[:, :_MOST_COLUMNS_SHOWN].apply(lambda cells: cells.str.slice(0, 200))
            st.dataframe(shown, hide_index=True, placeholder="")
        names = list(dict.fromkeys(name for table in preview.tables.values() for name in table))
        # Widgets start afresh after each reading, so that they show the roles that it really used.
        key = f"{st.session_state['uploads']}-{upload.columns}"
        text.small("Where a message names an option such as --tag-column, its field is here.")
        with st.form(f"roles-{key}", border=False):
            options = (_role_fields(upload, names) if names else {}) | _reading_fields(upload.options)
            if st.form_submit_button("Read it this way", type="primary"):
                _read(upload, options)


def _role_fields(upload: Upload, names: list[str]) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    with st.container(horizontal=True):
        for role, label in _ROLES.items():
            now = [name for name in upload.columns.get(role, []) if name in names]
            common: dict[str, Any] = {"placeholder": "none", "help": f"`--{role}-column`", "width": 250}
            if role in ("tag", "place"):
                chosen[role] = st.multiselect(label, names, now, **common)
            else:
                options = ["none", *names]
                chosen[role] = st.selectbox(label, options, options.index(now[0]) if now else 0, **common)
    has_pair = "none" not in (chosen["lat"], chosen["lon"])
    if has_pair and chosen["position"] in ("none", *upload.columns.get("position", [])):
        del chosen["position"]
    # Naming a town column makes it stand in for missing coordinates, which only a change should do.
    if chosen["place"] == upload.columns.get("place") and "place_column" not in upload.options:
        del chosen["place"]
    return {f"{role}_column": value or "none" for role, value in chosen.items()}


def _reading_fields(now: dict[str, Any]) -> dict[str, Any]:
    def typed(label: str, option: str) -> str:
        flag = f"`--{option.replace('_', '-')}`"
        return st.text_input(label, now.get(option, ""), placeholder="Automatic", help=flag, width=250) or ""

    with st.container(horizontal=True, vertical_alignment="bottom"):
        options: dict[str, Any] = {"split": typed("Between the tags in a cell, or none", "split")}
        options["text"] = st.selectbox(
            "Cleaning",
            list(_TEXTS),
            index=list(_TEXTS).index(now["text"]) if now.get("text") else None,
            format_func=_TEXTS.__getitem__,
            placeholder="Automatic",
            help="`--text`",
            width=250,
        )
        for option, label in (
            ("min_users", "Users that a tag needs"),
            ("min_labelers", "Labelers that it needs"),
        ):
            flag = f"`--{option.replace('_', '-')}`"
            options[option] = st.number_input(
                label, 1, value=now.get(option), step=1, placeholder="Automatic", help=flag, width=250
            )
        options |= {"encoding": typed("Text encoding", "encoding"), "sheet": typed("Excel sheet", "sheet")}
        words = st.text_input("Tags to drop, with commas", ", ".join(now.get("stop_words", [])), width=250)
        options["stop_words"] = [word.strip() for word in words.split(",") if word.strip()]
        options["keep_non_english"] = st.checkbox(
            "Keep non-English list names", bool(now.get("keep_non_english"))
        )
    return options
