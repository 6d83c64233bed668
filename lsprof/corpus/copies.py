"""The repeats of one profile in one place that chance does not explain.

A real local taste comes with variations: where many are "singer, actor", others are "singer, actor, dancer"
or "singer, model". Copies are a spike with nothing beside it. So repeats are chance if the profile is as
frequent elsewhere, or if the local users who carry all its tags and more, or all but one, account for them.
"""

import numpy as np
import pandas as pd

from lsprof import progress
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.profiles import shared_profiles
from lsprof.corpus.variations import Repeats, Variations, chance_of_repeats

_STRICTEST = 1e-4
# To set aside a chance repeat costs a little power. To count a copy can cost a false finding.
_FALSE_RUNS = 0.5
# A corpus with fewer different profiles is made of kinds, and repeats are all that it could hold.
_FEWEST_PROFILES = 20
_MOST_ROUNDS = 4
_WORTH_A_ROUND = 5  # copies
# A profile that nobody has elsewhere is credited with one user there, times this for each further tag.
_COINCIDENCE_PER_TAG = 1 / 3


def find_copies(corpus: Corpus, place: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The mask of users to set aside, of those `among`. Users at place -1 serve only as evidence."""
    copies, runs = np.zeros(len(place), bool), 0
    shared = shared_profiles(corpus)
    if len(shared.lengths) + len(place) - len(shared.rows) < _FEWEST_PROFILES:
        return copies
    # One run of copies can pass for a variation of another, until it is set aside.
    for _ in range(_MOST_ROUNDS):
        found, new_runs = _search(corpus, place, among & ~copies, runs)
        copies |= found
        runs += new_runs
        if np.count_nonzero(found) < _WORTH_A_ROUND:
            break
    return copies


def _level(chances: np.ndarray, tests: int, runs: int) -> float:
    """The chance below which repeats are copies. As in a false discovery rate, it rises with the runs."""
    levels = _FALSE_RUNS * (runs + np.arange(len(chances))) / max(tests, 1)
    return float(levels[np.sort(chances) < levels].max(initial=_STRICTEST))


def _search(corpus: Corpus, place: np.ndarray, among: np.ndarray, runs: int) -> tuple[np.ndarray, int]:
    """The copies that one round finds, and in how many runs, given the `runs` of earlier rounds."""
    shared, copies = shared_profiles(corpus), np.zeros(len(place), bool)
    rows, profile = shared.rows[among[shared.rows]], shared.profile[among[shared.rows]]
    totals = np.bincount(profile, minlength=len(shared.lengths))
    sizes = np.bincount(place[among] + 1)
    keys = profile * len(sizes) + place[rows] + 1
    distinct, users = np.unique(keys[place[rows] >= 0], return_counts=True)
    tests = int(sizes[1:].sum() - (users - 1).sum())  # each profile in each place
    # A single tag has no variations to judge it by.
    judged = (users > 1) & (shared.lengths[distinct // max(len(sizes), 1)] > 1)
    profiles, places = np.divmod(distinct[judged], max(len(sizes), 1))
    users, lengths = users[judged], shared.lengths[profiles]

    # A chain's outlets elsewhere do not account for its outlets here.
    elsewhere = np.where(shared.is_template[profiles], 0, totals[profiles] - users)
    elsewhere = elsewhere + _COINCIDENCE_PER_TAG ** np.minimum(lengths - 1.0, 100)
    others_here = sizes[places] - users
    others_elsewhere = sizes.sum() - sizes[places] - (totals[profiles] - users)
    expected = elsewhere * (others_here + 1) / (others_elsewhere + 1)
    chance = chance_of_repeats(users, expected, elsewhere)
    suspects = np.flatnonzero(chance < _level(chance, tests, runs))
    if not len(suspects):
        return copies, 0

    variations = Variations(corpus, shared, place, among)
    for number, row in enumerate(suspects):
        progress.report(number / len(suspects), "Looking for copies")
        repeats = Repeats(
            profiles[row], places[row] - 1, lengths[row], users[row], totals[profiles[row]], elsewhere[row]
        )
        chance[row] = max(chance[row], variations.chance_of(repeats))
    # Those that the rest of the corpus would lead one to expect stay, or the profile would seem rare here.
    kept = np.maximum(expected.round(), 1).astype(int)
    found = np.flatnonzero((chance < _level(chance, tests, runs)) & (kept < users))
    limits = pd.Series(kept[found], distinct[judged][found])
    in_runs = pd.Series(keys, rows).loc[lambda each: each.isin(limits.index)]
    copies[in_runs.index] = in_runs.groupby(in_runs).cumcount() >= in_runs.map(limits)
    return copies, len(found)
