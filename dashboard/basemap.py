"""What the map loads: its style, land and borders, and town names. Never corpus data."""

from functools import cache
from html import escape
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from lsprof.errors import InputError, option
from lsprof.geo import gazetteer, town_place

PREFIX = "/lsprof"
TOWNS = f"{PREFIX}/towns.json"
TILE_PIXELS = 512
DEEPEST_ZOOM = 15
OPENSTREETMAP = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"

_TOWNS_IN_VIEW = 70
_SIDES = ("west", "south", "east", "north")
# Closer in, the coasts are wrong by more than a district, and would put a harbour town in the sea.
_FADING_ZOOMS = (7.5, 9)
_SHAPES = ("land", "lakes", "states", "borders")
_COLOURS = {
    "light": {"sea": "#d9e6ee", "land": "#fafaf7", "states": "#d5d5d0", "borders": "#adadab"},
    "dark": {"sea": "#11161d", "land": "#262b33", "states": "#3d434d", "borders": "#5b626d"},
}
_KEEP = {"Cache-Control": "max-age=3600"}

_street_map: dict[str, str] = {}


def use_street_map(address: str, credit: str | None = None) -> None:
    """Have browsers draw this style, or these raster tiles. A style carries its own attribution."""
    if urlsplit(address).scheme not in ("http", "https"):
        raise InputError(f"{option('map_style')} must be an http or https address, not {address!r}.")
    _street_map.update(address=address, credit=credit or "© OpenStreetMap contributors")


def street_map() -> str:
    """The address of the operator's street map; "" for none."""
    return _street_map.get("address", "")


def style_address(theme: str) -> str:
    return street_map() if street_map() and "{z}" not in street_map() else f"{PREFIX}/style/{theme}.json"


def _street_layer(theme: str) -> dict[str, Any]:
    # Grey, so that the only colours are the data's. In the dark theme, brightness is turned over.
    low, high = (0.75, 0.08) if theme == "dark" else (0.15, 1)
    paint = {"raster-saturation": -1, "raster-brightness-min": low, "raster-brightness-max": high}
    return {"id": "streets", "source": "streets", "type": "raster", "paint": paint}


def style(request: Request) -> Response:
    theme = request.path_params["theme"]
    colours = _COLOURS.get(theme, _COLOURS["light"])
    clear, gone = _FADING_ZOOMS
    water = ["interpolate", ["linear"], ["zoom"], clear, colours["sea"], gone, colours["land"]]
    lines = {"line-opacity": ["interpolate", ["linear"], ["zoom"], clear, 1, gone, 0]}
    paints: dict[str, tuple[str, dict[str, Any]]] = {
        "land": ("fill", {"fill-color": colours["land"]}),
        "lakes": ("fill", {"fill-color": water}),
        "states": ("line", {"line-color": colours["states"], **lines}),
        "borders": ("line", {"line-color": colours["borders"], **lines}),
    }
    sources: dict[str, Any] = {
        name: {"type": "geojson", "data": f"{PREFIX}/shapes/{name}.json"} for name in _SHAPES
    }
    sources["land"]["attribution"] = "Natural Earth, GeoNames"
    layers = [
        {"id": name, "source": name, "type": kind, "paint": paint} for name, (kind, paint) in paints.items()
    ]
    if "{z}" in street_map():  # over the land, which still shows where the tiles do not load
        credit = escape(_street_map["credit"])
        sources["streets"] = {
            "type": "raster",
            "tiles": [street_map()],
            "tileSize": 256,
            "attribution": credit,
        }
        layers.append(_street_layer(theme))
    sea = {"id": "sea", "type": "background", "paint": {"background-color": water}}
    return JSONResponse({"version": 8, "sources": sources, "layers": [sea, *layers]})


def shapes(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _SHAPES:
        return Response(status_code=404)
    packed = (files("lsprof.data") / "basemap" / f"{name}.json.gz").read_bytes()
    return Response(packed, media_type="application/json", headers={"Content-Encoding": "gzip", **_KEEP})


def towns(request: Request) -> Response:
    """The best known towns in a box, which may run past the date line."""
    try:
        west, south, east, north = (float(request.query_params[side]) for side in _SIDES)
    except (KeyError, ValueError):
        return Response(status_code=400)
    known = _by_renown()
    lat, lon = known["lat"].to_numpy(), known["lon"].to_numpy()
    inside = np.flatnonzero(((lon - west) % 360 <= east - west) & (south <= lat) & (lat <= north))
    found = []
    for row, name in known["name"].iloc[inside[:_TOWNS_IN_VIEW]].items():
        town = town_place(row)
        found.append({"name": name, "p": [town.lon, town.lat], "at": town.key})
    return JSONResponse(found, headers=_KEEP)


ROUTES = [
    Route(f"{PREFIX}/style/{{theme}}.json", style),
    Route(f"{PREFIX}/shapes/{{name}}.json", shapes),
    Route(TOWNS, towns),
]


@cache
def _by_renown() -> pd.DataFrame:
    """The towns by size and by how many names the world has for them: San Francisco before San Jose."""
    towns = gazetteer().towns
    renown = towns["population"] * towns["renown"].astype(float)
    return towns.iloc[np.argsort(-renown.to_numpy(), kind="stable")]
