"""A whole corpus at a glance: its most location-dependent tags, and how alike its main cities are."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.differences import find_differences
from lsprof.contrast.groups import assign_users, users_per_tag
from lsprof.corpus.corpus import Corpus
from lsprof.folksonomy.measures import COSINE, from_sums
from lsprof.geo.hubs import densest_places
from lsprof.geo.place import Place
from lsprof.settings import Settings

USERS_PER_PLACE = 3000
TAGS_FOR_LIKENESS = 100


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
        band = (settings or Settings()).band
        self.places: Sequence[Place] = densest_places(corpus.points, band, min(count, 100), MIN_USERS)
        group = assign_users(corpus, self.places, band)
        shuffled = pd.Series(group).sample(frac=1, random_state=0)
        rows = np.sort(shuffled[shuffled >= 0].groupby(shuffled).head(USERS_PER_PLACE).index)
        self._corpus, self._group = corpus.select(rows), group[rows]
        self._names = [place.name for place in self.places]

    @cached_property
    def differences(self) -> pd.DataFrame:
        """As `Comparison.differences`, but with a row for every two places that a pair differs between."""
        return find_differences(self._corpus, self._group, self._names)[0]

    @cached_property
    def location_dependent_tags(self) -> pd.DataFrame:
        """Tags by the number of `place_pairs` that they differ between, with the largest difference."""
        ties = both_ways(self.differences)
        ties["places"] = [
            frozenset(pair) for pair in zip(ties["stronger_in"], ties["weaker_in"], strict=True)
        ]
        table = ties.drop_duplicates("tag")[["tag", "partner", "stronger_in", "weaker_in", "difference"]]
        table.insert(1, "place_pairs", table["tag"].map(ties.groupby("tag")["places"].nunique()))
        return table.sort_values(["place_pairs", "difference"], ascending=False, ignore_index=True)

    @cached_property
    def likeness(self) -> pd.DataFrame:
        """Places by places, in clustered order: the correlation of their cosines among the commonest tags."""
        from scipy.cluster.hierarchy import leaves_list, linkage

        masks = [self._group == position for position in range(len(self.places))]
        if len(masks) < 2:
            return pd.DataFrame(1.0, index=self._names, columns=self._names)
        # A sum of logarithms prefers the tags that every place has to those that one place is full of.
        spread = sum(np.log1p(users_per_tag(self._corpus, mask)) for mask in masks)
        carried = (self._corpus.counts[:, np.argsort(-spread, kind="stable")[:TAGS_FOR_LIKENESS]] > 0).astype(
            float
        )
        a, b = np.triu_indices(carried.shape[1], 1)
        cosines = {}
        for name, mask in zip(self._names, masks, strict=True):
            both = (carried[mask].T @ carried[mask]).toarray()
            cosines[name] = from_sums(COSINE, both[a, b], both[a, a], both[b, b], 1.0)
        table = pd.DataFrame(cosines).corr()
        distances = (1 - table.fillna(0).to_numpy()[np.triu_indices(len(table), 1)]).clip(0)
        order = leaves_list(linkage(distances, "average", optimal_ordering=True))
        return table.iloc[order, order]


def both_ways(differences: pd.DataFrame) -> pd.DataFrame:
    """Each difference twice, as `tag` and `partner` in either order, the largest first."""
    turns = ({"tag_a": "tag", "tag_b": "partner"}, {"tag_b": "tag", "tag_a": "partner"})
    ties = pd.concat([differences.rename(columns=names) for names in turns])
    return ties.sort_index(kind="stable").reset_index(drop=True)
