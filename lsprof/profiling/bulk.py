"""Many queries at once: nearby ones share a place, and places are dealt out as jobs."""

import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from lsprof.batch import Progress, run_jobs
from lsprof.compiled import run_in_threads
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.report import quoted
from lsprof.geo.distance import unit_vectors
from lsprof.geo.hubs import degrees, snap_to_grid
from lsprof.geo.place import Place
from lsprof.importing.loading import read_queries
from lsprof.profiling.model import Model, Queries
from lsprof.profiling.ranking import Request, Rows, rank, to_frame
from lsprof.profiling.seen import seen_matrix

# The furthest that a query is moved, as a share of the band.
TOLERANCE = 0.2

_QUERIES_AT_ONCE = 250
_QUERIES_PER_JOB = 4000
_ROWS_PER_JOB = 50_000

Group = tuple[Place | None, np.ndarray, Queries]


class Batch(NamedTuple):
    ids: ExtensionArray
    points: np.ndarray  # NaN for a query with no position
    queries: Queries


def stored_users(corpus: Corpus) -> Batch:
    return Batch(
        corpus.users["user"].array, corpus.points, Queries(corpus.counts, np.arange(len(corpus.users)))
    )


def read_batch(corpus: Corpus, source: Any, options: dict[str, Any]) -> Batch:
    labels = read_queries(source, corpus, **options)
    numbers, ids = pd.factorize(labels["user"])
    tagged = labels["tag"].notna().to_numpy()
    tags, counts = labels["tag"][tagged].tolist(), labels["count"][tagged]
    seen, unknown = seen_matrix(corpus.tags, numbers[tagged], tags, counts, len(ids))
    if unknown:
        examples = quoted(unknown[:5])
        warnings.warn(
            f"Query tags left out, as the corpus lacks them: {len(unknown):,} ({examples}).", stacklevel=3
        )
    rows = labels["stored_row"].groupby(numbers).first().to_numpy()
    if stored := int((rows >= 0).sum()):
        warnings.warn(
            f"Queries with a stored user's id, whose own labels then do not count: {stored:,}.", stacklevel=3
        )
    points = unit_vectors(*labels.groupby(numbers)[["lat", "lon"]].first().to_numpy(float).T)
    at_home = np.isnan(points[0]) & (rows >= 0)
    points[:, at_home] = corpus.points[:, rows[at_home]]
    if unplaced := int(np.isnan(points[0]).sum()):
        examples = quoted([str(each) for each in ids[np.isnan(points[0])][:3]])
        warnings.warn(
            f"Queries with no position, which get the global model: {unplaced:,} ({examples}).", stacklevel=3
        )
    return Batch(ids.array, points, Queries(seen, rows))


def predict(
    model: Model, batch: Batch, request: Request, scheduler: str | None, progress: Progress | None
) -> Iterator[pd.DataFrame]:
    """The predictions in the order of the queries, a job at a time."""
    size = int(np.clip(_ROWS_PER_JOB // request.top, 1, _QUERIES_PER_JOB))
    jobs = [slice(first, first + size) for first in range(0, max(len(batch.ids), 1), size)]
    shared = model, batch, request
    for rows in run_jobs(_predict_part, shared, jobs, scheduler, progress, "Predicting"):
        yield to_frame(model.corpus, batch.ids, rows)


def _predict_part(shared: tuple[Model, Batch, Request], part: slice) -> Rows:
    model, batch, request = shared
    positions = np.arange(len(batch.ids))[part]
    batch = Batch(batch.ids[part], batch.points[:, part], batch.queries.take(positions))
    rows = _predict_groups((model, request), _groups(batch, model.settings.band * TOLERANCE))
    rows["user"] = positions[rows["user"]]
    order = np.argsort(rows["user"], kind="stable")
    return {name: values[order] for name, values in rows.items()}


def _groups(batch: Batch, tolerance: float) -> list[Group]:
    placed = ~np.isnan(batch.points[0])
    cells, centres = snap_to_grid(batch.points[:, placed], tolerance)
    places: list[Place | None] = [Place("", lat, lon) for lat, lon in zip(*degrees(centres), strict=True)]
    members = pd.Series(np.flatnonzero(placed)).groupby(cells).indices
    grouped = [(places[cell], np.flatnonzero(placed)[each]) for cell, each in members.items()]
    return [
        (
            place,
            positions[first : first + _QUERIES_AT_ONCE],
            batch.queries.take(positions[first : first + _QUERIES_AT_ONCE]),
        )
        for place, positions in [*grouped, (None, np.flatnonzero(~placed))]
        for first in range(0, len(positions), _QUERIES_AT_ONCE)
    ]


def _predict_groups(shared: tuple[Model, Request], groups: list[Group]) -> Rows:
    def predict_group(group: Group) -> Rows:
        place, positions, queries = group
        rows = rank(shared[0], place, queries, shared[1])
        return rows | {"user": positions[rows["user"]]}

    return _joined(run_in_threads(predict_group, groups))


def _joined(parts: list[Rows]) -> Rows:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
