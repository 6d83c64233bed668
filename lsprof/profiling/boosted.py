"""The default model: local and global evidence, ranked by gradient-boosted trees."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from lsprof.compiled import run_in_threads
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.index import index_of
from lsprof.folksonomy.rows import GLOBAL, LOCAL
from lsprof.geo.distance import EARTH_RADIUS_MILES, miles_between, unit_vectors
from lsprof.geo.hubs import grid_cells
from lsprof.geo.place import Place
from lsprof.geo.zone import zone_weights
from lsprof.profiling import forest
from lsprof.profiling.examples import SEEN_SHARE, hidden_counts, hide_tags, rich_profile_size
from lsprof.profiling.features import LIKELIHOOD, REASONS, SHORTLIST, describe, edge_words
from lsprof.profiling.model import NO_TAG, RECENT_PLACES_BYTES, Candidates, Model, Queries
from lsprof.profiling.witnesses import MOST_NEARBY, Witnesses, gather, preference
from lsprof.recent import Recent

_TRAINING_QUERIES = 5000
_TRAINING_PLACES = 300
_MOST_SPLITS_OF_A_USER = 8
_FEWEST_TRAINING_USERS = 30
_LEFT_OUT_SHARE = 0.2
# Most training queries show the paper's quarter of a profile; the rest teach it other sizes, and no place.
_SEEN_SHARES, _THEIR_CHANCES = (SEEN_SHARE, 0, 0.1, 0.5), (0.9, 0.02, 0.02, 0.06)
_PLACELESS_SHARE = 0.05
_LEAST_SHRINK = 0.01


class Panel:
    """A corpus's users, ready to be consulted about any place."""

    def __init__(self, corpus: Corpus, model: Model) -> None:
        self.corpus, self.settings, self.rich = corpus, model.settings, rich_profile_size(corpus)
        self.users = preference(corpus.tags_per_user, self.rich, model.seed)
        self.points = corpus.points[:, self.users].astype(np.float32, order="C")
        self.words = edge_words(corpus.tags[column] for column in index_of(corpus).column_of)

    def around(self, point: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """The users to consult about a point, the heaviest first, and their weights."""
        if point is None or self.settings.alpha == 0:
            return self.users, np.ones(len(self.users))
        users = self.users
        if len(users) > MOST_NEARBY:
            in_band = np.cos(min(self.settings.band / EARTH_RADIUS_MILES, np.pi))
            nearness = np.minimum(
                np.einsum("i,ij", point.astype(np.float32), self.points), np.float32(in_band)
            )
            users = users[nearness >= np.partition(nearness, -MOST_NEARBY)[-MOST_NEARBY]]
        weights = zone_weights(miles_between(self.corpus.points[:, users], point), self.settings)
        heaviest = np.argsort(-weights, kind="stable")[:MOST_NEARBY]
        return users[heaviest], weights[heaviest]

    def witnesses(self, users: np.ndarray, weights: np.ndarray, kept: np.ndarray | None = None) -> Witnesses:
        chosen = slice(None) if kept is None else kept[users]
        return gather(index_of(self.corpus), users[chosen], weights[chosen], self.rich)

    def describe(self, local: Witnesses, overall: Witnesses, queries: Queries, length: int) -> tuple:
        seen = (
            queries.seen.indptr.astype(int),
            queries.seen.indices.astype(int),
            queries.seen.data.astype(float),
        )
        shrink = max(self.settings.shrink, _LEAST_SHRINK)
        return describe(
            index_of(self.corpus), (local, overall), self.words, shrink, seen, queries.rows, length
        )


@dataclass(eq=False)
class BoostedModel(Model):
    """Scores are probabilities that a profile, of which about a quarter is known, has the tag."""

    gives_probabilities = True

    def learn(self, corpus: Corpus) -> dict[str, np.ndarray]:
        panel = Panel(corpus, self)
        rich = np.flatnonzero(corpus.tags_per_user >= panel.rich)
        if len(rich) >= _FEWEST_TRAINING_USERS:
            features, hits = map(np.concatenate, zip(*self._examples(panel, rich), strict=True))
            if hits.any() and not hits.all():
                return forest.grow(features, hits, self.seed)
        warnings.warn(
            "Too few users to train a ranker: scores are plain shares of similar users.", stacklevel=2
        )
        return {}

    def restore(self, corpus: Corpus, learned: dict[str, np.ndarray]) -> Self:
        self._panel, self._witnesses = Panel(corpus, self), Recent[Witnesses](RECENT_PLACES_BYTES)
        self._overall = self._panel.witnesses(*self._panel.around(None))
        return super().restore(corpus, learned)

    def candidates(self, place: Place | None, queries: Queries, top: int) -> Candidates:
        local = self._overall if place is None else self._witnesses.get(place, self._witnesses_at, place)
        length = max(SHORTLIST, min(top, len(self.corpus.tags)))
        columns, features, counts = self._panel.describe(local, self._overall, queries, length)
        chances = forest.probabilities(self.learned, features) if self.learned else features[..., LIKELIHOOD]
        here, anywhere = np.where(columns == NO_TAG, -np.inf, chances.astype(float))
        reasons = dict(zip(REASONS, np.moveaxis(counts, -1, 0), strict=True))
        relation = np.where(reasons.pop("is_broader"), "broader", "narrower")
        global_rank = np.argsort(np.argsort(-anywhere, axis=1, kind="stable"), axis=1) + 1
        reasons = {"because": reasons.pop("because"), "relation": relation, **reasons}
        return Candidates(columns, here, {**reasons, "global_score": anywhere, "global_rank": global_rank})

    def _witnesses_at(self, place: Place) -> Witnesses:
        return self._panel.witnesses(*self._panel.around(unit_vectors(place.lat, place.lon)))

    def _examples(self, panel: Panel, rich: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Features and hits for a sample of rich users, each at home and left out of the evidence.

        They are left out in groups. One at a time, a tag's popularity would drop by exactly one where the
        user has it, and the trees would learn to read that.
        """
        corpus, random = panel.corpus, np.random.default_rng(self.seed)
        rows = random.permutation(rich)
        cells, centres = grid_cells(corpus.points[:, rows], self.settings.band / 2)
        places = list(dict.fromkeys(cells))[:_TRAINING_PLACES]
        sampled = np.flatnonzero(np.isin(cells, places))[:_TRAINING_QUERIES]
        rows, cells = rows[sampled], cells[sampled]
        splits = min(round(_TRAINING_QUERIES / len(rows)), _MOST_SPLITS_OF_A_USER)
        # Groups are small beside the users of their own places, who are the evidence that matters most.
        groups = np.arange(len(rows)) % int(np.ceil(len(rows) / len(rich) / _LEFT_OUT_SHARE))
        kept = [~np.isin(np.arange(len(corpus.users)), rows[groups == group]) for group in np.unique(groups)]
        overall = [panel.witnesses(*panel.around(None), mask) for mask in kept]

        def examples_at(cell: int) -> list[tuple[np.ndarray, np.ndarray]]:
            around, random, found = (
                panel.around(centres[:, cell]),
                np.random.default_rng([self.seed, cell]),
                [],
            )
            for group in np.unique(groups[cells == cell]):
                asked = np.repeat(rows[(cells == cell) & (groups == group)], splits)
                shares = random.choice(_SEEN_SHARES, len(asked), p=_THEIR_CHANCES)
                seen, hidden = hide_tags(corpus.counts[asked], random, shares)
                local, queries = panel.witnesses(*around, kept[group]), Queries.of_strangers(seen)
                columns, features, _ = panel.describe(local, overall[group], queries, SHORTLIST)
                sides = np.where(random.random(len(asked)) < _PLACELESS_SHARE, GLOBAL, LOCAL)
                real = columns != NO_TAG
                found.append(
                    (features[sides, np.arange(len(asked))][real], hidden_counts(hidden, columns)[real] > 0)
                )
            return found

        for found in run_in_threads(examples_at, np.unique(cells), "Training the ranker"):
            yield from found
