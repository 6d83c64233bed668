"""What every prediction model takes and gives."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from lsprof.corpus.corpus import Corpus
from lsprof.geo.place import Place
from lsprof.settings import Settings

NO_TAG = -1
NOT_STORED = -1
RECENT_PLACES_BYTES = 100_000_000


class Queries(NamedTuple):
    """Partly known profiles."""

    seen: csr_array  # queries by tags
    rows: np.ndarray  # the corpus row whose labels each query must not use, or NOT_STORED

    @classmethod
    def of_strangers(cls, seen: csr_array) -> "Queries":
        return cls(seen, np.full(seen.shape[0], NOT_STORED))

    def take(self, positions: np.ndarray | list[int]) -> "Queries":
        return Queries(self.seen[positions], self.rows[positions])


@dataclass(frozen=True)
class Candidates:
    """Scored tags, a row for each query, padded with NO_TAG and -inf."""

    columns: np.ndarray
    scores: np.ndarray
    reasons: dict[str, np.ndarray] = field(default_factory=dict)  # of the same shape

    @classmethod
    def of_all_tags(cls, scores: np.ndarray, seen: csr_array) -> "Candidates":
        """From a score for every tag, -inf where there is none. Seen tags are never candidates."""
        scores = np.where(seen.toarray() > 0, -np.inf, scores)
        return cls(np.where(scores > -np.inf, np.arange(seen.shape[1]), NO_TAG), scores)

    def best(self, top: int, keys: np.ndarray | None = None) -> "Candidates":
        """The first `top` of each row, by score unless other `keys` are given."""
        order = np.argsort(-(self.scores if keys is None else keys), axis=1, kind="stable")[:, :top]
        picked = np.arange(len(order))[:, None], order
        reasons = {name: values[picked] for name, values in self.reasons.items()}
        return Candidates(self.columns[picked], self.scores[picked], reasons)


@dataclass(eq=False)
class Model:
    """A way to score the tags that a profile lacks. Fit it once; any place can then be asked."""

    settings: Settings = field(default_factory=Settings)
    seed: int = 0

    gives_probabilities = False

    def fit(self, corpus: Corpus) -> Self:
        return self.restore(corpus, self.learn(corpus))

    def learn(self, corpus: Corpus) -> dict[str, np.ndarray]:
        """The arrays that training yields: all that a saved model holds."""
        return {}

    def restore(self, corpus: Corpus, learned: dict[str, np.ndarray]) -> Self:
        self.corpus, self.learned = corpus, learned
        return self

    def candidates(self, place: Place | None, queries: Queries, top: int) -> Candidates:
        """Score at least `top` tags for each query, where the model has that many to offer."""
        raise NotImplementedError
