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


class Units(NamedTuple):
    """Masks of users: those who count, and those set aside for their group or as copies."""

    counted: np.ndarray
    same_group: np.ndarray
    copies: np.ndarray


_members: WeakKeyDictionary[Corpus, tuple[np.ndarray, np.ndarray]] = WeakKeyDictionary()


def find_units(corpus: Corpus, place: np.ndarray) -> Units:
    """Sort the users of some places into those who count and those who repeat another.

    `place` holds each user's place as a number from 0, or -1 for a user who takes no part.
    """
    place = np.asarray(place, np.int64)
    same_group = _later_in_group(corpus, place)
    copies = find_copies(corpus, place, ~same_group)
    same_group &= place >= 0
    return Units((place >= 0) & ~same_group & ~copies, same_group, copies)


def counted_users(corpus: Corpus, place: np.ndarray) -> np.ndarray:
    """The mask of users who count, as `find_units` gives it."""
    return find_units(corpus, place).counted


def _later_in_group(corpus: Corpus, place: np.ndarray) -> np.ndarray:
    """All but one user of each group in each place."""
    rows, groups = _group_members(corpus)
    later = np.zeros(len(place), bool)
    later[rows] = pd.Index(groups * (place.max(initial=0) + 2) + place[rows] + 1).duplicated()
    return later


def _group_members(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The rows of users who share a group, and their groups as numbers.

    They are in the order of a hash of their ids: the first of a group is a fair draw, and always the same.
    """
    if corpus not in _members:
        users = corpus.users.reindex(columns=["user", "group"], fill_value="").reset_index(drop=True)
        users = users[users["group"] != ""]
        users = users[users["group"].duplicated(keep=False)]
        users = users.iloc[np.argsort(pd.util.hash_array(users["user"].to_numpy(object)))]
        _members[corpus] = users.index.to_numpy(), pd.factorize(users["group"])[0]
    return _members[corpus]
