"""Coordinates as people write them, and the two faults that spoil a whole file."""

import numpy as np

from lsprof.errors import InputError, option
from lsprof.geo.distance import EARTH_RADIUS_MILES, unit_vectors
from lsprof.geo.gazetteer import gazetteer
from lsprof.importing.names import plain
from lsprof.importing.roles import Roles
from lsprof.importing.workspace import Table, Workspace

_SAMPLED_POINTS = 200
_NEAR_MILES = 50
_ENOUGH_POINTS = 5

_NUMBER = r"(\d+(?:\.\d+)?)"
_MINUTES, _SECONDS = rf"(?:{_NUMBER} *[\x27′’] *)?", rf"(?:{_NUMBER} *(?:[\x22″”]|\x27\x27) *)?"
_ANGLE = rf"^([NSEW-]?) *{_NUMBER} *[°º]? *{_MINUTES}{_SECONDS}([NSEW-]?)$"
_QUOTE = r"[\x22\x27]"
MACROS = rf"""
CREATE MACRO part(t) AS coalesce(try_cast(t AS DOUBLE), 0);
CREATE MACRO sexagesimal(p) AS (try_cast(p.d AS DOUBLE) + part(p.m) / 60 + part(p.s) / 3600)
    * if(regexp_matches(p.before || p.after, '[SW-]'), -1, 1);
CREATE MACRO plain_digits(t) AS
    translate(upper(trim(t)), '０１２３４５６７８９．－−–,()', '0123456789.---.-');
CREATE MACRO degrees(t) AS coalesce(
    try_cast(replace(t, ',', '.') AS DOUBLE),
    try_cast(plain_digits(t) AS DOUBLE),
    sexagesimal(regexp_extract(plain_digits(t), '{_ANGLE}', ['before', 'd', 'm', 's', 'after'])));

CREATE MACRO unquoted(t) AS regexp_replace(t, '{_QUOTE}', '', 'g');
CREATE MACRO keyed(t, names) AS regexp_extract(unquoted(t), '(?i)[{{,]\s*_?(?:' || names || '):([^,}}]+)', 1);
CREATE MACRO geojson(t) AS
    regexp_extract(unquoted(t), 'coordinates\s*:\s*[\[(]([^,\[(]+),([^,\])]+)', ['x', 'y']);
CREATE MACRO well_known(t) AS
    regexp_extract(t, '(?i)^\s*(?:SRID=\d+;)?POINT\s*Z?M?\s*\(\s*(\S+)\s+([^\s)]+)', ['x', 'y']);
CREATE MACRO in_brackets(t) AS
    coalesce(nullif(regexp_extract(t, '[(\[]([^()\[\]]*)[)\]]\s*$', 1), ''), t);
CREATE MACRO with_points(t) AS regexp_replace(trim(t), '^(\D?\d+),(\d+)[ ,;]+(\D?\d+),(\d+)$', '\1.\2,\3.\4');
CREATE MACRO halves(t) AS CASE
    WHEN regexp_matches(t, '[;|/]') THEN regexp_split_to_array(t, '[;|/]')
    WHEN regexp_matches(t, '^{_QUOTE}') THEN string_split(unquoted(t), ',')
    WHEN contains(t, ',') THEN string_split(t, ',')
    WHEN regexp_matches(t, '\d.*[NS].*[EW]$') THEN regexp_extract_all(t, '[^NSEW]+[NSEW]')
    ELSE regexp_split_to_array(t, '\s+') END;
-- Latitude and longitude as texts, and whether the cell says which is which.
CREATE MACRO pair(t) AS CASE
    WHEN well_known(t).x <> '' THEN {{'texts': [well_known(t).y, well_known(t).x], 'stated': true}}
    WHEN geojson(t).x <> '' THEN {{'texts': [geojson(t).y, geojson(t).x], 'stated': true}}
    WHEN starts_with(ltrim(t), '{{')
        THEN {{'texts': [keyed(t, 'lat|latitude|y'), keyed(t, 'lon|lng|long|longitude|x')], 'stated': true}}
    WHEN regexp_matches(t, '(?i)polygon|linestring|multipoint|^<') THEN NULL
    ELSE {{'texts': halves(with_points(in_brackets(t))), 'stated': false}} END;

CREATE MACRO position_fault(written, lat, lon) AS CASE
    WHEN written IS NULL THEN 'no position given'
    WHEN lat IS NULL OR lon IS NULL OR NOT isfinite(lat + lon) THEN 'the coordinates are not a readable point'
    WHEN lat = 0 AND lon = 0 THEN '0,0 stands for an unknown position'
    WHEN abs(lat) <= 90 AND abs(lon) <= 180 THEN NULL
    WHEN abs(lat) <= 180 AND abs(lon) <= 90 THEN 'latitude and longitude look swapped'
    ELSE 'the coordinates are out of range' END;
"""


def degrees(table: Table, column: str | None, stored: str) -> str:
    """SQL for the degrees in `stored`, which holds a column's `Table.value`."""
    return stored if column in table.numbers else f"degrees({stored})"


def parse(work: Workspace, table: Table, roles: Roles) -> str:
    """SQL that adds `written`, `lat`, `lon` and `stated` to the `first` and `second` cells of `sightings`."""
    if not roles.position:
        lat, lon = degrees(table, roles.lat, "first"), degrees(table, roles.lon, "second")
        return f"""
            SELECT *, {lat} AS lat, {lon} AS lon, true AS stated,
                nullif(nullif(concat_ws(', ', trim(first::VARCHAR), trim(second::VARCHAR)), ''), ', ')
                    AS written
            FROM sightings"""
    work.store("pairs", "SELECT *, pair(first::VARCHAR) AS pair FROM sightings")
    north, east = (2, 1) if plain(roles.position).endswith(("lonlat", "lnglat", "longlat", "xy")) else (1, 2)
    return f"""
        SELECT * EXCLUDE pair, nullif(trim(first::VARCHAR), '') AS written, pair.stated AS stated,
            CASE WHEN len(pair.texts) <= 3 THEN degrees(pair.texts[if(pair.stated, 1, {north})]) END AS lat,
            degrees(pair.texts[if(pair.stated, 2, {east})]) AS lon
        FROM pairs"""


def _share_near_towns(lat: np.ndarray, lon: np.ndarray) -> float:
    closeness = np.einsum("ki,kj->ij", unit_vectors(lat, lon), gazetteer().points).max(axis=1)
    near = closeness >= np.cos(_NEAR_MILES / EARTH_RADIUS_MILES)
    return float(np.mean(near & (abs(lat) <= 90) & (abs(lon) <= 180)))


def is_reversed(work: Workspace, roles: Roles, order_was_named: bool) -> bool:
    """Whether the cells of `parsed` put longitude first. Where the file says otherwise, that is refused."""
    points = work.rows(f"""
        SELECT lat, lon, bool_or(stated) FROM parsed WHERE isfinite(lat + lon) AND (lat <> 0 OR lon <> 0)
        GROUP BY lat, lon ORDER BY hash(lat, lon) LIMIT {_SAMPLED_POINTS}""")
    if not points:
        return False
    lat, lon, stated = np.array(points).T
    columns = repr(roles.position) if roles.position else f"{roles.lat!r} and {roles.lon!r}"
    if np.mean(huge := np.maximum(abs(lat), abs(lon)) > 360) > 0.5:
        raise InputError(
            f"The coordinates in {columns} are not degrees "
            f"(such as {lat[huge][0]:.10g}, {lon[huge][0]:.10g}): "
            "they are projected, or have lost their decimal point. Convert them to WGS 84 (EPSG:4326), "
            f"or name other columns with {option('lat_column')} and {option('lon_column')}."
        )
    as_given, exchanged = _share_near_towns(lat, lon), _share_near_towns(lon, lat)
    impossible = np.mean((abs(lat) > 90) & (abs(lat) <= 180) & (abs(lon) <= 90))
    unlikely = exchanged > 0.7 and as_given < exchanged / 3
    if impossible <= 0.5 and not unlikely:
        return False
    if not stated.any():
        work.note(f"Read {columns} as longitude, then latitude: only that order puts the users near towns.")
        return True
    remedy = "Exchange them in the file."
    if not roles.position:
        remedy = f"Pass {option('lat_column', roles.lon)} and {option('lon_column', roles.lat)}."
    problem = f"Latitude and longitude look swapped in {columns} (such as {lat[0]:g}, {lon[0]:g}). {remedy}"
    if impossible > 0.5 or (not order_was_named and (impossible or len(points) >= _ENOUGH_POINTS)):
        confirm = "" if impossible else " If they are right, name the columns as they are."
        raise InputError(problem + confirm)
    work.note(problem)
    return False
