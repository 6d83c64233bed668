"""A place's tree on a page: a window of it, with its marks, that a click re-centres."""

from typing import Any

import pandas as pd
import streamlit as st

from lsprof.charts.tree import tree_outline
from lsprof.contrast.tree_diff import moved_notes
from lsprof.dashboard import panels, url
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.window import tree_window

# The parameters that belong to one focus tag, and go when it changes.
OF_THE_FOCUS = ("with", "skip", "top")


def draw(name: str, locale: Locale, method: tuple[str, str], tag: str, colour: str, rows: int) -> None:
    with st.spinner("Building the tree"):
        tree = locale.folksonomy(*method)
        skip = int(url.read_number("skip", 0, len(tree), 0))
        window = tree_window(tree, None if "top" in st.query_params else tag, rows, skip)
        moved = moved_notes(locale, window["tag"].dropna().unique(), *method)

    def centre(point: dict[str, Any]) -> None:
        row = window.iloc[round(point["y"])]
        target = {"top": "1"} if pd.isna(row["tag"]) else dict.fromkeys(OF_THE_FOCUS) | {"tag": row["tag"]}
        url.write(**target | {"skip": str(row["skip"]) if row["skip"] else None})

    panels.chart(name, tree_outline(window, moved, colour), "The tags above and below the chosen one", centre)
