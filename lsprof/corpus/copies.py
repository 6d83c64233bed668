"""The repeats of one profile in one place that chance does not explain.

A real local taste comes with variations: where many are "singer, actor", others are "singer, actor, dancer"
or "singer, model". Copies are a spike with nothing beside it. So repeats are chance if any of three things
accounts for them: the profile's frequency elsewhere, the local users who carry all its tags and more, or the
local users who carry all but one.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from lsprof import progress
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.profiles import SharedProfiles, shared_profiles

LEVEL = 1e-4
# A profile that nobody has elsewhere is credited with one user there, times this for each further tag.
_COINCIDENCE_PER_TAG = 1 / 3
# Unrelated users often share so few tags, so only a proven lack of longer profiles marks them as copies.
_SHORT = 2
# How many times its usual odds of standing alone a short profile may have in one place.
_LEEWAY = 2


class Repeats(NamedTuple):
    """One profile in one place. `elsewhere` counts its users in the rest of the corpus."""

    profile: int
    place: int
    length: int
    users: int
    elsewhere: float


def find_copies(corpus: Corpus, place: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The mask of users to set aside, of those `among`. Users at place -1 serve only as evidence."""
    shared, copies = shared_profiles(corpus), np.zeros(len(place), bool)
    rows, profile = shared.rows[among[shared.rows]], shared.profile[among[shared.rows]]
    totals = np.bincount(profile, minlength=len(shared.lengths))
    sizes = np.bincount(place[among] + 1)
    keys = profile * len(sizes) + place[rows] + 1
    distinct, users = np.unique(keys[place[rows] >= 0], return_counts=True)
    profiles, places = np.divmod(distinct[users > 1], max(len(sizes), 1))
    users, lengths = users[users > 1], shared.lengths[profiles]

    # A chain's outlets elsewhere do not account for its outlets here.
    elsewhere = np.where(shared.is_template[profiles], 0, totals[profiles] - users)
    elsewhere = elsewhere + _COINCIDENCE_PER_TAG ** np.minimum(lengths - 1.0, 100)
    others_here = sizes[places] - users
    others_elsewhere = sizes.sum() - sizes[places] - (totals[profiles] - users)
    chance, expected = _predict(users, elsewhere, others_here + 1, others_elsewhere + 1)
    suspects = np.flatnonzero(chance < LEVEL)
    if not len(suspects):
        return copies

    variations = _Variations(corpus, shared, place, among)
    order = np.argsort(keys, kind="stable")
    starts = np.searchsorted(keys[order], profiles[suspects] * len(sizes) + places[suspects])
    for number, (row, start) in enumerate(zip(suspects, starts, strict=True)):
        progress.report(number / len(suspects), "Looking for copies")
        repeats = Repeats(profiles[row], places[row] - 1, lengths[row], users[row], elsewhere[row])
        kept = max(1, round(max(expected[row], variations.account_for(repeats))))
        copies[rows[order[start + kept : start + repeats.users]]] = True
    return copies


def _predict(
    users: np.ndarray | int, elsewhere: np.ndarray | float, here: np.ndarray | int, there: np.ndarray | int
) -> tuple[np.ndarray, np.ndarray]:
    """The chance of so many repeats, and the users expected, if they go with a count seen `here` and `there`.

    This is the negative binomial prediction of one Poisson count from another. The first user is no repeat.
    """
    return betainc(users - 1, elsewhere, here / (here + there)), np.asarray(elsewhere * here / there)


class _Variations:
    """What the users whose tags are close to a profile say about its repeats."""

    def __init__(self, corpus: Corpus, shared: SharedProfiles, place: np.ndarray, among: np.ndarray) -> None:
        self._shared, self._place, self._among = shared, place, among
        lengths = corpus.tags_per_user[among]
        self._by_length = np.bincount(lengths)
        # For each place, its users with 0, 1, 2 and more tags.
        classes = (place[among] + 1) * (_SHORT + 2) + np.minimum(lengths, _SHORT + 1)
        self._short = np.bincount(classes, minlength=(place.max() + 2) * (_SHORT + 2)).reshape(-1, _SHORT + 2)

    def account_for(self, repeats: Repeats) -> float:
        """All the users, if variations explain them; otherwise as many as are to be expected."""
        by_supersets = self._from_short if repeats.length <= _SHORT else self._from_supersets
        most = 0.0
        for predict in (by_supersets, self._from_near_misses):
            chance, expected = predict(repeats)
            if chance >= LEVEL:
                return repeats.users
            most = max(most, float(expected))
        return most

    def _split(self, rows: np.ndarray, place: int) -> tuple[int, int]:
        places = self._place[rows[self._among[rows]]]
        here = np.count_nonzero(places == place)
        return here, len(places) - here

    def _from_near_misses(self, repeats: Repeats) -> tuple[np.ndarray, np.ndarray]:
        here, there = self._split(self._shared.near_misses(repeats.profile), repeats.place)
        return _predict(repeats.users, repeats.elsewhere, here, there + 1)

    def _from_supersets(self, repeats: Repeats) -> tuple[np.ndarray, np.ndarray]:
        here, there = self._split(self._shared.supersets(repeats.profile), repeats.place)
        usual = min(_odds_of_stopping(self._by_length, repeats), 1)
        return _predict(repeats.users, repeats.elsewhere + usual, here, there + 1)

    def _from_short(self, repeats: Repeats) -> tuple[float, float]:
        """The chance that so few of the local users with these tags would have any other."""
        if not self._by_length[repeats.length + 1 :].any():
            return 1.0, repeats.users
        here, there = self._split(self._shared.supersets(repeats.profile), repeats.place)
        usual = _odds_of_stopping(self._by_length, repeats)
        # In a thinly labelled place, every short profile is commoner.
        thinness = max(_odds_of_stopping(self._short[repeats.place + 1], repeats) / usual, 1)
        odds = thinness * (repeats.elsewhere + usual) / (there + 1)
        return betainc(repeats.users - 1, here + 1, 1 - 1 / (1 + _LEEWAY * odds)), here * odds


def _odds_of_stopping(by_length: np.ndarray, repeats: Repeats) -> float:
    """The other users with as many tags as this profile, for each user with more."""
    return (by_length[repeats.length] - repeats.users + 1) / (by_length[repeats.length + 1 :].sum() + 1)
