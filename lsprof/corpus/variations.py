"""How often a profile is to be expected in a place, from the local users whose tags are close to it."""

from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.profiles import SharedProfiles, as_bits, count_bits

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


def chance_of_repeats(
    users: np.ndarray | float, expected: np.ndarray | float, evidence: np.ndarray | float
) -> np.ndarray:
    """The chance of so many users, where the number `expected` was estimated from `evidence` others.

    This is the negative binomial prediction of one Poisson count from another. The first user is no repeat.
    """
    shape = np.minimum(evidence, _MOST_CERTAINTY)
    return betainc(np.subtract(users, 1), shape, expected / (shape + expected))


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

    def chance_of(self, repeats: Repeats) -> float:
        """The chance of so many repeats, by the most generous of several estimates."""
        with_all, with_all_but_one, with_all_but_two = self._shared.variations(repeats.profile)
        here, there = self._split(with_all, repeats.place)
        supersets = here - repeats.users, there - (repeats.users_anywhere - repeats.users)
        near_here, near_there = self._split(with_all_but_one, repeats.place)
        by_supersets = self._from_short if repeats.length <= _SHORT else self._from_supersets
        chances = [
            by_supersets(repeats, *supersets),
            _in_proportion(repeats.users, repeats.elsewhere, near_here, near_there),
            self._from_independence(repeats, with_all_but_one, supersets[0], near_here),
        ]
        # Where users could give no more tags, as in "pick three", a missing superset says nothing.
        if _odds_of_stopping(self._by_length, repeats) > _ODDS_AT_A_LIMIT:
            chances.append(_from_swaps(repeats, near_here, self._split(with_all_but_two, repeats.place)[0]))
        return max(chances)

    def _split(self, users: np.ndarray, place: int) -> tuple[int, int]:
        """How many of a bit set of users are in a place, and how many outside it."""
        if place not in self._members:
            self._members[place] = as_bits(self._place == place) & self._among
        here = count_bits(users & self._members[place])
        return here, count_bits(users & self._among) - here

    def _from_supersets(self, repeats: Repeats, here: int, there: int) -> float:
        usual = min(_odds_of_stopping(self._by_length, repeats), 1)
        return _in_proportion(repeats.users, repeats.elsewhere + usual, here, there)

    def _from_independence(
        self, repeats: Repeats, with_all_but_one: np.ndarray, supersets: int, near_misses: int
    ) -> float:
        """Locally, having a profile's last tag should be as likely with no other tag as with some."""
        if repeats.length not in self._one_shorter:
            self._one_shorter[repeats.length] = as_bits(self._lengths == repeats.length - 1)
        subsets = self._split(with_all_but_one & self._one_shorter[repeats.length], repeats.place)[0]
        odds = (supersets + 1) / (near_misses - subsets + 1)
        return float(
            chance_of_repeats(repeats.users, _LEEWAY * subsets * odds, max(min(subsets, supersets), 1))
        )

    def _from_short(self, repeats: Repeats, here: int, there: int) -> float:
        """The chance that so few of the local users with these tags would have any other."""
        usual = _odds_of_stopping(self._by_length, repeats)
        if usual >= 1:  # most users stop at so few, and some tags never have company
            return 1.0
        # In a thinly labelled place, every short profile is commoner.
        thinness = max(_odds_of_stopping(self._short[repeats.place + 1], repeats) / usual, 1)
        odds = thinness * (repeats.elsewhere + usual) / (there + 1)
        return betainc(repeats.users - 1, here + 1, 1 - 1 / (1 + _LEEWAY * odds))


def _in_proportion(users: int, elsewhere: float, here: int, there: int) -> float:
    """The chance, if the profile keeps step with some variation of it, seen so often `here` and `there`."""
    return float(chance_of_repeats(users, elsewhere * here / (there + 1), elsewhere))


def _from_swaps(repeats: Repeats, one_swapped: int, two_swapped: int) -> float:
    """Carry on the trend from those who differ by two tags to those who differ by one."""
    expected = one_swapped**2 / (4 * two_swapped + 1)
    return float(chance_of_repeats(repeats.users, _LEEWAY * expected, max(one_swapped / 4, 1)))


def _odds_of_stopping(by_length: np.ndarray, repeats: Repeats) -> float:
    """The other users with as many tags as this profile, for each user with more."""
    return (by_length[repeats.length] - repeats.users + 1) / (by_length[repeats.length + 1 :].sum() + 1)
