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
    return [_twins(corpus, marks) for marks in (users["name"].replace("", None), points)]


def _twins(corpus: Corpus, marks: pd.Series) -> pd.Series:
    shared = shared_profiles(corpus)
    mark, distinct = pd.factorize(marks.iloc[shared.rows])
    table = pd.DataFrame({"mark": mark, "key": mark * len(shared.lengths) + shared.profile}, shared.rows)
    table = table[(mark >= 0) & (np.bincount(mark + 1)[mark + 1] >= _FEWEST_TWINS)]
    alike = table.groupby("key")["key"].transform("size")
    if not (alike >= _FEWEST_TWINS).any():
        return table["key"].iloc[:0]
    bearers = marks.value_counts()
    share = alike / bearers[distinct].to_numpy()[table["mark"]]
    least_share = np.where(corpus.tags_per_user[table.index] > _SHORT, 0.1, 0.5)
    twins = table[(alike >= _FEWEST_TWINS) & (share > least_share)]
    # Where most users share a town's centre, or a name such as "Apartment", sharing one says nothing.
    alone = np.count_nonzero(bearers == 1)
    is_personal = alone >= _FEWEST_ALONE and 2 * alone > bearers.sum() - len(twins)
    return twins["key"] if is_personal else twins["key"].iloc[:0]
