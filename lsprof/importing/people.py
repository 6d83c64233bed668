"""The users: who they are, and the one position that each gets."""

import pandas as pd

from lsprof.corpus.report import EXAMPLES
from lsprof.corpus.spelling import tidy
from lsprof.errors import option
from lsprof.geo import locate_points
from lsprof.importing.names import words
from lsprof.importing.options import Options
from lsprof.importing.roles import Roles
from lsprof.importing.sites import KEPT
from lsprof.importing.workspace import Table, Workspace, identifier, literal

ROW_ID = '"people:id"'  # no kept column has this name
_SMALLEST_PILE = 10
_PILE_SHARE = 0.01


def give_ids(work: Workspace, table: Table, roles: Roles, options: Options) -> None:
    """Number the rows of a table without ids, unless names plainly stand for ids."""
    earlier = work.decided.get("ids")
    if roles.name and "user_column" not in options and earlier != "rows":
        where = ", ".join(map(table.text, (roles.lat, roles.lon, roles.position, *roles.place)))
        name = table.key(roles.name)
        rows, named, names, homes = work.row(f"""
            SELECT count(*), count({name}), count(DISTINCT {name}), count(DISTINCT ({name}, {where}))
            FROM {table.view}""")
        repeated = rows >= 1.25 * names and homes <= 1.05 * names
        # Two adverts may well share a title and a town's centre.
        has_branches = rows == named >= 1.25 * homes and not repeated and "title" not in words(roles.name)
        if roles.has_coordinates and (earlier == "branches" or (has_branches and not earlier)):
            return _name_branches(work, table, roles)
        if earlier == "names" or (rows == named and (repeated or rows == names)):
            if repeated:
                remedy = option("user_column", "none")
                work.note(f"Rows with the same {roles.name!r} are one user; {remedy} parts them.")
            roles.user = roles.label_user = roles.name
            work.decided["ids"] = "names"
            return
    work.note(f"No column of user ids, so each row is a user; {option('user_column')} names one.")
    numbers = f"SELECT {work.first_row} + row_number() OVER () AS number, * FROM {table.view}"
    work.store("numbered", numbers, in_order=True)
    table.view, work.is_numbered = "numbered", True
    table.add("row number", "number::VARCHAR")
    roles.user = roles.label_user = list(table.texts)[-1]
    work.decided["ids"] = "rows"


def _name_branches(work: Workspace, table: Table, roles: Roles) -> None:
    """Make each name at each position a user, as the branches of a chain are."""
    remedy = option("user_column", "none")
    work.note(f"Rows with the same {roles.name!r} and position are one user; {remedy} parts them.")
    point = ", ".join(map(table.key, (roles.lat, roles.lon, roles.position)))
    table.add("name and position", f"{table.key(roles.name)} || ' at ' || left(concat_ws(', ', {point}), 80)")
    roles.user = roles.label_user = list(table.texts)[-1]
    work.decided["ids"] = "branches"


def _kept(work: Workspace, view: str) -> list[str]:
    return [name for name in work.column(f"DESCRIBE {view}") if name.startswith(KEPT)]


def choose_positions(work: Workspace) -> None:
    """From `sites` make `people`, with a row a user. One without a `fault` is placed, if only in an area."""
    kept = list(map(identifier, _kept(work, "sites")))
    numbered = "SELECT (row_number() OVER (ORDER BY key) - 1)::INT AS id"
    if work.row("SELECT count(key) = count(DISTINCT key) FROM sites")[0]:  # there is nothing to choose
        columns = "key, name, place, lat, lon, country, state, state_country, fault, by_name, remark"
        work.store(
            "people",
            f"""{numbered}, {columns}, if(by_name OR fault IS NOT NULL, shown, NULL) AS shown, 1 AS spots,
                {", ".join(kept)} FROM sites WHERE key IS NOT NULL""",
        )
        return
    work.store(
        "people",
        f"""WITH spots AS (
                SELECT key, lat, lon, fault, by_name, if(lat IS NULL, concat(country, state), '') AS area,
                    min(name) AS name, min(place) AS place, min(remark) AS remark, sum(n) AS n,
                    min(country) AS country, min(state) AS state,
                    min_by(state_country, state) AS state_country,
                    min(shown) FILTER (by_name OR fault IS NOT NULL) AS shown,
                    {", ".join(f"min({name}) AS {name}" for name in kept)}
                FROM sites WHERE key IS NOT NULL GROUP BY 1, 2, 3, 4, 5, 6)
            {numbered}, * FROM (
                SELECT key, min(name) OVER one AS name, place, lat, lon, country, state, state_country, fault,
                    by_name, remark, shown,
                    coalesce(nullif(count(lat) OVER one, 0), count(*) FILTER (fault IS NULL) OVER one)
                        AS spots,
                    {", ".join(f"coalesce({name}, min({name}) OVER one) AS {name}" for name in kept)}
                FROM spots WINDOW one AS (PARTITION BY key)
                QUALIFY 1 = row_number() OVER (
                    one ORDER BY fault IS NOT NULL, lat IS NULL, by_name, lat IS NULL AND shown IS NULL,
                        n DESC, lat DESC, lon DESC, area DESC, fault))""",
    )


def _tidied(work: Workspace, column: str) -> str:
    """SQL for a column of `people` with any encoding damage mended, so that one area has one name."""
    odd = work.column(f"SELECT DISTINCT {column} FROM people WHERE regexp_matches({column}, '[ÃÂâÐ]|  ')")
    mended = ", ".join(f"{literal(text)}: {literal(tidy(text))}" for text in odd if tidy(text) != text)
    return f"coalesce(MAP {{{mended}}}[{column}], {column}, '')" if mended else f"coalesce({column}, '')"


def users_sql(work: Workspace) -> str:
    """SQL for `ROW_ID` and the users table's columns. A country or state is the row's, else the point's."""
    points = work.run("""
        SELECT id, lat, lon FROM people WHERE lat IS NOT NULL AND (country IS NULL OR state IS NULL)""").df()
    country, state = locate_points(points["lat"].to_numpy(), points["lon"].to_numpy())
    regions = pd.DataFrame({"point_country": country, "point_state": state}, dtype="str")
    work.db.register("point_regions", regions.assign(id=points["id"]))
    kept = [
        f"{_tidied(work, identifier(name))} AS {identifier(name.removeprefix(KEPT))}"
        for name in _kept(work, "people")
    ]
    country_sql = "coalesce(country, nullif(point_country::TEXT, ''), state_country, '')"
    return f"""
        SELECT id AS {ROW_ID}, key AS user, coalesce(name, '') AS name, coalesce(place, '') AS place,
            lat, lon, {country_sql} AS country,
            CASE WHEN state IS NOT NULL AND state_country = {country_sql} THEN state
                WHEN point_country::TEXT = {country_sql} THEN point_state::TEXT ELSE '' END AS state,
            {", ".join(kept)}
        FROM people LEFT JOIN point_regions USING (id)"""


def report_positions(work: Workspace) -> None:
    """Remarks on the positions of `people`, each with its commonest examples."""
    remarks = (
        ("noted", "'placed at the centre of their town'", "by_name AND lat IS NOT NULL", "shown"),
        (
            "noted",
            "'placed in a country, state or other area, with no point'",
            "by_name AND lat IS NULL",
            "shown",
        ),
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
            SELECT rule, sum(n), min_by(example, (-n, example), {EXAMPLES}) FILTER (example IS NOT NULL)
            FROM (
                SELECT {rule} AS rule, {example} AS example, count(*) AS n FROM people
                WHERE {condition} GROUP BY 1, 2)
            GROUP BY 1 ORDER BY 1"""):
            work.report.add("positions", fate, text, count, examples)
    piles = work.rows(f"""
        SELECT count(*) AS n, lat, lon, min(place) FROM people WHERE fault IS NULL AND NOT by_name
        GROUP BY lat, lon
        HAVING n >= greatest({_SMALLEST_PILE}, {_PILE_SHARE} * (SELECT count(lat) FROM people))
        ORDER BY n DESC, lat, lon""")
    examples = [
        f"{n:,} at {lat:g}, {lon:g}" + (f" ({place})" if place else "") for n, lat, lon, place in piles
    ]
    rule = "on one exact point with many others, as at the centre of a town or country"
    work.report.add("positions", "noted", rule, sum(pile[0] for pile in piles), examples)
