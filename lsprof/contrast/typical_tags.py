"""The search for tags that are commoner in one place than in the others."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack
from scipy.special import comb

from lsprof import progress
from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.exact import SMALLEST_P
from lsprof.contrast.fdr import q_values
from lsprof.contrast.groups import Sample, count_by_class, users_per_tag
from lsprof.contrast.lengths import LengthEffects
from lsprof.contrast.proportions import at_equal_labelling, divergence, fisher_greater

_CLEARLY_LONGER = 1.05


def users_by_place(sample: Sample) -> csr_array:
    """Places by tags: how many of the users who count there carry the tag."""
    corpus, group = sample.corpus, sample.group
    if len(sample.regions) <= 2:  # one is often nearly everyone, which `users_per_tag` need not visit
        rows = [users_per_tag(corpus, group == position) for position in range(len(sample.regions))]
        return vstack([csr_array(row[None]) for row in rows], format="csr")
    return count_by_class(corpus.counts, group, len(sample.regions))


def find_typical(sample: Sample, carriers: csr_array, fdr: float) -> tuple[pd.DataFrame, int]:
    """The findings, as `place`, `tag` (both numbers), `q_value` and `strength`; and the number of tests."""
    sizes = sample.sizes
    pooled = carriers.sum(axis=0)
    tested = np.flatnonzero((sizes >= MIN_USERS) & (sizes < sizes.sum()))
    level = _levelled(sample, carriers, tested)
    cells = np.flatnonzero(level >= MIN_USERS)
    place = np.searchsorted(carriers.indptr, cells, "right") - 1
    tag = carriers.indices[cells]
    level, size = level[cells], sizes[place]
    other_users, others = pooled[tag] - carriers.data[cells], sizes.sum() - size

    # The tags that are not ahead have p-values too large to lower the q-value of any finding.
    ahead = level * others > other_users * size
    p_values = fisher_greater(level[ahead], size[ahead], other_users[ahead], others[ahead]).clip(SMALLEST_P)
    strength = divergence(level / size, (other_users + 0.5) / (others + 1))
    table = pd.DataFrame({"place": place, "tag": tag, "strength": strength})[ahead]
    table["q_value"] = q_values(p_values, _expected_by_chance(p_values, sizes[tested] / sizes.sum(), pooled))
    tests = len(tested) * int(np.count_nonzero(pooled >= MIN_USERS))
    table = table[table["q_value"] <= fdr]
    return table.sort_values(["place", "strength", "tag"], ascending=[True, False, True]), tests


def _expected_by_chance(p_values: np.ndarray, place_shares: np.ndarray, pooled: np.ndarray) -> np.ndarray:
    """At most how many tests would reach each p-value if nothing were typical.

    This is less than their number times p: a rare tag seldom has five users in a small place at all.
    """
    totals, tags = np.unique(pooled[pooled >= MIN_USERS], return_counts=True)
    chances = np.outer(place_shares**MIN_USERS, comb(totals, MIN_USERS)).ravel()
    order = np.argsort(chances)
    chances, tests = chances[order], np.tile(tags, len(place_shares))[order]
    below = np.searchsorted(chances, p_values)
    from_unlikely = np.append(0, np.cumsum(chances * tests))[below]
    from_the_rest = p_values * (tests.sum() - np.append(0, np.cumsum(tests))[below])
    return np.maximum(from_unlikely + from_the_rest, p_values)


def _levelled(sample: Sample, carriers: csr_array, places: np.ndarray) -> np.ndarray:
    """The stored counts of these places, once each one's extra labelling is taken off; 0 for other places."""
    sizes, labels = sample.sizes, carriers.sum(axis=1)
    lengths = LengthEffects(sample)
    level = np.zeros(carriers.nnz)
    for number, place in enumerate(places):
        progress.report(number / len(places), "Finding what is typical")
        cells = slice(*carriers.indptr[place : place + 2])
        tags_elsewhere = (labels.sum() - labels[place]) / (sizes.sum() - sizes[place])
        level[cells] = sizes[place] * at_equal_labelling(carriers.data[cells] / sizes[place], tags_elsewhere)
        if labels[place] / sizes[place] > _CLEARLY_LONGER * tags_elsewhere:
            matched = carriers.data[cells] * lengths.discounts(place, carriers.indices[cells])
            level[cells] = np.minimum(level[cells], matched)
    return level.round()
