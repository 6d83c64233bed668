"""Fitting a model on one fold and scoring it there."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsprof.compiled import run_in_threads
from lsprof.corpus.corpus import Corpus, require_corpus
from lsprof.evaluation.metrics import TOP, measure, over_places
from lsprof.evaluation.protocol import Fold, Protocol, Trial
from lsprof.profiling.model import Model, Queries

_QUERIES_AT_ONCE = 250


class Study(NamedTuple):
    """What every job of an experiment needs."""

    corpus: Corpus
    protocol: Protocol
    band: float
    folds: list[Fold]

    @classmethod
    def plan(cls, corpus: Corpus, protocol: Protocol, band: float) -> "Study":
        require_corpus(corpus)
        return cls(corpus, protocol, band, protocol.split(corpus, band))


def score(model: Model, corpus: Corpus, fold: Fold) -> pd.DataFrame:
    """A fitted model's metrics for each of the fold's users, who are rows of `corpus`."""
    idf = np.log(len(corpus.users) / np.maximum(corpus.users_per_tag, 1))

    def score_trial(trial: Trial) -> list[pd.DataFrame]:
        (place, rows, (seen, hidden)), frames = trial, []
        for first in range(0, len(rows), _QUERIES_AT_ONCE):
            part = slice(first, first + _QUERIES_AT_ONCE)
            candidates = model.candidates(
                place if model.settings.alpha else None, Queries.of_strangers(seen[part]), TOP
            )
            users = corpus.users["user"].array[rows[part]]
            frames.append(measure(candidates, hidden[part], idf).assign(place=place.name, user=users))
        return frames

    frames = chain.from_iterable(run_in_threads(score_trial, fold.trials))
    return pd.concat(frames).set_index(["place", "user"])


def fit_and_score(study: Study, job: tuple[int, Model]) -> pd.DataFrame:
    """Fit a copy of the model without the fold's users, and score it on them."""
    fold = study.folds[job[0]]
    return score(replace(job[1]).fit(fold.training_corpus(study.corpus)), study.corpus, fold)


def best_option(study: Study, job: tuple[int, Sequence[Model]]) -> Model:
    """The option with the best P@5 on other users of the same places, never on the fold's test users."""
    (number, options), protocol = job, study.protocol
    if len(options) == 1:
        return options[0]
    training = study.folds[number].training_corpus(study.corpus)
    validation = protocol.validation_fold(training, study.folds[number], study.band)
    rest = validation.training_corpus(training)
    return max(
        options,
        key=lambda option: over_places(score(replace(option).fit(rest), training, validation)["P@5"]).mean,
    )
