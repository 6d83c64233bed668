"""What maps of a corpus show: its extent, its users as dots, and the shapes of its areas."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsprof.corpus.corpus import Corpus
from lsprof.geo import Density, Region
from lsprof.geo.region import Bounds
from lsprof.settings import Settings
from lsprof.sized_cache import SizedCache

_STRAYS = 0.01  # the share of users on each side that a view of the whole corpus may leave out
_BLURS_IN_A_BAND = 12
_MOST_BLUR_MILES = 2.0
_MOST_AREAS = 250
_CACHE_BYTES = 40_000_000


class Shape(NamedTuple):
    """A region on a map. Any part is None for a region that has no position."""

    outline: dict[str, Any] | None
    centre: tuple[float, float] | None
    bounds: Bounds | None

    @property
    def nbytes(self) -> int:
        polygons = self.outline["coordinates"] if self.outline else []
        return 1000 + 150 * sum(len(ring) for polygon in polygons for ring in polygon)


def enclosing(boxes: Sequence[Bounds] | np.ndarray) -> Bounds:
    """The narrowest box that holds them all: across the Pacific, for Tokyo and San Francisco."""
    west, south, east, north = np.array(boxes, float).T
    order = np.argsort(west)
    reached = np.maximum.accumulate(east[order])
    gaps = west[order] - np.append(reached[-1] - 360, reached[:-1])
    start = west[order][gaps.argmax()]
    return float(start), float(south.min()), float((east + 360 * (west < start)).max()), float(north.max())


class Geography:
    """A corpus as maps draw it, each part worked out once.

    Parameters
    ----------
    corpus : Corpus
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._cache = corpus, SizedCache[Any](_CACHE_BYTES)

    @cached_property
    def has_points(self) -> bool:
        """Whether any user has coordinates."""
        return bool(self._corpus.positions.located.any())

    @cached_property
    def density(self) -> Density:
        """The users, on a grid that hides their homes and is finer for a corpus of one city."""
        blur = min(self._corpus.settings.band / _BLURS_IN_A_BAND, _MOST_BLUR_MILES)
        return Density(self._corpus.positions.points, blur)

    def dots(self, region: Region | None, settings: Settings) -> pd.DataFrame:
        """`Density.dots` for a region."""
        key = ("dots", region, settings)
        return self._cache.get(key, self.density.dots, region, settings, self._corpus.positions)

    def shape(self, region: Region, settings: Settings) -> Shape:
        """A region's outline, centre and bounds."""

        def make() -> Shape:
            positions = self._corpus.positions
            outline, bounds = region.outline(positions, settings), region.bounds(positions, settings)
            return Shape(outline, region.centre(positions), bounds)

        return self._cache.get(("shape", region, settings.band), make)

    def bounds_of(self, regions: Sequence[Region], settings: Settings) -> Bounds | None:
        """The box around the regions; None if none has a position."""
        boxes = [box for region in regions if (box := self.shape(region, settings).bounds)]
        return enclosing(boxes) if boxes else None

    @cached_property
    def bounds(self) -> Bounds | None:
        """The box around all users but a few strays; around their areas, if none has a point."""
        if not self.has_points:
            return self.bounds_of(list(self.areas), self._corpus.settings)
        positions = self._corpus.positions
        lat, lon = positions.lat[positions.located], positions.lon[positions.located]
        meridians = np.unique(np.floor(lon))
        start = enclosing([(west, 0, west + 1, 0) for west in meridians])[0]
        shares = [_STRAYS, 1 - _STRAYS]
        west, east = np.quantile(lon + 360 * (lon < start), shares).tolist()
        south, north = np.quantile(lat, shares).tolist()
        turn = 360 if west > 180 else 0
        return west - turn, south, east - turn, north

    @cached_property
    def areas(self) -> dict[Region, int]:
        """The areas that every map draws, with their users, the largest first.

        They are the user's own polygons, the districts of one city, or the states or countries of users who
        have no points. Other corpora have none: the base map serves them.
        """
        corpus = self._corpus
        for by in corpus.positions.groupings():
            if by == "area" or not self.has_points or self._is_one_city:
                regions = corpus.regions(by)[:_MOST_AREAS]
                if by == "area" or self._are_apart(regions):
                    return {each: len(each.rows(corpus.positions, corpus.settings)) for each in regions}
        return {}

    @property
    def _is_one_city(self) -> bool:
        return self._corpus.settings.band < Settings.band

    def _are_apart(self, regions: list[Region]) -> bool:
        """Whether these divide the map, as districts do and kinds of shop do not."""
        boxes = [box for region in regions if (box := self.shape(region, self._corpus.settings).bounds)]
        if len(boxes) < 2:
            return False
        return bool(np.median([_size(box) for box in boxes]) < _size(enclosing(boxes)) / 2)


def _size(box: Bounds) -> float:
    west, south, east, north = box
    return (east - west) * (north - south)
