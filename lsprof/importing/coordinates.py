"""Coordinates as people write them, and the two faults that spoil a whole file."""

import numpy as np
from duckdb import list_type
from duckdb.func import PythonUDFType
from duckdb.sqltypes import DOUBLE, VARCHAR

from lsprof.errors import InputError, option
from lsprof.geo.distance import EARTH_RADIUS_MILES, unit_vectors
from lsprof.geo.gazetteer import gazetteer
from lsprof.importing.names import MISSING, plain
from lsprof.importing.roles import Roles
from lsprof.importing.shapes import POINT_IN_LINK, SHAPE, inner_points, require_known
from lsprof.importing.workspace import Table, Workspace, literal

_SAMPLED_POINTS = 200
_NEAR_MILES = 50
_ENOUGH_POINTS = 5

_NUMBER = r"(\d+(?:\.\d+)?)"
_GAP = r"[°º˚D:\x27′’M ]+"
_LAST_MARK = r"[°º˚DM\x27′’\x22″” ]*"
_ANGLE = rf"^([NSEW+-]?) *{_NUMBER}(?:{_GAP}{_NUMBER}(?:{_GAP}{_NUMBER})?)?{_LAST_MARK}([NSEW-]?)$"
ABSENT = ("no position given", "0,0 stands for an unknown position")
_QUOTE = r"[\x22\x27]"
_MACROS = rf"""
CREATE MACRO given(t) AS if(lower(trim(t)) IN {("", *MISSING)}, NULL, trim(t));
CREATE MACRO part(t) AS coalesce(try_cast(t AS DOUBLE), 0);
CREATE MACRO sexagesimal(p) AS
    CASE WHEN greatest(part(p.m), part(p.s)) <= 60 AND (p.m = '' OR p.d NOT LIKE '%.%')
    THEN (try_cast(p.d AS DOUBLE) + part(p.m) / 60 + part(p.s) / 3600)
        * if(regexp_matches(p.before || p.after, '[SW-]'), -1, 1) END;
-- In 52d28m48s the last letter is seconds, not south.
CREATE MACRO without_seconds(t) AS regexp_replace(t, '(M *[\d.]+)S', '\1');
CREATE MACRO plain_digits(t) AS
    translate(upper(trim(t)), '０１２３４５６７８９．－−–,()', '0123456789.---.-');
CREATE MACRO degrees(t) AS coalesce(
    try_cast(replace(t, ',', '.') AS DOUBLE),
    try_cast(plain_digits(t) AS DOUBLE),
    sexagesimal(regexp_extract(
        without_seconds(plain_digits(t)), '{_ANGLE}', ['before', 'd', 'm', 's', 'after'])));

CREATE MACRO unquoted(t) AS regexp_replace(t, '{_QUOTE}', '', 'g');
CREATE MACRO keyed(t, names) AS regexp_extract(unquoted(t), '(?i)[{{,]\s*_?(?:' || names || '):([^,}}]+)', 1);
CREATE MACRO geojson(t) AS
    regexp_extract(unquoted(t), 'coordinates\s*:\s*[\[(]([^,\[(]+),([^,\])]+)', ['x', 'y']);
CREATE MACRO in_link(t) AS regexp_extract(t, '{POINT_IN_LINK}', ['y', 'x']);
CREATE MACRO in_brackets(t) AS
    coalesce(nullif(regexp_extract(t, '[(\[]([^()\[\]]*)[)\]]\s*$', 1), ''), t);
CREATE MACRO with_points(t) AS regexp_replace(trim(t), '^(\D?\d+),(\d+)[ ,;]+(\D?\d+),(\d+)$', '\1.\2,\3.\4');
CREATE MACRO halves(t) AS CASE
    WHEN regexp_matches(t, '[;|/]') THEN regexp_split_to_array(t, '[;|/]')
    WHEN regexp_matches(t, '^{_QUOTE}') THEN string_split(unquoted(t), ',')
    WHEN contains(t, ',') THEN string_split(t, ',')
    WHEN regexp_matches(t, '\d.*[NSEW].*[NSEW]$') THEN regexp_extract_all(t, '[^NSEW]+[NSEW]')
    WHEN regexp_matches(t, '^[NSEW].*\d.*[NSEW]') THEN regexp_extract_all(t, '[NSEW][^NSEW]+')
    ELSE regexp_split_to_array(t, '\s+') END;
-- Latitude and longitude as texts, and whether the cell says which is which.
CREATE MACRO pair(t, crs) AS CASE
    WHEN crs = '' AND geojson(t).x <> '' THEN {{'texts': [geojson(t).y, geojson(t).x], 'stated': true}}
    WHEN regexp_matches(t, '{SHAPE}') THEN {{'texts': inner_points(t, crs)::TEXT[], 'stated': true}}
    WHEN starts_with(t, 'http')
        THEN {{'texts': [in_link(t).y, in_link(t).x], 'stated': true}}
    WHEN starts_with(ltrim(t), '{{')
        THEN {{'texts': [keyed(t, 'lat|latitude|y'), keyed(t, 'lon|lng|long|longitude|x')], 'stated': true}}
    WHEN regexp_matches(t, '(?i)polygon|linestring|point *\(|^<') THEN NULL
    ELSE {{'texts': halves(with_points(in_brackets(t))), 'stated': false}} END;
CREATE MACRO has_letter(t, letters) AS
    regexp_matches(upper(t), '^\s*' || letters || '|' || letters || '\s*$');
CREATE MACRO is_east_first(a, b) AS coalesce(has_letter(a, '[EW]') AND has_letter(b, '[NS]'), false);

CREATE MACRO position_fault(written, lat, lon) AS CASE
    WHEN written IS NULL THEN '{ABSENT[0]}'
    WHEN lon IS NULL AND regexp_matches(written, '\d\W*O$')
        THEN 'O may mean east (Ost) or west (ouest): write E or W'
    WHEN lat IS NULL OR lon IS NULL OR NOT isfinite(lat + lon) THEN 'the coordinates are not a readable point'
    WHEN lat = 0 AND lon = 0 THEN '{ABSENT[1]}'
    WHEN abs(lat) <= 90 AND abs(lon) <= 180 THEN NULL
    WHEN abs(lat) <= 180 AND abs(lon) <= 90 THEN 'latitude and longitude look swapped'
    ELSE 'the coordinates are out of range' END;
"""


def degrees(table: Table, column: str | None, stored: str) -> str:
    """SQL for the degrees in `stored`, which holds a column's `Table.value`."""
    return stored if column in table.numbers else f"degrees({stored})"


def check_points(work: Workspace, table: Table, roles: Roles, order_was_named: bool) -> None:
    """Make `checked`: `sightings` with the `lat`, `lon` and any `fault` of what is `written` there."""
    work.db.create_function(
        "inner_points",
        inner_points,
        [VARCHAR, VARCHAR],
        list_type(DOUBLE),
        type=PythonUDFType.ARROW,
        side_effects=True,
    )
    work.run(_MACROS)
    work.store(
        "parsed",
        _parse_cells(work, table, roles.position) if roles.position else _parse_columns(work, table, roles),
    )
    lat, lon = ("lon", "lat") if _is_reversed(work, roles, order_was_named) else ("lat", "lon")
    work.run(f"""
        CREATE VIEW checked AS SELECT *, position_fault(written, lat, lon) AS fault
        FROM (SELECT * REPLACE ({lat} AS lat, {lon} AS lon) FROM parsed)""")


def _parse_columns(work: Workspace, table: Table, roles: Roles) -> str:
    """Plain numbers go their own way, which is ten times as fast."""
    lat, lon = (
        cell if column in table.numbers else f"try_cast(replace({cell}, ',', '.') AS DOUBLE)"
        for column, cell in ((roles.lat, "first"), (roles.lon, "second"))
    )
    is_plain = f"coalesce(isfinite({lat} + {lon}), first IS NULL AND second IS NULL)"
    plain_rows = f"""
        SELECT *, {lat} AS lat, {lon} AS lon, true AS stated, first || ', ' || second AS written
        FROM sightings WHERE {is_plain}"""
    if not work.rows(f"FROM sightings WHERE NOT {is_plain} LIMIT 1"):
        return plain_rows
    return f"""{plain_rows} UNION ALL
        SELECT * EXCLUDE (a, b, swap), if(swap, b, a), if(swap, a, b), true,
            nullif(concat_ws(', ', given(first::TEXT), given(second::TEXT)), '')
        FROM (
            SELECT *, degrees(first::TEXT) AS a, degrees(second::TEXT) AS b,
                is_east_first(first::TEXT, second::TEXT) AS swap
            FROM sightings WHERE NOT {is_plain})"""


def _parse_cells(work: Workspace, table: Table, column: str) -> str:
    if crs := table.crs.get(column, ""):
        require_known(crs, table.name)
    work.store("pairs", f"SELECT *, pair(first::TEXT, {literal(crs)}) AS pair FROM sightings")
    is_titled_so = plain(column).endswith(("lonlat", "lnglat", "longlat", "xy"))
    return f"""
        SELECT * EXCLUDE (first, pair, lettered, north), left(given(first::TEXT), 200) AS written,
            pair.stated OR lettered AS stated, degrees(pair.texts[3 - north]) AS lon,
            CASE WHEN len(pair.texts) <= 3 THEN degrees(pair.texts[north]) END AS lat
        FROM (
            SELECT *, is_east_first(pair.texts[1], pair.texts[2])
                    OR is_east_first(pair.texts[2], pair.texts[1]) AS lettered,
                CASE WHEN lettered THEN 1 + has_letter(pair.texts[1], '[EW]')::INT WHEN pair.stated THEN 1
                    ELSE {2 if is_titled_so else 1} END AS north
            FROM pairs)"""


def _share_near_towns(lat: np.ndarray, lon: np.ndarray) -> float:
    angle, points, towns = _NEAR_MILES / EARTH_RADIUS_MILES, unit_vectors(lat, lon), gazetteer().points
    towns = towns[:, np.argsort(towns[2])]  # so that each point meets only the towns of its own latitudes
    bands = np.searchsorted(towns[2], points[2, :, None] + [-angle, angle])
    near = [
        (point @ towns[:, first:last] >= np.cos(angle)).any()
        for point, (first, last) in zip(points.T, bands, strict=True)
    ]
    return float(np.mean(near & (abs(lat) <= 90) & (abs(lon) <= 180)))


def _is_reversed(work: Workspace, roles: Roles, order_was_named: bool) -> bool:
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
    was_reversed = work.decided.get("reversed") == columns and not stated.any() and exchanged >= as_given
    if impossible <= 0.5 and not unlikely and not was_reversed:
        return False
    if not stated.any():
        work.note(f"Read {columns} as longitude, then latitude: only that order puts the users near towns.")
        work.decided["reversed"] = columns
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
