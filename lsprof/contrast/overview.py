"""A whole corpus at a glance: its most location-dependent tags, and how alike its main cities are."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lsprof import tables
from lsprof.arguments import whole_number
from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.differences import both_ways, find_differences
from lsprof.contrast.groups import Sample, users_per_tag
from lsprof.contrast.wording import no_difference
from lsprof.corpus.corpus import Corpus, require_corpus
from lsprof.corpus.units import counted_users
from lsprof.folksonomy.measures import COSINE, from_sums
from lsprof.geo import Region, dense_places
from lsprof.settings import Settings

MOST_PLACES = 100
USERS_PER_PLACE = 3000
TAGS_FOR_LIKENESS = 100
LEAST_RELIABILITY = 0.3


class Overview:
    """Every two of a corpus's densest places, compared on at most 3,000 users of each.

    Parameters
    ----------
    corpus : Corpus
    settings : Settings, optional
        Only the band matters.
    count : int
        The most places to take.

    Examples
    --------
    >>> import lsprof
    >>> "energy" in set(lsprof.Overview(lsprof.demo(), count=3).location_dependent_tags["tag"])
    True
    """

    def __init__(self, corpus: Corpus, settings: Settings | None = None, count: int = 12) -> None:
        require_corpus(corpus)
        settings = settings or corpus.settings
        count = min(whole_number("count", count), MOST_PLACES)
        self.places: Sequence[Region] = dense_places(corpus.positions, settings.band, count, MIN_USERS)
        group = corpus.positions.assign(self.places, settings)
        group = np.where(counted_users(corpus, group), group, -1)
        shuffled = pd.Series(group).sample(frac=1, random_state=0)
        rows = np.sort(shuffled[shuffled >= 0].groupby(shuffled).head(USERS_PER_PLACE).index)
        self._corpus, self._group = replace(corpus, labelers=None).select(rows), group[rows]
        self._settings = settings
        self._names = [place.name for place in self.places]

    def __repr__(self) -> str:
        return f"<Overview of {self._corpus.title}: {'; '.join(self._names)}>"

    def _repr_html_(self) -> str:
        return tables.to_html(f"The most local tags of {self._corpus.title}", self.location_dependent_tags)

    @property
    def nbytes(self) -> int:
        """About the memory that its sample of users takes, once indexed."""
        return 30 * self._corpus.counts.nnz + 200 * len(self._group)

    @property
    def differences(self) -> pd.DataFrame:
        """As `Comparison.differences`, but with a row for every two places that a pair differs between."""
        return self._search[0].copy()

    @cached_property
    def _search(self) -> tuple[pd.DataFrame, int]:
        return find_differences(self._corpus, self._group, self._names)

    @property
    def why_none(self) -> str:
        """The sentence to give where `differences` is empty."""
        if len(self.places) < 2:
            return "Nothing differs between places: this corpus has no two with five users each."
        sample = Sample(self._corpus, self._settings, list(self.places), None, self._group)
        return no_difference(sample, self._search[1], None)

    @property
    def location_dependent_tags(self) -> pd.DataFrame:
        """Tags by `shift`: the sum, over the `place_pairs` that they differ between, of their largest `low`.

        Each comes with its largest difference of all, in the columns of `Comparison.differences`.
        """
        ties = both_ways(self.differences)
        ties["places"] = [
            frozenset(pair) for pair in zip(ties["stronger_in"], ties["weaker_in"], strict=True)
        ]
        largest = ties.drop_duplicates(["tag", "places"]).groupby("tag")["low"]
        table = ties.drop_duplicates("tag")[
            ["tag", "partner", "stronger_in", "weaker_in", "difference", "relation"]
        ]
        table.insert(1, "shift", table["tag"].map(largest.sum()))
        table.insert(2, "place_pairs", table["tag"].map(largest.size()))
        return table.sort_values("shift", ascending=False, kind="stable", ignore_index=True)

    @property
    def likeness(self) -> pd.DataFrame:
        """Places by places, in clustered order: the correlation of their cosines among the commonest tags.

        A small place is noisy, and so would look unlike all others. Each is therefore split in two, and
        correlations are divided by how well its halves agree; where they hardly do, the value is missing.
        """
        return self._likeness.copy()

    @cached_property
    def _likeness(self) -> pd.DataFrame:
        from scipy.cluster.hierarchy import leaves_list, linkage

        count = len(self.places)
        if count < 2:
            return pd.DataFrame(1.0, index=self._names, columns=self._names)
        # A sum of logarithms prefers the tags that every place has to those that one place is full of.
        spread = np.log1p([users_per_tag(self._corpus, self._group == place) for place in range(count)]).sum(
            axis=0
        )
        carried = self._corpus.counts[:, np.argsort(-spread, kind="stable")[:TAGS_FOR_LIKENESS]].sign()
        half = 2 * self._group.astype(int) + np.random.default_rng(0).integers(2, size=len(self._group))
        cosines = pd.DataFrame({number: _cosines(carried[half == number]) for number in range(2 * count)})
        between = cosines.corr().to_numpy().reshape(count, 2, count, 2)
        own = between[:, 0, :, 1].diagonal()
        own = np.where(own >= LEAST_RELIABILITY, own, np.nan)
        values = (between.mean(axis=(1, 3)) / np.sqrt(np.outer(own, own))).clip(-1, 1)
        np.fill_diagonal(values, 1)
        distances = 1 - np.nan_to_num(values)[np.triu_indices(count, 1)]
        order = leaves_list(linkage(distances, "average", optimal_ordering=True))
        return pd.DataFrame(values, self._names, self._names).iloc[order, order]


def _cosines(carried: csr_array) -> np.ndarray:
    both = (carried.T @ carried.astype(float)).toarray()
    a, b = np.triu_indices(len(both), 1)
    return from_sums(COSINE, both[a, b], both[a, a], both[b, b], 1.0)
