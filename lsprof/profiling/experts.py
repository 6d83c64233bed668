"""Who is known for a tag in a place: those who carry it, and those who probably should."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lsprof.geo import Region
from lsprof.profiling.boosted import BoostedModel
from lsprof.profiling.bulk import ask_at_home
from lsprof.profiling.homes import homes_in
from lsprof.profiling.model import NO_TAG, Candidates, Model, Queries
from lsprof.profiling.ranking import Rows, as_rows, to_frame

# Of each kind, at least so many are scored by the model. A quick likeness chooses them among more.
MOST_SCORED = 3000
# A tag is quoted as evidence if it surely takes the share this much of the way from the usual one to all.
_LEAST_EXCESS = 0.02

_COUNTS = ["support", "out_of", "local_support", "local_out_of"]
COLUMNS = ["rank", "user", "name", "carries", "score", "count", "fit", "place", "because", *_COUNTS, "why"]


def find_experts(
    model: BoostedModel, column: int, region: Region | None, top: int, known: float, carries: bool | None
) -> pd.DataFrame:
    corpus = model.corpus
    counts = corpus.counts[:, [column]].toarray()[:, 0]
    members = corpus.positions.members(region, model.settings)
    if region is not None and not members.any():
        where = f"{region.name}: nobody is {region.describe(model.settings)}"
        warnings.warn(f"There are no experts to find in {where}.", stacklevel=3)
    kinds = [members & ((counts > 0) == kind) & (carries in (kind, None)) for kind in (True, False)]
    rows = np.concatenate([_most_promising(model, np.flatnonzero(kind), counts, top) for kind in kinds])
    if not len(rows):
        return pd.DataFrame(columns=COLUMNS).astype({"rank": int, "carries": bool, "score": float})

    scored = _score(model, column, rows, known)
    found = to_frame(corpus, corpus.users["user"].array.take(rows), scored)
    rows = rows[scored["user"]]
    found = found.assign(
        row=rows,
        name=corpus.users["name"].array.take(rows),
        place=corpus.users["place"].array.take(rows),
        carries=counts[rows] > 0,
        count=counts[rows],
        fit=found["score"],
        score=np.where(counts[rows] > 0, 1, found["score"]),
    ).sort_values(["count", "fit", "user"], ascending=[False, False, True])
    carriers, others = found[found["carries"]], found[~found["carries"]]
    # Half the rows are for each kind, or carriers alone would fill most lists.
    room = max(top - len(others), (top + 1) // 2)
    found = pd.concat([carriers.head(room), others], ignore_index=True).head(top)
    found = found.assign(**_best_evidence(model, column, found["row"].to_numpy()))
    why = pd.array([_why(row) for row in found.to_dict("records")], "str")
    return found.assign(rank=np.arange(1, len(found) + 1), why=why)[COLUMNS]


def _most_promising(model: Model, rows: np.ndarray, counts: np.ndarray, top: int) -> np.ndarray:
    """By their own count of the tag, and then by how often their other tags go with it."""
    corpus, most = model.corpus, max(MOST_SCORED, 2 * top)
    if len(rows) <= most:
        return rows
    together = np.bincount(corpus.counts[counts > 0].indices, minlength=len(corpus.tags))
    follows = together / (corpus.users_per_tag + 1)
    likeness = corpus.counts[rows].astype(bool) @ follows**2 / np.sqrt(corpus.tags_per_user[rows])
    return rows[np.lexsort((-likeness, -counts[rows]))[:most]]


def _other_tags(model: Model, column: int, rows: np.ndarray) -> csr_array:
    seen = model.corpus.counts[rows]
    seen.data[seen.indices == column] = 0
    seen.eliminate_zeros()
    return seen


def _score(model: Model, column: int, rows: np.ndarray, known: float) -> Rows:
    """Each user's chance of the tag at home, from the rest of their profile."""
    seen = _other_tags(model, column, rows)

    def pick(candidates: Candidates) -> Candidates:
        return candidates.only(candidates.columns == column).best(1)

    def ask(place: Region | None, queries: Queries) -> Rows:
        return as_rows(model.choose(place, queries, 1, pick, column))

    queries = Queries(seen, rows, np.full(len(rows), known))
    scored = ask_at_home(model, homes_in(model.corpus.positions, rows), queries, ask)
    # With no other tag, nothing in the profile speaks for this one.
    scored["score"] *= np.diff(seen.indptr) > 0
    return scored


def _best_evidence(model: BoostedModel, column: int, rows: np.ndarray) -> dict[str, Any]:
    """Of each user's other tags, the one whose carriers most surely have this one, near them or anywhere."""
    corpus = model.corpus
    usual = corpus.users_per_tag[column] / len(corpus.users)

    def ask(place: Any, queries: Queries) -> Rows:
        starts, lengths = queries.seen.indptr[:-1, None], np.diff(queries.seen.indptr)[:, None]
        # A short profile repeats its last tag, and an empty one has the sought tag in its place.
        cells = starts + np.minimum(np.arange(max(lengths.max(), 1)), lengths - 1)
        tags = np.append(queries.seen.indices, column)[np.where(lengths > 0, cells, -1)]
        counts = model.support(place, queries, tags, np.full(tags.shape, column))
        near = _lower_bound(counts["local_support"], counts["local_out_of"])
        sure = np.maximum(near, _lower_bound(counts["support"], counts["out_of"])) * (lengths > 0)
        best = np.arange(len(tags)), sure.argmax(axis=1)
        is_telling = sure[best] > usual + _LEAST_EXCESS * (1 - usual)
        found = {name: values[best] * is_telling for name, values in counts.items()}
        because = np.where(is_telling, tags[best], NO_TAG)
        return found | {"user": best[0], "because": because, "is_near": near[best] == sure[best]}

    queries = Queries(_other_tags(model, column, rows), rows, np.ones(len(rows)))
    found = ask_at_home(model, homes_in(corpus.positions, rows), queries, ask)
    return {name: found[name] for name in (*_COUNTS, "is_near")} | {
        "because": corpus.tags.named(found["because"])
    }


def _lower_bound(hits: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Wilson's bound on a share, at two standard errors."""
    return (hits + 2 - 2 * np.sqrt(hits * (total - hits) / np.maximum(total, 1) + 1)) / (total + 4)


def _why(row: dict) -> str:
    if not row["carries"]:
        first = "Lacks the tag"
    else:
        first = "Has the tag" if row["count"] == 1 else f"Has the tag {row['count']:,.10g} times"
    if pd.isna(row["because"]):
        return f"{first}; no single other tag of theirs points to it."
    if row["is_near"]:
        users = f"{row['local_support']:,} of {row['local_out_of']:,} such users near them"
    else:
        users = f"{row['support']:,} of {row['out_of']:,} such users anywhere"
    return f"{first}. Has “{row['because']}”, and {users} have “{row['tag']}”."
