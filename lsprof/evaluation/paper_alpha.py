"""The paper's model with its best alpha, which the paper set by experiment."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lsprof.corpus.corpus import Corpus
from lsprof.evaluation.metrics import TOP
from lsprof.geo import Region
from lsprof.profiling.paper import TRAINING_ROUNDS, Example, PaperModel, fit_ranker, rich_users_by_place

PAPER_ALPHAS = (0.5, 1.0, 2.0, 4.0)

# Each group costs a tree for each alpha, and 13 weights need no more users than this.
_ENOUGH_USERS = 800
_MOST_GROUPS = 8
_LARGEST_GROUP = 200


@dataclass(eq=False)
class TunedPaperModel(PaperModel):
    """Trains a ranker for each of `alphas` on the same users, and keeps the one with the best P@5 on them."""

    alphas: tuple[float, ...] = PAPER_ALPHAS

    def learn(self, corpus: Corpus) -> dict[str, np.ndarray]:
        trials = []
        for alpha in self.alphas:
            self.settings, random = replace(self.settings, alpha=alpha), np.random.default_rng(self.seed)
            examples = self.examples(corpus, random)
            weights = fit_ranker(examples, random)
            trials.append((sum(_hits(example, weights) for example in examples), self.settings, weights))
        _, self.settings, weights = max(trials, key=lambda trial: trial[0])
        return {"weights": weights}

    def training_groups(
        self, corpus: Corpus, random: np.random.Generator
    ) -> Iterator[tuple[Region, np.ndarray]]:
        groups = [
            (place, rows[turn::TRAINING_ROUNDS][:_LARGEST_GROUP])
            for place, members in rich_users_by_place(corpus, self.settings).items()
            for turn, rows in enumerate([random.permutation(members)] * TRAINING_ROUNDS)
        ]
        # The largest come first, and among equals each place's first.
        order = sorted(range(len(groups)), key=lambda at: (-len(groups[at][1]), at % TRAINING_ROUNDS))
        users = 0
        for place, rows in (groups[at] for at in order[:_MOST_GROUPS]):
            if len(rows) and users < _ENOUGH_USERS:
                users += len(rows)
                yield place, rows


def _hits(example: Example, weights: np.ndarray) -> int:
    proposals, grades = example
    return int((grades[np.argsort(-proposals.features @ weights, kind="stable")[:TOP]] > 1).sum())
