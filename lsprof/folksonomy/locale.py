"""A corpus as seen from one place."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsprof.arguments import as_list, whole_number
from lsprof.corpus.corpus import Corpus, require_corpus
from lsprof.corpus.index import carriers_of, index_of
from lsprof.folksonomy import builders
from lsprof.folksonomy.rows import LOCAL, Weighing, similarity_row
from lsprof.folksonomy.tree import Folksonomy
from lsprof.folksonomy.weighted import WeightedCorpus
from lsprof.geo import GLOBAL, PlaceLike, Region, nearest_place
from lsprof.settings import DEFAULT_BUILDER, Settings


class Evidence(NamedTuple):
    """How much of what a locale shows is local."""

    users_in_band: int
    weight_share: float  # of all users' weight, that of those in the band


class Locale:
    """A corpus with every user weighted by distance from one place.

    Parameters
    ----------
    corpus : Corpus
    at : str, (lat, lon), Region or None
        Any place: a town, "Texas", "barrio=Palermo", "Norway+Sweden". None or "global" weighs all alike.
    settings : Settings, optional
        By default, the corpus's own.
    without : str or iterable of str
        Users whose labels do not count.
    only : array of bool, optional
        A mask of the users who may count as local. The others still count globally.
    **changes
        Any of `band`, `alpha`, `decay` and `shrink`, over `settings`.

    Attributes
    ----------
    place : Region or None
    in_band, weights : ndarray
        For each user: whether they are in the place, and their zone-of-indifference weight.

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
        only: np.ndarray | None = None,
        **changes: float | str,
    ) -> None:
        require_corpus(corpus)
        self.corpus = corpus
        self.place = corpus.find_place(at)
        self.settings = replace(settings or corpus.settings, **changes)  # type: ignore[arg-type]
        self.in_band = corpus.positions.members(self.place, self.settings)
        self.weights = corpus.positions.weights(self.place, self.settings)
        counted = np.ones(len(corpus.users), bool)
        counted[[corpus.row(user) for user in as_list(without)]] = False
        if only is not None or not counted.all():
            kept = counted if only is None else counted & only
            self.in_band, self.weights = self.in_band & kept, self.weights * kept
        self.in_band.flags.writeable = self.weights.flags.writeable = False
        is_local = self.place is not None or only is not None
        self.weighted = WeightedCorpus(
            corpus, self.weights, self.in_band, counted, self.settings.shrink, is_local
        )
        self._trees: dict[tuple[str, str], Folksonomy] = {}

    def __repr__(self) -> str:
        return f"<Locale {self.name} on {self.corpus.title}: {self.in_band.sum():,} users in the band>"

    @property
    def name(self) -> str:
        if self.place is None:
            return "everywhere else" if self.weighted.is_local else GLOBAL
        return self.place.name

    @property
    def nbytes(self) -> int:
        """The memory that it holds at most, once one measure has been used."""
        return 5 * self.weights.nbytes + 2 * self.in_band.nbytes + 600 * len(self.corpus.tags)

    def evidence(self) -> Evidence:
        """How much of what this locale shows is local.

        Returns
        -------
        Evidence
            `users_in_band`, and their `weight_share`.
        """
        users = int(self.in_band.sum())
        return Evidence(users, users / float(self.weights.sum()) if users else 0.0)

    def describe_evidence(self) -> str:
        """`evidence` in words.

        Returns
        -------
        str
            A sentence, which offers another place where this one has no users.
        """
        users, share = self.evidence()
        if self.place is None:
            return f"All {users:,} users count in full."
        where = self.place.describe(self.settings)
        if users:
            counted = "1 user is" if users == 1 else f"{users:,} users are"
            return f"{counted} {where}, with {share:.0%} of the weight."
        nearest = self.nearest_place_with_data()
        return f"Nobody is {where}." + (f" The nearest place with data is {nearest}." if nearest else "")

    def nearest_place_with_data(self) -> Region | None:
        """The closest place that holds some users.

        Returns
        -------
        Region or None
            None for the global model.
        """
        return self.place and nearest_place(self.corpus.positions, self.place, self.settings)

    def similarity(self, first: str, second: str, measure: str = "mconf") -> float:
        """How alike two tags are here.

        Parameters
        ----------
        first, second : str
        measure : {"mconf", "cosine", "rbf", "pmi"}

        Returns
        -------
        float
            From 0 to 1.
        """
        columns = (self.corpus.tags.column(first), self.corpus.tags.column(second))
        rarer, commoner = sorted(columns, key=lambda column: self.corpus.users_per_tag[column])
        return float(self.similarity_row(rarer, measure)[commoner])

    def neighbours(self, tag: str, measure: str = "mconf", top: int = 10) -> pd.DataFrame:
        """The tags most similar to one here, of those that share a user with it.

        Parameters
        ----------
        tag : str
        measure : {"mconf", "cosine", "rbf", "pmi"}
        top : int
            The most to list.

        Returns
        -------
        DataFrame
            `tag` and `similarity`, the most similar first.
        """
        top = whole_number("top", top)
        column = self.corpus.tags.column(tag)
        row = self.similarity_row(column, measure)
        row[column] = 0
        best = np.argsort(-row, kind="stable")[:top]
        best = best[row[best] > self.weighing(measure).floor]
        return pd.DataFrame({"tag": [self.corpus.tags[other] for other in best], "similarity": row[best]})

    def folksonomy(self, measure: str = "mconf", builder: str = DEFAULT_BUILDER) -> Folksonomy:
        """The tree of all tags here, built once for each measure and builder.

        Parameters
        ----------
        measure : {"mconf", "cosine", "rbf", "pmi"}
            The similarity that is shown on each edge. It shapes only the paper's trees.
        builder : {"subsumption", "ms", "sc", "sc-exact"}
            How parents are chosen. All but the first are the paper's.

        Returns
        -------
        Folksonomy
        """
        if (measure, builder) not in self._trees:
            edges = builders.build(self.weighted, measure, builder)
            self._trees[measure, builder] = Folksonomy(self.weighted, self.name, measure, builder, edges)
        return self._trees[measure, builder]

    def carries(self, tag: str) -> np.ndarray:
        """Who carries a tag, wherever they are.

        Parameters
        ----------
        tag : str

        Returns
        -------
        ndarray of bool
            A mask of the corpus's users.
        """
        mask = np.zeros(len(self.corpus.users), bool)
        mask[carriers_of(index_of(self.corpus), self.corpus.tags.column(tag))] = True
        return mask

    def users_with(self, *tags: str) -> pd.DataFrame:
        """The users here who carry some tags.

        Parameters
        ----------
        *tags : str
            A user must have them all.

        Returns
        -------
        DataFrame
            Rows of `corpus.users` without positions, the named and richly tagged first.
        """
        among = np.logical_and.reduce([self.in_band, *map(self.carries, tags)])
        return self.corpus.search_users(limit=len(among), among=among).drop(columns=["lat", "lon"])

    def similarity_row(self, column: int, measure: str = "mconf") -> np.ndarray:
        """One vocabulary column's similarity to every column."""
        return similarity_row(index_of(self.corpus), self.weighing(measure), column)

    @cached_property
    def frequencies(self) -> np.ndarray:
        """Each tag's weighted frequency, by vocabulary column."""
        return self.weighted.totals.frequencies[index_of(self.corpus).slot_of, LOCAL]

    @cached_property
    def weighted_users(self) -> np.ndarray:
        """The summed weight of each tag's users, by vocabulary column."""
        return self.weighted.totals.users[index_of(self.corpus).slot_of, LOCAL]

    def weighing(self, measure: str) -> Weighing:
        """The sums that the kernels need for one measure."""
        return self.weighted.weighing(measure)
