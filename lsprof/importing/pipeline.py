"""The whole way from a source to a corpus."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from lsprof.corpus.cleaning import Cleaning
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.store import read_parts
from lsprof.errors import InputError, option
from lsprof.importing.accounts import account, nothing_left
from lsprof.importing.choosing import listing
from lsprof.importing.files import SUFFIXES, open_source, source_name
from lsprof.importing.limiting import clean_tags, limit_tags
from lsprof.importing.names import plain
from lsprof.importing.options import MAX_TAGS_PER_USER, Allowance, Options
from lsprof.importing.people import ROW_ID, users_sql
from lsprof.importing.roles import Roles, find_roles
from lsprof.importing.staging import Layout, stage
from lsprof.importing.state import record_state
from lsprof.importing.workspace import Workspace, workspace


def read_corpus(source: Path | pd.DataFrame, options: Options, allowance: Allowance) -> Corpus:
    with workspace(source_name(source), allowance) as work:
        layout = _stage_source(work, source, options)
        roles = layout.roles
        work.begin(0.6, "Cleaning tags")
        cleaning = _cleaning(work, roles, options)
        names = clean_tags(work, cleaning)
        kept, dropped = limit_tags(work, names, options, bool(roles.labeler))
        work.begin(0.8, "Counting")
        _keep(work, kept)
        account(work, layout)
        if not len(kept):
            raise nothing_left(work, source_name(source), roles)
        files = _write_matrices(work, roles)
        for part, table in (
            ("tags", pd.DataFrame({"tag": [names[at] for at in kept]})),
            ("dropped", dropped),
        ):
            files[part] = work.folder / f"final_{part}.parquet"
            table.to_parquet(files[part])
        state = record_state(work, roles, names, kept)
        work.close()  # its memory is free before the arrays take theirs
        about = {"name": _corpus_name(source), "simulated": work.is_simulated, "report": work.report}
        return read_parts(files, cleaning, import_state=state, **about)


def _stage_source(work: Workspace, source: Path | pd.DataFrame, options: Options) -> Layout:
    """Open a source, give its columns their roles, and `stage` its rows."""
    work.report.options = dict(options)
    work.begin(0, "Reading")
    tables = open_source(work, source, options)
    layout = Layout(tables[0], tables[-1], find_roles(work, tables, options))
    if layout.roles.tag:
        _require_positions(layout)
    work.begin(0.15, "Placing users")
    stage(work, layout, options)
    return layout


def _corpus_name(source: Path | pd.DataFrame) -> str:
    if isinstance(source, pd.DataFrame):
        return "table"
    name = source = source.resolve()
    while source.is_file() and name.suffix.lower() in SUFFIXES:
        name = name.with_suffix("")
    return name.name


def _require_positions(layout: Layout) -> None:
    roles, table = layout.roles, layout.users
    if roles.has_coordinates:
        return
    if roles.lat or roles.lon:
        axis, name = ("longitudes", "lon_column") if roles.lat else ("latitudes", "lat_column")
        raise InputError(
            f"Found no column of {axis} in {table.name}: name it with {option(name)}. {listing(table)}"
        )
    if not (roles.place or roles.keep):
        raise InputError(
            f"Found no positions in {table.name}: "
            f"name them with {option('lat_column')} and {option('lon_column')}, "
            f"{option('position_column')} or {option('place_column')}. {listing(table)}"
        )


def _cleaning(work: Workspace, roles: Roles, options: Options) -> Cleaning:
    text = options.get("text", "tags")
    if "text" not in options and all(plain(name).rstrip("s") in ("list", "listname") for name in roles.tag):
        text = "lists"
        work.note(
            f"Cut the names in {roles.tag[0]!r} into words and bigrams; "
            f"{option('text', 'tags')} keeps them whole."
        )
    return Cleaning(
        text,
        options.get("stop_words", []),
        options.get("aliases", {}),
        options.get("protected", []),
        options.get("keep_non_english", False),
    )


def _keep(work: Workspace, terms: np.ndarray) -> None:
    """Make `kept_tags` and `kept_users`, which give each its place in the count matrix."""
    work.db.register(
        "chosen", pa.table({"term": terms.astype(np.int32), "at": np.arange(len(terms), dtype=np.int32)})
    )
    work.run("CREATE TABLE kept_tags(term, place) AS FROM chosen")
    work.store(
        "kept_users",
        """SELECT *, (row_number() OVER (ORDER BY id) - 1)::INT AS place FROM (
            SELECT totals.user AS id, count(*) AS tags FROM totals SEMI JOIN kept_tags USING (term)
            GROUP BY 1)""",
    )
    for user, tags in work.rows(f"""
        SELECT key, tags FROM kept_users JOIN people USING (id) WHERE tags > {MAX_TAGS_PER_USER}
        ORDER BY tags DESC, key LIMIT 1"""):
        raise too_many_tags(user, tags)


def too_many_tags(user: str, tags: int) -> InputError:
    return InputError(
        f"User {user!r} has {tags:,} tags, and the limit is {MAX_TAGS_PER_USER:,}. "
        f"Check {option('user_column')}, or raise {option('min_users')}."
    )


def _write_matrices(work: Workspace, roles: Roles) -> dict[str, Path]:
    """The large parts of the corpus, laid out as in a saved one."""
    queries = {
        "users": f"""
            SELECT * EXCLUDE {ROW_ID} FROM ({users_sql(work)})
            SEMI JOIN kept_users ON {ROW_ID} = kept_users.id ORDER BY {ROW_ID}""",
        "counts": """
            SELECT kept_users.place AS row, kept_tags.place AS column, n AS count
            FROM totals JOIN kept_tags USING (term) JOIN kept_users ON totals.user = id ORDER BY 1, 2""",
    }
    if roles.locates_labelers:
        work.run("""
            CREATE VIEW kept_labels AS SELECT labeler, labels.user FROM labels
            SEMI JOIN kept_cells USING (cell) WHERE row_fault IS NULL""")
        work.store(
            "kept_labelers",
            """SELECT id, (row_number() OVER (ORDER BY id) - 1)::INT AS place, lat, lon FROM labelers
                WHERE placed AND id IN (SELECT DISTINCT labeler FROM kept_labels)""",
        )
        queries["labelers"] = "SELECT lat, lon FROM kept_labelers ORDER BY id"
        queries["labelled"] = """
            SELECT DISTINCT kept_labelers.place AS row, kept_users.place AS column FROM kept_labels
            JOIN kept_labelers ON labeler = kept_labelers.id
            JOIN kept_users ON kept_labels.user = kept_users.id ORDER BY 1, 2"""
    return {part: work.store(f"final_{part}", sql, in_order=True) for part, sql in queries.items()}
