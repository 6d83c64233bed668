"""What the map loads: its style, land and borders, town names and the click grid. Never corpus data."""

import json
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from lsprof.geo.gazetteer import gazetteer

PREFIX = "/lsprof"
TILE_PIXELS = 512
DEEPEST_ZOOM = 13

_CELLS = 40
_SHAPES = ("land", "lakes", "states", "borders")
_COLOURS = {
    "light": {"sea": "#d9e6ee", "land": "#fafaf7", "states": "#d5d5d0", "borders": "#adadab"},
    "dark": {"sea": "#11161d", "land": "#262b33", "states": "#3d434d", "borders": "#5b626d"},
}
_KEEP = {"Cache-Control": "max-age=3600"}


def style(request: Request) -> Response:
    colours = _COLOURS.get(request.path_params["theme"], _COLOURS["light"])
    paints: dict[str, tuple[str, dict[str, Any]]] = {
        "land": ("fill", {"fill-color": colours["land"]}),
        "lakes": ("fill", {"fill-color": colours["sea"]}),
        "states": ("line", {"line-color": colours["states"]}),
        "borders": ("line", {"line-color": colours["borders"]}),
    }
    sources = {name: {"type": "geojson", "data": f"{PREFIX}/shapes/{name}.json"} for name in _SHAPES}
    sources["land"]["attribution"] = "Natural Earth, GeoNames"
    layers = [
        {"id": name, "source": name, "type": kind, "paint": paint} for name, (kind, paint) in paints.items()
    ]
    sea = {"id": "sea", "type": "background", "paint": {"background-color": colours["sea"]}}
    return JSONResponse({"version": 8, "sources": sources, "layers": [sea, *layers]}, headers=_KEEP)


def shapes(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _SHAPES:
        return Response(status_code=404)
    packed = (files("lsprof.data") / "basemap" / f"{name}.json.gz").read_bytes()
    return Response(packed, media_type="application/json", headers={"Content-Encoding": "gzip", **_KEEP})


def tile(request: Request) -> Response:
    kind, zoom, x, y = (request.path_params[key] for key in ("kind", "z", "x", "y"))
    if kind not in ("towns", "grid") or zoom > DEEPEST_ZOOM or max(x, y) >= 2**zoom:
        return Response(status_code=404)
    features = _town_features(zoom, x, y) if kind == "towns" else _grid_features(zoom, x, y)
    body = json.dumps({"type": "FeatureCollection", "features": features}, separators=(",", ":"))
    return Response(body, media_type="application/json", headers=_KEEP)


ROUTES = [
    Route(f"{PREFIX}/style/{{theme}}.json", style),
    Route(f"{PREFIX}/shapes/{{name}}.json", shapes),
    Route(f"{PREFIX}/{{kind}}/{{z:int}}/{{x:int}}/{{y:int}}.json", tile),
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


def _towns_in(zoom: int, x: int, y: int, margin: float = 0) -> list[tuple[int, np.ndarray]]:
    rows, spots = _labelled_towns(zoom)
    inside = (np.abs(spots - (x + 0.5, y + 0.5)) <= 0.5 + margin).all(axis=1)
    return list(zip(rows[inside].tolist(), spots[inside] - (x, y), strict=True))


def _feature(kind: str, coordinates: Any, **properties: str) -> dict[str, Any]:
    return {
        "type": "Feature",
        "geometry": {"type": kind, "coordinates": coordinates},
        "properties": properties,
    }


def _town_features(zoom: int, x: int, y: int) -> list[dict[str, Any]]:
    towns = gazetteer().towns.iloc[[row for row, _ in _towns_in(zoom, x, y)]]
    return [_feature("Point", [town.lon, town.lat], name=town.name) for town in towns.itertuples()]


@lru_cache(maxsize=64)
def _grid_features(zoom: int, x: int, y: int) -> list[dict[str, Any]]:
    """Invisible squares that carry their own position: Streamlit reports picked objects, not coordinates."""
    steps = np.arange(2 * _CELLS + 1) / (2 * _CELLS)
    lons = ((x + steps) / 2**zoom * 360 - 180).round(5).tolist()
    lats = np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * (y + steps) / 2**zoom)))).round(5).tolist()
    snapped: dict[tuple[int, int], str] = {}
    for row, spot in _towns_in(zoom, x, y, margin=1 / _CELLS):
        name, (left, top) = gazetteer().place(row).name, np.floor(spot * _CELLS - 0.5).astype(int)
        snapped |= dict.fromkeys(product((left, left + 1), (top, top + 1)), name)
    features, digits = [], 2 if zoom < 9 else 4
    for column, line in product(range(_CELLS), repeat=2):
        (west, lon, east), (north, lat, south) = (
            lons[2 * column : 2 * column + 3],
            lats[2 * line : 2 * line + 3],
        )
        ring = [[west, north], [west, south], [east, south], [east, north], [west, north]]
        at = snapped.get((column, line), f"{lat:.{digits}f}, {lon:.{digits}f}")
        features.append(_feature("Polygon", [ring], at=at, label=at))
    return features
