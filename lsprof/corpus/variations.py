"""How often a profile is to be expected in a place, from the local users whose tags are close to it."""

from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.profiles import SharedProfiles, as_bits, count_bits

LEVEL = 1e-4  # repeats that are less likely than this are copies
# Unrelated users often share so few tags, so only a proven lack of longer profiles marks them as copies.
_SHORT = 2
# How many times its estimate a profile may reach, since tags are never quite independent.
_LEEWAY = 2
_ODDS_AT_A_LIMIT = 20
# However large the corpus, places differ: a profile's rate is never better known than from so many users.
_MOST_CERTAINTY = 100


class Repeats(NamedTuple):
    """One profile in one place. `elsewhere` is the count that the rest of the corpus vouches for."""

    profile: int
    place: int
    length: int
    users: int
    users_anywhere: int
    elsewhere: float


def predict_repeats(
    users: np.ndarray | int, elsewhere: np.ndarray | float, here: np.ndarray | float, there: np.ndarray | int
) -> tuple[np.ndarray, np.ndarray]:
    """The chance of so many repeats, and the users expected, if they go with a count seen `here` and `there`.

    This is the negative binomial prediction of one Poisson count from another. The first user is no repeat.
    """
    expected, shape = np.asarray(elsewhere * here / there), np.minimum(elsewhere, _MOST_CERTAINTY)
    return betainc(users - 1, shape, expected / (expected + shape)), expected


class Variations:
    """What the users whose tags are close to a profile say about its repeats."""

    def __init__(self, corpus: Corpus, shared: SharedProfiles, place: np.ndarray, among: np.ndarray) -> None:
        self._shared = shared
        self._place = place
        self._among = as_bits(among)
        self._members: dict[int, np.ndarray] = {}
        self._one_shorter: dict[int, np.ndarray] = {}
        self._lengths = corpus.tags_per_user
        lengths = self._lengths[among]
        self._by_length = np.bincount(lengths)
        # For each place, its users with 0, 1, 2 and more tags.
        classes = (place[among] + 1) * (_SHORT + 2) + np.minimum(lengths, _SHORT + 1)
        self._short = np.bincount(classes, minlength=(place.max() + 2) * (_SHORT + 2)).reshape(-1, _SHORT + 2)

    def account_for(self, repeats: Repeats) -> float:
        """All the users, if variations explain them; otherwise as many as are to be expected."""
        with_all, with_all_but_one = self._shared.variations(repeats.profile)
        here, there = self._split(with_all, repeats.place)
        supersets = here - repeats.users, there - (repeats.users_anywhere - repeats.users)
        near_here, near_there = self._split(with_all_but_one, repeats.place)
        if self._is_at_the_limit(repeats) and repeats.users <= _LEEWAY * near_here:
            return repeats.users
        by_supersets = self._from_short if repeats.length <= _SHORT else self._from_supersets
        chances, expected = zip(
            by_supersets(repeats, *supersets),
            predict_repeats(repeats.users, repeats.elsewhere, near_here, near_there + 1),
            self._from_independence(repeats, with_all_but_one, supersets[0], near_here),
            strict=True,
        )
        return repeats.users if max(chances) >= LEVEL else float(max(expected))

    def _is_at_the_limit(self, repeats: Repeats) -> bool:
        """Whether users could give no more tags, as in "pick three": a missing superset then says nothing."""
        return _odds_of_stopping(self._by_length, repeats) > _ODDS_AT_A_LIMIT

    def _split(self, users: np.ndarray, place: int) -> tuple[int, int]:
        """How many of a bit set of users are in a place, and how many outside it."""
        if place not in self._members:
            self._members[place] = as_bits(self._place == place) & self._among
        here = count_bits(users & self._members[place])
        return here, count_bits(users & self._among) - here

    def _from_supersets(self, repeats: Repeats, here: int, there: int) -> tuple[np.ndarray, np.ndarray]:
        usual = min(_odds_of_stopping(self._by_length, repeats), 1)
        return predict_repeats(repeats.users, repeats.elsewhere + usual, here, there + 1)

    def _from_independence(
        self, repeats: Repeats, with_all_but_one: np.ndarray, supersets: int, near_misses: int
    ) -> tuple[np.ndarray, float]:
        """Locally, having a profile's last tag should be as likely with no other tag as with some."""
        if repeats.length not in self._one_shorter:
            self._one_shorter[repeats.length] = as_bits(self._lengths == repeats.length - 1)
        subsets = self._split(with_all_but_one & self._one_shorter[repeats.length], repeats.place)[0]
        odds = (supersets + 1) / (near_misses - subsets + 1)
        certainty = max(min(subsets, supersets), 1)
        chance = predict_repeats(repeats.users, certainty, _LEEWAY * subsets * odds, certainty)[0]
        return chance, subsets * odds

    def _from_short(self, repeats: Repeats, here: int, there: int) -> tuple[float, float]:
        """The chance that so few of the local users with these tags would have any other."""
        if not self._by_length[repeats.length + 1 :].any():
            return 1.0, repeats.users
        usual = _odds_of_stopping(self._by_length, repeats)
        # In a thinly labelled place, every short profile is commoner.
        thinness = max(_odds_of_stopping(self._short[repeats.place + 1], repeats) / usual, 1)
        odds = thinness * (repeats.elsewhere + usual) / (there + 1)
        return betainc(repeats.users - 1, here + 1, 1 - 1 / (1 + _LEEWAY * odds)), here * odds


def _odds_of_stopping(by_length: np.ndarray, repeats: Repeats) -> float:
    """The other users with as many tags as this profile, for each user with more."""
    return (by_length[repeats.length] - repeats.users + 1) / (by_length[repeats.length + 1 :].sum() + 1)
