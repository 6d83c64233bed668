"""Two separate groups of users, and how the association of tags differs between them.

Longer profiles hold more pairs of tags, and a place's profiles can be longer for two reasons. It may have
more of the people who have many interests, so users are compared only with users of about the same length.
Or its people may just be labelled more, so the test is repeated with the richer side's labels thinned until
both sides have the same mean length. A difference must survive both: it is given the larger p-value and
the smaller size.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from lsprof.compiled import run_in_threads
from lsprof.contrast import counting, exact
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.index import index_of

# The shortest profile of each stratum.
STRATUM_STARTS = np.array([1, 2, 3, 4, *(round(6 * 1.6**step) for step in range(20))])
_USERS_SAMPLED_FOR_THINNING = 5000
# Compiled code cannot be interrupted, so each call gets about this much work.
_VISITS_PER_PIECE = 4e6
_TABLES_PER_PIECE = 100


@lru_cache(maxsize=2)
def _factorials(power_of_two: int) -> np.ndarray:
    return exact.log_factorials(2**power_of_two + 4)  # rounding a thinned table may add a few users


class Sides:
    """Two masks of users, which do not overlap. Pairs are arrays of two vocabulary columns a row."""

    def __init__(self, corpus: Corpus, first: np.ndarray, second: np.ndarray) -> None:
        self.corpus, self.masks = corpus, (first, second)
        self._index = index_of(corpus)
        lengths = corpus.tags_per_user
        strata = np.searchsorted(STRATUM_STARTS, np.arange(lengths.max(initial=1) + 1), side="right") - 1
        self._classes = np.where(first | second, (2 * strata).astype(np.int8)[lengths] + second, np.int8(-1))
        self._sizes = np.bincount(self._classes + 1, minlength=2 * strata[-1] + 3)[1:]
        self._factorials = _factorials(len(lengths).bit_length())

    def scan(self, most_p: float, what: str = "") -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Search every pair: the tests' tally, the pairs that may have p <= `most_p`, and their least p."""
        index = self._index
        slots = np.arange(len(self.corpus.tags))
        users, totals = counting.count_tags(index, self._classes, len(self._sizes), np.zeros(2), slots)
        slots = slots[(totals.min(axis=1) > 0) & (totals.sum(axis=1) >= counting.MIN_USERS)]
        count = self._pieces(len(slots))
        pieces = run_in_threads(
            lambda piece: counting.scan_pairs(
                index, self._classes, self._sizes, users, self._factorials, piece, most_p
            ),
            [slots[start::count].copy() for start in range(count)],
            what,
        )
        found = np.concatenate([rows for _, rows in pieces])
        return (
            np.sum([tally for tally, _ in pieces], axis=0),
            index.column_of[found[:, :2].astype(int)],
            found[:, 2],
        )

    def _pieces(self, most: int) -> int:
        """Into how many pieces to cut a pass over the pairs of tags that these users carry."""
        lengths = self.corpus.tags_per_user[self._classes >= 0].astype(float)
        visits = lengths @ lengths + len(self.corpus.tags) ** 2
        return max(1, min(most, 2 + int(visits / _VISITS_PER_PIECE)))

    def test(self, pairs: np.ndarray, estimate: bool = True) -> pd.DataFrame:
        """Test pairs of different tags, giving a row for each.

        The columns are `p_value`, `direction` (1 if stronger on side 0, else -1), each side's counts and,
        with `estimate`, the log ratio of the odds ratios: `difference`, `low` and `high`.
        """
        tables, thinned = self.tables(pairs)
        p, excess = self._each(exact.run_tests, tables)
        thinned_p, thinned_excess = self._each(exact.run_tests, thinned)
        result = {
            "p_value": np.where(excess * thinned_excess > 0, np.maximum(p, thinned_p), 1.0),
            "direction": np.where(excess > 0, 1, -1),
        }
        totals = tables.sum(axis=1)
        for side in range(2):
            result |= {
                f"{name}_{side}": totals[:, side, cell]
                for cell, name in enumerate(("both", "a", "b", "users"))
            }
        if estimate:
            first, second = (self._each(exact.estimate_ratios, each) for each in (tables, thinned))
            cautious = np.where(np.abs(second[0]) < np.abs(first[0]), second, first)
            result |= dict(zip(("difference", "low", "high"), cautious.round(3), strict=True))
        return pd.DataFrame(result)

    def _each(self, compute: Callable[..., np.ndarray], tables: np.ndarray) -> np.ndarray:
        pieces = np.array_split(tables, 1 + len(tables) // _TABLES_PER_PIECE)
        return np.hstack(run_in_threads(lambda piece: compute(piece, self._factorials), pieces))

    def tables(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's table by stratum, and its one-stratum table of what thinning would leave."""
        slots = self._index.slot_of[pairs].reshape(-1, 2)
        distinct, rows = np.unique(-np.sort(-slots, axis=1), axis=0, return_inverse=True)
        losses, survivors = self._thinning
        counted = (self._index, self._classes, len(self._sizes), losses)
        users, kept = counting.count_tags(*counted, np.unique(slots))
        pieces = np.array_split(distinct, self._pieces(1 + len(distinct) // _TABLES_PER_PIECE))
        counts = run_in_threads(lambda piece: counting.count_pairs(*counted, piece), pieces)
        both, kept_both = (np.concatenate(values)[rows] for values in zip(*counts, strict=True))
        a, b = slots.T
        tables = np.stack(np.broadcast_arrays(both, users[a], users[b], self._sizes), axis=-1)
        # The four cells are rounded, not their totals, which keeps the table a possible one.
        cells = (
            kept_both,
            kept[a] - kept_both,
            kept[b] - kept_both,
            survivors - kept[a] - kept[b] + kept_both,
        )
        x, only_a, only_b, neither = np.maximum(np.round(cells), 0).astype(np.int64)

        thinned = np.stack([x, x + only_a, x + only_b, x + only_a + only_b + neither], axis=-1)
        return tables.reshape(len(slots), len(self._sizes) // 2, 2, 4), thinned[:, None]

    @cached_property
    def _thinning(self) -> tuple[np.ndarray, np.ndarray]:
        """Each side's chance of losing a label, and the users who are then expected to have any left."""
        rows = [np.flatnonzero(mask) for mask in self.masks]
        losses, survivors = np.zeros(2), np.array([len(side) for side in rows], float)
        if not survivors.all():
            return losses, survivors
        lengths = [self.corpus.tags_per_user[side].mean() for side in rows]
        richer = int(np.argmax(lengths))
        sample = self.corpus.counts[rows[richer][:: 1 + len(rows[richer]) // _USERS_SAMPLED_FOR_THINNING]]
        counts, cells = np.unique(sample.data.astype(float), return_counts=True)
        labels, users = np.unique(sample.sum(axis=1, dtype=float), return_counts=True)

        def surviving(loss: float) -> float:
            return float(users @ (1 - loss**labels) / users.sum())

        def surplus(loss: float) -> float:
            return float(
                max(lengths) * (cells @ (1 - loss**counts) / cells.sum()) / surviving(loss) - min(lengths)
            )

        most = 0.999
        losses[richer] = 0 if surplus(0) <= 0 else most if surplus(most) >= 0 else brentq(surplus, 0, most)
        survivors[richer] *= surviving(losses[richer])
        return losses, survivors
