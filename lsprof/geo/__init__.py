"""Regions, their names, distances and zone-of-indifference weights."""

from lsprof.geo.area_files import Areas, read_areas
from lsprof.geo.boundaries import locate_points
from lsprof.geo.density import Density
from lsprof.geo.distance import MILES_PER_DEGREE
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.groupings import regions_by
from lsprof.geo.hubs import dense_places, nearest_place, suggest_band
from lsprof.geo.naming import home_of, named_place
from lsprof.geo.place import Place
from lsprof.geo.positions import Positions
from lsprof.geo.reference import town_place
from lsprof.geo.region import PlaceLike, Region
from lsprof.geo.search import GLOBAL, find_place
from lsprof.geo.suggestions import suggest_names

__all__ = [
    "GLOBAL",
    "MILES_PER_DEGREE",
    "Areas",
    "Density",
    "Place",
    "PlaceLike",
    "Positions",
    "Region",
    "dense_places",
    "find_place",
    "gazetteer",
    "home_of",
    "locate_points",
    "named_place",
    "nearest_place",
    "read_areas",
    "regions_by",
    "suggest_band",
    "suggest_names",
    "town_place",
]
