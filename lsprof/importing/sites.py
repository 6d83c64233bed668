"""Where each row puts its user: at its coordinates, or else in the place that it names."""

import pandas as pd

from lsprof.errors import option
from lsprof.importing import coordinates
from lsprof.importing.names import MISSING, has_word
from lsprof.importing.options import Options
from lsprof.importing.roles import Roles
from lsprof.importing.towns import locate_places, name_regions
from lsprof.importing.workspace import Table, Workspace, identifier

KEPT = "kept:"  # begins the names of the group's column and of the kept columns, up to `people`
_OWN_COLUMNS = ("user", "name", "place", "lat", "lon", "country", "state", "group")
_NO_GROUP = (*MISSING, "no", "unknown", "independent", "other")
_NO_AREA = tuple(text for text in MISSING if text not in ("na", "nan"))  # North America; a Thai province
_NAMES = "town, state, country"
_REPLACED = "the coordinates cannot be used, so the place named in the row was taken"


def _kept_titles(columns: list[str]) -> dict[str, str]:
    """Each column's title in the users table, where case does not tell titles apart."""
    titles: dict[str, str] = {}
    for column in columns:
        is_taken = column.lower() in (*_OWN_COLUMNS, *map(str.lower, titles))
        titles[column] = f"{column} (column)" if is_taken else column
    return titles


def _kept_sql(table: Table, roles: Roles) -> str:
    kept = [(title, column, _NO_AREA) for column, title in _kept_titles(roles.keep).items()]
    return ", ".join(
        f"if(lower({table.key(column)}) IN {blanks}, NULL, {table.key(column)}) AS {identifier(KEPT + title)}"
        for title, column, blanks in [("group", roles.group, _NO_GROUP), *kept]
    )


def find_sites(work: Workspace, table: Table, roles: Roles, options: Options, has_tag: str) -> None:
    """Make `sites`, the distinct rows as far as users go. One without a `fault` places its user."""
    first, second = (roles.position, None) if roles.position else (roles.lat, roles.lon)
    town = f"concat_ws(', ', {', '.join(map(table.key, roles.town)) or 'NULL'})"
    groups = ", ".join(map(str, range(1, 9 + len(roles.keep))))
    work.store(
        "sightings",
        f"""SELECT {table.key(roles.user)} AS key, {table.key(roles.name)} AS name, {town} AS town,
                coalesce({table.key(roles.state)}, '') AS state,
                coalesce({table.key(roles.country)}, '') AS country, {_kept_sql(table, roles)},
                {table.value(first)} AS first, {table.value(second)} AS second,
                count(*) AS n, count(*) FILTER ({has_tag}) AS tagged
            FROM {table.view} WHERE NOT {table.overflows} GROUP BY {groups}""",
    )
    named = "position_column" in options or ("lat_column" in options and "lon_column" in options)
    coordinates.check_points(work, table, roles, named)
    # Beside coordinates, a column called "place" or "location" as often names a venue as a town.
    is_town = (
        "place_column" in options
        or not roles.has_coordinates
        or all(has_word(name, "town") for name in roles.town)
    )
    if not is_town and work.rows("FROM checked WHERE fault IS NOT NULL AND town <> '' LIMIT 1"):
        work.note(
            f"If {roles.town[0]!r} holds towns, "
            f"{option('place_column')} uses it where coordinates are lacking."
        )
    state, country = (
        f"if(lower({name}) IN {('', *MISSING)} OR try_cast({name} AS INT) IS NOT NULL, NULL, {name})"
        for name in ("state", "country")
    )
    # One coordinate of exactly 0 is unknown more often than it is the equator or the meridian.
    work.run(f"""
        CREATE VIEW asked AS SELECT * REPLACE ({"town" if is_town else "''"} AS town),
            if(town <> '', concat_ws(', ', town, {state}, {country}), NULL) AS place,
            fault IS NOT NULL OR lat = 0 OR lon = 0 AS is_doubtful
        FROM checked""")
    _look_up_names(work)
    _join_names(work, list(_kept_titles(roles.keep).values()))


def _look_up_names(work: Workspace) -> None:
    """Make `towns`, for rows whose coordinates do not settle it, and `regions`, for the others."""
    work.towns = work.run(f"""
        SELECT {_NAMES}, sum(n)::BIGINT AS n FROM asked WHERE is_doubtful AND concat({_NAMES}) <> ''
        GROUP BY ALL ORDER BY ALL""").df()
    regions = work.run("SELECT DISTINCT state, country FROM asked WHERE concat(state, country) <> ''").df()
    work.run("""
        CREATE TABLE towns(town TEXT, state TEXT, country TEXT, lat DOUBLE, lon DOUBLE, its_state TEXT,
            its_country TEXT, label TEXT, remark TEXT, fault TEXT);
        CREATE TABLE regions(state TEXT, country TEXT, its_state TEXT, its_country TEXT)""")
    renamed = {"state": "its_state", "country": "its_country"}
    if len(work.towns):
        found = locate_places(pd.concat([work.towns, work.earlier_towns], ignore_index=True))
        work.db.register("found", work.towns.drop(columns="n").join(found.rename(columns=renamed)))
        work.run("INSERT INTO towns BY NAME FROM found")
    if len(regions):
        work.db.register("named", regions.join(name_regions(regions).rename(columns=renamed)))
        work.run("INSERT INTO regions BY NAME FROM named")


def _join_names(work: Workspace, areas: list[str]) -> None:
    in_area = " OR ".join(f"{identifier(KEPT + name)} IS NOT NULL" for name in areas)
    sites = f"""
        SELECT key, name, place, n, tagged, COLUMNS('^{KEPT}'),
            by_town OR by_area AS by_name,
            CASE WHEN by_town THEN town_lat WHEN own_fault IS NULL THEN lat END AS lat,
            CASE WHEN by_town THEN town_lon WHEN own_fault IS NULL THEN lon END AS lon,
            nullif(if(by_town, town_country, its_country), '') AS state_country,
            if(by_name OR gives_country, state_country, NULL) AS country,
            nullif(if(by_town, town_state, its_state), '') AS state,
            CASE WHEN by_town OR by_area THEN NULL WHEN written IS NULL THEN coalesce(town_fault, own_fault)
                ELSE own_fault END AS fault,
            CASE WHEN (by_town OR by_area) AND own_fault NOT IN {coordinates.ABSENT} THEN '{_REPLACED}'
                WHEN by_town THEN nullif(remark, '') END AS remark,
            CASE WHEN by_town AND own_fault IN {coordinates.ABSENT} THEN typed || ' → ' || label
                ELSE coalesce(written, typed) END AS shown
        FROM (
            SELECT asked.* EXCLUDE (fault, state, country), asked.fault AS own_fault, remark, label,
                towns.lat AS town_lat, towns.lon AS town_lon, towns.its_country AS town_country,
                towns.its_state AS town_state, nullif(towns.fault, '') AS town_fault,
                regions.its_country, regions.its_state, asked.country <> '' AS gives_country,
                nullif(concat_ws(', ', nullif(towns.town, ''), nullif(towns.state, ''),
                    nullif(towns.country, '')), '') AS typed,
                coalesce(towns.fault = '' AND (own_fault IS NOT NULL
                    OR abs(towns.lat - asked.lat) + abs(towns.lon - asked.lon) > 1), false) AS by_town,
                own_fault IS NOT NULL AND ({in_area or "false"}) AS by_area
            FROM asked LEFT JOIN regions ON asked.state = regions.state AND asked.country = regions.country
            LEFT JOIN towns ON if(is_doubtful, asked.town, NULL) = towns.town AND asked.state = towns.state
                AND asked.country = towns.country)"""
    work.store("sites", f"FROM ({sites}) ORDER BY ALL", in_order=True)
