"""Three published ways to build a tag hierarchy, as short readings of their papers.

Each takes the tags-by-tags counts of shared users and the number of users, and gives each tag's parent or -1.
"""

import numpy as np


def schmitz(joint: np.ndarray, users: int, threshold: float = 0.5) -> np.ndarray:
    """Schmitz (2006): a parent covers the child, and is not covered by it. The rarest such tag is taken."""
    sizes = joint.diagonal()
    share = joint / sizes[:, None]
    subsumes = (share >= threshold) & ~(share >= threshold).T
    return np.where(subsumes.any(axis=1), np.where(subsumes, sizes, np.inf).argmin(axis=1), -1)


def heymann(joint: np.ndarray, users: int, threshold: float = 0.1) -> np.ndarray:
    """Heymann and Garcia-Molina (2006): from the most central tag on, each joins the most similar so far."""
    sizes = joint.diagonal()
    cosine = joint / np.sqrt(np.outer(sizes, sizes))
    cosine[cosine <= threshold] = 0
    return _best_earlier(cosine, (cosine > 0).sum(axis=1) + sizes / (users + 1))


def tibely(joint: np.ndarray, users: int, least_z: float = 10) -> np.ndarray:
    """After Tibély et al. (2013), algorithm B: strong links alone, in order of eigenvector centrality."""
    sizes = joint.diagonal()
    expected = np.outer(sizes, sizes) / users
    z = (joint - expected) / np.sqrt(expected * np.outer(1 - sizes / users, 1 - sizes / users))
    is_strong = (z >= least_z) | (joint >= np.minimum.outer(sizes, sizes) / 2)
    np.fill_diagonal(is_strong, False)
    links, centrality = joint * is_strong, np.ones(len(joint))
    for _ in range(100):
        centrality = links @ centrality
        centrality /= centrality.sum()
    return _best_earlier(np.maximum(z, 0) * is_strong, centrality)


def _best_earlier(strength: np.ndarray, centrality: np.ndarray) -> np.ndarray:
    rank = np.argsort(np.argsort(-centrality, kind="stable"))
    strength = strength * (rank[None, :] < rank[:, None])
    return np.where(strength.max(axis=1) > 0, strength.argmax(axis=1), -1)


RIVALS = {"Schmitz": schmitz, "Heymann": heymann, "Tibély": tibely}
