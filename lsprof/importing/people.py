"""The users: who they are, and the one position that each gets."""

from lsprof.corpus.report import EXAMPLES
from lsprof.errors import option
from lsprof.importing import coordinates
from lsprof.importing.names import plain
from lsprof.importing.options import Options
from lsprof.importing.roles import Roles
from lsprof.importing.towns import locate_towns
from lsprof.importing.workspace import Table, Workspace

_PART = "chr(31)"
_NOT_FOUND = "the town is not in the gazetteer, which has those of 15,000 people or more"
_SMALLEST_PILE = 10
_PILE_SHARE = 0.01


def give_ids(work: Workspace, table: Table, roles: Roles, options: Options) -> None:
    """Number the rows of a table without ids, unless names plainly stand for ids."""
    if roles.name and "user_column" not in options:
        where = ", ".join(map(table.text, (roles.lat, roles.lon, roles.position, *roles.place)))
        name = table.key(roles.name)
        rows, named, names, homes = work.row(f"""
            SELECT count(*), count({name}), count(DISTINCT {name}), count(DISTINCT ({name}, {where}))
            FROM {table.view}""")
        repeated = rows >= 1.25 * names and homes <= 1.05 * names
        if rows == named and (repeated or rows == names):
            if repeated:
                work.note(
                    f"Rows with the same {roles.name!r} are one user; "
                    f"{option('user_column', 'none')} parts them."
                )
            roles.user = roles.label_user = roles.name
            return
    work.note(f"No column of user ids, so each row is a user; {option('user_column')} names one.")
    work.store("numbered", f"SELECT row_number() OVER () AS number, * FROM {table.view}", in_order=True)
    table.view, work.is_numbered = "numbered", True
    table.add("row number", "number::VARCHAR")
    roles.user = roles.label_user = list(table.texts)[-1]


def place_users(work: Workspace, table: Table, roles: Roles, options: Options, has_tag: str) -> None:
    """Make `sites`, the distinct rows as far as users go, and from it `people`, with a row a user."""
    work.run(coordinates.MACROS)
    first, second = (roles.position, None) if roles.position else (roles.lat, roles.lon)
    parts = ", ".join(map(table.key, roles.place[1:])) or "NULL"
    work.store(
        "sightings",
        f"""SELECT {table.key(roles.user)} AS key, {table.key(roles.name)} AS name,
                {table.key(next(iter(roles.place), None))} AS town, concat_ws({_PART}, {parts}) AS regions,
                {table.value(first)} AS first, {table.value(second)} AS second,
                count(*) AS n, count(*) FILTER ({has_tag}) AS tagged
            FROM {table.view} WHERE NOT {table.overflows} GROUP BY 1, 2, 3, 4, 5, 6""",
    )
    work.store("parsed", coordinates.parse(work, table, roles))
    named = "position_column" in options or ("lat_column" in options and "lon_column" in options)
    lat, lon = ("lon", "lat") if coordinates.is_reversed(work, roles, named) else ("lat", "lon")
    work.run(f"""
        CREATE VIEW points AS SELECT * REPLACE ({lat} AS lat, {lon} AS lon) FROM parsed;
        CREATE VIEW checked AS SELECT *, position_fault(written, lat, lon) AS fault,
            nullif(concat_ws(', ', town, nullif(replace(regions, {_PART}, ', '), '')), '') AS place
        FROM points""")
    _add_towns(work, roles, options)
    work.store(
        "people",
        """WITH spots AS (
                SELECT key, if(fault IS NULL, lat, NULL) AS lat, if(fault IS NULL, lon, NULL) AS lon, fault,
                    by_town, min(name) AS name, min(place) AS place, min(remark) AS remark, sum(n) AS n,
                    min(shown) FILTER (by_town OR fault IS NOT NULL) AS shown
                FROM sites WHERE key IS NOT NULL GROUP BY 1, 2, 3, 4, 5)
            SELECT (row_number() OVER (ORDER BY key) - 1)::INT AS id, * FROM (
                SELECT key, min(name) OVER one AS name, place, lat, lon, fault, by_town, remark, shown,
                    count(lat) OVER one AS spots
                FROM spots WINDOW one AS (PARTITION BY key)
                QUALIFY 1 = row_number() OVER (
                    one ORDER BY lat IS NULL, by_town, lat IS NULL AND shown IS NULL, n DESC, lat DESC,
                        lon DESC, fault))""",
    )


def _add_towns(work: Workspace, roles: Roles, options: Options) -> None:
    lacking = work.rows("""
        SELECT town, regions, sum(n) FROM checked WHERE fault IS NOT NULL AND town IS NOT NULL
        GROUP BY ALL ORDER BY ALL""")
    # Beside coordinates, a column called "place" or "location" as often names a venue as a town.
    is_town = roles.place and plain(roles.place[0].rpartition(".")[2]) in ("city", "town", "cityname")
    if lacking and roles.has_coordinates and not is_town and "place_column" not in options:
        work.note(
            f"If {roles.place[0]!r} holds towns, "
            f"{option('place_column')} uses it where coordinates are lacking."
        )
        lacking = []
    if not lacking:
        work.run("""
            CREATE VIEW sites AS SELECT *, false AS by_town, NULL::VARCHAR AS remark, written AS shown
            FROM checked""")
        return
    towns = locate_towns([[town, *filter(None, regions.split("\x1f"))] for town, regions, _ in lacking])
    work.db.register(
        "towns", towns.assign(typed=[row[0] for row in lacking], regions=[row[1] for row in lacking])
    )
    work.run(f"""
        CREATE VIEW sites AS SELECT key, name, place, n, tagged, towns.lat IS NOT NULL AS by_town, remark,
            coalesce(towns.lat, checked.lat) AS lat, coalesce(towns.lon, checked.lon) AS lon,
            CASE WHEN by_town THEN NULL WHEN typed IS NOT NULL AND written IS NULL THEN '{_NOT_FOUND}'
                ELSE fault END AS fault,
            CASE WHEN by_town THEN place || ' → ' || towns.town
                ELSE coalesce(written, if(typed IS NULL, NULL, place)) END AS shown
        FROM checked LEFT JOIN towns
            ON if(checked.fault IS NULL, NULL, checked.town) = typed AND checked.regions = towns.regions""")


def report_positions(work: Workspace) -> None:
    """Remarks on the positions of `people`, each with its commonest examples."""
    remarks = (
        ("noted", "'placed at the centre of their town'", "by_town", "shown"),
        ("assumed", "remark", "remark IS NOT NULL", "shown"),
        (
            "assumed",
            "'several positions are given, and the one on most rows was taken'",
            "spots > 1",
            f"'{work.user_prefix}' || key",
        ),
    )
    for fate, rule, condition, example in remarks:
        for text, count, examples in work.rows(f"""
            SELECT rule, sum(n), min_by(example, (-n, example), {EXAMPLES}) FROM (
                SELECT {rule} AS rule, {example} AS example, count(*) AS n FROM people
                WHERE {condition} GROUP BY 1, 2)
            GROUP BY 1 ORDER BY 1"""):
            work.report.add("positions", fate, text, count, examples)
    piles = work.rows(f"""
        SELECT count(*) AS n, lat, lon, min(place) FROM people WHERE fault IS NULL AND NOT by_town
        GROUP BY lat, lon
        HAVING n >= greatest({_SMALLEST_PILE}, {_PILE_SHARE} * (SELECT count(lat) FROM people))
        ORDER BY n DESC, lat, lon""")
    examples = [
        f"{n:,} at {lat:g}, {lon:g}" + (f" ({place})" if place else "") for n, lat, lon, place in piles
    ]
    rule = "on one exact point with many others, as at the centre of a town or country"
    work.report.add("positions", "noted", rule, sum(pile[0] for pile in piles), examples)
