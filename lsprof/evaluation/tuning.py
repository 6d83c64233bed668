"""Choosing how far counts as local, by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import pandas as pd

from lsprof import tables
from lsprof.arguments import as_list
from lsprof.batch import Progress, run_jobs
from lsprof.corpus.corpus import Corpus, require_corpus
from lsprof.errors import InputError, option
from lsprof.evaluation.metrics import over_places
from lsprof.evaluation.names import OURS
from lsprof.evaluation.protocol import Protocol
from lsprof.evaluation.running import Study, score
from lsprof.profiling.model import Model
from lsprof.profiling.registry import DEFAULT_MODEL, model_class
from lsprof.settings import Settings
from lsprof.units import say_distance

_BANDS_IN_TENTHS = (1, 3, 10, 30, 100)
ALPHAS = (1.0, 2.0, 4.0)


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """The `best` settings, and the `curve` that they came from.

    Attributes
    ----------
    best : Settings
    curve : DataFrame
        P@5 for each `band`, in miles, and `alpha`, and its `gain` over ignoring location (the row with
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
        """The curve.

        Returns
        -------
        DataFrame
        """
        return self.curve.copy()

    @property
    def verdict(self) -> str:
        """The best settings, in a sentence."""
        if self.best.alpha == 0:
            return (
                f"On {self.corpus_title}, no band is surely better than ignoring location "
                f"({option('alpha', 0)}), once the number of settings tried is allowed for."
            )
        gain = self.curve.loc[self.curve["best"], "gain"].item()
        band = say_distance(self.best.band, self.best.unit)
        return (
            f"On {self.corpus_title}, the best is a band of {band} with alpha {self.best.alpha:g}, "
            f"{100 * gain:.1f} points of P@5 above ignoring location."
        )


def tune(
    corpus: Corpus,
    settings: Settings | None = None,
    *,
    model: str = DEFAULT_MODEL,
    bands: Sequence[float | str] | None = None,
    alphas: Sequence[float] = ALPHAS,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **protocol: Any,
) -> Tuning:
    """Try every band with every alpha, and ignoring location, on the same users.

    Ignoring location wins unless the best other beats it by a paired test, corrected for their number.

    Parameters
    ----------
    corpus : Corpus
    settings : Settings, optional
        They choose the users, and train one ranker for each fold. By default, the corpus's own.
    model : str
    bands : list of float or str, optional
        By default from a tenth of the corpus's own band to ten times it.
    alphas : list of float
    scheduler, progress, **protocol
        As in `evaluate`.

    Returns
    -------
    Tuning
    """
    require_corpus(corpus)
    kind, settings, plan = model_class(model), settings or corpus.settings, Protocol(**protocol)
    if bands is None:
        bands = [tenths * corpus.settings.band / 10 for tenths in _BANDS_IN_TENTHS]
    tried = {replace(settings, band=b, alpha=a) for b, a in product(as_list(bands), as_list(alphas)) if a}
    grid, placeless = sorted(tried, key=lambda each: (each.band, each.alpha)), replace(settings, alpha=0)
    if not grid:
        raise InputError("Tuning needs at least one band, and one alpha above 0.")
    trained = settings if settings.alpha else grid[len(grid) // 2]
    # The default model's first stage is a ranker without location. Any other model must train one.
    runs = [(trained, [placeless, *grid])] if model == OURS else [(placeless, [placeless]), (trained, grid)]
    study = Study(corpus, plan.make_folds(corpus, settings))
    jobs = [(fold, kind(at, plan.seed), asked) for fold in range(len(study.folds)) for at, asked in runs]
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


def _score_settings(study: Study, job: tuple[int, Model, list[Settings]]) -> dict[Settings, pd.Series]:
    fold, model, tried = job
    fitted = study.fit(model, fold)
    scores = {}
    for each in tried:
        asked = replace(model, settings=each).restore(fitted.corpus, fitted.learned)
        scores[each] = score(asked, study.corpus, study.folds[fold])["P@5"]
    return scores
