"""The paper's profiler: candidates from the local tree, 13 features and RankSVM."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lsprof.compiled import run_in_threads
from lsprof.corpus.corpus import Corpus
from lsprof.folksonomy.detours import ROOT
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.tree import Folksonomy
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.hubs import densest_places
from lsprof.geo.place import Place
from lsprof.profiling.examples import Split, hide_tags, rich_profile_size
from lsprof.profiling.model import NO_TAG, NOT_STORED, RECENT_PLACES_BYTES, Candidates, Model, Queries
from lsprof.recent import Recent

FEATURES = (
    *("f(s)", "f(t)", "fu(s)", "fu(t)"),
    *("Ssim", "Hsim", "Hfsim", "Sumsim", "Sw1", "Sw2"),
    *("pcnt", "scnt", "ccnt"),
)
RELATIONS = ("parent", "sibling", "child")
# The simple orders of the paper's Table 2, by the feature that each sorts on.
SIMPLE_RANKINGS = {"highest similarity": "Ssim", "popularity": "f(t)", "summed similarity": "Sumsim"}
RANKINGS = ("highest similarity", "frequency then similarity", "popularity", "summed similarity", "learned")

_TRAINING_PLACES = 12
_TRAINING_ROUNDS = 4
_TRAINING_USERS = 1500
_PAIRS_PER_USER = 40
_CACHED_SIMILARITIES = 8_000_000


class Proposals(NamedTuple):
    """One profile's candidates."""

    columns: np.ndarray
    features: np.ndarray
    seeds: np.ndarray  # positions among the seen tags
    relations: np.ndarray  # to the seed


def propose(
    locale: Locale,
    tree: Folksonomy,
    row_of: Callable[[int], np.ndarray],
    seen: np.ndarray,
    counts: np.ndarray,
) -> Proposals:
    """The parent, siblings and children of each seen tag, with the features of the paper's Table 1."""
    parents = tree.parents
    above = parents[seen][parents[seen] != ROOT]
    columns = np.setdiff1d(
        np.concatenate([above, *map(tree.child_columns, (*above, *seen)), above[:0]]), seen
    )
    if not len(columns):
        return Proposals(columns, np.empty((0, len(FEATURES))), columns, columns)
    parent_of_seen = parents[seen][:, None]
    related = np.stack(
        [
            parent_of_seen == columns,
            (parent_of_seen == parents[columns]) & (parent_of_seen != ROOT),
            seen[:, None] == parents[columns],
        ]
    )
    similarity = np.stack([row_of(column)[columns] for column in seen])
    seeds, each = np.where(related.any(axis=0), similarity, -1).argmax(axis=0), np.arange(len(columns))
    frequency, users = locale.frequencies, locale.weighted_users
    features = np.column_stack(
        [
            *np.log1p([frequency[seen[seeds]], frequency[columns], users[seen[seeds]], users[columns]]),
            similarity[seeds, each],
            similarity.max(axis=0),
            (similarity * np.log1p(counts)[:, None]).max(axis=0),
            similarity.sum(axis=0),
            np.log1p(frequency[seen]) @ similarity,
            np.log1p(users[seen]) @ similarity,
            *related.sum(axis=1),
        ]
    )
    return Proposals(columns, features, seeds, related[:, seeds, each].argmax(axis=0))


def grades(columns: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """1 for a tag that the hidden profile lacks, 3 for one above that profile's median count, else 2."""
    return 1 + (hidden[columns] > 0) + (hidden[columns] > np.median(hidden[hidden > 0]))


@dataclass(eq=False)
class PaperModel(Model):
    """As published, so without shrinkage. `ranking` swaps the learned order for one of Table 2's."""

    measure: str = "mconf"
    builder: str = "sc"
    ranking: str = "learned"

    def __post_init__(self) -> None:
        self.settings = replace(self.settings, shrink=0)
        self._locales = Recent[Locale](RECENT_PLACES_BYTES)

    def learn(self, corpus: Corpus) -> dict[str, np.ndarray]:
        from sklearn.svm import LinearSVC

        weights = np.eye(len(FEATURES))[FEATURES.index(SIMPLE_RANKINGS.get(self.ranking, "Sumsim"))]
        if self.ranking != "learned":
            return {"weights": weights}
        differences = np.concatenate([np.empty((0, len(FEATURES))), *self._differences(corpus)])
        if len(differences) < 2 * len(FEATURES):
            warnings.warn(
                "Too few users to train a ranker: tags are ranked by summed similarity.", stacklevel=2
            )
            return {"weights": weights}
        spread = np.maximum(np.sqrt((differences**2).mean(axis=0)), 1e-9)
        signs = np.resize([1, -1], len(differences))
        svm = LinearSVC(fit_intercept=False, dual=False).fit(differences / spread * signs[:, None], signs)
        return {"weights": svm.coef_[0] / spread}

    def candidates(self, place: Place | None, queries: Queries, top: int) -> Candidates:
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
        scores = np.full(shape, -np.inf)
        for position, proposals in found.items():
            first, filled = queries.seen.indptr[position], np.s_[position, : len(proposals.columns)]
            columns[filled], relations[filled] = proposals.columns, proposals.relations
            seeds[filled] = queries.seen.indices[first + proposals.seeds]
            scores[filled] = self._score(proposals, queries.seen.data[first + proposals.seeds])
        return Candidates(columns, scores, {"because": seeds, "relation": np.array(RELATIONS)[relations]})

    def _score(self, proposals: Proposals, seed_counts: np.ndarray) -> np.ndarray:
        if self.ranking == "frequency then similarity":
            # Similarity is at most 1, so it only orders the candidates of equally frequent seeds.
            steps = np.unique(seed_counts, return_inverse=True)[1]
            return 2 * steps + proposals.features[:, FEATURES.index("Ssim")]
        return proposals.features @ self.learned["weights"]

    def _propose_all(self, locale: Locale, seen: csr_array) -> Iterator[Proposals]:
        tree = locale.folksonomy(self.measure, self.builder)
        row_of = lru_cache(_CACHED_SIMILARITIES // len(tree))(
            lambda tag: locale.similarity_row(tag, self.measure)
        )
        for first, end in zip(seen.indptr, seen.indptr[1:], strict=False):
            yield propose(locale, tree, row_of, seen.indices[first:end], seen.data[first:end])

    def _differences(self, corpus: Corpus) -> Iterator[np.ndarray]:
        """Feature differences between better and worse candidates of the same user."""
        random = np.random.default_rng(self.seed)
        groups = [
            (place, rows, hide_tags(corpus.counts[rows], random))
            for place, rows in self._training_groups(corpus, random)
        ]

        def propose_for(group: tuple[Place, np.ndarray, Split]) -> list[Proposals]:
            locale = Locale(corpus, group[0], self.settings, without=corpus.users["user"].iloc[group[1]])
            return list(self._propose_all(locale, group[2].seen))

        for (*_, split), found in zip(
            groups, run_in_threads(propose_for, groups, "Training the ranker"), strict=True
        ):
            for proposals, hidden in zip(found, split.hidden.toarray(), strict=True):
                grade = grades(proposals.columns, hidden)
                hits = np.flatnonzero(grade > 1)
                better, worse = np.nonzero(grade[hits][:, None] > grade)
                kept = random.permutation(len(better))[:_PAIRS_PER_USER]
                yield proposals.features[hits[better[kept]]] - proposals.features[worse[kept]]

    def _training_groups(
        self, corpus: Corpus, random: np.random.Generator
    ) -> Iterator[tuple[Place, np.ndarray]]:
        """Users to leave out together: at most a quarter of a place's rich users at a time."""
        rich = np.flatnonzero(corpus.tags_per_user >= rich_profile_size(corpus))
        points, band = corpus.points[:, rich], self.settings.band
        places = densest_places(points, band, _TRAINING_PLACES)
        for place in places:
            near = random.permutation(rich[miles_between(points, unit_vectors(place.lat, place.lon)) <= band])
            wanted, group = near[: _TRAINING_USERS // len(places)], -(-len(near) // _TRAINING_ROUNDS)
            for first in range(0, len(wanted), group):
                yield place, wanted[first : first + group]
