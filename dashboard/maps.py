"""The map, and what it shows at first."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from copy import copy

import numpy as np
import pydeck as pdk
import streamlit as st

from lsprof.dashboard import basemap, browser, controls, panels
from lsprof.dashboard.corpora import current_session
from lsprof.dashboard.layers import NAMES, Layer
from lsprof.geo import MILES_PER_DEGREE, Region
from lsprof.session import Bounds, CorpusSession
from lsprof.settings import Settings

_WORLD: Bounds = (-150, -45, 160, 68)
_FURTHEST_LATITUDE = 84
_MARGIN = 1.15
_NARROWEST_MILES = 1.0


class _Deck(pdk.Deck):
    """A deck that is plain deck.gl JSON, sent without pydeck's indentation."""

    def to_json(self) -> str:
        return json.dumps(self.plain, separators=(",", ":"))


# pydeck's constructor searches for optional packages each time, so maps start from a copy.
_BLANK = _Deck(tooltip={"text": "{label}"}, map_provider="carto")


def whole(session: CorpusSession) -> Bounds | None:
    """Where nearly all the users are."""
    return session.geography.bounds


def around(
    session: CorpusSession, regions: Sequence[Region | None], settings: Settings, miles: float = 0
) -> Bounds | None:
    """The regions, with at least so many miles in view; the whole corpus, where none has a shape."""
    box = session.geography.bounds_of([region for region in regions if region], settings)
    return _widened(box, miles) if box else whole(session)


def _widened(box: Bounds, miles: float) -> Bounds:
    west, south, east, north = map(float, box)
    degrees = miles / MILES_PER_DEGREE
    taller = max(degrees - (north - south), 0) / 2
    wider = max(degrees / max(math.cos(math.radians((south + north) / 2)), 0.1) - (east - west), 0) / 2
    return west - wider, south - taller, east + wider, north + taller


def camera(bounds: Bounds | None, width: float, height: float) -> dict[str, float]:
    """The centre and zoom at which the bounds fill a map of this many pixels."""
    west, south, east, north = _widened(bounds or _WORLD, _NARROWEST_MILES)
    low, high = np.arcsinh(
        np.tan(np.radians(np.clip([south, north], -_FURTHEST_LATITUDE, _FURTHEST_LATITUDE)))
    )
    turns = max((east - west) / 360 / width, (high - low) / (2 * math.pi) / height)
    return {
        "latitude": math.degrees(math.atan(math.sinh((low + high) / 2))),
        "longitude": math.remainder((west + east) / 2, 360),
        "zoom": float(np.clip(-math.log2(_MARGIN * turns * basemap.TILE_PIXELS), 0, basemap.DEEPEST_ZOOM)),
    }


def draw(
    name: str,
    layers: Sequence[Layer],
    bounds: Bounds | None,
    on_pick: Callable[[str], None] | None = None,
    click_anywhere: bool = True,
    height: int = 420,
    legend: Mapping[str, str] | None = None,
    about: str = "A map of the corpus",
) -> None:
    """Draw the map. `on_pick` gets the `at` of what was clicked, and the tooltip shows its `label`.

    With `click_anywhere` it also gets towns and bare positions. `legend` has a colour for each label, for the
    picture. The camera goes to `bounds` whenever they change, except as the result of a click on this map.
    """
    state = st.session_state.setdefault(f"camera-{name}", {})
    if "shown" not in state or (state["wanted"] != bounds and not state["just_clicked"]):
        state["shown"] = bounds
    state.update(wanted=bounds, just_clicked=False)

    def picked(at: object) -> None:
        state["just_clicked"] = True
        if on_pick:
            on_pick(str(at))

    theme, anywhere = st.context.theme.type or "light", bool(on_pick and click_anywhere)
    deck = copy(_BLANK)
    deck.plain = {
        # Pages make their maps at least as wide as they are high.
        "initialViewState": camera(state["shown"], height, height) | {"maxZoom": basemap.DEEPEST_ZOOM},
        "views": [{"@@type": "MapView", "controller": {"dragRotate": False}, "repeat": True}],
        "mapProvider": "carto",
        "mapStyle": basemap.style_address(theme),
        "layers": [each for each in layers if each["@@type"] != NAMES],
    }
    with st.container(key=f"map-{name}"):
        st.pydeck_chart(deck, height=height, alt=about)
    options = {
        "name": name,
        "clicks": bool(on_pick),
        "anywhere": anywhere,
        "names": [each for each in layers if each["@@type"] == NAMES],
        "towns": "" if basemap.street_map() else basemap.TOWNS,
        "theme": theme,
        "unit": controls.settings(current_session()).unit,
        "caption": panels.caption(name, about, None, legend),
    }
    browser.run("map", options, picked, name, uses=("picture", "names"))
