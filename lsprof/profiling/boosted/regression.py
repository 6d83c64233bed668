"""A ridge regression of each common tag on all the others, as in EASE. It sees which tags exclude others.

One matrix inverse gives every regression, and taking a user out of it again is exact (Sherman-Morrison).
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

MOST_TAGS = 1000


class Variant(NamedTuple):
    """A user weighs `fullness ** power`, and the penalty is `penalty + penalty_per_user * users`."""

    power: float
    penalty: float
    penalty_per_user: float


# The light penalty suits a profile that is nearly all seen, and the heavy one a fragment.
VARIANTS = {"light": Variant(0.5, 2.0, 0.0), "heavy": Variant(1.0, 5.0, 0.005)}


class Fit(NamedTuple):
    """By query and candidate. All are 0 for a tag that is too rare for a regression."""

    slopes: np.ndarray  # the sum of the seen tags' coefficients
    intercept: np.ndarray
    residual: np.ndarray  # the penalised sum of squares, for each user


class Regression:
    """One variant, fitted on the users whose `fullness` is above 0."""

    def __init__(
        self, counts: csr_array, users_per_tag: np.ndarray, fullness: np.ndarray, variant: Variant
    ) -> None:
        tags = np.argsort(-users_per_tag, kind="stable")[:MOST_TAGS]
        # After the tags' positions come the intercept's, and one that stands for all the rarer tags.
        self.intercept, self.rare = len(tags), len(tags) + 1
        self.position = np.full(len(users_per_tag), self.rare, np.int32)
        self.position[np.sort(tags)] = np.arange(len(tags))
        self.user_weights, rows = fullness**variant.power, np.flatnonzero(fullness)
        # Rounded up, so that one more user does not change the penalty.
        self.users = 2.0 ** np.ceil(np.log2(max(len(rows), 1)))
        design = self._design(counts[rows])[:, : self.rare]
        weighted = design.copy()
        weighted.data *= np.repeat(self.user_weights[rows], np.diff(design.indptr))
        products = (design.T @ weighted).toarray()
        products[-1] = products[:, -1] = [*products.diagonal()[:-1], self.user_weights.sum()]
        penalty = variant.penalty + variant.penalty_per_user * self.users
        products += np.diag([*np.full(len(tags), penalty), 1.0])
        self.inverse = np.pad(np.linalg.inv(products), (0, 1))

    def _design(self, counts: csr_array) -> csr_array:
        cells = np.ones(counts.nnz), self.position[counts.indices], counts.indptr
        return csr_array(cells, (counts.shape[0], self.rare + 1))

    def coefficients(self, seen_tags: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """What each seen tag adds to the fit of each of its row of `columns`, with nobody left out."""
        positions = self.position[columns]
        return -self.inverse[self.position[seen_tags][:, None], positions] / self._diagonal(positions)

    def fit_of(self, seen: csr_array, rows: np.ndarray, own: csr_array, columns: np.ndarray) -> Fit:
        """Each query's fit, without the stored user in `rows`, whose profile is in `own`."""
        positions, seen = self.position[columns], self._design(seen)
        slopes = np.take_along_axis(seen @ self.inverse, positions, axis=1)
        intercept, diagonal = self.inverse[self.intercept][positions], self._diagonal(positions)
        if own.nnz:
            own, weights = self._design(own), np.where(rows < 0, 0, self.user_weights[rows])[:, None]
            reach = own @ self.inverse + self.inverse[self.intercept]
            at_intercept, at_tags = reach[:, [self.intercept]], np.take_along_axis(reach, positions, axis=1)
            change = at_tags * weights / (1 - weights * (_row_sums(reach, own) + at_intercept))
            slopes += change * _row_sums(reach, seen)
            intercept += change * at_intercept
            diagonal += change * at_tags
        parts = -slopes, -intercept, (positions != self.rare) / self.users
        return Fit(*((part / diagonal).astype(np.float32) for part in parts))

    def _diagonal(self, positions: np.ndarray) -> np.ndarray:
        return self.inverse.diagonal()[positions] + (positions == self.rare)


def _row_sums(values: np.ndarray, cells: csr_array) -> np.ndarray:
    """A column of each row's sum over its `cells`."""
    rows = np.repeat(np.arange(len(values)), np.diff(cells.indptr))
    return np.bincount(rows, values[rows, cells.indices], len(values))[:, None]
