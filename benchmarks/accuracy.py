"""P@5 of lsprof's models beside the usual recommenders, on the same splits of real corpora.

    python benchmarks/accuracy.py [--seed N] [FOLDER ...]      (default: every corpus in ../shared/data)

Every rival gets its best settings in each fold, chosen on training users. The default model gets none.
"""

import argparse
import sys
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from implicit.bpr import BayesianPersonalizedRanking
from implicit.nearest_neighbours import CosineRecommender
from scipy.sparse import csr_matrix, vstack
from threadpoolctl import threadpool_limits

import lsprof
from lsprof.corpus.corpus import Corpus
from lsprof.evaluation.experiment import PAPER_ALPHAS
from lsprof.evaluation.metrics import measure, over_places
from lsprof.evaluation.protocol import Fold, Protocol
from lsprof.evaluation.running import score
from lsprof.profiling.baselines import LocalPopularity, NeighbourModel
from lsprof.profiling.boosted import BoostedModel
from lsprof.profiling.model import Candidates, Model
from lsprof.profiling.paper import PaperModel
from lsprof.settings import Settings

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "data"
MORE_THAN = {"wikidata_people": 6}

Option = Callable[[Corpus, Fold], pd.Series]


def own(model: Model, corpus: Corpus, fold: Fold) -> pd.Series:
    return score(replace(model).fit(fold.training_corpus(corpus)), corpus, fold)["P@5"]


def peer(
    predict: Callable[..., np.ndarray], corpus: Corpus, fold: Fold, least_tags: int, **options: Any
) -> pd.Series:
    """Score a recommender that knows no places. It may train on full profiles only, as ours prefers them."""
    training = fold.training_corpus(corpus)
    known = csr_matrix(
        training.counts[training.tags_per_user >= least_tags].log1p() / np.log(2), dtype=np.float32
    )
    seen, hidden = (vstack([trial.split[part] for trial in fold.trials], "csr") for part in (0, 1))
    scores = predict(known, csr_matrix(seen.log1p() / np.log(2), dtype=np.float32), **options)
    found = measure(Candidates.of_all_tags(scores, seen), hidden, np.ones(len(corpus.tags)))["P@5"]
    users = [
        (trial.place.name, user) for trial in fold.trials for user in corpus.users["user"].iloc[trial.rows]
    ]
    return found.set_axis(pd.MultiIndex.from_tuples(users, names=["place", "user"]))


def als(known: csr_matrix, seen: csr_matrix, **options: Any) -> np.ndarray:
    model = AlternatingLeastSquares(iterations=12, random_state=0, num_threads=1, **options)
    model.fit(known, show_progress=False)
    return model.recalculate_user(np.arange(seen.shape[0]), seen) @ model.item_factors.T


def bpr(known: csr_matrix, seen: csr_matrix, **options: Any) -> np.ndarray:
    # It cannot fold in a new user, so it trains on the test users' seen tags too.
    model = BayesianPersonalizedRanking(
        iterations=100, learning_rate=0.03, random_state=0, num_threads=1, **options
    )
    model.fit(vstack([known, seen], "csr"), show_progress=False)
    return model.user_factors[known.shape[0] :] @ model.item_factors.T


def cosine(known: csr_matrix, seen: csr_matrix, **options: Any) -> np.ndarray:
    model = CosineRecommender(num_threads=1, **options)
    model.fit(known, show_progress=False)
    return (seen @ model.similarity).toarray()


def ease(known: csr_matrix, seen: csr_matrix, penalty: float) -> np.ndarray:
    inverse = np.linalg.inv((known.T @ known).toarray() + penalty * np.eye(known.shape[1]))
    return seen @ (np.eye(len(inverse)) - inverse / inverse.diagonal())


def contenders(more_than: int) -> dict[str, list[Option]]:
    def grid(predict: Callable[..., np.ndarray], **values: Any) -> list[Option]:
        values["least_tags"] = (1, more_than + 1)
        return [
            partial(peer, predict, **dict(zip(values, each, strict=True)))
            for each in product(*values.values())
        ]

    bands = (15, 50, 500, 12_500)
    models: dict[str, list[Model]] = {
        "boosted": [BoostedModel()],
        "paper": [PaperModel(Settings(alpha=alpha)) for alpha in PAPER_ALPHAS],
        "paper, ms": [PaperModel(Settings(alpha=alpha), builder="ms") for alpha in PAPER_ALPHAS],
        "CF-KNN": [
            NeighbourModel(Settings(band), neighbours=k) for band, k in product(bands, (20, 50, 200, 600))
        ],
        "local popularity": [
            LocalPopularity(Settings(band, alpha)) for band, alpha in product(bands[:3], (1, 2, 4))
        ],
    }
    return {name: [partial(own, model) for model in options] for name, options in models.items()} | {
        "ALS": grid(als, factors=(4, 12, 32), regularization=(1, 30, 200), alpha=(1, 5)),
        "BPR": grid(bpr, factors=(16, 64), regularization=(0.01, 0.05, 0.15)),
        "cosine kNN": grid(cosine, K=(10, 40, 200, 1000)),
        "EASE": grid(ease, penalty=(3, 30, 300, 3000, 30_000)),
    }


def compare(folder: Path, seed: int) -> pd.DataFrame:
    corpus, band = lsprof.load(folder), Settings.band
    workable = partial(Protocol().largest_workable_threshold, corpus, band)
    protocol = Protocol(
        more_than=MORE_THAN.get(folder.name) or workable(places=3) or workable() or 1, seed=seed
    )
    folds, scores = protocol.split(corpus, band), {}
    for name, options in contenders(protocol.more_than).items():
        parts = []
        for fold in folds:
            training = fold.training_corpus(corpus)
            validation = protocol.validation_fold(training, fold, band)
            worth = [
                over_places(option(training, validation)).mean if options[1:] else 0 for option in options
            ]
            parts.append(options[int(np.argmax(worth))](corpus, fold))
        scores[name] = pd.concat(parts)
    ours = scores["boosted"]
    print(
        f"\n{folder.name}: {len(ours):,} users with more than {protocol.more_than} tags "
        f"in {len(folds[0].trials)} places"
    )
    rows = []
    for name, values in scores.items():
        mean, lead = over_places(values).mean, over_places(ours - values)
        rows.append(
            {
                "model": name,
                "P@5": mean,
                "ours / this": over_places(ours).mean / mean,
                "p_value": lead.p_value,
            }
        )
    return pd.DataFrame(rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="of the folds and the hidden tags")
    arguments = parser.parse_args()
    if not (folders := arguments.folders or sorted(CORPORA.glob("*/"))):
        sys.exit("Skipped: there are no corpora in ../shared/data. Name some folders.")
    with threadpool_limits(1, "blas"):
        for folder in folders:
            print(compare(folder, arguments.seed).round(4).to_string(index=False), flush=True)
