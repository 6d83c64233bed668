"""What pages put on a map, as deck.gl's JSON."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lsprof.charts import BLUE, GREY, rgb
from lsprof.geo import Place, Region
from lsprof.session import CorpusSession
from lsprof.settings import Settings

Layer = dict[str, Any]

# The kind of layer that `scripts/names.js` draws, as deck.gl cannot keep names apart.
NAMES = "Names"

_LONGEST_NAME = 40
_COORDINATES = re.compile(r"-?[\d.]+, -?[\d.]+")
_CLEAR = [0, 0, 0, 0]


def layer(kind: str, name: str, data: Any, **properties: Any) -> Layer:
    """A deck.gl layer. Other people's text in `data` must have passed through `inert`."""
    return {"@@type": kind, "id": name, "data": data, "pickable": False, **properties}


def inert(words: str) -> str:
    """Text for a layer's data, where a string that starts with "@@" would be run."""
    return f" {words}" if words.startswith("@@") else words


def user_dots(dots: pd.DataFrame, colour: str = BLUE) -> Layer:
    """`Density.dots`: larger with more users, and from grey to full colour with their weight."""
    users = dots["users"].to_numpy()
    strength = np.sqrt(dots["weight"].to_numpy())[:, None]
    fills = (1 - strength) * [*rgb(GREY), 95] + strength * [*rgb(colour), 215]
    radii = 1.6 + 10 * np.sqrt(users / users.max(initial=20))
    spots = dots[["lon", "lat"]].to_numpy().round(4)
    rows = zip(spots.tolist(), radii.round(1).tolist(), fills.astype(int).tolist(), strict=True)
    data = [{"p": spot, "r": radius, "c": fill} for spot, radius, fill in rows]
    accessors = {"getPosition": "@@=p", "getRadius": "@@=r", "getFillColor": "@@=c"}
    return layer("ScatterplotLayer", "users", data, radiusUnits="pixels", **accessors)


def users(
    session: CorpusSession, region: Region | None, settings: Settings, faded: bool = False
) -> list[Layer]:
    """The users as dots weighted for the region, or all grey if `faded`; nothing if none has a point."""
    if not session.geography.has_points:
        return []
    dots = session.geography.dots(region, settings)
    return [user_dots(dots.assign(weight=0.0) if faded else dots)]


def places(
    session: CorpusSession, regions: Sequence[Region], settings: Settings, colours: Mapping[str, str]
) -> list[Layer]:
    """These regions among the corpus's own areas, which are shaded by size if users have no points."""
    areas, fills = session.geography.areas, {}
    labels = {area.name: f"{area.name}: {size:,} user{'s' * (size != 1)}" for area, size in areas.items()}
    if areas and not session.geography.has_points:
        most = max(areas.values())
        fills = {
            area.name: [*rgb(GREY), int(30 + 140 * (size / most) ** 0.5)] for area, size in areas.items()
        }
    return outlines(session, list(dict.fromkeys([*regions, *areas])), settings, colours, fills, labels)


def outlines(
    session: CorpusSession,
    regions: Sequence[Region],
    settings: Settings,
    colours: Mapping[str, str] | None = None,
    fills: Mapping[str, Sequence[int]] | None = None,
    labels: Mapping[str, str] | None = None,
    name: str = "places",
) -> list[Layer]:
    """Circles and areas with their names. Where two names would overlap, the earlier region's is shown.

    Parameters
    ----------
    session, regions, settings
    colours : mapping, optional
        By a region's name, the colour of a heavy edge. Other regions have a thin grey one.
    fills : mapping, optional
        Likewise, RGBA for its inside, which can then be clicked.
    labels : mapping, optional
        Likewise, its tooltip.
    name : str
        Tells these layers from others of their kind on the same map.
    """
    colours, fills, labels = colours or {}, fills or {}, labels or {}
    shapes: list[dict[str, Any]] = []
    area_names: list[dict[str, Any]] = []
    circle_names: list[dict[str, Any]] = []
    for region in regions:
        outline, centre, _ = session.geography.shape(region, settings)
        about = {"at": inert(region.key), "label": inert(labels.get(region.name, region.name))}
        edge = rgb(colours[region.name]) if region.name in colours else [*rgb(GREY), 190]
        look = {"edge": edge, "width": 2.2 if region.name in colours else 0.8}
        look["fill"] = [int(part) for part in fills.get(region.name, _CLEAR)]
        spot = centre and [round(centre[1], 5), round(centre[0], 5)]
        if geometry := outline or (spot and {"type": "Point", "coordinates": spot}):
            shapes.append({"type": "Feature", "geometry": geometry, "properties": about | look})
        if spot and not _COORDINATES.match(region.name):
            is_circle = isinstance(region, Place)
            label = {"p": spot, "name": region.name[:_LONGEST_NAME], "at": region.key, "dot": is_circle}
            (circle_names if is_circle else area_names).append(label)
    shapes.sort(key=lambda shape: shape["properties"]["width"])
    edges = {"getLineColor": "@@=properties.edge", "getLineWidth": "@@=properties.width"}
    insides = {"filled": bool(fills), "getFillColor": "@@=properties.fill", "pickable": bool(fills)}
    dots = {"pointRadiusUnits": "pixels", "getPointRadius": 7}
    drawn = [
        layer("GeoJsonLayer", name, shapes, lineWidthUnits="pixels", **edges, **insides, **dots),
        layer(NAMES, f"{name}-circles", circle_names),
        layer(NAMES, f"{name}-areas", area_names),
    ]
    return [each for each in drawn if each["data"]]
