"""Which users count as independent evidence for a place.

One host's 120 listings are one opinion, not 120. So a group counts once in each place, and so do the repeats
of a profile that chance does not explain.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from lsprof.corpus.copies import find_copies
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.twins import find_twins


class Units(NamedTuple):
    """Masks of users: those who count, and those set aside for their group, as twins or as copies."""

    counted: np.ndarray
    same_group: np.ndarray
    twins: np.ndarray
    copies: np.ndarray


_sets: WeakKeyDictionary[Corpus, list[pd.Series]] = WeakKeyDictionary()


def find_units(corpus: Corpus, place: np.ndarray) -> Units:
    """Sort the users of some places into those who count and those who repeat another.

    `place` holds each user's place as a number from 0, or -1 for a user who takes no part.
    """
    place = np.asarray(place, np.int64)
    groups, *sets_of_twins = _related_sets(corpus)
    same_group = _all_but_first(groups, place, np.ones(len(place), bool))
    twins = np.zeros(len(place), bool)
    for sets in sets_of_twins:
        twins |= _all_but_first(sets, place, ~same_group & ~twins)
    copies = find_copies(corpus, place, ~same_group & ~twins)
    counted = ~(same_group | twins | copies)
    return Units(*(users & (place >= 0) for users in (counted, same_group, twins, copies)))


def counted_users(corpus: Corpus, place: np.ndarray) -> np.ndarray:
    """The mask of users who count, as `find_units` gives it."""
    return find_units(corpus, place).counted


def _all_but_first(sets: pd.Series, place: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The mask of all but one user of each set in each place. `sets` numbers them, by row."""
    sets = sets[among[sets.index]]
    later = np.zeros(len(place), bool)
    later[sets.index] = pd.DataFrame({"set": sets, "place": place[sets.index]}).duplicated().to_numpy()
    return later


def _related_sets(corpus: Corpus) -> list[pd.Series]:
    """The corpus's groups and then its twins, found once."""
    if corpus not in _sets:
        _sets[corpus] = [_groups(corpus), *find_twins(corpus)]
    return _sets[corpus]


def _groups(corpus: Corpus) -> pd.Series:
    """Ordered by a hash of their ids, so that the first of a group is a fair draw, and always the same."""
    users = corpus.users[["user", "group"]].reset_index(drop=True)
    users = users[users["group"] != ""]
    users = users[users["group"].duplicated(keep=False)]
    users = users.iloc[np.argsort(pd.util.hash_array(users["user"].to_numpy(object)))]
    return pd.Series(pd.factorize(users["group"])[0], users.index)
