"""Laying the counts of added rows over those that a corpus has."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.parts import Labelers
from lsprof.importing.options import MAX_TAGS_PER_USER
from lsprof.importing.people import ROW_ID, users_sql
from lsprof.importing.pipeline import too_many_tags
from lsprof.importing.workspace import Workspace


def moved(matrix: csr_array, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """The matrix with its rows, still in order, and its columns at new places. Columns that meet add up."""
    lengths = np.zeros(shape[0] + 1, matrix.indptr.dtype)
    lengths[rows + 1] = np.diff(matrix.indptr)
    indptr = np.cumsum(lengths, dtype=lengths.dtype)
    keeps_order = bool((np.diff(columns) > 0).all())
    data = matrix.data if keeps_order else matrix.data.copy()
    result = csr_array((data, columns.astype(np.int32)[matrix.indices], indptr), shape)
    if not keeps_order:
        result.sum_duplicates()
    return result


def _matrix(values: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)


class Growth:
    """The `settled` part of a corpus, and the `people` and `totals` in `work` that join it.

    `terms` gives the term, of `term_count`, that each of its columns has become.
    """

    def __init__(self, work: Workspace, settled: Corpus, terms: np.ndarray, term_count: int) -> None:
        self._work, self._settled, self._terms, self._term_count = work, settled, terms, term_count
        people = f"SELECT * EXCLUDE {ROW_ID} FROM ({users_sql(work)}) ORDER BY {ROW_ID}"
        self._people = pd.read_parquet(work.store("new_users", people, in_order=True))
        # The row of each of `people` in the settled part, or -1.
        old_ids, ids = pa.array(settled.users["user"]), pa.array(self._people["user"])
        found = pc.index_in(old_ids, ids.cast(old_ids.type)).fill_null(-1).to_numpy()
        self._old_rows = np.full(len(self._people), -1)
        self._old_rows[found[found >= 0]] = np.flatnonzero(found >= 0)
        totals = work.run("FROM totals").fetchnumpy()
        self._totals = _matrix(totals["n"], totals["user"], totals["term"], (len(self._people), term_count))

    def settled_users(self) -> tuple[int, np.ndarray]:
        """The settled users that `totals` lacks: in all, and for each term."""
        is_counted = np.diff(self._totals.indptr) > 0
        others = len(self._settled.users) - int((is_counted & (self._old_rows >= 0)).sum())
        # A user with an old and a new label of one tag counts twice, which only orders the report's examples.
        per_term = np.bincount(self._terms, self._settled.users_per_tag, self._term_count)
        return others, per_term.astype(np.int64)

    def users_and_counts(self, kept: np.ndarray) -> tuple[pd.DataFrame, csr_array]:
        """The users table and the counts, given the terms that stay."""
        added = self._totals[:, kept]
        is_known = self._old_rows >= 0
        stays = is_known | (np.diff(added.indptr) > 0)
        is_replaced = np.zeros(len(self._settled.users), bool)
        is_replaced[self._old_rows[is_known]] = True

        both = pd.concat([self._settled.users, self._people], ignore_index=True)
        wanted = np.flatnonzero(np.concatenate([~is_replaced, stays]))
        order = wanted[pc.sort_indices(pa.array(both["user"]).take(wanted)).to_numpy()]
        users = both.iloc[order].reset_index(drop=True)
        users = users.fillna(dict.fromkeys(users.columns.difference(["lat", "lon"]), ""))

        rows = np.full(len(both), -1)
        rows[order] = np.arange(len(order))
        self._settled_rows, self._people_rows = np.split(rows, [len(is_replaced)])
        self._settled_rows[self._old_rows[is_known]] = self._people_rows[is_known]

        shape = len(users), len(kept)
        columns = np.searchsorted(kept, self._terms).clip(max=len(kept) - 1)
        counts = moved(self._settled.counts, self._settled_rows, columns, shape)
        counts += moved(added[stays], self._people_rows[stays], np.arange(len(kept)), shape)
        lengths = np.diff(counts.indptr)
        if lengths.max() > MAX_TAGS_PER_USER:
            raise too_many_tags(users["user"].iloc[lengths.argmax()], lengths.max())
        self._kept, self._user_count = kept, len(users)
        return users, counts

    def labelers(self) -> Labelers | None:
        """The labelers of the users in `users_and_counts`. Also makes `kept_labelers`."""
        work, old = self._work, self._settled.labelers
        if old and not len(self._settled.users):
            old = None
        work.db.register("staying", pa.table({"term": self._kept}))
        work.store(
            "pairs",
            """SELECT DISTINCT labeler_id AS id, placed_labels.user FROM placed_labels
                WHERE labeler_id IS NOT NULL AND placed_labels.user IS NOT NULL
                    AND (term IS NULL OR term IN (FROM staying))""",
        )
        is_old = "key IN (FROM earlier_labeler_keys)" if old else "false"
        work.store(
            "kept_labelers",
            f"""SELECT id, key, lat, lon, {is_old} AS is_old,
                    (row_number() OVER (ORDER BY id) - 1)::INT AS place
                FROM labelers WHERE is_old OR id IN (SELECT id FROM pairs)""",
        )
        homes = work.run("SELECT lat, lon, is_old FROM kept_labelers ORDER BY place").fetchnumpy()
        pairs = work.run("SELECT place, pairs.user FROM pairs JOIN kept_labelers USING (id)").fetchnumpy()
        shape = len(homes["lat"]), self._user_count
        labelled = _matrix(
            np.ones(len(pairs["place"]), bool), pairs["place"], self._people_rows[pairs["user"]], shape
        )
        if old:
            labelled += moved(old.labelled, np.flatnonzero(homes["is_old"]), self._settled_rows, shape)
        return Labelers(homes["lat"], homes["lon"], labelled) if shape[0] else None
