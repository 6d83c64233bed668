"""A place's tree on a page: a window of it, with its marks, that a click re-centres."""

from typing import Any

import pandas as pd
import streamlit as st

from lsprof.charts.tree import tree_outline
from lsprof.contrast.tree_diff import moved_notes
from lsprof.dashboard import panels, url
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.window import tree_window


def draw(name: str, locale: Locale, method: tuple[str, str], tag: str, colour: str, rows: int) -> None:
    with st.spinner("Building the tree"):
        tree = locale.folksonomy(*method)
        skip = min(url.current().skip, len(tree))
        window = tree_window(tree, None if url.current().top else tag, rows, skip)
        moved = moved_notes(locale, window["tag"].dropna().unique(), *method)

    def centre(point: dict[str, Any]) -> None:
        row = window.iloc[round(point["y"])]
        target = {"top": True} if pd.isna(row["tag"]) else {"tag": row["tag"], "top": False}
        url.change(**target, skip=int(row["skip"]))

    panels.chart(name, tree_outline(window, moved, colour), "The tags above and below the chosen one", centre)
