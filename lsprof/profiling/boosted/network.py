"""The ranker: a small neural network from a candidate's features to its log-odds.

Unlike trees it is smooth, so a little more data moves a score only a little.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from lsprof.progress import report

Weights = dict[str, np.ndarray]

STAGES = ("global", "local")
HIDDEN = 64

_MOST_STEPS = 2200
_FEWEST_STEPS = 200
_MOST_PASSES = 10
_ROWS_PER_STEP = 512
_LEARNING_RATE = 0.008
# Added to every feature's spread before standardising. Leaving a user out lowers their own tags' counts by
# one, and in a small corpus the network would otherwise learn to read that.
_LEAST_SPREAD = 0.4


class Rows(NamedTuple):
    """Candidates to learn from."""

    features: np.ndarray
    hits: np.ndarray
    importance: np.ndarray


def staged_log_odds(learned: Weights, features: np.ndarray) -> np.ndarray:
    """By stage, query and candidate, for the stages whose features are there. Each adds to the last."""
    stages = [_stage(learned, stage) for stage in STAGES]
    widths = [len(weights["direct"]) for weights in stages]
    terms = [
        log_odds(weights, features[:, :width])
        for weights, width in zip(stages, widths, strict=True)
        if width <= features.shape[1]
    ]
    return np.cumsum(terms, axis=0)


def train_stages(rows: Rows, global_width: int, decay: float, seed: int) -> Weights:
    """Fit the global stage on the first features, and then the local one to what that leaves unexplained."""
    random, share = np.random.default_rng(seed), np.average(rows.hits, weights=rows.importance)
    base = np.float32(np.log(share / (1 - share)))
    placeless = rows._replace(features=rows.features[:, :global_width])
    first = _train(placeless, np.full(len(rows.hits), base), decay, random)
    first["outer bias"] += base
    second = _train(rows, log_odds(first, placeless.features.T), decay, random)
    stages = zip(STAGES, (first, second), strict=True)
    return {f"{stage} {name}": array for stage, weights in stages for name, array in weights.items()}


def check(learned: Weights, widths: tuple[int, int]) -> None:
    """Refuse arrays that are not both stages' weights for so many features."""
    for stage, width in zip(STAGES, widths, strict=True):
        for name, expected in _initial(width, np.random.default_rng(0)).items():
            array = learned[f"{stage} {name}"]
            if (array.shape, array.dtype) != (expected.shape, expected.dtype) or not np.isfinite(array).all():
                raise ValueError("its weights do not fit the features")


def _stage(learned: Weights, stage: str) -> Weights:
    return {name.partition(" ")[2]: array for name, array in learned.items() if name.startswith(stage)}


def log_odds(weights: Weights, features: np.ndarray) -> np.ndarray:
    """For features by query, feature and candidate. Each query is multiplied alone, to give one result."""
    hidden = weights["inner"] @ features
    hidden += weights["inner bias"][:, None]
    np.maximum(hidden, 0, out=hidden)
    return weights["outer"] @ hidden + weights["direct"] @ features + weights["outer bias"]


def _initial(width: int, random: np.random.Generator) -> Weights:
    weights = {
        "inner": random.normal(0, width**-0.5, (HIDDEN, width)),
        "inner bias": np.zeros(HIDDEN),
        "outer": random.normal(0, 0.02, HIDDEN),
        "direct": np.zeros(width),
        "outer bias": np.zeros(1),
    }
    return {name: values.astype(np.float32) for name, values in weights.items()}


def _train(rows: Rows, offsets: np.ndarray, decay: float, random: np.random.Generator) -> Weights:
    """Minimise the weighted log loss by Adam, with weight decay and a falling rate."""
    features, hits = rows.features, rows.hits
    importance = (rows.importance / rows.importance.mean() / _ROWS_PER_STEP).astype(np.float32)
    centre, spread = features.mean(axis=0), features.std(axis=0) + _LEAST_SPREAD
    features, weights = (features - centre) / spread, _initial(features.shape[1], random)
    means = {name: np.zeros_like(values) for name, values in weights.items()}
    squares = {name: np.zeros_like(values) for name, values in weights.items()}
    steps = int(np.clip(_MOST_PASSES * len(hits) // _ROWS_PER_STEP, _FEWEST_STEPS, _MOST_STEPS))
    for step in range(1, steps + 1):
        drawn = random.integers(len(hits), size=_ROWS_PER_STEP)
        rate = _LEARNING_RATE * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        batch = (values.take(drawn, axis=0) for values in (features, offsets, hits, importance))
        for name, slope in _gradients(weights, *batch).items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.01 * (slope * slope - squares[name])
            pull = 0 if name.endswith("bias") else decay * weights[name]
            weights[name] -= rate * (means[name] / (np.sqrt(squares[name]) + 1e-8) + pull)
        if step % 100 == 0:
            report(step / steps, "Training the ranker")
    # Standardising is folded into the weights.
    for layer, bias in (("inner", "inner bias"), ("direct", "outer bias")):
        weights[layer] /= spread
        weights[bias] -= weights[layer] @ centre
    return weights


def _gradients(
    weights: Weights, features: np.ndarray, offsets: np.ndarray, hits: np.ndarray, importance: np.ndarray
) -> Weights:
    hidden = np.maximum(features @ weights["inner"].T + weights["inner bias"], 0)
    odds = hidden @ weights["outer"] + features @ weights["direct"] + weights["outer bias"]
    errors = (expit(odds + offsets) - hits) * importance
    active = (hidden > 0).astype(np.float32)
    return {
        "inner": active.T @ (features * errors[:, None]) * weights["outer"][:, None],
        "inner bias": errors @ active * weights["outer"],
        "outer": errors @ hidden,
        "direct": errors @ features,
        "outer bias": errors.sum(keepdims=True),
    }
