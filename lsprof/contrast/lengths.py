"""How much of a tag's share in a place comes from the length of its users' profiles.

Hosts who tick 40 amenities tick "oven" far more than four times as often as those who tick 10.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lsprof.contrast.groups import Sample, count_by_class
from lsprof.contrast.sides import STRATUM_STARTS

_USERS_SAMPLED = 100_000
_FEWEST_TO_MATCH = 10
_STRATA = len(STRATUM_STARTS)


class LengthEffects:
    """Each tag's share among users with about as many tags, inside a place and outside it."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample

    @cached_property
    def _counts(self) -> tuple[np.ndarray, csr_array, np.ndarray]:
        """The users by place and stratum; each tag's, by the same; and each tag's by stratum alone."""
        corpus, group = self._sample.corpus, self._sample.group
        rows = np.flatnonzero(group >= 0)
        rows = rows[:: 1 + len(rows) // _USERS_SAMPLED]
        strata = np.searchsorted(STRATUM_STARTS, corpus.tags_per_user[rows], side="right") - 1
        classes, count = group[rows] * _STRATA + strata, len(self._sample.regions) * _STRATA
        counts = corpus.counts[rows]
        users = np.bincount(classes, minlength=count).reshape(-1, _STRATA)
        return (
            users,
            count_by_class(counts, classes, count),
            count_by_class(counts, strata, _STRATA).toarray(),
        )

    def discounts(self, place: int, tags: np.ndarray) -> np.ndarray:
        """These tags' shares elsewhere, over their shares among users elsewhere with this place's lengths."""
        users, carriers, pooled = self._counts
        others = users.sum(axis=0) - users[place]
        weights = np.where(others >= _FEWEST_TO_MATCH, users[place], 0)
        if not weights.any():
            return np.ones(len(tags))
        other_carriers = (
            pooled[:, tags] - carriers[place * _STRATA : (place + 1) * _STRATA].toarray()[:, tags]
        )
        matched = weights / np.maximum(others, 1) @ other_carriers / weights.sum()
        half_a_user = 0.5 / others.sum()
        return (other_carriers.sum(axis=0) / others.sum() + half_a_user) / (matched + half_a_user)
