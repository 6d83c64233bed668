"""The paper's experiments, on any corpus."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsprof.arguments import as_list
from lsprof.batch import Progress, run_jobs
from lsprof.corpus.corpus import Corpus, require_corpus
from lsprof.errors import InputError, option
from lsprof.evaluation.labelling import labelling_by_distance
from lsprof.evaluation.names import GLOBAL_SUFFIX, OURS, PAPERS, VARIANT_BUILDERS, ranking_name, variant_name
from lsprof.evaluation.paper_alpha import TunedPaperModel
from lsprof.evaluation.protocol import Protocol
from lsprof.evaluation.results import Evaluation
from lsprof.evaluation.running import Scores, Study, score, score_answers
from lsprof.folksonomy.locale import Locale
from lsprof.geo import Region, suggest_band
from lsprof.profiling.baselines import LocalPopularity, NeighbourModel
from lsprof.profiling.boosted import BoostedModel
from lsprof.profiling.bpr import LocalBPR, LocationAwareBPR
from lsprof.profiling.model import Model
from lsprof.profiling.paper import RANKINGS, PaperModel
from lsprof.progress import report
from lsprof.settings import MEASURES, Settings


class Job(NamedTuple):
    fold: int
    name: str
    model: Model


def evaluate(
    corpus: Corpus,
    settings: Settings | None = None,
    *,
    models: Mapping[str, Model] | Model | None = None,
    full: bool = False,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **protocol: Any,
) -> Evaluation:
    """Cross-validate the models in the corpus's densest places, or on a split of your own.

    Parameters
    ----------
    corpus : Corpus
    settings : Settings, optional
        By default, the corpus's own. The paper's model gets its best alpha, chosen on training users.
    models : {name: Model}, or Model, optional
        Models of your own to test beside lsprof's. A copy of each is fitted for each fold.
    full : bool
        Add every measure and builder (the paper's Table 3) and the two BPR models.
    scheduler : str, optional
        The address of a dask.distributed scheduler to run on.
    progress : callable, optional
        Called with the share done and a few words.
    **protocol
        Any of `known`, `holdout`, `places`, `more_than`, `folds`, `most_users` and `seed`, as
        `lsprof.evaluation.Protocol` describes them.

    Returns
    -------
    Evaluation
    """
    require_corpus(corpus)
    settings, plan, tell = settings or corpus.settings, Protocol(**protocol), progress or report
    contenders = _contenders(settings, plan.seed, full)
    own = _own_models(models, settings, plan.seed, contenders)
    study = Study(corpus, plan.make_folds(corpus, settings))

    def run(jobs: list[Job], start: float, end: float) -> list[tuple[Scores, Settings]]:
        def stage(done: float, what: str) -> None:
            tell(start + done * (end - start), what)

        return list(run_jobs(_test, study, jobs, scheduler, stage, "Testing the models"))

    jobs = [Job(fold, *each) for fold in range(len(study.folds)) for each in (contenders | own).items()]
    results = run(jobs, 0, 0.4 if full else 1)
    chosen = [used for job, (_, used) in zip(jobs, results, strict=True) if job.name == PAPERS]
    if full:
        variants = [_variants(used, plan.seed) for used in chosen]
        results += run(
            [Job(fold, *each) for fold, made in enumerate(variants) for each in made.items()], 0.4, 1
        )
    frames = [pd.concat(scores, names=["model"]) for scores, _ in results]
    places = [trial.place for trial in study.folds[0].trials]
    return Evaluation(
        corpus_title=corpus.title,
        tag_count=len(corpus.tags),
        settings=settings,
        protocol=replace(plan, known=study.folds[0].trials[0].known),
        paper_alphas=[used.alpha for used in chosen],
        scores=pd.concat(frames),
        own_models=list(own),
        parents_differing=_parents_differing(corpus, places, chosen[0], MEASURES if full else ["mconf"]),
        labelling=labelling_by_distance(corpus, settings.band),
        suggested_band=suggest_band(corpus.positions.points, settings.band),
    )


def _test(study: Study, job: Job) -> tuple[Scores, Settings]:
    """The scores under each name that the model answers for, and the settings that it used."""
    model, where = study.fit(job.model, job.fold), (study.corpus, study.folds[job.fold])
    if job.name == PAPERS and isinstance(model, PaperModel):
        ranked = score_answers(lambda place, queries: model.ranked(place, queries, RANKINGS), model, *where)
        return {ranking_name(ranking): frame for ranking, frame in ranked.items()}, model.settings
    scores = {job.name: score(model, *where)}
    if job.name == OURS:
        scores[OURS + GLOBAL_SUFFIX] = score(model, *where, with_place=False)
    return scores, model.settings


def _contenders(settings: Settings, seed: int, full: bool) -> dict[str, Model]:
    slow = {"LBPR": LocalBPR(settings, seed), "LABPR": LocationAwareBPR(settings, seed)}
    return {
        OURS: BoostedModel(settings, seed),
        PAPERS: TunedPaperModel(settings, seed),
        PAPERS + GLOBAL_SUFFIX: TunedPaperModel(settings, seed, alphas=(0,)),
        "CF-KNN": NeighbourModel(settings),
        "local popularity": LocalPopularity(settings),
        **(slow if full else {}),
    }


def _variants(settings: Settings, seed: int) -> dict[str, Model]:
    """The rest of the paper's Table 3, at the alpha that its own model chose."""
    return {
        variant_name(measure, builder) + suffix: TunedPaperModel(settings, seed, measure, builder, (alpha,))
        for measure, builder in product(MEASURES, VARIANT_BUILDERS)
        for suffix, alpha in (("", settings.alpha), (GLOBAL_SUFFIX, 0))
        if variant_name(measure, builder) != PAPERS
    }


def _own_models(given: Any, settings: Settings, seed: int, taken: Mapping[str, Model]) -> dict[str, Model]:
    named = given.items() if isinstance(given, Mapping) else [(None, each) for each in as_list(given or [])]
    models: dict[str, Model] = {}
    for name, each in named:
        model = each(settings, seed) if isinstance(each, type) and issubclass(each, Model) else each
        if not isinstance(model, Model):
            raise InputError(f"{option('models')} takes subclasses of lsprof.Model, not {each!r}.")
        name = str(name or type(model).__name__)
        if name in models or name in taken or name.startswith((f"{OURS},", f"{PAPERS},")):
            raise InputError(f"There is already a model named {name!r}: give yours another name.")
        models[name] = model
    return models


def _parents_differing(
    corpus: Corpus, places: list[Region | None], settings: Settings, measures: Any
) -> dict[str, float]:
    """For each measure, the mean share of tags to which the two builders give different parents."""
    shares: dict[str, list[float]] = {measure: [] for measure in measures}
    for place in places:
        locale = Locale(corpus, place, settings)
        for measure in measures:
            first, second = (locale.folksonomy(measure, builder).parents for builder in VARIANT_BUILDERS)
            shares[measure].append(np.mean(first != second))
    return {measure: float(np.mean(values)) for measure, values in shares.items()}
