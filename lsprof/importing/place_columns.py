"""Which columns say where a user is: coordinates, towns, states, countries and other areas."""

import itertools
import re

import pandas as pd

from lsprof.arguments import as_list
from lsprof.errors import option
from lsprof.importing.choosing import Chooser
from lsprof.importing.names import USUAL, WORDS, names_an_area, plain, usual_for, words
from lsprof.importing.shapes import POINT_IN_LINK, SHAPE
from lsprof.importing.ticks import ticked_columns
from lsprof.importing.towns import locate_places

_ANGLE = r"[-−+]?\d{1,3}(?:\.\d{2,}|[°º][^,;NSEW]*|(?:\.\d+)?(?= ?[NSEW]))°? ?[NSEW]?"
_HOURS = r"\d\d?\.\d\d[; ]+\d\d?\.\d\d$"
# What is a position in a column of any name, and what else is one in a column named like `coordinates`.
_CERTAIN = re.compile(
    rf"""{SHAPE}|(?i:^\{{.*["'](?:_?lat(?:itude)?|coordinates)["']\s*:)"""
    rf"|^(?!{_HOURS})[(\[]?{_ANGLE} ?[,; ] ?{_ANGLE}[)\]]?$|\({_ANGLE}, ?{_ANGLE}\)$|^http\S+{POINT_IN_LINK}"
)
_POSSIBLE = re.compile(
    r"""(?i)point\W*\d|["'](?:lat\w*|x)["']\s*:|\d[.,°]\d.{0,40}[,; ]\s*[-−NSEW]? ?\d+[.,°] ?\d"""
    r"|\d ?[NS]\b.{0,30}\d ?[EW]$"
)
_NOT_A_POINT = re.compile(r"(?i)polygon|linestring|^0[01]0*[2-7]0")
_DEGREES = re.compile(r"[-−+(NSEW]? ?\d[\d.,:°º'\"′″dms ]*[-)NSEWO]?")
_PROJECTED = re.compile(r"(?:^|[\[(])\s*-?\d{4}")
_AXIS_IN_TITLE = "latitud|longitud|(?:(?<=geo)|(?<=gps)|(?<=loc))(?:lat|lng|long?)"
_WHERE = re.compile(r"(?i)where\b.*\b(?:live|based|located|from)\b")
_ADDRESSES = ("address", "fulladdress", "formattedaddress", "adresse", "direccion", "indirizzo", "endereco")
_DECIMAL = re.compile(r"-?\d{1,3}[.,]\d{3,}")
_AXIS_TITLE = r"(?:point|pos|geo|coord\w*|wgs84)?{}(?:coord\w*|pos|wgs84)?"


def coordinates(chooser: Chooser) -> tuple[str | None, str | None, str | None]:
    """The columns of latitudes and longitudes, or else the one that holds both."""
    # A map file's own geometry is the position, whatever its attributes say, unless it is in unknown units.
    is_map = "geometry" in chooser.free and chooser.mostly("geometry", _CERTAIN.search)
    if is_map and "geometry" not in chooser.table.crs:
        is_map = not chooser.mostly(
            "geometry", lambda cell: _PROJECTED.search(cell) or _NOT_A_POINT.search(cell)
        )
    lat = lon = None
    is_named = "lat_column" in chooser.options or "lon_column" in chooser.options
    if is_named or not (is_map or "position_column" in chooser.options):
        lat, lon = _axis(chooser, "lat"), _axis(chooser, "lon")
    is_filled = chooser.values(lat) and chooser.values(lon)
    if not (lat and lon and (is_named or is_filled)) and (position := _position(chooser)):
        return None, None, position
    return lat, lon, None


def _axis(chooser: Chooser, role: str) -> str | None:
    """`Latitude`, or failing that `venue_lat` or `decimalLatitude`."""

    def axes(name: str) -> list[str]:
        found = set(words(name)) | set(re.findall(_AXIS_IN_TITLE, plain(name)))
        return [axis for axis in ("lat", "lon", "labeler") if found & set(USUAL[axis])]

    loose = [
        name for name in chooser.free if axes(name) == [role] and chooser.mostly(name, _DEGREES.fullmatch)
    ]
    return chooser.take(role, usual_for(role, chooser.free) or sorted(loose), rivals_matter=True)


def _position(chooser: Chooser) -> str | None:
    usual = usual_for("position", chooser.free)
    found = [
        name for name in usual if chooser.mostly(name, lambda x: _CERTAIN.search(x) or _POSSIBLE.search(x))
    ]
    found = found or [name for name in chooser.free if chooser.mostly(name, _CERTAIN.search)]
    found.sort(key=lambda name: (chooser.mostly(name, _NOT_A_POINT.search), name != "geometry"))
    return chooser.take("position", found, rivals_matter=True)


def x_and_y(chooser: Chooser, has_places: bool) -> tuple[str | None, str | None]:
    """`y` and `x` as latitude and longitude. Projected ones give way to places, or are refused later."""
    y, x = (
        next((name for name in chooser.free if re.fullmatch(_AXIS_TITLE.format(axis), plain(name))), None)
        for axis in "yx"
    )
    if not (x and y) or (has_places and chooser.mostly(y, _PROJECTED.search)):
        return None, None
    return y, x


def untitled_axes(chooser: Chooser, places: dict[str, str | None]) -> tuple[str | None, str | None]:
    """Two columns of decimals, whatever their titles, that put most rows in the town that they name."""
    decimals = [name for name in chooser.free if chooser.mostly(name, _DECIMAL.fullmatch)][:20]
    if len(decimals) < 2 or not places["town"]:
        return None, None
    sample = pd.DataFrame(chooser.sample, dtype="str").head(50)
    towns = locate_places(pd.DataFrame({role: sample[name] for role, name in places.items() if name}))
    numbers = {name: pd.to_numeric(sample[name].str.replace(",", "."), errors="coerce") for name in decimals}
    for lat, lon in itertools.permutations(decimals, 2):
        degrees_apart = (numbers[lat] - towns["lat"]).abs() + (numbers[lon] - towns["lon"]).abs()
        if degrees_apart.median() < 1:
            chooser.work.note(
                f"Took {lat!r} and {lon!r} as latitude and longitude: they agree with the towns."
            )
            return lat, lon
    return None, None


def named_places(chooser: Chooser, has_coordinates: bool) -> tuple[list[str], str | None, str | None]:
    """The columns that hold a town or free text, then the state's column and the country's."""
    if "place_column" not in chooser.options:
        town = _place(chooser, "city", [] if has_coordinates else None)
        prefix: list[str] | None = [] if has_coordinates else None
        if town and not town.endswith("?"):
            prefix = words(town)[:-1]
        state, country = _place(chooser, "state", prefix), _place(chooser, "country", prefix)
        if not (town or state or country or has_coordinates):
            town = next((name for name in chooser.free if plain(name) in _ADDRESSES), None)
        if state and plain(state) == "region" and not (town or country):
            chooser.free.append(state)  # alone it may be North or South, which are also provinces somewhere
            state = None
        return [town] if town else [], state, country
    named = chooser.named("place")
    state, country = (next(iter(usual_for(role, named)), None) for role in ("state", "country"))
    towns = [name for name in named if name not in (state, country)]
    # A town column was named because it is not recognised, and not so that the row's regions be ignored.
    if len(towns) == 1 and not usual_for("city", towns):
        state, country = state or _place(chooser, "state", []), country or _place(chooser, "country", [])
    return towns, state, country


def _place(chooser: Chooser, role: str, prefix: list[str] | None) -> str | None:
    """A column with a usual name, or else one like `user_location` that begins with `prefix`, if given."""

    def is_hinted(name: str) -> bool:
        *before, last = [word for word in words(name) if word not in WORDS["qualifier"]] or [""]
        if role == "city":
            # Beside coordinates, a `host_location` is another's place.
            is_location = prefix is None and (last == "location" or _WHERE.match(name))
            return "." not in name and bool(is_location or {*before, last} & {"city", "town"})
        if name.endswith("?") and prefix is None:
            return role in (*before, last)
        return last == role and prefix in (None, before) and not (role == "state" and prefix is None)

    def is_text(name: str) -> bool:
        is_structured = chooser.mostly(name, lambda cell: cell.startswith("{") or _CERTAIN.search(cell))
        is_number = role == "city" and chooser.mostly(name, _DEGREES.fullmatch)
        is_ticked = role == "city" and chooser.values(name) and ticked_columns(chooser, [name])
        return not (is_structured or is_number or is_ticked or chooser.label_of(name))

    if usual := list(filter(is_text, usual_for(role, chooser.free))):
        return chooser.take(role, usual)
    hinted = chooser.take(role, [name for name in chooser.free if is_hinted(name) and is_text(name)])
    if hinted:
        chooser.work.note(f"Took {hinted!r} as the {role} column; {option('place_column')} changes that.")
    return hinted


def kept_columns(chooser: Chooser, state: str | None) -> list[str]:
    """The columns to make places from: those named, and those whose titles plainly name areas."""
    named = chooser.named("keep")
    if "none" in as_list(chooser.options.get("keep_column")):
        return named

    def holds_areas(name: str) -> bool:
        cells = chooser.values(name)
        # As a farmers' MarketName is.
        are_all_different = len(cells) >= 20 and len(set(cells)) > 0.9 * len(cells)
        are_sizes = plain(name) == "area" and chooser.mostly(name, _DEGREES.fullmatch)
        is_other = chooser.mostly(name, lambda cell: cell[0] in "[{") or ticked_columns(chooser, [name])
        return not (are_all_different or are_sizes or is_other or chooser.label_of(name))

    titled = [name for name in chooser.table.texts if names_an_area(name)]
    found = [name for name in titled if (name in chooser.free or name == state) and holds_areas(name)]
    return list(dict.fromkeys(named + chooser.earlier("keep") + found))
