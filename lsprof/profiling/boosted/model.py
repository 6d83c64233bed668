"""The default model: one network ranks by evidence from anywhere, and a second corrects it for the place."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from lsprof.compiled import run_in_threads
from lsprof.corpus.corpus import Corpus
from lsprof.geo import Place, Region
from lsprof.profiling.boosted import network, reasons
from lsprof.profiling.boosted.evidence import Evidence, evidence_of
from lsprof.profiling.boosted.features import Shares, global_features, local_features, stacked
from lsprof.profiling.boosted.lengths import expected_hidden
from lsprof.profiling.boosted.neighbours import area, circles
from lsprof.profiling.boosted.sampling import Zones
from lsprof.profiling.boosted.shortlist import Shortlist, Where
from lsprof.profiling.boosted.training import draw_examples
from lsprof.profiling.examples import hidden_counts
from lsprof.profiling.homes import homes_in, in_groups
from lsprof.profiling.model import NO_TAG, RECENT_PLACES_BYTES, Candidates, Model, Points, Queries
from lsprof.sized_cache import SizedCache

SHORTLIST = 32
GLOBAL_FEATURES, LOCAL_FEATURES = 45, 21

_FEWEST_TRAINING_USERS = 30
_QUERIES_AT_ONCE = 128
# Of a training query's misses, the first so many are all kept, and fewer and fewer of the rest.
_MISSES_KEPT = 8
_LEAST_SHRINK = 0.01
# The fewer users there are to learn from, the smoother the ranker must be.
_WEIGHT_DECAY, _USERS_THAT_DOUBLE_DECAY = 0.05, 3000
_LENGTHS = "users by length"


class Described(NamedTuple):
    batch: Shortlist
    shares: Shares
    features: np.ndarray  # by query, feature and candidate; the global ones first


@dataclass(eq=False)
class BoostedModel(Model):
    """Scores are the chance that a profile has the tag, given the share of it that is known."""

    gives_probabilities = True
    takes_points = True

    @property
    def evidence(self) -> Evidence:
        return evidence_of(self.corpus)

    def restore(self, corpus: Corpus, learned: dict[str, np.ndarray]) -> Self:
        evidence_of(corpus)
        self._areas = SizedCache[Zones](RECENT_PLACES_BYTES)
        return super().restore(corpus, learned)

    def learn(self, corpus: Corpus) -> dict[str, np.ndarray]:
        learned = {_LENGTHS: np.bincount(corpus.tags_per_user)}
        if learned[_LENGTHS][2:].sum() >= _FEWEST_TRAINING_USERS:
            rows = self.restore(corpus, learned)._training_rows()
            if rows.hits.any() and not rows.hits.all():
                decay = _WEIGHT_DECAY * min(1 + _USERS_THAT_DOUBLE_DECAY / len(corpus.users), 20)
                return learned | network.train_stages(rows, GLOBAL_FEATURES, decay, self.seed)
        warnings.warn(
            "Too few users to train a ranker: scores are plain shares of similar users.", stacklevel=2
        )
        return learned

    @property
    def is_trained(self) -> bool:
        return len(self.learned) > 1

    def check(self, learned: dict[str, np.ndarray]) -> None:
        lengths = learned[_LENGTHS]
        if lengths.ndim != 1 or lengths.dtype.kind != "i" or lengths.min() < 0 or not lengths.any():
            raise ValueError("its lengths of profiles are not counts")
        if len(learned) > 1:
            network.check(learned, (GLOBAL_FEATURES, GLOBAL_FEATURES + LOCAL_FEATURES))

    def candidates(self, place: Region | Points | None, queries: Queries, top: int) -> Candidates:
        described = self.describe(self._where(place, queries), queries, self._size(top))
        return Candidates(described.batch.columns, self._chances(described)[-1])

    def choose(
        self,
        place: Region | Points | None,
        queries: Queries,
        top: int,
        pick: Callable[[Candidates], Candidates],
        wanted: int = NO_TAG,
    ) -> Candidates:
        where = self._where(place, queries)
        described = self.describe(where, queries, self._size(top), wanted)
        chances = self._chances(described)
        cheap = {
            "because": reasons.seen_tag_behind(described.batch, described.shares),
            "global_score": chances[0],
            "global_rank": np.argsort(np.argsort(-chances[0], axis=1, kind="stable"), axis=1) + 1,
        }
        best = pick(Candidates(described.batch.columns, chances[-1], cheap))
        found = reasons.with_counts(self.evidence, where, queries.rows, best)
        return Candidates(best.columns, best.scores, found)

    def support(
        self, place: Region | None, queries: Queries, because: np.ndarray, columns: np.ndarray
    ) -> dict:
        """Exact counts, as in the reasons, for any pairs of tags. Both arrays have a row for each query."""
        return reasons.count_support(
            self.evidence, self._where(place, queries), queries.rows, because, columns
        )

    def describe(
        self, where: Where | None, queries: Queries, size: int, wanted: np.ndarray | int = NO_TAG
    ) -> Described:
        """Each query's candidates, and their features."""
        expected = expected_hidden(self.learned[_LENGTHS], np.diff(queries.seen.indptr), queries.known)
        where, wanted = where if self.settings.alpha else None, np.broadcast_to(wanted, len(queries.rows))
        batch = Shortlist(self.evidence, queries, expected, where, self.settings, size, wanted)
        shares = Shares(batch)
        features = global_features(batch, shares)
        if batch.local is not None:
            shrink = max(self.settings.shrink, _LEAST_SHRINK)
            features |= local_features(batch, batch.local, shares, features, shrink)
        return Described(batch, shares, stacked(features, batch))

    def _size(self, top: int) -> int:
        return min(max(SHORTLIST, top), len(self.corpus.tags))

    def _where(self, place: Region | Points | None, queries: Queries) -> Where | None:
        if isinstance(place, Place | Points):
            return circles(place, self.settings, len(queries.rows))
        if place is None:
            return None
        zones = self._areas.get(place, area, place, self.corpus, self.evidence.rows, self.settings)
        return zones, np.zeros(len(queries.rows), int)

    def _chances(self, described: Described) -> np.ndarray:
        """The candidates' chances without regard to place and then, if there is one, with it."""
        batch = described.batch
        if self.is_trained:
            chances = expit(network.staged_log_odds(self.learned, described.features).astype(float))
        else:
            chances = _plain_chances(described, max(self.settings.shrink, _LEAST_SHRINK))
        return np.where(batch.columns == NO_TAG, -np.inf, chances)

    def _training_rows(self) -> network.Rows:
        """Each user is at home, and is left out of their own evidence."""
        examples = draw_examples(self.corpus, np.random.default_rng(self.seed))
        homes = homes_in(self.corpus.positions, examples.queries.rows)

        def rows_of(group: tuple[Region | Points | None, np.ndarray]) -> tuple[np.ndarray, ...]:
            place, part = group
            queries = examples.queries.take(part)
            described = self.describe(
                self._where(place, queries), queries, self._size(0), examples.wanted[part]
            )
            columns = described.batch.columns
            hits = hidden_counts(examples.hidden[part], columns) > 0
            chances = np.where(hits, 1, np.minimum(_MISSES_KEPT / np.arange(1, columns.shape[1] + 1), 1))
            lots = np.random.default_rng([self.seed, part[0]]).random(columns.shape)
            kept = (columns != NO_TAG) & (lots < chances)
            features = described.features.transpose(0, 2, 1)[kept]
            # With no place, every local feature is 0.
            missing = GLOBAL_FEATURES + LOCAL_FEATURES - features.shape[1]
            return np.pad(features, ((0, 0), (0, missing))), hits[kept], 1 / chances[kept]

        found = run_in_threads(rows_of, in_groups(homes, True, _QUERIES_AT_ONCE), "Counting evidence")
        return network.Rows(*map(np.concatenate, zip(*found, strict=True)))


def _plain_chances(described: Described, shrink: float) -> np.ndarray:
    """With no ranker: the share of similar users who have a tag, given that it is not among those seen."""
    batch, shares = described.batch, [described.shares.votes["broad"]]
    if batch.local is not None:
        shares.append(batch.pooled(batch.local).share("broad", shares[0], shrink))
    has, known = np.array(shares, float), batch.known[:, None]
    return has * (1 - known) / (1 - has * known)
