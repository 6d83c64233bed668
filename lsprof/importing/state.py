"""What an import keeps beside its corpus, so that adding rows gives what importing them all at once would.

A tag is *settled* once no further row can drop it. The labels of other tags, and those of users without a
position, are *held* in case later rows let them in. The tables of an `ImportState` are:

- `held`: the user's `key`, `tag`, `labeler` (a hash) and count `n` of each such label. One without a tag
  only links a user to a labeler who has no position yet.
- `raw_tags`: how often each spelling occurs.
- `sites`, `labeler_spots`: every position given for a user or a labeler, and on how many rows.
  Adding rows leaves the large `sites` as it is, and extends `later_sites`.
- `labeler_keys`: the ids of the corpus's labelers.
- `towns`: the names of places, since the rest of a file settles which Birmingham is meant.
"""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.parts import USER_COLUMNS, ImportState
from lsprof.importing.limiting import may_rise
from lsprof.importing.options import MAX_COUNT
from lsprof.importing.roles import Roles
from lsprof.importing.sites import KEPT
from lsprof.importing.staging import NO_POSITION
from lsprof.importing.workspace import Workspace, exact_path

_NO_LABELERS = "SELECT NULL::INT AS id, NULL::UBIGINT AS labeler, false AS placed WHERE false"
_OUTVOTES_ANY = 10**12  # rows


def staged_labels(roles: Roles, condition: str = "true") -> str:
    """SQL for the `key`, `term`, `labeler` and `n` of the staged labels that a position could make usable."""
    labeler, join = "md5_number_lower(labels.labeler)", ""
    if roles.locates_labelers:
        labeler, join = "md5_number_lower(labelers.key)", "LEFT JOIN labelers ON labels.labeler = labelers.id"
    return f"""
        SELECT coalesce(people.key, stranger) AS key, term, {labeler} AS labeler,
            labels.n::DOUBLE * links.n AS n
        FROM (FROM labels WHERE {condition}) AS labels JOIN links USING (cell)
        LEFT JOIN people ON labels.user = people.id {join}
        WHERE coalesce(row_fault, {NO_POSITION}) = {NO_POSITION}
            OR (stranger IS NOT NULL AND labels.n BETWEEN {1 / MAX_COUNT} AND {MAX_COUNT})"""


def place_labels(work: Workspace, labels: str, has_labelers: bool) -> None:
    """Make `placed_labels`: those of a query like `staged_labels`, with the ids of users and labelers."""
    hashes = "SELECT id, md5_number_lower(key) AS labeler, placed FROM labelers"
    awaits = "labeler IS NOT NULL AND NOT coalesce(hashes.placed, false)" if has_labelers else "false"
    work.store(
        "placed_labels",
        f"""SELECT given.*, if(people.fault IS NULL, people.id, NULL) AS user,
                if(hashes.placed, hashes.id, NULL) AS labeler_id, {awaits} AS awaits_labeler
            FROM ({labels}) AS given LEFT JOIN people USING (key)
            LEFT JOIN ({hashes if has_labelers else _NO_LABELERS}) AS hashes USING (labeler)""",
    )


def list_terms(work: Workspace, names: list[str], settled: np.ndarray) -> None:
    """Make `terms`: each `term`, its `tag`, and whether it `is_settled`."""
    terms = np.arange(len(names), dtype=np.int32)
    table = {"term": terms, "tag": pa.array(names, pa.large_string()), "is_settled": np.isin(terms, settled)}
    work.db.register("terms", pa.table(table))


def record_state(work: Workspace, roles: Roles, names: list[str], kept: np.ndarray) -> ImportState:
    """The state after an import, given `kept_labelers` where labelers have positions."""
    is_final = not may_rise(work.report.limits, work.report.options)
    list_terms(work, names, kept if is_final else kept[:0])
    # Nearly all labels are settled, and this spares them the joins.
    doubtful = """row_fault IS NOT NULL
        OR cell IN (SELECT cell FROM links JOIN terms USING (term) WHERE NOT is_settled)"""
    queries = {"raw_tags": "FROM raw_tags ORDER BY ALL"}
    if roles.locates_labelers:
        doubtful += " OR labeler IN (SELECT id FROM labelers WHERE NOT placed)"
        queries["labeler_spots"] = "FROM labeler_spots ORDER BY ALL"
        queries["labeler_keys"] = "SELECT key FROM labelers SEMI JOIN kept_labelers USING (id) ORDER BY id"
    place_labels(work, staged_labels(roles, doubtful), roles.locates_labelers)
    state = _pack(work, queries, is_final)
    return ImportState(state.tables | {"sites": work.path_of("sites").read_bytes()}, state.options)


def _pack(work: Workspace, queries: dict[str, str], is_final: bool) -> ImportState:
    """The state, given `placed_labels`, `terms` and a query for each table but `held` and `towns`."""
    held = """
        SELECT key, if(is_held, tag, NULL) AS tag, labeler, n FROM (
            SELECT *, placed_labels.user IS NULL OR NOT coalesce(is_settled, true) AS is_held
            FROM placed_labels LEFT JOIN terms USING (term))
        WHERE is_held OR awaits_labeler ORDER BY ALL"""
    tables = {
        name: work.store(f"state_{name}", sql, in_order=True).read_bytes()
        for name, sql in (queries | {"held": held}).items()
    }
    if towns := [table for table in (work.earlier_towns, work.towns) if table is not None and len(table)]:
        tables["towns"] = pd.concat(towns).to_parquet(index=False)
    return ImportState(tables, {"decided": work.decided, "is_final": is_final})


def next_state(work: Workspace, earlier: ImportState, is_final: bool) -> ImportState:
    """The state after rows were added."""
    queries = {"raw_tags": "FROM all_raw_tags ORDER BY tag", "later_sites": "FROM added_sites"}
    if "later_sites" in earlier.tables:
        queries["later_sites"] += " UNION ALL BY NAME FROM earlier_later_sites"
    if "labeler_spots" in earlier.tables:
        queries["labeler_spots"] = "FROM all_spots"
        queries["labeler_keys"] = "SELECT key FROM kept_labelers ORDER BY place"
    state = _pack(work, queries, is_final)
    return ImportState(earlier.tables | state.tables, earlier.options | state.options)


def open_state(work: Workspace, state: ImportState) -> None:
    """Make a view `earlier_NAME` of each table, and have the reading repeat the earlier guesses."""
    queries = {}
    for name, content in state.tables.items():
        path = work.folder / f"earlier_{name}.parquet"
        path.write_bytes(content)
        queries[name] = f"FROM read_parquet({exact_path(path)}, hive_partitioning = false)"
    if "later_sites" in queries:
        queries["sites"] += f" UNION ALL BY NAME {queries['later_sites']}"
    for name, sql in queries.items():
        work.run(f"CREATE VIEW earlier_{name} AS {sql}")
    work.decided |= deepcopy(state.options["decided"])
    if "towns" in state.tables:
        work.earlier_towns = work.run("FROM earlier_towns").df()


def implied_state(corpus: Corpus) -> ImportState:
    """The state of a corpus that has none, as if its source held just what it kept."""
    users = corpus.users
    text = users.columns.difference(["lat", "lon"])
    users[text] = users[text].mask(users[text] == "")
    kept = {name: KEPT + name for name in users if name == "group" or name not in USER_COLUMNS}
    uses = np.ceil(corpus.counts.sum(axis=0)).astype(np.int64)
    raw_tags = pd.DataFrame({"tag": corpus.tags.names, "n": uses})
    no_text = pd.array([], "str")
    tables = {
        "sites": users.rename(columns={"user": "key", **kept}).assign(
            n=_OUTVOTES_ANY, by_name=False, state_country=users["country"]
        ),
        "raw_tags": raw_tags if corpus.tags.cleaning.text == "tags" else raw_tags.head(0),
        "held": pd.DataFrame(
            {"key": no_text, "tag": no_text, "labeler": np.empty(0, np.uint64), "n": np.empty(0)}
        ),
    }
    if corpus.labelers:
        # No id in a file begins with a space, as ids are trimmed.
        keys = pd.DataFrame({"key": [f" {row:010}" for row in range(len(corpus.labelers.lat))]})
        tables["labeler_keys"] = keys
        tables["labeler_spots"] = keys.assign(n=1, lat=corpus.labelers.lat, lon=corpus.labelers.lon)
    packed = {name: table.to_parquet(index=False) for name, table in tables.items()}
    columns = corpus.report.columns if corpus.report else {}
    decided: dict[str, Any] = {"columns": {role: columns.get(role, []) for role in ("tag", "keep", "group")}}
    if columns.get("user") == ["row number"]:
        decided["ids"] = "rows"
    elif columns.get("user", "") == columns.get("name"):
        decided["ids"] = "names"
    lacks_rows = bool(len(corpus.tags.dropped) or (corpus.report and corpus.report.dropped["users"]))
    return ImportState(packed, {"decided": decided, "is_final": True, "lacks_rows": lacks_rows})
