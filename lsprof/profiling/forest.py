"""Gradient-boosted trees as plain arrays: quick on one query, and saved without pickle."""

import numpy as np

from lsprof.compiled import kernel

DEPTH = 6
_SPLITS = 2**DEPTH - 1
_BOOSTING = {
    "max_iter": 100,
    "learning_rate": 0.09,
    "max_leaf_nodes": 24,
    "min_samples_leaf": 100,
    "l2_regularization": 10.0,
    "max_features": 0.3,
    "max_bins": 127,
}


def grow(features: np.ndarray, hits: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    """Train scikit-learn's booster, and lay each tree out as a complete binary tree."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from threadpoolctl import threadpool_limits

    booster = HistGradientBoostingClassifier(
        max_depth=DEPTH, early_stopping=False, random_state=seed, **_BOOSTING
    )
    # OpenMP's threads spin while they wait, which is many times slower than one thread on a busy machine.
    with threadpool_limits(1, "openmp"):
        return flatten(booster.fit(features, hits))


def flatten(booster: object) -> dict[str, np.ndarray]:
    # scikit-learn has no public view of these trees; a test holds the copy to its predictions.
    trees = [stage[0].nodes for stage in booster._predictors]  # type: ignore[attr-defined]
    splits, cuts, leaves = [], [], []
    for nodes in trees:
        levels = [np.zeros(1, int)]
        for _ in range(DEPTH):
            level = nodes[levels[-1]]
            # A leaf above the last level stands for both of its own children.
            children = np.where(level["is_leaf"], levels[-1], [level["left"], level["right"]])
            levels.append(children.T.ravel())
        inner = nodes[np.concatenate(levels[:-1])]
        splits.append(inner["feature_idx"])
        cuts.append(inner["num_threshold"])
        leaves.append(nodes["value"][levels[-1]])
    values = np.array(leaves)
    values[0] += booster._baseline_prediction.item()  # type: ignore[attr-defined]
    return {"splits": np.array(splits, np.uint8), "cuts": np.array(cuts), "leaves": values}


def probabilities(forest: dict[str, np.ndarray], features: np.ndarray) -> np.ndarray:
    """The forest's probability for each row of features, which lie along the last axis."""
    margins = _margins(
        forest["splits"], forest["cuts"], forest["leaves"], features.reshape(-1, features.shape[-1])
    )
    return 1 / (1 + np.exp(-margins.reshape(features.shape[:-1])))


def check(forest: dict[str, np.ndarray], feature_count: int) -> None:
    """Refuse arrays that would send the kernel, which checks no bounds, outside them."""
    trees = len(forest["splits"])
    layout = {name: (array.shape, array.dtype) for name, array in forest.items()}
    expected = {
        "splits": ((trees, _SPLITS), np.uint8),
        "cuts": ((trees, _SPLITS), np.float64),
        "leaves": ((trees, _SPLITS + 1), np.float64),
    }
    if layout != expected or forest["splits"].max() >= feature_count:
        raise ValueError("its trees do not fit the features")


@kernel
def _margins(splits: np.ndarray, cuts: np.ndarray, leaves: np.ndarray, features: np.ndarray) -> np.ndarray:
    margins, nodes = np.zeros(len(features)), np.zeros(64, np.uint64)
    for first in range(0, len(features), len(nodes)):
        # Many rows descend a tree together, so that none waits for another's memory.
        rows, totals = features[first : first + len(nodes)], margins[first : first + len(nodes)]
        for tree in range(len(splits)):
            split, cut, leaf = splits[tree], cuts[tree], leaves[tree]
            nodes[:] = 0
            for _ in range(DEPTH):
                for row in range(len(rows)):
                    node = nodes[row]
                    nodes[row] = node + node + np.uint64(1) + np.uint64(rows[row, split[node]] > cut[node])
            for row in range(len(rows)):
                totals[row] += leaf[nodes[row] - np.uint64(_SPLITS)]
    return margins
