"""How many of one tag's users carry another, and how far that is beyond chance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsprof.compiled import run_in_threads
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.index import index_of
from lsprof.folksonomy.subsumption import counting

# A pair with less is taken for no pair, which keeps the table a small multiple of the vocabulary.
LEAST_SHARE = 0.03
WILSON_Z = 1.5

_CHUNKS = 16
_TERMS_AT_ONCE = 100_000_000


@dataclass(frozen=True, eq=False)
class Shares:
    """Weighted counts of users. Tags are vocabulary columns, and a *pair* is a position in `child`."""

    users: np.ndarray
    base: np.ndarray  # each tag's share of everyone
    other_tags: np.ndarray  # how many more a typical user with the tag has, over the mean profile's length
    effective_users: np.ndarray  # the equally weighted users that would give as sure a share
    band_users: np.ndarray
    least_share: np.ndarray  # what a pair of this child needs to be listed
    child: np.ndarray
    parent: np.ndarray
    joint: np.ndarray
    band_joint: np.ndarray

    @cached_property
    def share(self) -> np.ndarray:
        """For each pair, the share of the child's users who carry the parent."""
        return np.minimum(self.joint / self.users[self.child], 1)

    def expected(self, pairs: np.ndarray) -> np.ndarray:
        """The share that chance would give: more than everyone's, where the child's users have more tags."""
        draws = np.maximum(self.other_tags[self.child[pairs]], 1)
        return 1 - (1 - self.base[self.parent[pairs]]) ** draws

    def cover(self, pairs: np.ndarray, share: np.ndarray) -> np.ndarray:
        """How far a cautious estimate of these shares is from chance, on the way to 1."""
        return excess(wilson_lower(share, self.effective_users[self.child[pairs]]), self.expected(pairs))


def excess(share: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """0 for a share that equals chance, and 1 for a share of 1."""
    return (share - chance) / np.maximum(1 - chance, 1e-9)


def wilson_lower(share: np.ndarray, users: np.ndarray) -> np.ndarray:
    pseudo = WILSON_Z**2 / users
    spread = np.sqrt(pseudo * share * (1 - share) + pseudo**2 / 4)
    return (share + pseudo / 2 - spread) / (1 + pseudo)


def count_shares(
    corpus: Corpus, rows: np.ndarray, weights: np.ndarray, in_band: np.ndarray, least_in_band: int = 0
) -> Shares:
    """The shares among some users, for the children that enough of those in the band carry.

    `weights`, which are above 0, and `in_band` have an entry for each of `rows`.
    """
    index = index_of(corpus)
    lengths = np.maximum(corpus.tags_per_user[rows], 1)
    users = np.column_stack([weights, in_band, np.log(lengths), index.user_start[rows + 1]])
    is_everyone = len(rows) == len(corpus.users) and (np.diff(rows) == 1).all()
    if not is_everyone:
        slot_start, carriers = counting.carriers_among(index, rows)
        index = index._replace(slot_start=slot_start, carriers=carriers)

    totals, squares, log_lengths, band_users = counting.sum_by_tag(index, users).T.copy()
    least_share = np.full(len(totals), LEAST_SHARE)
    slots = np.flatnonzero(band_users >= least_in_band)
    count = max(_CHUNKS, int(np.square(lengths, dtype=float).sum() / _TERMS_AT_ONCE))
    chunks = [slots[first::count].copy() for first in range(count)]
    tables = run_in_threads(
        lambda chunk: counting.sum_by_pair(index, users, chunk, totals, least_share), chunks, "Counting"
    )
    child, parent, joint, band_joint = np.concatenate(tables).T

    typical_length = np.exp(_ratio(log_lengths, totals))
    return Shares(
        totals[index.slot_of],
        np.minimum(_ratio(totals, weights.sum()), 1)[index.slot_of],
        _ratio((typical_length - 1) * weights.sum(), weights @ lengths)[index.slot_of],
        _ratio(totals**2, squares)[index.slot_of],
        band_users[index.slot_of],
        np.minimum(least_share, 1)[index.slot_of],
        index.column_of[child.astype(np.int64)],
        index.column_of[parent.astype(np.int64)],
        joint.copy(),
        band_joint.copy(),
    )


def _ratio(dividend: np.ndarray, divisor: np.ndarray | float) -> np.ndarray:
    """0 where there are no users."""
    return np.divide(dividend, divisor, out=np.zeros(len(dividend)), where=divisor > 0)
