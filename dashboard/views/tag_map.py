"""Tag map: where is a tag common, who is known for it there, and what does it go with?"""

import streamlit as st

from lsprof.dashboard import controls, pickers, url
from lsprof.dashboard.corpora import current_session
from lsprof.dashboard.views import tag_map_partners, tag_map_shares
from lsprof.session import CorpusSession

_KINDS = {"share": "Where it is common", "partners": "What it goes with"}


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
        draw = tag_map_shares.show if kind == "share" else tag_map_partners.show
        draw(session, tag, settings, main)


def _usual_kind(session: CorpusSession) -> str:
    """Partners, where the corpus can show them and no areas are asked for."""
    corpus = session.corpus
    has_pairs = corpus.tags_per_user.mean() >= 2 and corpus.positions.located.mean() > 0.5
    return "partners" if has_pairs and url.current().by is None else "share"
