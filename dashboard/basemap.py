"""What the map loads: its style, land and borders, and town names. Never corpus data."""

from functools import cache
from html import escape
from importlib.resources import files
from itertools import product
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
TILE_PIXELS = 512
DEEPEST_ZOOM = 15
OPENSTREETMAP = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"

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
    paints: dict[str, tuple[str, dict[str, Any]]] = {
        "land": ("fill", {"fill-color": colours["land"]}),
        "lakes": ("fill", {"fill-color": colours["sea"]}),
        "states": ("line", {"line-color": colours["states"]}),
        "borders": ("line", {"line-color": colours["borders"]}),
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
    sea = {"id": "sea", "type": "background", "paint": {"background-color": colours["sea"]}}
    return JSONResponse({"version": 8, "sources": sources, "layers": [sea, *layers]})


def shapes(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _SHAPES:
        return Response(status_code=404)
    packed = (files("lsprof.data") / "basemap" / f"{name}.json.gz").read_bytes()
    return Response(packed, media_type="application/json", headers={"Content-Encoding": "gzip", **_KEEP})


def towns(request: Request) -> Response:
    zoom, x, y = (request.path_params[key] for key in "zxy")
    if zoom > DEEPEST_ZOOM or max(x, y) >= 2**zoom:
        return Response(status_code=404)
    return JSONResponse({"type": "FeatureCollection", "features": _town_features(zoom, x, y)}, headers=_KEEP)


ROUTES = [
    Route(f"{PREFIX}/style/{{theme}}.json", style),
    Route(f"{PREFIX}/shapes/{{name}}.json", shapes),
    Route(f"{PREFIX}/towns/{{z:int}}/{{x:int}}/{{y:int}}.json", towns),
]


@cache
def _by_renown() -> pd.DataFrame:
    """The towns by size and by how many names the world has for them: San Francisco before San Jose."""
    towns = gazetteer().towns
    renown = towns["population"] * towns["renown"].astype(float)
    return towns.iloc[np.argsort(-renown.to_numpy(), kind="stable")]


@cache
def _labelled_towns(zoom: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the towns that have room for a label at this zoom, and their tile coordinates."""
    towns = _by_renown().iloc[: 60 * 4**zoom]
    mercator = np.arcsinh(np.tan(np.radians(towns["lat"].to_numpy()))) / np.pi
    spots = np.column_stack([towns["lon"].to_numpy() / 180 + 1, 1 - mercator]) / 2 * 2**zoom
    taken: set[tuple[int, int]] = set()
    rows = []
    for row, (x, y) in enumerate((spots * TILE_PIXELS // (30, 13)).astype(int).tolist()):
        if (x, y) not in taken:
            rows.append(row)
            taken.update(product(range(x - 3, x + 4), range(y - 2, y + 3)))
    return towns.index.to_numpy()[rows], spots[rows]


def _town_features(zoom: int, x: int, y: int) -> list[dict[str, Any]]:
    rows, spots = _labelled_towns(zoom)
    features = []
    for row in rows[(np.floor(spots) == (x, y)).all(axis=1)].tolist():
        town = town_place(row)
        about = {"name": gazetteer().towns["name"].iloc[row], "at": town.key, "label": town.name}
        point = {"type": "Point", "coordinates": [town.lon, town.lat]}
        features.append({"type": "Feature", "geometry": point, "properties": about})
    return features
