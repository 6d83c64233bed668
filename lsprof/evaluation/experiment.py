"""The paper's experiments, on any corpus."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from lsprof.batch import Progress, run_jobs
from lsprof.corpus.corpus import Corpus
from lsprof.evaluation.labelling import labelling_by_distance
from lsprof.evaluation.protocol import Protocol
from lsprof.evaluation.results import GLOBAL_SUFFIX, OURS, PAPERS, Evaluation, ranking_name, variant_name
from lsprof.evaluation.running import Study, best_option, fit_and_score
from lsprof.folksonomy.locale import Locale
from lsprof.geo.hubs import telling_band
from lsprof.geo.place import Place
from lsprof.profiling.baselines import LocalPopularity, NeighbourModel
from lsprof.profiling.boosted import BoostedModel
from lsprof.profiling.bpr import LocalBPR, LocationAwareBPR
from lsprof.profiling.model import Model
from lsprof.profiling.paper import RANKINGS, PaperModel
from lsprof.progress import report
from lsprof.settings import MEASURES, Settings

PAPER_ALPHAS = (0.5, 1.0, 2.0, 4.0)


def evaluate(
    corpus: Corpus,
    settings: Settings | None = None,
    *,
    full: bool = False,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **protocol: Any,
) -> Evaluation:
    """Cross-validate the models in the corpus's densest places.

    Parameters
    ----------
    corpus : Corpus
    settings : Settings, optional
        The paper's model gets its own best alpha in each fold, chosen on training users.
    full : bool
        Add every measure and builder (the paper's Table 3) and the two BPR models.
    scheduler : str, optional
        The address of a dask.distributed scheduler to run on.
    progress : callable, optional
        Called with the share done and a few words.
    **protocol
        Any of `places`, `more_than`, `folds`, `most_users` and `seed`, as `Protocol` describes them.
    """
    settings, progress = settings or Settings(), progress or report
    study = Study.plan(corpus, Protocol(**protocol), settings.band)
    seed, numbers = study.protocol.seed, range(len(study.folds))

    def stage(start: float, end: float) -> Progress:
        return lambda done, what: progress(start + done * (end - start), what)

    options = [PaperModel(replace(settings, alpha=alpha), seed) for alpha in PAPER_ALPHAS]
    searches = [(number, options) for number in numbers]
    papers = list(
        run_jobs(best_option, study, searches, scheduler, stage(0, 0.15), "Choosing the paper's alpha")
    )
    jobs = {
        (name, number): (number, model)
        for number in numbers
        for name, model in _contenders(settings, papers[number], full).items()
    }
    frames = run_jobs(
        fit_and_score, study, list(jobs.values()), scheduler, stage(0.15, 1), "Testing the models"
    )
    scores = pd.concat(dict(zip(jobs, frames, strict=True)), names=["model", "fold"]).droplevel("fold")
    places = [trial.place for trial in study.folds[0].trials]
    return Evaluation(
        corpus_title=corpus.title,
        tag_count=len(corpus.tags),
        settings=settings,
        protocol=study.protocol,
        paper_alphas=[paper.settings.alpha for paper in papers],
        scores=scores,
        parents_differing=_parents_differing(
            corpus, places, papers[0].settings, MEASURES if full else ["mconf"]
        ),
        labelling=labelling_by_distance(corpus, settings.band),
        telling_band=telling_band(corpus.points, settings.band),
    )


def _contenders(settings: Settings, paper: Any, full: bool) -> dict[str, Model]:
    local: dict[str, Model] = {OURS: BoostedModel(settings, paper.seed), PAPERS: paper}
    others: dict[str, Model] = {
        "CF-KNN": NeighbourModel(settings),
        "local popularity": LocalPopularity(settings),
    }
    others |= {ranking_name(ranking): replace(paper, ranking=ranking) for ranking in RANKINGS}
    if full:
        variants = product(MEASURES, ("ms", "sc"))
        local |= {variant_name(m, b): replace(paper, measure=m, builder=b) for m, b in variants}
        others |= {"LBPR": LocalBPR(settings, paper.seed), "LABPR": LocationAwareBPR(settings, paper.seed)}
    placeless = {
        name + GLOBAL_SUFFIX: replace(m, settings=replace(m.settings, alpha=0)) for name, m in local.items()
    }
    return local | placeless | others


def _parents_differing(
    corpus: Corpus, places: list[Place], settings: Settings, measures: Any
) -> dict[str, float]:
    """For each measure, the mean share of tags to which `ms` and `sc` give different parents."""

    def shares(locale: Locale) -> list[float]:
        return [
            np.mean(locale.folksonomy(m, "ms").parents != locale.folksonomy(m, "sc").parents)
            for m in measures
        ]

    means = np.mean([shares(Locale(corpus, place, settings)) for place in places], axis=0)
    return dict(zip(measures, means.tolist(), strict=True))
