"""A corpus as seen from one place."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsprof.arguments import as_list, whole_number
from lsprof.corpus.corpus import Corpus, require_corpus
from lsprof.corpus.index import index_of
from lsprof.folksonomy import builders
from lsprof.folksonomy.measures import measure_code
from lsprof.folksonomy.rows import LOCAL, TagTotals, Weighing, similarity_row, tag_totals, weigh
from lsprof.folksonomy.tree import Folksonomy
from lsprof.geo.distance import miles_between, say_miles, unit_vectors
from lsprof.geo.hubs import nearest_hub
from lsprof.geo.place import Place, PlaceLike
from lsprof.geo.search import GLOBAL, find_place
from lsprof.geo.zone import zone_weights
from lsprof.settings import Settings


class Evidence(NamedTuple):
    """How much of what a locale shows is local."""

    users_in_band: int
    weight_share: float  # of all users' weight, that of those in the band


class Locale:
    """A corpus with every user weighted by distance from one place.

    Parameters
    ----------
    corpus : Corpus
    at : str, (lat, lon), Place or None
        The place. None or "global" gives every user weight 1.
    settings : Settings, optional
    without : str or iterable of str
        Users whose labels do not count.
    **changes
        Any of `band`, `alpha`, `decay` and `shrink`, over `settings`.

    Examples
    --------
    >>> import lsprof
    >>> houston = lsprof.Locale(lsprof.demo(), "Houston")
    >>> houston.similarity("energy", "oil") > houston.similarity("energy", "green")
    True
    """

    def __init__(
        self,
        corpus: Corpus,
        at: PlaceLike = None,
        settings: Settings | None = None,
        *,
        without: str | Iterable[str] = (),
        **changes: float | str,
    ) -> None:
        require_corpus(corpus)
        self.corpus = corpus
        self.place = find_place(at)
        self.settings = replace(settings or Settings(), **changes)  # type: ignore[arg-type]
        self._counted = np.ones(len(corpus.users), bool)
        self._counted[[corpus.row(user) for user in as_list(without)]] = False
        miles = self._miles()
        self.in_band = (miles <= self.settings.band) & self._counted
        self._weights = np.column_stack([zone_weights(miles, self.settings) * self._counted, self._counted])
        self._weighings: dict[int, Weighing] = {}
        self._trees: dict[tuple[str, str], Folksonomy] = {}

    def __repr__(self) -> str:
        return f"<Locale {self.name} on {self.corpus.title}: {self.in_band.sum():,} users in the band>"

    @property
    def name(self) -> str:
        return GLOBAL if self.place is None else self.place.name

    @property
    def weights(self) -> np.ndarray:
        """Each user's zone-of-indifference weight."""
        return self._weights[:, LOCAL]

    @property
    def nbytes(self) -> int:
        """The memory that it holds at most, once one measure has been used."""
        return 2 * self._weights.nbytes + 2 * self.in_band.nbytes + 400 * len(self.corpus.tags)

    def evidence(self) -> Evidence:
        users = int(self.in_band.sum())
        return Evidence(users, users / float(self.weights.sum()) if users else 0.0)

    def describe_evidence(self) -> str:
        """`evidence` in a sentence, which offers another place where this one has no users."""
        (users, share), band = self.evidence(), f"within {say_miles(self.settings.band)}"
        if users:
            counted = "1 user is" if users == 1 else f"{users:,} users are"
            return f"{counted} {band}, with {share:.0%} of the weight."
        return f"Nobody is {band}. The nearest place with data is {self.nearest_place_with_data()}."

    def nearest_place_with_data(self) -> Place | None:
        """The closest place whose band holds some users; None for the global model."""
        return self.place and nearest_hub(self.corpus.points, self.place, self.settings.band)

    def similarity(self, first: str, second: str, measure: str = "mconf") -> float:
        """The similarity of two tags here, from 0 to 1."""
        columns = (self.corpus.tags.column(first), self.corpus.tags.column(second))
        rarer, commoner = sorted(columns, key=lambda column: self.corpus.users_per_tag[column])
        return float(self.similarity_row(rarer, measure)[commoner])

    def neighbours(self, tag: str, measure: str = "mconf", top: int = 10) -> pd.DataFrame:
        """The tags most similar to `tag` here, of those that share a user with it: `tag`, `similarity`."""
        top = whole_number("top", top)
        column = self.corpus.tags.column(tag)
        row = self.similarity_row(column, measure)
        row[column] = 0
        best = np.argsort(-row, kind="stable")[:top]
        best = best[row[best] > self.weighing(measure).floor]
        return pd.DataFrame({"tag": [self.corpus.tags[other] for other in best], "similarity": row[best]})

    def folksonomy(self, measure: str = "mconf", builder: str = "sc") -> Folksonomy:
        """The tree of all tags here, built once for each measure and builder."""
        if (measure, builder) not in self._trees:
            edges = builders.build(index_of(self.corpus), self.weighing(measure), builder)
            tree = Folksonomy(self.corpus, self.name, measure, builder, edges, self._counted, self.in_band)
            self._trees[measure, builder] = tree
        return self._trees[measure, builder]

    def carries(self, tag: str) -> np.ndarray:
        """A mask of the corpus's users who carry the tag, wherever they are."""
        index, mask = index_of(self.corpus), np.zeros(len(self.corpus.users), bool)
        slot = index.slot_of[self.corpus.tags.column(tag)]
        mask[index.carriers["user"][index.slot_start[slot] : index.slot_start[slot + 1]]] = True
        return mask

    def users_with(self, *tags: str) -> pd.DataFrame:
        """The users in the band who carry every one of the tags, the named and richly tagged first."""
        among = np.logical_and.reduce([self.in_band, *map(self.carries, tags)])
        return self.corpus.search_users(limit=len(among), among=among).drop(columns=["lat", "lon"])

    def similarity_row(self, column: int, measure: str = "mconf") -> np.ndarray:
        """One vocabulary column's similarity to every column."""
        return similarity_row(index_of(self.corpus), self.weighing(measure), column)

    @cached_property
    def frequencies(self) -> np.ndarray:
        """Each tag's weighted frequency, by vocabulary column."""
        return self._totals.frequencies[index_of(self.corpus).slot_of, LOCAL]

    @cached_property
    def weighted_users(self) -> np.ndarray:
        """The summed weight of each tag's users, by vocabulary column."""
        return self._totals.users[index_of(self.corpus).slot_of, LOCAL]

    def weighing(self, measure: str) -> Weighing:
        code = measure_code(measure)
        if code not in self._weighings:
            index = index_of(self.corpus)
            self._weighings[code] = weigh(index, self._weights, self._totals, code, self.settings.shrink)
        return self._weighings[code]

    @cached_property
    def _totals(self) -> TagTotals:
        return tag_totals(index_of(self.corpus), self._weights)

    def _miles(self) -> np.ndarray:
        if self.place is None:
            return np.zeros(len(self.corpus.users))
        return miles_between(self.corpus.points, unit_vectors(self.place.lat, self.place.lon))
