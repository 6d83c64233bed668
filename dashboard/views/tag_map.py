"""Tag map: where is a tag common, who is known for it there, and what does it go with?"""

import streamlit as st

from lsprof.dashboard import controls, experts_panel, pickers, text, url
from lsprof.dashboard.corpora import current_session
from lsprof.dashboard.views import tag_map_partners, tag_map_shares
from lsprof.errors import InputError
from lsprof.session import CorpusSession

_KINDS = {"areas": "By area", "cells": "By cell", "partners": "What it goes with"}
_MAPS = {
    "areas": tag_map_shares.show_areas,
    "cells": tag_map_shares.show_cells,
    "partners": tag_map_partners.show,
}


def show() -> None:
    session = current_session()
    settings = controls.settings(session)
    side, main = st.columns([1, 2], gap="medium")
    with side:
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
            with st.container():
                tag = pickers.tag_box(session, "Tag", session.example().tag)
            controls.expert_settings(settings, with_method=True)
        kind = url.current().show or _usual_kind(session)
        st.segmented_control(
            "Show",
            list(_KINDS),
            format_func=_KINDS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **url.bound("show", kind),
        )
        try:
            place = _MAPS[kind](session, tag, settings, main)
        except InputError as error:
            with main:
                text.notice(str(error))
            return
    with main:
        experts_panel.draw(session, tag, place, settings)


def _usual_kind(session: CorpusSession) -> str:
    """Areas, where the view or the corpus has some; else partners, where users have enough tags."""
    view = url.current()
    if view.by or (session.geography.areas and not view.pair):
        return "areas"
    return "partners" if session.corpus.tags_per_user.mean() >= 2 else "cells"
