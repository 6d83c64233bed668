"""What every prediction model takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from lsprof.corpus.corpus import Corpus
from lsprof.geo import Region
from lsprof.settings import Settings

NO_TAG = -1
NOT_STORED = -1
RECENT_PLACES_BYTES = 100_000_000

_USUAL_SETTINGS = Settings()


class Queries(NamedTuple):
    """Partly known profiles.

    Attributes
    ----------
    seen : csr_array
        Queries by the corpus's tags: the counts of the seen tags.
    rows : ndarray
        The corpus row whose labels each query must not use, or -1.
    known : ndarray
        The share of each profile that is seen, or NaN where that is not known.
    """

    seen: csr_array
    rows: np.ndarray
    known: np.ndarray

    @classmethod
    def of_strangers(cls, seen: csr_array, known: float | None = None) -> "Queries":
        """Queries of users who are not in the corpus."""
        return cls(seen, np.full(seen.shape[0], NOT_STORED), np.full(seen.shape[0], known, float))

    def take(self, positions: np.ndarray | slice) -> "Queries":
        """Some of the queries."""
        return Queries(self.seen[positions], self.rows[positions], self.known[positions])


class Points(NamedTuple):
    """A position for each query, in place of one region for all."""

    lat: np.ndarray
    lon: np.ndarray


@dataclass(frozen=True)
class Candidates:
    """Scored tags, with a row for each query.

    Attributes
    ----------
    columns : ndarray
        The tags' columns in the corpus, padded with -1.
    scores : ndarray
        Higher is likelier. Padded with -inf.
    reasons : dict of ndarray
        Further columns of the result, each of the same shape.
    """

    columns: np.ndarray
    scores: np.ndarray
    reasons: dict[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def of_all_tags(cls, scores: np.ndarray, seen: csr_array) -> "Candidates":
        """From a score for every query and tag, -inf where there is none. Seen tags are never candidates.

        Parameters
        ----------
        scores : ndarray
            Queries by tags.
        seen : csr_array
            The queries' seen tags.

        Returns
        -------
        Candidates
        """
        scores = np.where(seen.toarray() > 0, -np.inf, scores)
        return cls(np.where(scores > -np.inf, np.arange(seen.shape[1]), NO_TAG), scores)

    def best(self, top: int, keys: np.ndarray | None = None) -> "Candidates":
        """The first `top` of each row, by score unless other `keys` are given."""
        order = np.argsort(-(self.scores if keys is None else keys), axis=1, kind="stable")[:, :top]
        picked = np.arange(len(order))[:, None], order
        reasons = {name: values[picked] for name, values in self.reasons.items()}
        return Candidates(self.columns[picked], self.scores[picked], reasons)

    def only(self, kept: np.ndarray) -> "Candidates":
        """The same, with padding wherever `kept` is false."""
        columns, scores = np.where(kept, self.columns, NO_TAG), np.where(kept, self.scores, -np.inf)
        return Candidates(columns, scores, self.reasons)


@dataclass(eq=False)
class Model:
    """A way to score the tags that a profile lacks. Fit it once; any place can then be asked.

    A model of your own overrides `candidates`, and `learn` if it trains. After `fit`, it has the training
    data as `corpus`, and what `learn` returned as `learned`.

    Parameters
    ----------
    settings : Settings
    seed : int
    """

    settings: Settings = _USUAL_SETTINGS
    seed: int = 0

    gives_probabilities: ClassVar[bool] = False
    takes_points: ClassVar[bool] = False  # whether a place may also be `Points`

    def fit(self, corpus: Corpus) -> Self:
        """Train on a corpus, and take it as the evidence.

        Parameters
        ----------
        corpus : Corpus

        Returns
        -------
        Model
            Itself.
        """
        # The order of a matrix product's sums follows the number of threads, and training magnifies that.
        with threadpool_limits(1, "blas"):
            return self.restore(corpus, self.learn(corpus))

    def learn(self, corpus: Corpus) -> dict[str, np.ndarray]:
        """Train the ranker.

        Parameters
        ----------
        corpus : Corpus

        Returns
        -------
        dict of ndarray
            All that a saved model holds.
        """
        return {}

    def restore(self, corpus: Corpus, learned: dict[str, np.ndarray]) -> Self:
        """Take a corpus as the evidence, with a ranker that is already trained. Returns the model."""
        self.corpus, self.learned = corpus, learned
        return self

    @property
    def is_trained(self) -> bool:
        """False if there was nothing to learn, or too little to learn from."""
        return bool(self.learned)

    def check(self, learned: dict[str, np.ndarray]) -> None:
        """Raise ValueError or KeyError if arrays from a file are not such as `learn` returns."""

    def candidates(self, place: Region | None, queries: Queries, top: int) -> Candidates:
        """Score the tags that some profiles may lack.

        Parameters
        ----------
        place : Region or None
            Where the profiles are. None means no place.
        queries : Queries
        top : int
            Score at least so many tags for each query, where the model has that many to offer.

        Returns
        -------
        Candidates
        """
        raise NotImplementedError

    def choose(
        self,
        place: Region | None,
        queries: Queries,
        top: int,
        pick: Callable[[Candidates], Candidates],
        wanted: int = NO_TAG,
    ) -> Candidates:
        """What `pick` keeps of the candidates. A model may add reasons that are too costly for all.

        A model that gives probabilities also scores the `wanted` tag, however unlikely it is.
        """
        return pick(self.candidates(place, queries, top))
