"""The sets of tags that several users of a corpus share, and the users whose tags come close to one."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from lsprof.corpus.corpus import Corpus

_LEAST_FOR_A_TEMPLATE = 10
_USERS_PER_VARIATION = 2


class SharedProfiles:
    """`rows` are the users whose set of tags another has too, and `profile` numbers their sets from 0."""

    def __init__(self, counts: csr_array) -> None:
        self._counts = counts
        lengths = np.diff(counts.indptr)
        # Sums of random 64-bit numbers are equal only for equal sets.
        codes = np.random.default_rng(0).integers(2**64, size=counts.shape[1], dtype=np.uint64)
        tagged = np.flatnonzero(lengths)
        digests = np.add.reduceat(codes[counts.indices], counts.indptr[tagged])
        is_shared = pd.Index(digests).duplicated(keep=False)
        self.rows = tagged[is_shared]
        self.profile = pd.factorize(digests[is_shared])[0]
        self._example = self.rows[np.unique(self.profile, return_index=True)[1]]
        self.lengths = lengths[self._example]
        self._user_lengths = lengths

    def supersets(self, profile: int) -> np.ndarray:
        """The rows of the users who carry all of a profile's tags, and more."""
        rows, *others = self._carriers(profile)
        for carriers in others:
            rows = rows[_among(rows, carriers)]
        return rows[self._user_lengths[rows] > self.lengths[profile]]

    def near_misses(self, profile: int) -> np.ndarray:
        """The rows of the users who carry all but one of a profile's tags, and at least one."""
        lists = self._carriers(profile)
        if len(lists) == 1:
            return np.empty(0, int)
        rarest, next_rarest = lists[:2]
        rows = np.concatenate([rarest, next_rarest[~_among(next_rarest, rarest)]])
        missing = np.zeros(len(rows), int)
        for carriers in lists:
            missing += ~_among(rows, carriers)
            rows, missing = rows[missing <= 1], missing[missing <= 1]
        return rows[missing == 1]

    @cached_property
    def is_template(self) -> np.ndarray:
        """Which profiles of three tags or more have far more users than all their variations together."""
        users = np.bincount(self.profile)
        found = np.zeros(len(users), bool)
        for profile in np.flatnonzero((users >= _LEAST_FOR_A_TEMPLATE) & (self.lengths >= 3)):
            limit = users[profile] / _USERS_PER_VARIATION
            variations = len(self.supersets(profile))
            found[profile] = variations < limit and variations + len(self.near_misses(profile)) < limit
        return found

    def _carriers(self, profile: int) -> list[np.ndarray]:
        """The sorted rows of each tag's users, the rarest tag first."""
        row, counts, by_tag = self._example[profile], self._counts, self._by_tag
        tags = counts.indices[counts.indptr[row] : counts.indptr[row + 1]]
        return sorted((by_tag.indices[by_tag.indptr[tag] : by_tag.indptr[tag + 1]] for tag in tags), key=len)

    @cached_property
    def _by_tag(self) -> csc_array:
        counts = self._counts
        return csr_array((np.ones(counts.nnz, bool), counts.indices, counts.indptr), counts.shape).tocsc()


def _among(rows: np.ndarray, sorted_rows: np.ndarray) -> np.ndarray:
    return sorted_rows.take(np.searchsorted(sorted_rows, rows), mode="clip") == rows


_profiles: WeakKeyDictionary[Corpus, SharedProfiles] = WeakKeyDictionary()


def shared_profiles(corpus: Corpus) -> SharedProfiles:
    """The corpus's shared profiles, found on first use and kept for as long as it lives."""
    if corpus not in _profiles:
        _profiles[corpus] = SharedProfiles(corpus.counts)
    return _profiles[corpus]
