"""The paper's two matrix-factorisation baselines, trained by Bayesian personalised ranking.

A query's own factors are fitted to its seen tags with the tags' factors held fixed. The tags' factors cannot
forget a user, so these models serve evaluation only, where test users are never in the corpus.
"""

import math

import numpy as np
from scipy.sparse import csr_array

from lsprof.compiled import kernel
from lsprof.corpus.corpus import Corpus
from lsprof.geo import Region, dense_places
from lsprof.profiling.model import Candidates, Model, Queries
from lsprof.progress import report

FACTORS = 20
ITERATIONS = 80
SAMPLES_PER_USER = 200
REGULARISATION = 0.02
LEARNING_RATE = 0.01
_REGIONS = 50
_USERS_AT_ONCE = 5000  # a tenth of a second, since Ctrl-C waits for a kernel


@kernel
def _descend(
    starts: np.ndarray,
    columns: np.ndarray,
    regions: np.ndarray,
    users: np.ndarray,
    tags: np.ndarray,
    biases: np.ndarray,
    tag_rate: float,
    passes: int,
    random: np.random.Generator,
) -> None:
    """Stochastic gradient descent. `biases[0]` is for everyone; `biases[r]` is added in region r > 0."""
    carried_by = np.full(len(tags), -1)
    for _ in range(passes):
        for row, region in enumerate(regions):
            own, user = columns[starts[row] : starts[row + 1]], users[row]
            carried_by[own] = row
            for _ in range(SAMPLES_PER_USER if len(own) else 0):
                liked, other = own[int(random.random() * len(own))], int(random.random() * len(tags))
                if carried_by[other] == row:
                    continue
                margin = biases[0, liked] - biases[0, other]
                if region:
                    margin += biases[region, liked] - biases[region, other]
                for k in range(FACTORS):
                    margin += user[k] * (tags[liked, k] - tags[other, k])
                push = 1 / (1 + math.exp(margin))
                for k in range(FACTORS):
                    mine, up, down = user[k], tags[liked, k], tags[other, k]
                    user[k] += LEARNING_RATE * (push * (up - down) - REGULARISATION * mine)
                    tags[liked, k] += tag_rate * (push * mine - REGULARISATION * up)
                    tags[other, k] -= tag_rate * (push * mine + REGULARISATION * down)
                for level in range(0, region + 1, max(region, 1)):
                    biases[level, liked] += tag_rate * (push - REGULARISATION * biases[level, liked])
                    biases[level, other] -= tag_rate * (push + REGULARISATION * biases[level, other])


def _factorise(profiles: csr_array, regions: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    random = np.random.default_rng(seed)
    users = np.zeros((profiles.shape[0], FACTORS))
    tags = random.normal(0, 0.1, (profiles.shape[1], FACTORS))
    biases = np.zeros((_REGIONS + 1, profiles.shape[1]))
    starts, columns = profiles.indptr.astype(int), profiles.indices.astype(int)
    for iteration in range(ITERATIONS):
        for first in range(0, len(users), _USERS_AT_ONCE):
            end = first + _USERS_AT_ONCE
            part = starts[first : end + 1], columns, regions[first:end], users[first:end]
            _descend(*part, tags, biases, LEARNING_RATE, 1, random)
        report((iteration + 1) / ITERATIONS, "Factorising")
    return {"tags": tags, "biases": biases}


def _score(learned: dict[str, np.ndarray], region: int, seen: csr_array, seed: int) -> Candidates:
    tags, biases = learned["tags"], learned["biases"]
    starts, columns = seen.indptr.astype(int), seen.indices.astype(int)
    users = np.zeros((seen.shape[0], FACTORS))
    for row in range(len(users)):
        # Each query has its own random stream, so that its result does not depend on the others.
        random = np.random.default_rng(seed)
        query = starts[row : row + 2], columns, np.array([region]), users[row : row + 1]
        _descend(*query, tags, biases, 0.0, ITERATIONS, random)
    return Candidates.of_all_tags(users @ tags.T + biases[sorted({0, region})].sum(axis=0), seen)


class LocalBPR(Model):
    """LBPR: a model for each place, from its in-band users alone."""

    def candidates(self, place: Region | None, queries: Queries, top: int) -> Candidates:
        profiles = self.corpus.counts[self.corpus.positions.members(place, self.settings)]
        return _score(
            _factorise(profiles, np.zeros(profiles.shape[0], int), self.seed), 0, queries.seen, self.seed
        )


class LocationAwareBPR(Model):
    """LABPR: one model of all users, with a tag's popularity in each of the densest regions."""

    def learn(self, corpus: Corpus) -> dict[str, np.ndarray]:
        regions = dense_places(corpus.positions, self.settings.band, _REGIONS)
        self._assigned = corpus.positions.assign(regions, self.settings).astype(int) + 1
        return _factorise(corpus.counts, self._assigned, self.seed)

    def candidates(self, place: Region | None, queries: Queries, top: int) -> Candidates:
        # A place gets the region of most of its users.
        members = self._assigned[self.corpus.positions.members(place, self.settings)]
        region = np.bincount(members, minlength=1).argmax() if place else 0
        return _score(self.learned, int(region), queries.seen, self.seed)
