"""Fitting a model on one fold and scoring it there."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lsprof.compiled import run_in_threads
from lsprof.corpus.corpus import Corpus
from lsprof.evaluation.folds import Fold, Trial
from lsprof.evaluation.metrics import TOP, measure
from lsprof.geo.distance import degrees
from lsprof.geo.grid import grid_cells
from lsprof.profiling.homes import homes_in, in_groups
from lsprof.profiling.model import Candidates, Model, Queries

_QUERIES_AT_ONCE = 125

Scores = dict[str, pd.DataFrame]


@dataclass(frozen=True, eq=False)
class Study:
    """What every job of an experiment needs."""

    corpus: Corpus
    folds: list[Fold]
    # A fold's jobs follow one another, so they can share its corpus and whatever is indexed on that.
    _latest: dict[int, Corpus] = field(default_factory=dict)

    def fit(self, model: Model, number: int) -> Model:
        """A copy of the model, fitted without that fold's users."""
        training = self._latest.get(number)
        if training is None:
            self._latest.clear()
            training = self._latest[number] = self.folds[number].training_corpus(self.corpus)
        return deepcopy(model).fit(training)


def score(model: Model, corpus: Corpus, fold: Fold, with_place: bool = True) -> pd.DataFrame:
    """A fitted model's metrics for each of the fold's users, who are rows of `corpus`."""

    def ask(place: Any, queries: Queries) -> dict[str, Candidates]:
        return {"": model.candidates(place, queries, TOP)}

    return score_answers(ask, model, corpus, fold, with_place)[""]


def score_answers(
    ask: Callable[[Any, Queries], dict[str, Candidates]],
    model: Model,
    corpus: Corpus,
    fold: Fold,
    with_place: bool = True,
) -> Scores:
    """`score`, for a model that gives several named answers at once."""
    idf = np.log(len(corpus.users) / np.maximum(corpus.users_per_tag, 1))

    def score_group(group: tuple[Trial, Any, np.ndarray]) -> Scores:
        trial, place, part = group
        queries = Queries.of_strangers(trial.split.seen[part], trial.known)
        answers = ask(place if with_place and model.settings.alpha else None, queries)
        users = corpus.users["user"].array[trial.rows[part]]
        index = pd.MultiIndex.from_product([[trial.name], users], names=["place", "user"])
        hidden = trial.split.hidden[part]
        return {name: measure(answer, hidden, idf).set_axis(index) for name, answer in answers.items()}

    groups = [(trial, *group) for trial in fold.trials for group in query_groups(model, corpus, trial)]
    parts = run_in_threads(score_group, groups)
    return {name: pd.concat([part[name] for part in parts]) for name in parts[0]}


def query_groups(model: Model, corpus: Corpus, trial: Trial) -> Iterator[tuple[Any, np.ndarray]]:
    """The places at which a trial is asked, each with the positions of some of its users."""
    if trial.place is not None:
        for part in np.array_split(np.arange(len(trial.rows)), -(-len(trial.rows) // _QUERIES_AT_ONCE)):
            yield trial.place, part
        return
    homes = homes_in(corpus.positions, trial.rows)
    located = corpus.positions.located[trial.rows]
    if not model.takes_points and located.any():
        # Such a model may build a tree for each place, so close neighbours share one.
        cells, centres = grid_cells(corpus.positions.points[:, trial.rows[located]], model.settings.band / 4)
        homes.lat[located], homes.lon[located] = degrees(centres[:, cells])
    yield from in_groups(homes, model.takes_points, _QUERIES_AT_ONCE)
