"""Two simple models: what is common here, and what similar neighbours carry."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lsprof.folksonomy.locale import Locale
from lsprof.geo.place import Place
from lsprof.profiling.model import NOT_STORED, Candidates, Model, Queries

_QUERIES_AT_ONCE = 64


class LocalPopularity(Model):
    """Scores a tag by the weighted share of users who carry it, whatever the profile."""

    def candidates(self, place: Place | None, queries: Queries, top: int) -> Candidates:
        locale = Locale(self.corpus, place, self.settings)
        own_weight = np.where(queries.rows == NOT_STORED, 0, locale.weights[queries.rows])[:, None]
        users = locale.weighted_users - own_weight * (self.corpus.counts[queries.rows].toarray() > 0)
        shares = users / np.maximum(locale.weights.sum() - own_weight, 1e-12)
        return Candidates.of_all_tags(shares.round(12), queries.seen)


@dataclass(eq=False)
class NeighbourModel(Model):
    """The paper's CF-KNN: the counts of the most similar in-band users, weighted by their cosine."""

    neighbours: int = 50

    def candidates(self, place: Place | None, queries: Queries, top: int) -> Candidates:
        from sklearn.metrics.pairwise import cosine_similarity

        local = np.flatnonzero(Locale(self.corpus, place, self.settings).in_band)
        profiles, scores = self.corpus.counts[local].astype(float), np.zeros(queries.seen.shape)
        for first in range(0, len(scores) if len(local) else 0, _QUERIES_AT_ONCE):
            part = slice(first, first + _QUERIES_AT_ONCE)
            similarity = cosine_similarity(queries.seen[part], profiles) * (queries.rows[part, None] != local)
            beyond = np.argsort(-similarity, axis=1, kind="stable")[:, self.neighbours :]
            np.put_along_axis(similarity, beyond, 0, axis=1)
            scores[part] = (csr_array(similarity) @ profiles).toarray()
        return Candidates.of_all_tags(np.where(scores > 0, scores, -np.inf), queries.seen)
