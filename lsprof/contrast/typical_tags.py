"""The search for tags that are commoner in one place than in the others."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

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
    table["q_value"] = q_values(p_values, p_values * tests)
    table = table[table["q_value"] <= fdr]
    return table.sort_values(["place", "strength", "tag"], ascending=[True, False, True]), tests


def _test_place(
    place: int, users: np.ndarray, size: int, other_users: np.ndarray, others: int
) -> dict[str, np.ndarray]:
    """Test the tags that five users here carry and that are ahead, once extra labelling is taken off."""
    elsewhere = other_users / max(others, 1)
    level = np.round(size * at_equal_labelling(users / size, elsewhere))
    tags = np.flatnonzero((users >= MIN_USERS) & (level / size > elsewhere))
    return {
        "place": np.full(len(tags), place),
        "tag": tags,
        "p_value": fisher_greater(level[tags], size, other_users[tags], others),
        "strength": divergence(level[tags] / size, (other_users[tags] + 0.5) / (others + 1)),
    }
