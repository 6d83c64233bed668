"""Choosing how far counts as local, by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from lsprof import tables
from lsprof.batch import Progress, run_jobs
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError, require_choice
from lsprof.evaluation.metrics import over_places
from lsprof.evaluation.protocol import Protocol
from lsprof.evaluation.running import Study, score
from lsprof.geo.hubs import telling_band
from lsprof.profiling.model import Model
from lsprof.profiling.profiler import MODELS
from lsprof.settings import Settings

_BANDS_IN_TENTHS = (1, 3, 10, 30, 100)
ALPHAS = (1.0, 2.0, 4.0)


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """The `best` settings, and the `curve` that they came from.

    The curve has P@5 for each `band` and `alpha`, and its `gain` over ignoring location (the row with
    alpha 0) with an interval. Its scores chose the settings, so they flatter the winner.
    """

    best: Settings
    curve: pd.DataFrame
    corpus_title: str

    def __repr__(self) -> str:
        return f"{self.verdict}\n{self.curve.round(3).to_string(index=False)}"

    def _repr_html_(self) -> str:
        return tables.to_html(self.verdict, self.curve)

    def to_frame(self) -> pd.DataFrame:
        return self.curve.copy()

    @property
    def verdict(self) -> str:
        if self.best.alpha == 0:
            return (
                f"On {self.corpus_title}, no band is surely better than ignoring location (--alpha 0), "
                "once the number of settings tried is allowed for."
            )
        gain = self.curve.loc[self.curve["best"], "gain"].item()
        return (
            f"On {self.corpus_title}, the best is --band {self.best.band:g} --alpha {self.best.alpha:g}, "
            f"{100 * gain:.1f} points of P@5 above ignoring location."
        )


def tune(
    corpus: Corpus,
    settings: Settings | None = None,
    *,
    model: str = "boosted",
    bands: Sequence[float] | None = None,
    alphas: Sequence[float] = ALPHAS,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **protocol: Any,
) -> Tuning:
    """Try every band with every alpha, and ignoring location, on the same users.

    By default the bands run from 5 to 500 miles, and are narrower for a corpus within one city.
    The users, and one ranker for each fold, come from `settings`; ignoring location has its own ranker.
    It wins unless the best of the others beats it by a paired test, corrected for their number.
    The other arguments are those of `evaluate`.
    """
    require_choice("model", model, MODELS)
    settings = settings or Settings()
    study, placeless = Study.plan(corpus, Protocol(**protocol), settings.band), replace(settings, alpha=0)
    if bands is None:
        bands = [share * telling_band(corpus.points, Settings.band) / 10 for share in _BANDS_IN_TENTHS]
    grid = [
        replace(settings, band=band, alpha=alpha)
        for band, alpha in product(_distinct(bands), _distinct(alphas))
        if alpha
    ]
    if not grid:
        raise InputError("Tuning needs at least one band, and one alpha above 0.")
    trained = settings if settings.alpha else grid[len(grid) // 2]
    jobs = [
        (number, MODELS[model](trained_at, study.protocol.seed), tried)
        for number in range(len(study.folds))
        for trained_at, tried in ((placeless, [placeless]), (trained, grid))
    ]
    results = list(run_jobs(_score_settings, study, jobs, scheduler, progress, "Trying bands"))
    scores = {
        each: pd.concat([found[each] for found in results if each in found]) for each in (placeless, *grid)
    }
    rows = []
    for each, values in scores.items():
        gain = over_places(values - scores[placeless])
        about = {
            "band": each.band if each.alpha else None,
            "alpha": each.alpha,
            "P@5": over_places(values).mean,
        }
        rows.append(about | {"gain": gain.mean, "low": gain.low, "high": gain.high, "p_value": gain.p_value})
    curve = pd.DataFrame(rows)
    winner = int(curve["gain"].idxmax())
    # One-sided at 5%, shared among all the settings that had a chance to win.
    winner = winner if curve["p_value"][winner] / 2 < 0.05 / len(grid) else 0
    return Tuning(list(scores)[winner], curve.assign(best=curve.index == winner), corpus.title)


def _distinct(values: Any) -> list[float]:
    """One number or several, in order."""
    return np.unique(np.asarray(values, float)).tolist()


def _score_settings(study: Study, job: tuple[int, Model, list[Settings]]) -> dict[Settings, pd.Series]:
    fold, model, tried = study.folds[job[0]], job[1], job[2]
    training = fold.training_corpus(study.corpus)
    learned = model.learn(training)
    return {
        each: score(replace(model, settings=each).restore(training, learned), study.corpus, fold)["P@5"]
        for each in tried
    }
