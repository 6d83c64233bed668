"""The sets of tags that several users of a corpus share, and the users whose tags come close to one.

Sets of users are bit sets, so that a question about a million of them takes microseconds.
"""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from lsprof.corpus.corpus import Corpus

_LEAST_FOR_A_TEMPLATE = 10
_USERS_PER_VARIATION = 2
_USERS_AT_ONCE = 20_000
_BYTES_OF_BIT_SETS = 50_000_000


def as_bits(mask: np.ndarray) -> np.ndarray:
    packed = np.packbits(mask)
    return np.append(packed, np.zeros(-len(packed) % 8, np.uint8)).view(np.uint64)


def count_bits(bits: np.ndarray) -> int:
    return int(np.bitwise_count(bits).sum())


class SharedProfiles:
    """`rows` are the users whose set of tags another has too, and `profile` numbers their sets from 0."""

    def __init__(self, counts: csr_array) -> None:
        self._counts = counts
        # Sums of random 64-bit numbers are equal only for equal sets.
        self._codes = np.random.default_rng(0).integers(2**64, size=counts.shape[1], dtype=np.uint64)
        lengths = np.diff(counts.indptr)
        sets, digests = pd.factorize(self._user_digests())
        is_shared = np.bincount(sets) > 1
        self.rows = np.flatnonzero(is_shared[sets] & (lengths > 0))
        self.profile = (np.cumsum(is_shared) - 1)[sets[self.rows]]
        self._digests = digests[is_shared]
        self._example = np.zeros(len(self._digests), int)
        self._example[self.profile] = self.rows
        self.lengths = lengths[self._example]
        self._tag_bits: dict[int, np.ndarray] = {}

    def _user_digests(self) -> np.ndarray:
        counts, parts = self._counts, [np.empty(0, np.uint64)]
        for start in range(0, counts.shape[0], _USERS_AT_ONCE):
            ends = counts.indptr[start : start + _USERS_AT_ONCE + 1]
            running = np.zeros(ends[-1] - ends[0] + 1, np.uint64)
            np.cumsum(self._codes.take(counts.indices[ends[0] : ends[-1]]), out=running[1:])
            parts.append(np.diff(running[ends - ends[0]]))
        return np.concatenate(parts)

    def variations(self, profile: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The users who lack none of a profile's tags, those who lack one, and those who lack two."""
        row, counts = self._example[profile], self._counts
        first, *others = map(self._bits_of, counts.indices[counts.indptr[row] : counts.indptr[row + 1]])
        none, one, two = first, ~first, np.zeros_like(first)
        for bits in others:
            two = (two & bits) | (one & ~bits)
            one = (one & bits) | (none & ~bits)
            none = none & bits
        return none, one, two

    @cached_property
    def is_template(self) -> np.ndarray:
        """Which profiles of three tags or more have far more users than all their variations together."""
        users = np.bincount(self.profile, minlength=len(self.lengths))
        large = np.flatnonzero((users >= _LEAST_FOR_A_TEMPLATE) & (self.lengths >= 3))
        found = np.zeros(len(users), bool)
        for profile in large[users[large] > _USERS_PER_VARIATION * self._one_tag_short(large, users)]:
            variations = sum(map(count_bits, self.variations(profile)[:2])) - users[profile]
            found[profile] = users[profile] > _USERS_PER_VARIATION * variations
        return found

    def _one_tag_short(self, profiles: np.ndarray, users: np.ndarray) -> np.ndarray:
        """A quick lower bound on variations: the users of shared profiles that are these less one tag."""
        cells = self._counts[self._example[profiles]].tocoo()
        shorter = pd.Index(self._digests).get_indexer(
            self._digests[profiles][cells.row] - self._codes[cells.col]
        )
        return np.bincount(cells.row, np.append(users, 0)[shorter], len(profiles))

    def _bits_of(self, tag: int) -> np.ndarray:
        bits = self._tag_bits.get(tag)
        if bits is None:
            by_tag, mask = self._by_tag, np.zeros(self._counts.shape[0], bool)
            mask[by_tag.indices[by_tag.indptr[tag] : by_tag.indptr[tag + 1]]] = True
            bits = as_bits(mask)
            if len(self._tag_bits) * bits.nbytes < _BYTES_OF_BIT_SETS:
                self._tag_bits[tag] = bits
        return bits

    @cached_property
    def _by_tag(self) -> csc_array:
        counts = self._counts
        return csr_array((np.ones(counts.nnz, bool), counts.indices, counts.indptr), counts.shape).tocsc()


_profiles: WeakKeyDictionary[Corpus, SharedProfiles] = WeakKeyDictionary()


def shared_profiles(corpus: Corpus) -> SharedProfiles:
    """The corpus's shared profiles, found on first use and kept for as long as it lives."""
    if corpus not in _profiles:
        _profiles[corpus] = SharedProfiles(corpus.counts)
    return _profiles[corpus]
