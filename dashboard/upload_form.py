"""Dropping files on the Data page, and following their reading from any page."""

from collections.abc import Mapping
from concurrent.futures import CancelledError
from dataclasses import fields
from typing import Any

import streamlit as st

from lsprof.dashboard import controls, text, url, visitors
from lsprof.dashboard.corpora import current_session
from lsprof.dashboard.upload_labels import LABELS
from lsprof.dashboard.view import View
from lsprof.errors import InputError, options_named
from lsprof.session import Upload, UploadedFiles

_POLL_SECONDS = 0.25


def data_zone() -> None:
    """Where a table is dropped."""
    _drop_zone(
        "data",
        "Your own data: CSV, a workbook, Parquet, JSON, GeoJSON, KML, GeoPackage, a shapefile or a zip",
        "One table with tags and positions, a users table and a labels table chosen together, or a corpus "
        "that was saved here. Only this browser can see it.",
    )
    if refusal := st.session_state.pop("refusal", None):
        text.notice(refusal)


def areas_zone() -> None:
    """Where the visitor's polygons are dropped, to be places of the corpus that is shown."""
    _drop_zone(
        "areas",
        f"{LABELS['areas']}: GeoJSON, GeoPackage, KML or a shapefile",
        "Each polygon becomes a place that every page takes by its name. Only this browser can see them.",
    )
    help_text = "Fill it in before you drop the areas."
    st.text_input(LABELS["area_name_column"], key="area-names", placeholder="Automatic", help=help_text)


def _drop_zone(kind: str, label: str, help_text: str) -> None:
    key = f"files-{kind}-{st.session_state.setdefault('drops', 0)}"
    st.file_uploader(
        label, accept_multiple_files=True, key=key, help=help_text, on_change=_dropped, args=(kind, key)
    )


def _dropped(kind: str, key: str) -> None:
    contents = {file.name: file.getvalue() for file in st.session_state[key] or ()}
    if not contents:
        return
    st.session_state["drops"] += 1  # a new, empty drop zone, so that the next file replaces this one
    try:
        with options_named(controls.field_label):
            (_take_data if kind == "data" else _take_areas)(UploadedFiles(contents))
    except InputError as error:
        st.session_state["refusal"] = str(error)


def _take_data(files: UploadedFiles) -> None:
    visitors.keep_upload(Upload(files))
    read_again({})


def _take_areas(files: UploadedFiles) -> None:
    upload = visitors.current_upload()
    if not (upload and upload.reading.session and url.current().data == "upload"):
        if upload and upload.files:
            raise InputError(f"Choose your upload first, or forget it: areas would replace {upload.name}.")
        upload = Upload(current_session().corpus)
    upload.add_areas(files, st.session_state.get("area-names", "").strip() or None)
    visitors.keep_upload(upload)
    url.change(data="upload")


def read_again(changes: Mapping[str, Any], afresh: bool = False) -> None:
    """Read this browser's files with some options changed, and show the result on every page."""
    if upload := visitors.current_upload():
        with options_named(controls.field_label):
            upload.read(changes, afresh)
    # The places, tags and users of the view were another reading's.
    stale = {each.name: None for each in fields(View) if "data" in each.metadata["follows"]}
    url.change(data="upload", **stale)


def forget() -> None:
    visitors.keep_upload(None)
    if url.current().data == "upload":
        url.change(data=None)


def wait_for_reading() -> None:
    """While the upload that the view names is being read, show how far that has come."""
    upload = visitors.current_upload()
    if not (upload and upload.job and upload.is_being_read and url.current().data == "upload"):
        return
    job, slot = upload.job, st.empty()
    with slot.container():
        text.plain("Reading {}. You may go to another page meanwhile.", upload.name)
        bar = st.progress(0.0)
        st.button("Cancel", on_click=job.cancel)
    while not job.ended.wait(_POLL_SECONDS):
        bar.progress(min(job.done, 1.0))
    slot.empty()


def problem_of(upload: Upload) -> str:
    """Why the last reading gave no corpus, or nothing."""
    error = upload.job and upload.job.error
    if isinstance(error, CancelledError):
        return f"The reading of {upload.name} was cancelled."
    if error:
        return f"Cannot read {upload.name}: {error}"
    return upload.reading.problem
