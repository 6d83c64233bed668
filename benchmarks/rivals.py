"""The usual recommenders, behind lsprof's model interface."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from implicit.als import AlternatingLeastSquares
from implicit.bpr import BayesianPersonalizedRanking
from implicit.nearest_neighbours import CosineRecommender
from scipy.sparse import csr_array, csr_matrix, vstack
from scipy.special import expit, logit

from lsprof.corpus.corpus import Corpus
from lsprof.profiling.model import Candidates, Model, Queries

_BATCH = 256
_WAVES = np.array([1, 4, 16, 64])


def damped(counts: csr_array) -> csr_matrix:
    return csr_matrix(counts.log1p() / np.log(2), dtype=np.float32)


@dataclass(eq=False)
class Rival(Model):
    """A recommender that may train on full profiles only, as ours prefers them."""

    least_tags: int = 1
    takes_points = True

    def profiles(self, corpus: Corpus) -> csr_matrix:
        return damped(corpus.counts[corpus.tags_per_user >= self.least_tags])

    def scores(self, place: Any, queries: Queries) -> np.ndarray:
        raise NotImplementedError

    def candidates(self, place: Any, queries: Queries, top: int) -> Candidates:
        return Candidates.of_all_tags(self.scores(place, queries), queries.seen)


@dataclass(eq=False)
class ALS(Rival):
    factors: int = 12
    penalty: float = 30
    confidence: float = 1

    def learn(self, corpus: Corpus) -> dict[str, Any]:
        model = AlternatingLeastSquares(
            self.factors, self.penalty, self.confidence, iterations=12, random_state=self.seed, num_threads=1
        )
        model.fit(self.profiles(corpus), show_progress=False)
        return {"model": model}

    def scores(self, place: Any, queries: Queries) -> np.ndarray:
        model = self.learned["model"]
        return (
            model.recalculate_user(np.arange(len(queries.rows)), damped(queries.seen)) @ model.item_factors.T
        )


@dataclass(eq=False)
class BPR(Rival):
    """It cannot fold in a new user, so it trains again with each batch of queries."""

    factors: int = 16
    penalty: float = 0.05

    def scores(self, place: Any, queries: Queries) -> np.ndarray:
        model = BayesianPersonalizedRanking(
            self.factors, 0.03, self.penalty, iterations=100, random_state=self.seed, num_threads=1
        )
        model.fit(vstack([self.profiles(self.corpus), damped(queries.seen)], "csr"), show_progress=False)
        return model.user_factors[-len(queries.rows) :] @ model.item_factors.T


@dataclass(eq=False)
class CosineKNN(Rival):
    neighbours: int = 200

    def learn(self, corpus: Corpus) -> dict[str, Any]:
        model = CosineRecommender(K=self.neighbours, num_threads=1)
        model.fit(self.profiles(corpus), show_progress=False)
        return {"similarity": model.similarity}

    def scores(self, place: Any, queries: Queries) -> np.ndarray:
        return (damped(queries.seen) @ self.learned["similarity"]).toarray()


@dataclass(eq=False)
class EASE(Rival):
    penalty: float = 300

    def learn(self, corpus: Corpus) -> dict[str, np.ndarray]:
        profiles = self.profiles(corpus)
        inverse = np.linalg.inv((profiles.T @ profiles).toarray() + self.penalty * np.eye(len(corpus.tags)))
        return {"weights": np.eye(len(inverse)) - inverse / inverse.diagonal()}

    def scores(self, place: Any, queries: Queries) -> np.ndarray:
        return damped(queries.seen) @ self.learned["weights"]


@dataclass(eq=False)
class Autoencoder(Rival):
    """A denoising autoencoder over the seen tags and the sines and cosines of the position.

    It is trained for one task: on profiles with the share `known` seen, and at least one tag hidden.
    With no `hidden` layer, it is a logistic regression for each tag.
    """

    known: float = 0.25
    hidden: int = 256
    steps: int = 900
    decay: float = 0.1

    def learn(self, corpus: Corpus) -> dict[str, np.ndarray]:
        random, tags = np.random.default_rng(self.seed), len(corpus.tags)
        rows = np.flatnonzero(corpus.tags_per_user >= max(self.least_tags, 2))
        profiles = damped(corpus.counts[rows]).toarray()
        waves = _waves(corpus.users["lat"].to_numpy()[rows], corpus.users["lon"].to_numpy()[rows])
        sizes = [tags + waves.shape[1], *([self.hidden] if self.hidden else []), tags]
        layers = [
            (
                random.normal(0, 0.05 * bool(self.hidden), shape).astype(np.float32),
                np.zeros(shape[1], np.float32),
            )
            for shape in pairwise(sizes)
        ]
        layers[-1][1][:] = logit(((profiles > 0).mean(axis=0) * (1 - self.known)).clip(1e-5))
        arrays = [array for layer in layers for array in layer]
        means, squares = ([np.zeros_like(array) for array in arrays] for _ in range(2))
        for step in range(1, self.steps + 1):
            batch = random.integers(len(rows), size=_BATCH)
            seen = self._mask(profiles[batch], random)
            outputs = _forward(layers, np.hstack([seen, waves[batch]]))
            errors = (expit(outputs[-1]) - (profiles[batch] > 0)) * (seen == 0) / np.float32(_BATCH)
            slopes: list[np.ndarray] = []
            for number in reversed(range(len(layers))):
                slopes = [outputs[number].T @ errors, errors.sum(axis=0), *slopes]
                errors = errors @ layers[number][0].T * (outputs[number] > 0) if number else errors
            rate = (0.01 if self.hidden else 0.05) * (1 - step / self.steps)
            rate *= (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for array, slope, mean, square in zip(arrays, slopes, means, squares, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope * slope - square)
                array *= 1 - rate * self.decay * (array.ndim - 1)
                array -= rate * mean / (np.sqrt(square) + 1e-6)
        return {"layers": layers}

    def _mask(self, profiles: np.ndarray, random: np.random.Generator) -> np.ndarray:
        users, tags = np.nonzero(profiles)
        sizes = np.bincount(users)
        order = np.argsort(users + random.random(len(users)))
        turns = np.arange(len(users)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        shown = order[turns < np.clip(np.floor(sizes * self.known + 0.5), 1, sizes - 1)[users]]
        seen = np.zeros_like(profiles)
        seen[users[shown], tags[shown]] = profiles[users[shown], tags[shown]]
        return seen

    def scores(self, place: Any, queries: Queries) -> np.ndarray:
        waves = _waves(*(np.broadcast_to(degrees, len(queries.rows)) for degrees in (place.lat, place.lon)))
        return _forward(self.learned["layers"], np.hstack([damped(queries.seen).toarray(), waves]))[-1]


def _waves(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    angles = np.hstack([np.radians(degrees)[:, None] * _WAVES for degrees in (lat, lon)])
    return np.nan_to_num(np.hstack([np.sin(angles), np.cos(angles)]).astype(np.float32))


def _forward(layers: Any, inputs: np.ndarray) -> list[np.ndarray]:
    outputs = [inputs]
    for number, (weights, bias) in enumerate(layers, start=1):
        values = outputs[-1] @ weights + bias
        outputs.append(values if number == len(layers) else np.maximum(values, 0))
    return outputs
