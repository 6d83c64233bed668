"""Two simple models: what is common here, and what similar neighbours carry."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from lsprof.corpus.corpus import Corpus
from lsprof.geo import Region
from lsprof.profiling.model import NOT_STORED, Candidates, Model, Queries

_QUERIES_AT_ONCE = 64


class LocalPopularity(Model):
    """Scores a tag by the weighted share of users who carry it, whatever the profile."""

    def restore(self, corpus: Corpus, learned: dict[str, np.ndarray]) -> Self:
        counts = corpus.counts
        self._carried = csr_array((np.ones(counts.nnz), counts.indices, counts.indptr), counts.shape)
        return super().restore(corpus, learned)

    def candidates(self, place: Region | None, queries: Queries, top: int) -> Candidates:
        weights = self.corpus.positions.weights(place, self.settings)
        own_weight = np.where(queries.rows == NOT_STORED, 0, weights[queries.rows])[:, None]
        users = weights @ self._carried - own_weight * self._carried[queries.rows].toarray()
        shares = users / np.maximum(weights.sum() - own_weight, 1e-12)
        return Candidates.of_all_tags(shares.round(12), queries.seen)


@dataclass(eq=False)
class NeighbourModel(Model):
    """The paper's CF-KNN: the counts of the most similar in-band users, weighted by their cosine."""

    neighbours: int = 50

    def candidates(self, place: Region | None, queries: Queries, top: int) -> Candidates:
        local = self.corpus.positions.members(place, self.settings).nonzero()[0]
        profiles = self.corpus.counts[local].astype(float)
        by_tag, seen, voters = _unit_rows(profiles).T.tocsr(), _unit_rows(queries.seen), []
        for first in range(0, len(queries.rows), _QUERIES_AT_ONCE):
            part = slice(first, first + _QUERIES_AT_ONCE)
            similarity = (seen[part] @ by_tag).toarray() * (queries.rows[part, None] != local)
            voters.append(csr_array(similarity * _greatest(similarity, self.neighbours)))
        scores = (vstack(voters) @ profiles).toarray()
        return Candidates.of_all_tags(np.where(scores > 0, scores, -np.inf), queries.seen)


def _unit_rows(counts: csr_array) -> csr_array:
    lengths = np.sqrt(counts.astype(float).power(2).sum(axis=1)).repeat(np.diff(counts.indptr))
    return csr_array((counts.data / lengths, counts.indices, counts.indptr), counts.shape)


def _greatest(values: np.ndarray, count: int) -> np.ndarray:
    """A mask of each row's greatest positive values. Ties go to the earlier."""
    mask = np.zeros(values.shape, bool)
    for row, kept in zip(values, mask, strict=True):
        columns = np.flatnonzero(row)
        if len(columns) > count:
            columns = columns[row[columns] >= np.partition(row[columns], -count)[-count]]
        kept[columns[np.argsort(-row[columns], kind="stable")[:count]]] = True
    return mask
