"""The search for tags that are commoner in one place than in the others."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack
from scipy.special import comb

from lsprof import progress
from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.exact import SMALLEST_P
from lsprof.contrast.fdr import q_values
from lsprof.contrast.groups import Sample, users_per_tag
from lsprof.contrast.proportions import at_equal_labelling, divergence, fisher_greater


def users_by_place(sample: Sample) -> csr_array:
    """Places by tags: how many of the users who count there carry the tag."""
    corpus, group = sample.corpus, sample.group
    if len(sample.regions) <= 2:  # one is often nearly everyone, which `users_per_tag` need not visit
        rows = [users_per_tag(corpus, group == position) for position in range(len(sample.regions))]
        return vstack([csr_array(row[None]) for row in rows], format="csr")
    users = np.flatnonzero(group >= 0)
    ones = np.ones(len(users), np.int32)
    members = csr_array((ones, (group[users], users.astype(np.int32))), (len(sample.regions), len(group)))
    counts = corpus.counts
    return members @ csr_array((np.ones(counts.nnz, np.int32), counts.indices, counts.indptr), counts.shape)


def find_typical(carriers: csr_array, sizes: np.ndarray, fdr: float) -> tuple[pd.DataFrame, int]:
    """The findings, as `place`, `tag` (both numbers), `q_value` and `strength`; and the number of tests."""
    pooled = carriers.sum(axis=0)
    tested = np.flatnonzero((sizes >= MIN_USERS) & (sizes < sizes.sum()))
    found = [_test_place(-1, np.zeros_like(pooled), 1, pooled, sizes.sum())]  # none, but the columns
    for number, place in enumerate(tested):
        users = carriers[[place]].toarray()[0]
        found.append(_test_place(place, users, sizes[place], pooled - users, sizes.sum() - sizes[place]))
        progress.report((number + 1) / len(tested), "Finding what is typical")
    table = pd.DataFrame({name: np.concatenate([part[name] for part in found]) for name in found[0]})
    tests = len(tested) * int(np.count_nonzero(pooled >= MIN_USERS))
    # The tests that are not in the table have p-values too large to lower any q-value of a finding.
    p_values = table.pop("p_value").to_numpy().clip(SMALLEST_P)
    table["q_value"] = q_values(p_values, _expected_by_chance(p_values, sizes[tested] / sizes.sum(), pooled))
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


def _test_place(
    place: int, users: np.ndarray, size: int, other_users: np.ndarray, others: int
) -> dict[str, np.ndarray]:
    """Test the tags that, once extra labelling is taken off, have five users here and are ahead."""
    elsewhere = other_users / max(others, 1)
    level = np.round(size * at_equal_labelling(users / size, elsewhere))
    tags = np.flatnonzero((level >= MIN_USERS) & (level / size > elsewhere))
    return {
        "place": np.full(len(tags), place),
        "tag": tags,
        "p_value": fisher_greater(level[tags], size, other_users[tags], others),
        "strength": divergence(level[tags] / size, (other_users[tags] + 0.5) / (others + 1)),
    }
