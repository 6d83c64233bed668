"""The paper's profiler: candidates from the local tree, ranked by RankSVM."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from lsprof.compiled import run_in_threads
from lsprof.corpus.corpus import Corpus
from lsprof.errors import require_choice
from lsprof.folksonomy.locale import Locale
from lsprof.geo import Region, dense_places
from lsprof.profiling.examples import Split, hide_tags, rich_profile_size
from lsprof.profiling.model import NO_TAG, NOT_STORED, RECENT_PLACES_BYTES, Candidates, Model, Queries
from lsprof.profiling.proposals import FEATURES, RELATIONS, Proposals, propose
from lsprof.settings import BUILDERS, MEASURES, Settings
from lsprof.sized_cache import SizedCache

# The simple orders of the paper's Table 2, by the feature that each sorts on.
SIMPLE_RANKINGS = {"highest similarity": "Ssim", "popularity": "f(t)", "summed similarity": "Sumsim"}
RANKINGS = ("highest similarity", "frequency then similarity", "popularity", "summed similarity", "learned")

_TRAINING_PLACES = 12
TRAINING_ROUNDS = 4
_TRAINING_USERS = 1500
_PAIRS_PER_USER = 40
_CACHED_SIMILARITIES = 8_000_000

Example = tuple[Proposals, np.ndarray]  # with the grade of each candidate


def grades(columns: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """1 for a tag that the hidden profile lacks, 3 for one above that profile's median count, else 2."""
    return 1 + (hidden[columns] > 0) + (hidden[columns] > np.median(hidden[hidden > 0]))


@dataclass(eq=False)
class PaperModel(Model):
    """As published, so without shrinkage."""

    measure: str = "mconf"
    builder: str = "sc"

    def __post_init__(self) -> None:
        require_choice("measure", self.measure, MEASURES)
        require_choice("builder", self.builder, BUILDERS)
        self.settings = replace(self.settings, shrink=0)

    def restore(self, corpus: Corpus, learned: dict[str, np.ndarray]) -> Self:
        self._locales = SizedCache[Locale](RECENT_PLACES_BYTES)
        return super().restore(corpus, learned)

    def learn(self, corpus: Corpus) -> dict[str, np.ndarray]:
        random = np.random.default_rng(self.seed)
        return {"weights": fit_ranker(self.examples(corpus, random), random)}

    def check(self, learned: dict[str, np.ndarray]) -> None:
        if learned["weights"].shape != (len(FEATURES),):
            raise ValueError("its weights do not fit the features")

    def candidates(self, place: Region | None, queries: Queries, top: int) -> Candidates:
        return self.ranked(place, queries, ["learned"])["learned"]

    def ranked(
        self, place: Region | None, queries: Queries, rankings: Iterable[str]
    ) -> dict[str, Candidates]:
        """The same candidates, scored by each of some RANKINGS."""
        found: dict[int, Proposals] = {}
        for row in np.unique(queries.rows):
            # A stored user's labels shape the tree itself, so each such user needs a tree without them.
            without = [] if row == NOT_STORED else [self.corpus.users["user"].iloc[row]]
            positions = np.flatnonzero(queries.rows == row)
            locale = self._locales.get(
                (place, row), Locale, self.corpus, place, self.settings, without=without
            )
            found |= zip(positions, self._propose_all(locale, queries.seen[positions]), strict=True)
        shape = len(found), max((len(proposals.columns) for proposals in found.values()), default=0)
        columns, seeds, relations = (np.full(shape, NO_TAG) for _ in range(3))
        scores = {ranking: np.full(shape, -np.inf) for ranking in rankings}
        for position, proposals in found.items():
            filled = np.s_[position, : len(proposals.columns)]
            cells = queries.seen.indptr[position] + proposals.seeds
            columns[filled], relations[filled] = proposals.columns, proposals.relations
            seeds[filled] = queries.seen.indices[cells]
            for ranking, values in scores.items():
                values[filled] = self._score(ranking, proposals.features, queries.seen.data[cells])
        reasons = {"because": seeds, "relation": np.array(RELATIONS)[relations]}
        return {ranking: Candidates(columns, values, reasons) for ranking, values in scores.items()}

    def _score(self, ranking: str, features: np.ndarray, seed_counts: np.ndarray) -> np.ndarray:
        if ranking == "learned":
            return features @ self.learned["weights"]
        if ranking in SIMPLE_RANKINGS:
            return features[:, FEATURES.index(SIMPLE_RANKINGS[ranking])]
        # Similarity is at most 1, so it only orders the candidates of equally frequent seeds.
        return 2 * np.unique(seed_counts, return_inverse=True)[1] + features[:, FEATURES.index("Ssim")]

    def _propose_all(self, locale: Locale, seen: csr_array) -> Iterator[Proposals]:
        tree = locale.folksonomy(self.measure, self.builder)
        row_of = lru_cache(_CACHED_SIMILARITIES // len(tree))(
            lambda tag: locale.similarity_row(tag, self.measure)
        )
        for first, end in zip(seen.indptr, seen.indptr[1:], strict=False):
            yield propose(locale, tree, row_of, seen.indices[first:end], seen.data[first:end])

    def examples(self, corpus: Corpus, random: np.random.Generator) -> list[Example]:
        """Graded candidates for rich users of the densest places, who are left out of their trees."""
        groups = [
            (place, rows, hide_tags(corpus.counts[rows], random))
            for place, rows in self.training_groups(corpus, random)
        ]

        def examples_of(group: tuple[Region, np.ndarray, Split]) -> list[Example]:
            place, rows, (seen, hidden) = group
            locale = Locale(corpus, place, self.settings, without=corpus.users["user"].iloc[rows])
            found = zip(self._propose_all(locale, seen), hidden.toarray(), strict=True)
            return [(proposals, grades(proposals.columns, counts)) for proposals, counts in found]

        return [
            each for found in run_in_threads(examples_of, groups, "Training the ranker") for each in found
        ]

    def training_groups(
        self, corpus: Corpus, random: np.random.Generator
    ) -> Iterator[tuple[Region, np.ndarray]]:
        """Users to leave out together: at most a quarter of a place's rich users at a time."""
        places = rich_users_by_place(corpus, self.settings)
        for place, members in places.items():
            rows = random.permutation(members)
            wanted, group = rows[: _TRAINING_USERS // len(places)], -(-len(rows) // TRAINING_ROUNDS)
            for first in range(0, len(wanted), group):
                yield place, wanted[first : first + group]


def rich_users_by_place(corpus: Corpus, settings: Settings) -> dict[Region, np.ndarray]:
    """The densest places, each with the rows of its rich users."""
    is_rich = corpus.tags_per_user >= rich_profile_size(corpus)
    places = dense_places(corpus.positions, settings.band, _TRAINING_PLACES, among=is_rich)
    return {place: np.flatnonzero(is_rich & place.members(corpus.positions, settings)) for place in places}


def fit_ranker(examples: list[Example], random: np.random.Generator) -> np.ndarray:
    """RankSVM's weights, from the differences between better and worse candidates of the same user."""
    from sklearn.svm import LinearSVC

    parts = [np.empty((0, len(FEATURES)))]
    for proposals, grade in examples:
        hits = np.flatnonzero(grade > 1)
        better, worse = np.nonzero(grade[hits][:, None] > grade)
        kept = random.permutation(len(better))[:_PAIRS_PER_USER]
        parts.append(proposals.features[hits[better[kept]]] - proposals.features[worse[kept]])
    differences = np.concatenate(parts)
    if len(differences) < 2 * len(FEATURES):
        warnings.warn("Too few users to train a ranker: tags are ranked by summed similarity.", stacklevel=2)
        return np.eye(len(FEATURES))[FEATURES.index("Sumsim")]
    spread = np.maximum(np.sqrt((differences**2).mean(axis=0)), 1e-9)
    signs = np.resize([1, -1], len(differences))
    svm = LinearSVC(fit_intercept=False, dual=False).fit(differences / spread * signs[:, None], signs)
    return svm.coef_[0] / spread
