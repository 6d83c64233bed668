"""Users with the same tags and the same name or the same point: a chain's outlets, or one thing listed often.

This finds the copies of a single common tag, which the tags alone cannot tell from a local taste.
"""

import numpy as np
import pandas as pd

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.profiles import shared_profiles

_FEWEST_TWINS = 3
_FEWEST_ALONE = 30
# Neighbours often share so few tags, so such twins must be most of those who have their name or point.
_SHORT = 2


def find_twins(corpus: Corpus) -> list[pd.Series]:
    """For names and for points, a number for each set of twins, indexed by its users' rows."""
    users = corpus.users
    points = pd.Series(users["lat"].to_numpy() + 1j * users["lon"].to_numpy())
    names = users["name"].reset_index(drop=True)
    return [_twins(corpus, names, names != ""), _twins(corpus, points, points.notna())]


def _twins(corpus: Corpus, marks: pd.Series, is_known: pd.Series) -> pd.Series:
    shared = shared_profiles(corpus)
    usable = is_known.to_numpy()[shared.rows] & (np.bincount(shared.profile)[shared.profile] >= _FEWEST_TWINS)
    rows = shared.rows[usable]
    mark = pd.factorize(marks.iloc[rows])[0]
    sets = pd.factorize(mark * len(shared.lengths) + shared.profile[usable])[0]
    alike = np.bincount(sets)[sets]
    twins = pd.Series(sets, rows)

    def stand_out(bearers: np.ndarray) -> np.ndarray:
        least_share = np.where(corpus.tags_per_user[rows] > _SHORT, 0.1, 0.5)
        return (alike >= _FEWEST_TWINS) & (alike > least_share * bearers)

    if not stand_out(np.bincount(mark)[mark]).any():  # most corpora are spared a count of all their users
        return twins.iloc[:0]
    bearers = marks[is_known].value_counts(sort=False)
    twins = twins[stand_out(bearers[marks.iloc[rows]].to_numpy())]
    # Where most users share a town's centre, or a name such as "Apartment", sharing one says nothing.
    alone = np.count_nonzero(bearers == 1)
    is_personal = alone >= _FEWEST_ALONE and 2 * alone > bearers.sum() - len(twins)
    return twins if is_personal else twins.iloc[:0]
