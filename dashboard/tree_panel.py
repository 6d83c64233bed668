"""A place's tree on a page: the whole forest, or an outline around one tag. A click goes into either."""

from typing import Any

import pandas as pd
import streamlit as st

from lsprof import Locale, charts
from lsprof.dashboard import panels, text, url

_SHAPES = {"forest": "Whole forest", "outline": "Around the tag"}
_MOVED = "◆\u00a0marks a parent that really differs from the global one."
_KEYS = {
    "forest": f"Broader tags are on the left, sized by their users here. Click one to open it. {_MOVED}",
    "outline": f"Bars are each tag's similarity to its parent, and +N counts the tags below one. {_MOVED}",
}


def shape() -> str:
    """Unless the visitor has chosen, the forest comes first, and a tag that is asked for gets its outline."""
    view = url.current()
    return view.tree or ("outline" if view.tag or view.top else "forest")


def switch() -> None:
    st.segmented_control(
        "How to draw the tree",
        list(_SHAPES),
        format_func=_SHAPES.__getitem__,
        required=True,
        label_visibility="collapsed",
        **url.bound("tree", shape()),
    )


def key() -> None:
    text.small(_KEYS[shape()])


def draw(name: str, locale: Locale, method: tuple[str, str], tag: str, colour: str, rows: int) -> None:
    """The tree, about `rows` lines high, and under it why the tag is where it is."""
    with st.spinner("Building the tree"):
        tree = locale.folksonomy(*method)
    if shape() == "forest":
        _forest(name, locale, method, colour, rows)
    else:
        _outline(name, locale, method, tag, colour, rows)
    text.plain(f"{{}} {text.literal(tree.why(tag))}", _whereabouts(tree.path(tag)))


def _whereabouts(path: list[str]) -> str:
    return f"{' › '.join(path)}:" if len(path) > 1 else f"“{path[0]}” is at the top."


def _forest(name: str, locale: Locale, method: tuple[str, str], colour: str, rows: int) -> None:
    tree, tags, branch = locale.folksonomy(*method), locale.corpus.tags, url.current().branch
    branch = branch if branch in tags and tree.children(branch) else None
    if branch:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            above = {"tree": "forest", "branch": tree.parent(branch)}
            st.button("Up", f"up-{name}", icon=":material/arrow_upward:", on_click=url.change, kwargs=above)
            text.plain("Below {}", branch)
    height = charts.ROW_HEIGHT * (rows - 2 if branch else rows)
    chart, blocks = charts.forest_branch(locale, branch, *method, height, colour)

    def go_into(point: dict[str, Any]) -> None:
        block = blocks.iloc[point["point_index"]]
        if pd.notna(block["tag"]):
            opened = block["tag"] if tree.children(block["tag"]) else branch
            url.change(tree="forest", tag=block["tag"], branch=opened)
        elif block["under"] < 0:
            url.change(tree="outline", top=True)
        else:
            url.change(tree="outline", tag=tags[block["under"]], top=False)

    panels.chart(name, chart, "All tags, from broad to narrow", go_into, locale.name)


def _outline(name: str, locale: Locale, method: tuple[str, str], tag: str, colour: str, rows: int) -> None:
    view = url.current()
    chart, window = charts.tree_outline(
        locale, None if view.top else tag, *method, rows - 1, colour, view.skip
    )

    def centre(point: dict[str, Any]) -> None:
        row = window.iloc[round(point["y"])]
        target = {"top": True} if pd.isna(row["tag"]) else {"tag": row["tag"], "top": False}
        url.change(**target, skip=int(row["skip"]))

    panels.chart(name, chart, "The tags above and below the chosen one", centre, locale.name)
