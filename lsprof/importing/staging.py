"""The steps that a corpus and a file of queries share: from tables to rows of integer ids."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from lsprof.errors import InputError, option
from lsprof.importing import coordinates
from lsprof.importing.choosing import listing
from lsprof.importing.options import MAX_COUNT, Options
from lsprof.importing.people import choose_positions, give_ids
from lsprof.importing.roles import Roles
from lsprof.importing.sites import find_sites
from lsprof.importing.splitting import Splitter, cell_sql, has_tag_sql, split_cells
from lsprof.importing.tag_columns import offer
from lsprof.importing.workspace import Table, Workspace

# Why a row of `labels` is of no use; its `fault` is the position in this list, from 1.
ROW_FAULTS = (
    "more cells than the header; quote cells that hold the separator",
    "no user id",
    "the user is not in the users table",
    "no tag",
    "the count is not a number above 0",
    f"the count is outside the limits of {1 / MAX_COUNT:g} and {MAX_COUNT:g}",
    "the user has no position",
)
NO_TAG, NO_POSITION = 4, 7
_MARK = r"[.,\x27 \xa0]"
_GROUPED_DIGITS = rf"[1-9]\d{{0,2}}(?:{_MARK}\d{{3}})+"


@dataclass
class Layout:
    """The tables of a source, which may be one and the same, and the roles of their columns."""

    users: Table
    labels: Table
    roles: Roles


def stage(work: Workspace, layout: Layout, options: Options, known_tags: Collection[str] = ()) -> None:
    """Make `labels`, with a row of ids for each row of the source, and the tables that the ids refer to."""
    users, labels, roles = layout.users, layout.labels, layout.roles
    if not work.rows(f"SELECT 1 FROM {labels.view} LIMIT 1"):
        raise InputError(f"There are no rows below the header of {labels.name}.")
    if not roles.tag:
        raise InputError(
            f"Cannot tell which column of {labels.name} holds the tags: name it with {option('tag_column')}."
            f"{offer(roles.other_tags)} {listing(labels)}"
        )
    if users is not labels:
        for table, column in ((users, roles.user), (labels, roles.label_user)):
            if not column:
                raise InputError(
                    f"Found no user ids in {table.name}: name them with {option('user_column')}. "
                    f"{listing(table)}"
                )
    elif not roles.user:
        give_ids(work, users, roles, options)
    cell = cell_sql(labels, roles.cells)
    find_sites(work, users, roles, options, has_tag_sql(cell) if users is labels else "false")
    choose_positions(work)
    work.begin(0.35, "Splitting tags")
    rows, people = work.row("SELECT (SELECT sum(n) FROM sites), count(*) FROM people")
    if users is not labels:
        (rows,) = work.row(f"SELECT count(*) FROM {labels.view}")
    one_row_a_user = (rows or 0) < 1.2 * people
    split_cells(labels, roles.cells, Splitter(work, options.get("split"), one_row_a_user, known_tags))

    _store_labels(work, labels, roles, cell)
    work.decided["columns"] = {
        "tag": roles.tag,
        "keep": roles.keep,
        "group": roles.to_dict().get("group", []),
    }


def _store_labels(work: Workspace, table: Table, roles: Roles, cell: str) -> None:
    if roles.locates_labelers:
        _list_labelers(work, table, roles)
        labeler, join = "labelers.id", "LEFT JOIN labelers ON source.labeler = labelers.key"
    else:
        labeler, join = "source.labeler", ""
    # DuckDB cannot tell how long a text file is, and would otherwise hold it in memory as the join's table.
    work.run("SET disabled_optimizers = 'join_order,build_side_probe_side'")
    work.store(
        "labels",
        f"""SELECT people.id AS user, cells.id AS cell, try_cast(source.n AS FLOAT) AS n,
                {labeler} AS labeler, people.id IS NOT NULL AND people.fault IS NULL AS placed,
                CASE WHEN overflows THEN 1 WHEN source.key IS NULL THEN 2 WHEN people.id IS NULL THEN 3
                    WHEN cells.id IS NULL THEN 4 WHEN source.n IS NULL THEN 5
                    WHEN source.n NOT BETWEEN {1 / MAX_COUNT} AND {MAX_COUNT} THEN 6
                    WHEN people.fault IS NOT NULL THEN 7
                    END::TINYINT AS row_fault,
                CASE WHEN row_fault = 2 THEN source.cell WHEN row_fault IN (5, 6) THEN written
                    WHEN row_fault IS NOT NULL THEN '{work.user_prefix}' || source.key END AS example,
                if(row_fault = 3, source.key, NULL) AS stranger
            FROM (
                SELECT {table.key(roles.label_user)} AS key, {cell} AS cell,
                    {table.key(roles.labeler)} AS labeler, {table.text(roles.count)} AS written,
                    {_count_sql(work, table, roles.count)} AS n, {table.overflows} AS overflows
                FROM {table.view}) AS source
            LEFT JOIN people ON source.key = people.key LEFT JOIN cells ON source.cell = cells.cell {join}""",
    )
    work.run("RESET disabled_optimizers")


def _count_sql(work: Workspace, table: Table, column: str | None) -> str:
    """A blank count is 1, and one that is not a number above 0 is NULL."""
    if not column:
        return "1"
    number = f"coalesce({table.numbers[column]}, 1)" if column in table.numbers else None
    if not number:
        text = f"coalesce({table.key(column)}, '1')"
        odd = work.column(f"""
            SELECT DISTINCT {text} AS t FROM {table.view}
            WHERE regexp_full_match(t, '\\d+(?:{_MARK}\\d+)+') LIMIT 10000""")
        # Among whole numbers 1,234 and 1.234 are thousands; beside any 0.5 they are fractions.
        if odd and all(re.fullmatch(_GROUPED_DIGITS, value) for value in odd):
            work.note(
                f"Read counts such as {min(odd)!r} as thousands, since all the others are whole numbers."
            )
            text = f"regexp_replace({text}, '{_MARK}', '', 'g')"
        number = f"coalesce(try_cast({text} AS DOUBLE), try_cast(plain_digits({text}) AS DOUBLE))"
    return f"CASE WHEN {number} > 0 AND isfinite({number}) THEN {number} END"


def _list_labelers(work: Workspace, table: Table, roles: Roles) -> None:
    """Make `labeler_spots`, and from it `labelers`."""
    lat = coordinates.degrees(table, roles.labeler_lat, "first")
    lon = coordinates.degrees(table, roles.labeler_lon, "second")
    work.store(
        "labeler_spots",
        f"""SELECT key, n, {lat} AS lat, {lon} AS lon FROM (
                SELECT {table.key(roles.labeler)} AS key, {table.value(roles.labeler_lat)} AS first,
                    {table.value(roles.labeler_lon)} AS second, count(*) AS n
                FROM {table.view} GROUP BY 1, 2, 3)
            WHERE key IS NOT NULL""",
    )
    choose_labelers(work)


def choose_labelers(work: Workspace) -> None:
    """Make `labelers`. As with users, one at several positions gets the one on most rows."""
    work.store(
        "labelers",
        """SELECT (row_number() OVER (ORDER BY key) - 1)::INT AS id, * FROM (
                SELECT key, lat, lon, position_fault('', lat, lon) IS NULL AS placed FROM labeler_spots
                QUALIFY 1 = row_number() OVER (
                    PARTITION BY key ORDER BY placed DESC, n DESC, lat DESC, lon DESC))""",
    )
