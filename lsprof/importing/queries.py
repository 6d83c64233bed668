"""A table of profiles to complete: read like a corpus, but with nobody dropped."""

import warnings
from pathlib import Path

import pandas as pd

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.report import quoted
from lsprof.errors import InputError
from lsprof.importing.files import source_name
from lsprof.importing.options import Allowance, Options
from lsprof.importing.people import ROW_ID, report_positions, users_sql
from lsprof.importing.repeating import open_as_before
from lsprof.importing.roles import find_roles
from lsprof.importing.staging import NO_POSITION, NO_TAG, ROW_FAULTS, Layout, stage
from lsprof.importing.workspace import Workspace, workspace


def read_profiles(
    source: Path | pd.DataFrame, corpus: Corpus, allowance: Allowance, given: Options
) -> pd.DataFrame:
    earlier = corpus.report.options if corpus.report else {}
    # A query may bring ids or places though the corpus was told to use none, and it joins no group.
    earlier = {
        name: value
        for name, value in earlier.items()
        if name == "split" or (name != "keep_column" and value not in ("none", ["none"]))
    }
    try:
        with workspace(source_name(source), allowance) as work:
            tables, fitting = open_as_before(work, source, earlier, given)
            options = fitting | Options(group_column="none") | given
            used = corpus.report.columns if corpus.report else {}
            work.decided["columns"] = {"tag": used.get("tag", [])}
            layout = Layout(tables[0], tables[-1], find_roles(work, tables, options))
            stage(work, layout, options, corpus.tags)
            for remark in _remarks(work):
                warnings.warn(f"Queries: {remark}", stacklevel=5)
            frame = _profiles(work, layout)
    except InputError as error:
        raise InputError(f"Queries: {error}") from None
    rows = pd.Index(corpus.users["user"]).get_indexer(frame["user"])
    frame["stored_row"] = -1 if work.is_numbered else rows
    if isinstance(source, pd.DataFrame):
        frame["user"] = _own_ids(frame["user"], source, None if work.is_numbered else layout.roles.user)
    return frame


def _remarks(work: Workspace) -> list[str]:
    report_positions(work)
    skipped = work.rows(f"""
        SELECT row_fault, count(*), min(example, 3) FROM labels
        WHERE row_fault NOT IN ({NO_TAG}, {NO_POSITION}) GROUP BY 1 ORDER BY 1""")
    unplaced = work.rows("""
        SELECT fault, count(*), min(DISTINCT shown, 3) FROM people
        WHERE fault IS NOT NULL AND shown IS NOT NULL GROUP BY 1 ORDER BY 1""")
    return [
        *work.report.remarks(),
        *(
            f"Skipped {n:,} of the rows: {ROW_FAULTS[fault - 1]} ({quoted(some or [])})."
            for fault, n, some in skipped
        ),
        *(f"For {n:,} of the users, {fault} ({quoted(some)})." for fault, n, some in unplaced),
    ]


def _profiles(work: Workspace, layout: Layout) -> pd.DataFrame:
    """A row for each user and tag, with the users in the order of the source."""
    key, view = layout.users.key(layout.roles.user), layout.users.view
    work.store("turns", f"SELECT {key} AS key, row_number() OVER () AS turn FROM {view}", in_order=True)
    frame = work.run(f"""
        SELECT key AS user, tag, coalesce(n, 1) AS count, lat, lon, country, state
        FROM (SELECT {ROW_ID} AS id, "user" AS key, lat, lon, country, state FROM ({users_sql(work)}))
        JOIN (SELECT key, min(turn) AS turn FROM turns GROUP BY 1) USING (key)
        LEFT JOIN (
            SELECT labels.user AS id, tag, sum(labels.n::DOUBLE * pieces.n) AS n
            FROM labels JOIN pieces USING (cell)
            WHERE coalesce(row_fault, {NO_POSITION}) = {NO_POSITION} GROUP BY 1, 2) USING (id)
        ORDER BY turn, tag""").df()
    return frame.astype({"user": "str", "tag": "str", "country": "str", "state": "str"})


def _own_ids(ids: pd.Series, source: pd.DataFrame, id_column: str | None) -> pd.Series:
    """Ids that join back onto the caller's table: its integers as integers, or else its index."""
    if id_column is None:
        is_usable = source.index.is_unique and source.index.nlevels == 1 and not source.index.hasnans
        return pd.Series(source.index[ids.astype(int) - 1]) if is_usable else ids
    kind = {source.index.name: source.index.dtype, **source.dtypes}.get(id_column)
    return ids.astype(kind) if pd.api.types.is_integer_dtype(kind) else ids
