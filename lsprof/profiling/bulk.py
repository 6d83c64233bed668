"""Many queries at once, each at its own position, dealt out as jobs."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from lsprof.batch import Progress, run_jobs
from lsprof.compiled import run_in_threads
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.report import quoted
from lsprof.geo import Positions
from lsprof.importing.loading import read_queries
from lsprof.profiling.homes import Homes, homes_in, in_groups
from lsprof.profiling.model import NOT_STORED, Model, Queries
from lsprof.profiling.ranking import Request, Rows, rank, to_frame
from lsprof.profiling.seen import seen_matrix

_QUERIES_AT_ONCE = 128
_CANDIDATES_AT_ONCE = 16_000
_QUERIES_PER_JOB = 4000
_ROWS_PER_JOB = 50_000
_POSITION = ["lat", "lon", "country", "state"]


class Batch(NamedTuple):
    ids: ExtensionArray
    homes: Homes
    queries: Queries


def stored_users(corpus: Corpus, known: float) -> Batch:
    rows = np.arange(len(corpus.users))
    queries = Queries(corpus.counts, rows, np.full(len(rows), known))
    return Batch(corpus.users["user"].array, homes_in(corpus.positions, rows), queries)


def read_batch(corpus: Corpus, source: Any, known: float, options: dict[str, Any]) -> Batch:
    labels = read_queries(source, corpus, **options)
    numbers, ids = pd.factorize(labels["user"])
    tagged = labels["tag"].notna().to_numpy()
    tags, counts = labels["tag"][tagged].tolist(), labels["count"][tagged]
    seen, unknown = seen_matrix(corpus.tags, numbers[tagged], tags, counts, len(ids))
    if unknown:
        _warn("Query tags left out, as the corpus lacks them", unknown)
    people = labels.iloc[np.unique(numbers, return_index=True)[1]].reset_index(drop=True)
    rows = people["stored_row"].to_numpy()
    if (rows != NOT_STORED).any():
        _warn("Queries with a stored user's id, whose own labels then do not count", ids[rows != NOT_STORED])
    homes = homes_in(_positions(corpus, people), np.arange(len(people)))
    if homes.is_nowhere.any():
        _warn("Queries with no position, which get the global model", ids[homes.is_nowhere])
    return Batch(ids.array, homes, Queries(seen, rows, np.full(len(rows), known)))


def _positions(corpus: Corpus, people: pd.DataFrame) -> Positions:
    """The queries' own positions. A stored user who gives none is at home."""
    given = people.reindex(columns=_POSITION, fill_value="")
    is_at_home = given["lat"].isna() & (given["country"] == "") & (people["stored_row"] != NOT_STORED)
    if is_at_home.any():
        rows = people["stored_row"][is_at_home].to_numpy()
        for name in _POSITION:
            given.loc[is_at_home, name] = corpus.positions.column(name).array.take(rows)
    return Positions(given)


def _warn(problem: str, cases: Any) -> None:
    examples = quoted([str(case) for case in cases[:5]])
    warnings.warn(f"{problem}: {len(cases):,} ({examples}).", stacklevel=5)


def predict(
    model: Model, batch: Batch, request: Request, scheduler: str | None, progress: Progress | None
) -> Iterator[pd.DataFrame]:
    """The predictions in the order of the queries, a job at a time."""
    size = int(np.clip(_ROWS_PER_JOB // request.top, 1, _QUERIES_PER_JOB))
    jobs = [slice(first, first + size) for first in range(0, len(batch.ids), size)]
    for rows in run_jobs(_predict_part, (model, batch, request), jobs, scheduler, progress, "Predicting"):
        yield to_frame(model.corpus, batch.ids, rows)


def _predict_part(shared: tuple[Model, Batch, Request], part: slice) -> Rows:
    model, batch, request = shared
    at_once = int(np.clip(_CANDIDATES_AT_ONCE // request.candidates_needed, 1, _QUERIES_AT_ONCE))
    rows = ask_at_home(
        model,
        batch.homes.take(part),
        batch.queries.take(part),
        lambda place, queries: rank(model, place, queries, request),
        at_once,
    )
    return rows | {"user": rows["user"] + part.start}


def ask_at_home(
    model: Model,
    homes: Homes,
    queries: Queries,
    ask: Callable[[Any, Queries], Rows],
    at_once: int = _QUERIES_AT_ONCE,
) -> Rows:
    """The rows that `ask(place, queries)` gives for each query at its own place, in the queries' order."""

    def ask_group(group: tuple[Any, np.ndarray]) -> Rows:
        place, positions = group
        rows = ask(place, queries.take(positions))
        return rows | {"user": positions[rows["user"]]}

    parts = run_in_threads(ask_group, in_groups(homes, model.takes_points, at_once), "Predicting")
    order = np.argsort(np.concatenate([part["user"] for part in parts]), kind="stable")
    return {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}
