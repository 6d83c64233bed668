"""The offline map, and the layers that pages put on it."""

import json
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pydeck as pdk
import streamlit as st
from geopy.distance import great_circle

from lsprof.charts.style import BLUE, GREY, rgb
from lsprof.dashboard.basemap import DEEPEST_ZOOM, PREFIX, TILE_PIXELS
from lsprof.geo.distance import MILES_PER_DEGREE
from lsprof.geo.place import Place

Layer = dict[str, Any]

_FURTHEST_LATITUDE = 84


class _Deck(pdk.Deck):
    """A deck whose layers are plain deck.gl JSON, sent without pydeck's indentation."""

    def to_json(self) -> str:
        return json.dumps(
            json.loads(super().to_json()) | {"layers": self.plain_layers}, separators=(",", ":")
        )


def layer(kind: str, name: str, data: Any, **properties: Any) -> Layer:
    """A deck.gl layer. Strings in `data` that start with "@@" are run, so labels start with our words."""
    return {"@@type": kind, "id": name, "data": data, "pickable": False, **properties}


def view_of(places: Sequence[Place], miles: float) -> dict[str, float]:
    """A view of the places, at least so many miles across; of the world, for none."""
    if not places:
        return {"latitude": 25, "longitude": -20, "zoom": 0}
    lats = np.clip([place.lat for place in places], -_FURTHEST_LATITUDE, _FURTHEST_LATITUDE)
    lons = np.unwrap([place.lon for place in places], period=360)
    lat, lon = (lats.min() + lats.max()) / 2, math.remainder((lons.min() + lons.max()) / 2, 360)
    across = max(
        1.5 * np.ptp(lons),
        np.maximum(2 * np.ptp(lats), miles / MILES_PER_DEGREE) / math.cos(math.radians(lat)),
    )
    return {"latitude": float(lat), "longitude": lon, "zoom": float(np.clip(math.log2(330 / across), 0, 12))}


def user_dots(dots: pd.DataFrame, colour: str = BLUE) -> Layer:
    """`Density.dots`: larger with more users, and from grey to full colour with their weight."""
    strength = np.sqrt(dots["weight"].to_numpy())[:, None]
    fills = (1 - strength) * [*rgb(GREY), 95] + strength * [*rgb(colour), 215]
    radii = 1.6 + 10 * np.sqrt(dots["users"] / max(dots["users"].max(), 20))
    rows = zip(
        dots["lon"].round(3), dots["lat"].round(3), radii.round(1), fills.astype(int).tolist(), strict=True
    )
    data = [{"p": [lon, lat], "r": radius, "c": fill} for lon, lat, radius, fill in rows]
    accessors = {"getPosition": "@@=p", "getRadius": "@@=r", "getFillColor": "@@=c"}
    return layer("ScatterplotLayer", "users", data, radiusUnits="pixels", **accessors)


def rings(places: Sequence[Place], band: float, colours: dict[str, str]) -> Layer:
    """The edge of each place's band."""
    data = []
    for place in places:
        points = [
            great_circle(miles=band).destination((place.lat, place.lon), angle) for angle in range(0, 361, 6)
        ]
        lons = np.unwrap([place.lon, *(point.longitude for point in points)], period=360)[1:]
        lats = np.clip([point.latitude for point in points], -85, 85)
        data.append({"path": np.column_stack([lons, lats]).round(4).tolist(), "c": rgb(colours[place.name])})
    return layer(
        "PathLayer", "bands", data, getPath="@@=path", getColor="@@=c", getWidth=2, widthUnits="pixels"
    )


def draw(
    name: str,
    layers: Sequence[Layer],
    view: dict[str, float],
    on_pick: Callable[[str], None] | None = None,
    click_anywhere: bool = True,
    height: int = 420,
) -> None:
    """Draw the map. `on_pick` gets the `at` of what was clicked, and the tooltip shows its `label`.

    The camera goes to `view` whenever that changes, except as the result of a click on this map.
    """
    key, state = f"map-{name}", st.session_state.setdefault(f"camera-{name}", {"clicks": 0})
    if state.get("wanted") != view and not state.get("just_clicked"):
        state["view"] = view
    state.update(wanted=view, just_clicked=False)

    def picked() -> None:
        for objects in st.session_state[key]["selection"]["objects"].values():
            state.update(clicks=state["clicks"] + 1, just_clicked=True)
            if on_pick:
                on_pick(str(objects[0].get("properties", objects[0])["at"]))

    theme = st.context.theme.type or "light"
    # A new id after each click: a second click on the same index would otherwise count as "deselect".
    layers = [
        each | {"id": f"{each['id']}-{state['clicks']}"} if each["pickable"] else each for each in layers
    ]
    grid = [
        _tiles("grid", f"grid-{state['clicks']}", pickable=True, stroked=False, getFillColor=[0, 0, 0, 0])
    ]
    deck = _Deck(
        initial_view_state=pdk.ViewState(**state["view"], max_zoom=DEEPEST_ZOOM),
        views=[pdk.View("MapView", controller={"dragRotate": False}, repeat=True)],
        map_provider="carto",
        map_style=f"{PREFIX}/style/{theme}.json",
        tooltip={"text": "{label}"},
    )
    deck.plain_layers = [*(grid if on_pick and click_anywhere else []), *layers, _town_names(theme)]
    selection: dict[str, Any] = {"on_select": picked} if on_pick else {}
    st.pydeck_chart(deck, height=height, key=key, alt="A map of the corpus", **selection)


def _tiles(kind: str, name: str, **properties: Any) -> Layer:
    source = f"{PREFIX}/{kind}/{{z}}/{{x}}/{{y}}.json"
    zooms = {"minZoom": 0, "maxZoom": DEEPEST_ZOOM, "refinementStrategy": "no-overlap"}
    return layer("TileLayer", name, source, tileSize=TILE_PIXELS, **zooms, **properties)


def _town_names(theme: str) -> Layer:
    ink, paper = ([60, 64, 72], [250, 250, 247]) if theme == "light" else ([215, 219, 226], [38, 43, 51])
    lettering = {
        "getText": "@@=properties.name",
        "getTextSize": 12,
        "getTextColor": ink,
        "textCharacterSet": "auto",
    }
    lettering |= {
        "textFontFamily": "sans-serif",
        "getTextAlignmentBaseline": "bottom",
        "getTextPixelOffset": [0, -3],
    }
    lettering |= {"textFontSettings": {"fontSize": 26}}
    lettering |= {"textBackground": True, "getTextBackgroundColor": [*paper, 170]}
    dots = {"pointRadiusUnits": "pixels", "getPointRadius": 1.8, "getFillColor": ink, "stroked": False}
    return _tiles("towns", "towns", pointType="circle+text", **lettering, **dots)
