"""A map of coloured cells, which both kinds of tag map draw."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lsprof import charts
from lsprof.dashboard import layers, maps, navigation, panels, pickers, url
from lsprof.geo import MILES_PER_DEGREE, Place, Positions, Region
from lsprof.session import CorpusSession
from lsprof.settings import Settings

MAP_HEIGHT = 560
_VIEW_IN_BANDS = 46


def look_at(
    session: CorpusSession, cells: pd.DataFrame, interest: np.ndarray, settings: Settings
) -> Region | None:
    """The place in view: by default the main place with the most `interest` in the cells around it."""
    points = Positions(cells)

    def nearby(place: Region) -> float:
        centre = session.geography.shape(place, settings).centre
        if centre is None:
            return 0.0
        miles = Place(place.name, *centre).miles(points, settings)
        return float(interest @ np.exp(-miles / (_VIEW_IN_BANDS / 4 * settings.band)))

    place = pickers.place_box(
        session, "Look at", max([*session.example().places, *session.main_places()], key=nearby)
    )
    panels.show_places([None], settings)
    return place


def bounds_around(session: CorpusSession, place: Region | None, settings: Settings) -> maps.Bounds | None:
    """A view in which cells are easy to see and to click, but no wider than the corpus."""
    whole = maps.whole(session)
    miles = _VIEW_IN_BANDS * settings.band
    if whole and max(whole[2] - whole[0], whole[3] - whole[1]) * MILES_PER_DEGREE < miles:
        return whole
    return maps.around(session, [place], settings, miles)


def leading(key: str) -> tuple[str, ...]:
    """The view's places, with this one in place of the first."""
    return tuple(dict.fromkeys([key, *(url.current().at or ())[1:]]))


def draw(
    cells: pd.DataFrame,
    step: float,
    colouring: charts.Colouring,
    labels: Sequence[str],
    bounds: maps.Bounds | None,
    **shown: object,
) -> None:
    """Draw the cells. A click opens Explore there, on what is `shown`."""
    data = [
        {"x": lon, "y": lat, "c": fill, "at": f"{lat:.4f}, {lon:.4f}", "label": layers.inert(label)}
        for lat, lon, fill, label in zip(cells["lat"], cells["lon"], colouring.fills, labels, strict=True)
    ]
    half = f"{step / 2:.6f}"
    corners = ", ".join(f"[x {east} {half}, y {north} {half}]" for east, north in ("--", "+-", "++", "-+"))
    look = {"getPolygon": f"@@=[{corners}]", "getFillColor": "@@=c", "pickable": True}

    def explore(at: str) -> None:
        navigation.go("explore", at=leading(at), **shown)

    squares = layers.layer("SolidPolygonLayer", "cells", data, **look)
    legend = colouring.key
    maps.draw("tag-map", [squares], bounds, explore, click_anywhere=False, height=MAP_HEIGHT, legend=legend)
