"""The JSON of OpenStreetMap's Overpass service."""

from collections.abc import Iterator
from typing import Any

TAG_KEYS = ("amenity", "shop", "tourism", "leisure", "craft", "historic", "cuisine", "sport")
_NOT_TOWNS = ("place", "location")  # their values are kinds, such as village and indoor


def records(elements: list[Any]) -> Iterator[dict[str, Any]]:
    """A row for each element that has tags. The others are only the corners of ways."""
    elements = [element for element in elements if isinstance(element, dict)]
    nodes = {str(element.get("id")): element for element in elements if "lat" in element}
    for element in elements:
        if isinstance(tags := element.get("tags"), dict):
            point = _point(element, nodes)
            row = {key: value for key, value in tags.items() if key not in _NOT_TOWNS}
            row["id"] = f"{element.get('type')}/{element.get('id')}"
            yield row | {"lat": point.get("lat"), "lon": point.get("lon")}


def _point(element: dict[str, Any], nodes: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """A way or relation lies at its centre, or else at its first node."""
    match element:
        case {"center": dict(point)} | {"geometry": [dict(point), *_]}:
            return point
        case {"bounds": {"minlat": float(s), "maxlat": float(n), "minlon": float(w), "maxlon": float(e)}}:
            return {"lat": (s + n) / 2, "lon": (w + e) / 2}
        case {"nodes": [first, *_]}:
            return nodes.get(str(first), {})
    return element
