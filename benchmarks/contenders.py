"""The models of the accuracy benchmark, the settings that each may choose from, and how each is asked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from rivals import ALS, BPR, EASE, Autoencoder, CosineKNN, Rival
from scipy.sparse import vstack

from lsprof import Corpus, Model, Queries, Settings
from lsprof.evaluation import OURS
from lsprof.evaluation.folds import Fold, Trial
from lsprof.evaluation.metrics import measure, over_places
from lsprof.evaluation.paper_alpha import TunedPaperModel
from lsprof.evaluation.running import query_groups, score
from lsprof.profiling.baselines import LocalPopularity, NeighbourModel
from lsprof.profiling.boosted import BoostedModel
from lsprof.profiling.bpr import LocationAwareBPR
from lsprof.profiling.model import Points

Maker = Callable[..., Model]
Options = dict[str, tuple[Any, ...]]


def contenders(settings: Settings, known: float, rich: int | None) -> dict[str, tuple[Maker, Options]]:
    """`rich` is the least length of a tested profile, if any. Each option starts at its first value."""
    lengths = {"least_tags": (rich, 1)} if rich else {}
    bands = tuple(replace(settings, band=settings.band * times) for times in (1, 0.3, 10, 250))
    zones = (*bands[:3], replace(settings, alpha=1), replace(settings, alpha=4))
    network = partial(Autoencoder, known=known)
    found: dict[str, tuple[Maker, Options]] = {
        OURS: (partial(BoostedModel, settings), {}),
        "network": (network, {"decay": (0.3, 0.08, 1.2), **lengths}),
        "logistic regression": (
            partial(network, hidden=0, steps=600),
            {"decay": (0.03, 0.15, 0.005), **lengths},
        ),
        "LABPR": (partial(LocationAwareBPR, settings), {}),
        "EASE": (EASE, {"penalty": (300, 3, 30, 3000, 30_000), **lengths}),
        "cosine kNN": (CosineKNN, {"neighbours": (200, 10, 40, 1000), **lengths}),
        "ALS": (ALS, {"factors": (12, 4, 32), "penalty": (30, 1, 200), "confidence": (1, 5), **lengths}),
        "CF-KNN": (NeighbourModel, {"settings": bands, "neighbours": (50, 20, 200, 600)}),
        "local popularity": (LocalPopularity, {"settings": zones}),
    }
    # These train or build a tree anew for each place, which is too slow for users all over the world.
    by_place: dict[str, tuple[Maker, Options]] = {
        "BPR": (BPR, {"factors": (16, 64), "penalty": (0.05, 0.01, 0.15), **lengths}),
        "paper": (partial(TunedPaperModel, settings), {}),
    }
    return found | by_place if rich else found


def tuned(
    make: Maker, options: Options, corpus: Corpus, validation: Fold, metric: str
) -> Callable[[], Model]:
    """The model with the best value of each option in turn."""
    chosen = {name: values[0] for name, values in options.items()}
    training = validation.training_corpus(corpus)

    def worth(given: dict[str, Any]) -> float:
        return over_places(measured(make(**given).fit(training), corpus, validation)[metric]).mean

    best = worth(chosen) if options else 0
    for name, values in options.items():
        for value in values[1:]:
            if (found := worth(chosen | {name: value})) > best:
                best, chosen = found, chosen | {name: value}
    return partial(make, **chosen)


def measured(model: Model, corpus: Corpus, fold: Fold) -> pd.DataFrame:
    """As `score`, but a rival is asked about the whole fold at once, since one trains again each time."""
    if not isinstance(model, Rival):
        return score(model, corpus, fold)
    seen, hidden = (vstack([trial.split[part] for trial in fold.trials], "csr") for part in (0, 1))
    points = Points(*np.concatenate([_points(corpus, trial) for trial in fold.trials], axis=1))
    found = measure(
        model.candidates(points, Queries.of_strangers(seen), 5), hidden, np.ones(len(corpus.tags))
    )
    users = [(trial.name, user) for trial in fold.trials for user in corpus.users["user"].iloc[trial.rows]]
    return found.set_axis(pd.MultiIndex.from_tuples(users, names=["place", "user"]))


def _points(corpus: Corpus, trial: Trial) -> np.ndarray:
    if trial.place is None:
        return corpus.users[["lat", "lon"]].to_numpy(float)[trial.rows].T
    return np.tile(trial.place.centre(corpus.positions) or (np.nan, np.nan), (len(trial.rows), 1)).T


def tag_scores(model: Model, corpus: Corpus, trial: Trial, tag: int) -> np.ndarray:
    """Each user's score for one tag, as `Profiler.experts` gets it."""
    scores = np.empty(len(trial.rows))
    for place, part in query_groups(model, corpus, trial):
        queries = Queries.of_strangers(trial.split.seen[part], trial.known)
        found = model.choose(place, queries, 1, lambda all_: all_.only(all_.columns == tag).best(1), tag)
        scores[part] = found.scores[:, 0]
    return np.maximum(scores, -1e30)
