"""The forest at a place: the global one, with the parents that local users really choose differently."""

import numpy as np
from scipy.special import ndtr, rel_entr

from lsprof.folksonomy.edges import ROOT
from lsprof.folksonomy.measures import shrunk
from lsprof.folksonomy.subsumption.choice import LEAST_FIT, best_first, grouped, is_backed, size_penalty
from lsprof.folksonomy.subsumption.counting import LEAST_USERS
from lsprof.folksonomy.subsumption.global_forest import GlobalForest
from lsprof.folksonomy.subsumption.independence import independent_users
from lsprof.folksonomy.subsumption.shares import Shares, count_shares, excess
from lsprof.folksonomy.weighted import WeightedCorpus

LEAST_BAND_USERS = 5
FALSE_DISCOVERY_RATE = 0.05
# Users beyond these limits would cost most of the time, and change next to nothing.
LEAST_WEIGHT, MOST_USERS = 0.04, 30_000


def local_shares(weighted: WeightedCorpus) -> Shares:
    """The shares among the heaviest users; an even sample stands in where too many weigh the same."""
    rows = np.flatnonzero((weighted.weights >= LEAST_WEIGHT) & independent_users(weighted.corpus))
    if weighted.repeats is not None:
        rows = np.repeat(rows, weighted.repeats[rows])
    if len(rows) > MOST_USERS:
        weights = weighted.weights[rows]
        rows = rows[weights >= np.partition(weights, -MOST_USERS)[-MOST_USERS]]
        rows = rows[np.linspace(0, len(rows) - 1, MOST_USERS).astype(int)]
    return count_shares(
        weighted.corpus, rows, weighted.weights[rows], weighted.in_band[rows], LEAST_BAND_USERS
    )


def local_parents(forest: GlobalForest, local: Shares, weighted: WeightedCorpus) -> np.ndarray:
    """A tag moves to a better parent that has risen here, or away from its own if that has fallen."""
    child, parent, users = local.child, local.parent, local.users
    is_usual = parent == forest.parents[child]
    is_candidate = (local.band_joint >= LEAST_BAND_USERS) & (
        local.share >= max(LEAST_FIT, forest.least_share)
    )
    is_broader = ~forest.by_name[child] & (users[parent] > users[child])
    is_candidate &= is_broader
    can_fall = (local.band_users >= LEAST_BAND_USERS) & (forest.parents != ROOT) & ~forest.by_name
    rise_p, fall_p = np.ones(len(child)), np.ones(len(users))
    rise_p[is_candidate] = _rise_p(forest, local, np.flatnonzero(is_candidate))
    fall_p[can_fall] = _fall_p(forest, local, np.flatnonzero(can_fall), np.flatnonzero(is_usual))
    # Candidates were picked for looking good, so every pair that could have been one counts as a test.
    most_p = _largest_significant(np.append(rise_p[is_candidate], fall_p), is_broader.sum() + can_fall.sum())
    has_risen, has_fallen = rise_p <= most_p, fall_p <= most_p
    may_move = has_fallen.copy()
    may_move[child[has_risen & ~is_usual]] = True
    if not may_move.any():
        return forest.parents

    is_open = may_move[child] & (is_usual | has_risen | (is_candidate & has_fallen[child]))
    pairs = np.flatnonzero(is_open)
    overall = _global_shares(forest, child[pairs], parent[pairs])
    share = shrunk(local.share[pairs], overall, users[child[pairs]], weighted.shrink)
    fit = local.cover(pairs, share) - size_penalty(users, child[pairs], parent[pairs])
    candidates = best_first(users, child[pairs], parent[pairs], fit)
    pairs = np.flatnonzero(may_move[child])
    pairs = pairs[local.share[pairs] > np.maximum(local.base[parent[pairs]], forest.least_share**2)]
    likelier = grouped(child[pairs], parent[pairs])

    parents, tags = forest.parents.copy(), np.flatnonzero(may_move)
    for tag in tags[np.argsort(forest.rank[tags])].tolist():
        usual, allowed = parents[tag], set(likelier(tag))
        # No tag is allowed as its own ancestor, so no move makes a cycle.
        fallback = ROOT if has_fallen[tag] and usual not in allowed else usual
        backed = (each for each in candidates(tag) if each == usual or is_backed(parents, each, allowed))
        parents[tag] = next(backed, fallback)
    return parents


def _largest_significant(p_values: np.ndarray, tests: int) -> float:
    """The bar of Benjamini and Hochberg, where the tests that are not given have a p-value of 1."""
    ordered = np.sort(p_values[p_values < FALSE_DISCOVERY_RATE])
    passing = ordered[ordered * tests <= FALSE_DISCOVERY_RATE * np.arange(1, len(ordered) + 1)]
    return float(passing.max(initial=0))


def _rise_p(forest: GlobalForest, local: Shares, pairs: np.ndarray) -> np.ndarray:
    """Test each pair's share against the global one, and against what the parent's local popularity gives."""
    child, parent = local.child[pairs], local.parent[pairs]
    overall = _global_shares(forest, child, parent)
    bar = np.maximum(overall, _carried_over(forest, local, overall, parent))
    return ndtr(-_z_score(local.share[pairs], bar, local.effective_users[child]))


def _fall_p(forest: GlobalForest, local: Shares, tags: np.ndarray, usual_pairs: np.ndarray) -> np.ndarray:
    """Test whether the share of each tag's global parent is lower here than that parent's rarity gives."""
    joint = np.maximum(local.least_share * local.users, LEAST_USERS)  # the most for an unlisted pair
    joint[local.child[usual_pairs]] = local.joint[usual_pairs]
    parent = forest.parents[tags]
    overall = _global_shares(forest, tags, parent)
    bar = np.minimum(overall, _carried_over(forest, local, overall, parent))
    share = np.minimum(joint[tags] / local.users[tags], 1)
    return ndtr(_z_score(share, bar, local.effective_users[tags]))


def _global_shares(forest: GlobalForest, child: np.ndarray, parent: np.ndarray) -> np.ndarray:
    if not len(child):
        return np.empty(0)
    return np.maximum(forest.share_matrix[child, parent], forest.shares.least_share[child])


def _carried_over(forest: GlobalForest, local: Shares, overall: np.ndarray, parent: np.ndarray) -> np.ndarray:
    """The local share that is as far beyond chance as the global one."""
    base = local.base[parent]
    return base + np.maximum(excess(overall, forest.shares.base[parent]), 0) * (1 - base)


def _z_score(share: np.ndarray, expected: np.ndarray, users: np.ndarray) -> np.ndarray:
    """The signed root of the binomial deviance, which stays near normal for few users and extreme shares."""
    expected = np.clip(expected, 1e-9, 1 - 1e-9)
    deviance = 2 * users * (rel_entr(share, expected) + rel_entr(1 - share, 1 - expected))
    return np.sign(share - expected) * np.sqrt(np.maximum(deviance, 0))
