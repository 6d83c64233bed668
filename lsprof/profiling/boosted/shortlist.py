"""A batch of queries with their candidates, and the neighbours' sums for each."""

from typing import NamedTuple

import numpy as np

from lsprof.profiling.boosted.evidence import Evidence
from lsprof.profiling.boosted.neighbours import choose_lists
from lsprof.profiling.boosted.sampling import ROOM, Zones
from lsprof.profiling.boosted.votes import SUMS, USERS, Questions, tally, workspace
from lsprof.profiling.model import NOT_STORED, Queries
from lsprof.settings import Settings

Where = tuple[Zones, np.ndarray]  # and each query's zone


class Sums(NamedTuple):
    """Weighted sums over neighbours, by the names in SUMS."""

    values: np.ndarray  # name, then list or query, then candidate and the two totals

    def total(self, name: str, row: int = USERS) -> np.ndarray:
        return self.values[SUMS.index(name), :, row, None]

    def share(self, name: str, prior: np.ndarray, prior_weight: float) -> np.ndarray:
        """The weighted share of the neighbours who carry each candidate, shrunk toward `prior`."""
        carriers = self.values[SUMS.index(name), :, :USERS]
        return (carriers + prior_weight * prior) / (self.total(name) + prior_weight)


class Shortlist:
    """Consults the neighbours of some queries, near their place if they have one and anywhere.

    Attributes
    ----------
    columns : ndarray
        Each query's `size` candidates, padded with -1. Its `wanted` tag is one, unless that is seen.
    hidden, known : ndarray
        By query: the expected number of hidden tags, and the share of the profile that is seen.
    local, overall : Sums
        By list. `local` is None where there is no place.
    """

    def __init__(
        self,
        evidence: Evidence,
        queries: Queries,
        expected: tuple[np.ndarray, np.ndarray],
        where: Where | None,
        settings: Settings,
        size: int,
        wanted: np.ndarray,
    ) -> None:
        self.evidence, self.queries, (self.hidden, self.known) = evidence, queries, expected
        seen, sampler, tags = queries.seen, evidence.sampler, len(evidence.users_per_tag)
        self.lengths = np.diff(seen.indptr)
        self.is_stored = queries.rows != NOT_STORED
        self.own = evidence.own_profiles(queries.rows)
        self.owns = self.own.toarray()

        owner = np.repeat(np.arange(len(self.lengths)), self.lengths)
        carriers = evidence.users_per_tag[seen.indices] - self.owns[owner, seen.indices]
        others = len(evidence.rows) - self.is_stored[owner]
        self.lists = lists = choose_lists(seen.indptr, seen.indices, carriers, tags, len(evidence.rows))
        local, near = sampler.overall, np.full(len(lists.tags), -1)
        if where is not None:
            local, near = sampler.near(lists, *where, settings)
        questions = Questions(
            seen_starts=seen.indptr.astype(np.int64),
            seen_tags=seen.indices.astype(np.int64),
            # Even a tag that everyone has must count as seen.
            rarities=(np.log((others + 2) / (carriers + 1)) + 0.02).astype(np.float32),
            own_users=evidence.user_of_row[queries.rows],
            lengths=(self.lengths + np.maximum(self.hidden, 1)).astype(np.float32),
            wanted_tags=wanted.astype(np.int64),
            list_starts=lists.starts,
            list_tags=lists.tags,
            list_samples=np.stack([near, sampler.anywhere(lists)]),
            full_length=np.float32(evidence.full_length),
        )
        self.columns = np.empty((len(self.lengths), size), np.int64)
        sums = np.zeros((2, len(lists.tags), size + 2, len(SUMS)), np.float32)
        space = workspace(tags, 2 * ROOM * int(np.bincount(lists.query, lists.sizes).max()))
        tally(evidence.index, (local, sampler.overall), questions, space, self.columns, sums)
        by_name = np.ascontiguousarray(np.moveaxis(sums, -1, 1))
        self.local, self.overall = None if where is None else Sums(by_name[0]), Sums(by_name[1])

        # A seen tag counts for more, the more often it was applied.
        emphasis = np.log1p(np.append(seen.data, 0)[lists.cells])
        totals = np.maximum(np.bincount(lists.query, emphasis), 1e-30)
        self._emphasis = (emphasis / totals[lists.query]).astype(np.float32)[:, None]

    def by_list(self, values: np.ndarray) -> np.ndarray:
        """Each query's row, repeated for each of its lists."""
        return values[self.lists.query]

    def mean(self, values: np.ndarray, otherwise: np.ndarray | float = 0) -> np.ndarray:
        """Each query's mean over the lists of its seen tags, or `otherwise` if it has none."""
        means = np.add.reduceat(values * self._emphasis, self.lists.starts[:-1])
        return np.where(self.lengths[:, None] > 0, means, otherwise)

    def most(self, values: np.ndarray) -> np.ndarray:
        """Each query's greatest value over the lists of its seen tags, and at least 0."""
        return np.maximum.reduceat(values * (self.lists.cells >= 0)[:, None], self.lists.starts[:-1])

    def pooled(self, sums: Sums) -> Sums:
        """By query: the sums over all its lists."""
        return Sums(np.add.reduceat(sums.values, self.lists.starts[:-1], axis=1))

    def of_everyone(self, sums: Sums) -> Sums:
        """By query: the sums over users near its place, whatever they carry."""
        return Sums(sums.values[:, self.lists.starts[1:] - 1])
