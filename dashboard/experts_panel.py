"""Who is known for a tag in a place, with a link from each to Profile."""

import pandas as pd
import streamlit as st

from lsprof.dashboard import navigation, panels, text
from lsprof.geo import Region
from lsprof.profiling import say_chance
from lsprof.session import CorpusSession
from lsprof.settings import Settings

_ROWS_OF_EACH_KIND = 5
_ROWS_IN_TABLE = 200
_HEADINGS = {
    "carries": "has the tag",
    "score": "chance",
    "count": "times applied",
    "fit": "fit with other tags",
}


def draw(session: CorpusSession, tag: str, region: Region | None, settings: Settings) -> None:
    """The best carriers of the tag among the region's users, beside the likeliest of those who lack it."""
    where = panels.describe_places([region], settings) if region else "all places"
    if not session.locale(region, settings).in_band.any():
        text.heading(f"Who is known for {tag}?")
        text.plain("Nobody is in {}.", where)
        return
    with st.spinner("Weighing each user's other tags"):
        find = session.profiler(settings).experts
        experts = session.remember(("experts", tag, region, settings), find, tag, region, _ROWS_IN_TABLE)
    panels.header(f"Who is known for {tag} in {where}?", "experts", experts, _HEADINGS)
    kinds = (
        (True, "They have the tag", "Nobody here has it."),
        (False, "They lack it, and are the likeliest to deserve it", "Everyone here has it."),
    )
    for (carries, title, otherwise), column in zip(kinds, st.columns(2, gap="medium"), strict=True):
        with column:
            rows = experts[experts["carries"] == carries].head(_ROWS_OF_EACH_KIND)
            text.small(title if len(rows) else otherwise)
            _list(rows)


def _list(experts: pd.DataFrame) -> None:
    for row in experts.to_dict("records"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="top"):
            with st.container(gap=None):
                chance = "" if row["carries"] else f"{say_chance(row['score'])} chance"
                details = "".join(f" · {part}" for part in (row["place"], chance) if part)
                text.plain("{}" + text.literal(details), row["name"] or f"User {row['user']}")
                text.small(row["why"])
            navigation.link("profile", "Profile →", user=row["user"], source=None, known=None)
