"""The form that corrects how an upload is read. Only the fields that the visitor changes are sent."""

from typing import Any

import streamlit as st

from lsprof.dashboard import text, upload_form
from lsprof.dashboard.upload_labels import LABELS
from lsprof.session import Reading, Upload

_SEVERAL = ("tag_column", "place_column", "keep_column")
_TEXTS = {"tags": "Keep each tag whole", "lists": "Cut list names into words"}
_HELP = {
    "keep_column": "Each value of such a column, a district for one, becomes a place.",
    "group_column": "Users of one group are not independent, so comparisons count each group once.",
    "split": "Such as a comma, or `none` to keep cells whole.",
    "stop_words": "With commas between them.",
    "aliases": "`old=new`, a pair on each line.",
}
_MOST_COLUMNS_SHOWN = 60
_MOST_CANDIDATES = 4
_WIDTH = 250


def show(upload: Upload) -> None:
    """Any problem, the first rows, and a field for each option."""
    reading, problem = upload.reading, upload_form.problem_of(upload)
    if problem:
        text.notice(problem)
    if problem and not reading.columns.get("tag"):
        _tag_candidates(reading)
    if not reading.has_tables and not problem:  # a saved corpus, which is already read
        return
    with st.expander("Preview the file and correct how it is read", expanded=bool(problem)):
        for name, table in reading.preview.tables.items() if reading.preview else ():
            text.small("The first rows of {}", name)
            shown = table.iloc[:, :_MOST_COLUMNS_SHOWN].apply(lambda cells: cells.str.slice(0, 200))
            st.dataframe(shown, hide_index=True, placeholder="")
        if reading.columns.get("tag"):
            _tag_candidates(reading)
        _form(reading)


def _tag_candidates(reading: Reading) -> None:
    if reading.preview is None:
        return
    names = [name for name in reading.preview.tag_candidates if name not in reading.columns.get("tag", [])]
    cells = {name: table[name] for table in reading.preview.tables.values() for name in table}
    for rank, name in enumerate(names[:_MOST_CANDIDATES]):
        with st.container(horizontal=True, vertical_alignment="center"):
            choose = {"on_click": upload_form.read_again, "args": [{"tag_column": [name]}]}
            st.button("Use as tags", key=f"candidate-{reading.number}-{rank}", **choose)
            samples = cells[name].dropna().drop_duplicates().str.slice(0, 60).head(3) if name in cells else []
            text.chips(f"{name}:", samples)


def _form(reading: Reading) -> None:
    # New keys for each reading, so that the fields show what it really used.
    keys = {name: f"reading-{reading.number}-{name}" for name in LABELS}
    shown = _shown(reading)
    with st.form(f"reading-{reading.number}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for name, value in shown.items():
                _field(reading, name, value, keys[name])
        with st.container(horizontal=True):
            st.form_submit_button("Read it this way", type="primary", on_click=_send, args=(shown, keys))
            if reading.options:
                st.form_submit_button("Undo my choices", on_click=upload_form.read_again, args=({}, True))


def _column_names(reading: Reading) -> list[str]:
    tables = reading.preview.tables.values() if reading.preview else ()
    return list(dict.fromkeys(name for table in tables for name in table))


def _shown(reading: Reading) -> dict[str, Any]:
    """What each field holds before the visitor touches it."""
    options, names = reading.options, _column_names(reading)
    shown: dict[str, Any] = {}
    for name in LABELS:
        if name.endswith("_column") and name != "area_name_column" and names:
            now = [each for each in reading.columns.get(name.removesuffix("_column"), []) if each in names]
            shown[name] = now if name in _SEVERAL else next(iter(now), None)
    shown |= {name: options.get(name) for name in ("text", "min_users", "min_labelers")}
    shown |= {name: options.get(name) or "" for name in ("split", "encoding")}
    if reading.preview and len(reading.preview.sheets) > 1:
        shown["sheet"] = options.get("sheet")
    shown["stop_words"] = ", ".join(options.get("stop_words") or [])
    shown["keep_non_english"] = bool(options.get("keep_non_english"))
    shown["aliases"] = "\n".join(f"{old}={new}" for old, new in (options.get("aliases") or {}).items())
    return shown


def _field(reading: Reading, name: str, value: Any, key: str) -> None:
    common: dict[str, Any] = {"label": LABELS[name], "key": key, "help": _HELP.get(name), "width": _WIDTH}

    def choice(values: list[str], **more: Any) -> None:
        # With no index at first, a choice can be cleared again.
        st.session_state.setdefault(key, value if value in values else None)
        st.selectbox(options=values, index=None, **common, **more)

    if name in _SEVERAL:
        st.multiselect(options=_column_names(reading), default=value, placeholder="None", **common)
    elif name.endswith("_column"):
        choice(_column_names(reading), placeholder="None")
    elif name == "text":
        choice(list(_TEXTS), format_func=_TEXTS.__getitem__, placeholder="Automatic")
    elif name == "sheet" and reading.preview:
        choice(reading.preview.sheets, placeholder="Automatic")
    elif name.startswith("min_"):
        st.session_state.setdefault(key, value)
        st.number_input(min_value=1, value=None, step=1, placeholder="Automatic", **common)
    elif name == "keep_non_english":
        st.checkbox(value=value, **common)
    elif name == "aliases":
        st.text_area(value=value, height=68, **common)
    else:
        st.text_input(value=value, placeholder="" if name == "stop_words" else "Automatic", **common)


def _send(shown: dict[str, Any], keys: dict[str, str]) -> None:
    typed = {name: st.session_state[keys[name]] for name in shown}
    changes = {name: _as_option(name, value) for name, value in typed.items() if value != shown[name]}
    upload_form.read_again(changes)


def _as_option(name: str, value: Any) -> Any:
    if name.endswith("_column"):
        return value or "none"
    if name == "stop_words":
        return [word.strip() for word in value.split(",") if word.strip()]
    if name == "aliases":
        pairs = (line.partition("=") for line in value.splitlines())
        return {old.strip(): new.strip() for old, _, new in pairs if old.strip()}
    return value
