"""Names for points: a spot on the map, a gathering of users, or one user's home."""

from dataclasses import replace

import numpy as np

from lsprof.geo import columns
from lsprof.geo.areas import Division
from lsprof.geo.coordinates import place_at
from lsprof.geo.distance import degrees, miles_between, miles_from
from lsprof.geo.divisions import divisions
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.namesakes import known_place
from lsprof.geo.place import Place
from lsprof.geo.positions import Positions
from lsprof.geo.reference import division_region, town_place, towns_named
from lsprof.geo.region import PlaceLike, Region
from lsprof.geo.search import find_place
from lsprof.settings import Settings

_NAMING_MILES = 25
_HOME_TOWN_MILES = 10
# A value names a spot if this share of the users there have it, and this share of its users are around there.
_SHARE_OF_SPOT, _SHARE_OF_VALUE = 0.3, 0.8
_NEARLY_ALL = 0.9


def named_place(given: PlaceLike, positions: Positions | None = None) -> Region | None:
    """`find_place`, with bare coordinates named after a town that is close."""
    place = find_place(given, positions)
    if isinstance(place, Place) and not any(map(str.isalpha, place.name)):
        row = gazetteer().largest_near(place.lat, place.lon, _NAMING_MILES)
        if row is not None:
            return replace(place, name=f"{place.name} (near {town_place(row).name})")
    return place


def town_at(point: np.ndarray, band: float) -> Place:
    """The largest town within half a band of a point, or else the point, rounded to the band's scale."""
    rounded = _rounded(point, band)
    lat, lon = map(float, degrees(point))
    row = gazetteer().largest_near(lat, lon, band / 2)
    place = named_place(rounded) if row is None else town_place(row)
    assert isinstance(place, Place)
    return place


def _rounded(point: np.ndarray, band: float) -> Place:
    digits = max(0, int(np.ceil(np.log10(400 / band))))
    return place_at(*(round(float(angle), digits) for angle in degrees(point)))


def place_around(positions: Positions, point: np.ndarray, band: float) -> Place:
    """The circle for users who gather at a point, under the file's name for them, if it has one."""
    name = _name_in_file(positions, point, band)
    if name is None:
        return town_at(point, band)
    if town := _town_called(name, point, band / 2):
        return town
    rounded = _rounded(point, band)
    # Users who are known only by their country are often all put at its middle.
    area = known_place(name)
    if isinstance(area, Division) and len(area.rows(positions, Settings())):
        name = f"{name} ({rounded})"
    return Place(name, rounded.lat, rounded.lon)


def _name_in_file(positions: Positions, point: np.ndarray, band: float) -> str | None:
    miles = miles_from(point, positions.points)
    here, around = np.flatnonzero(miles <= band / 2), np.flatnonzero(miles <= 2 * band)
    best, name = 0.0, None
    for column in ["place", *positions.kept_columns] if len(here) else []:
        values = columns.by_value(positions, column)
        counts = np.bincount(values.codes[here], minlength=len(values.sizes)) * (values.sizes > 0)
        code = int(counts.argmax())
        share, size = counts[code] / len(here), values.sizes[code]
        is_local = np.count_nonzero(values.codes[around] == code) >= _SHARE_OF_VALUE * size
        # A name that nearly everyone has, like the city's, sets no spot apart.
        score = share * (1.01 - size / len(positions))
        # "Ground floor" is as common anywhere else.
        elsewhere = (size - counts[code]) / max(len(positions) - len(here), 1)
        is_crowded = len(here) > _NEARLY_ALL * len(positions)
        is_telling = share >= _NEARLY_ALL or (not is_crowded and share >= max(_SHARE_OF_SPOT, 2 * elsewhere))
        if is_telling and is_local and counts[code] > 1 and score > best:
            best, name = score, values.names[code]
    return name


def _town_called(name: str, point: np.ndarray, miles: float) -> Place | None:
    """The town with this name that is close to the point, unless it is a village or a city's district."""
    for row in towns_named(name) + towns_named(name.partition(",")[0], "towns"):
        town = gazetteer().town(row)
        if (
            town.large
            and not town.district
            and miles_between(Place("", town.lat, town.lon).point, point) <= miles
        ):
            return town_place(row)
    return None


def home_of(positions: Positions, row: int, exact: bool = True) -> Region | None:
    """Where a stored user is, under the name of their own place.

    Parameters
    ----------
    positions : Positions
    row : int
        The user's row.
    exact : bool
        False gives a stand-in that may be shown: their town, or their point rounded to a tenth of a degree.

    Returns
    -------
    Region or None
        Their state or country if they have no point, and None if they have neither.
    """
    if not positions.located[row]:
        area = divisions().rows.get(
            (positions.column("country").iloc[row], positions.column("state").iloc[row])
        )
        return None if area is None else division_region(area)
    lat, lon, name = positions.lat[row], positions.lon[row], positions.column("place").iloc[row]
    town = _town_called(name, positions.points[:, row], _HOME_TOWN_MILES) if name else None
    if not name:
        near = gazetteer().largest_near(lat, lon, _HOME_TOWN_MILES)
        town = None if near is None else town_place(near)
    stand_in = town or Place(name or f"{lat:.1f}, {lon:.1f}", round(lat, 1), round(lon, 1))
    return Place(stand_in.name, lat, lon) if exact else stand_in
