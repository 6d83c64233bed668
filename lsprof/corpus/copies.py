"""The repeats of one profile in one place that chance does not explain.

A real local taste comes with variations: where many are "singer, actor", others are "singer, actor, dancer"
or "singer, model". Copies are a spike with nothing beside it. So repeats are chance if the profile is as
frequent elsewhere, or if the local users who carry all its tags and more, or all but one, account for them.
"""

import numpy as np

from lsprof import progress
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.profiles import shared_profiles
from lsprof.corpus.variations import LEVEL, Repeats, Variations, predict_repeats

# A profile that nobody has elsewhere is credited with one user there, times this for each further tag.
_COINCIDENCE_PER_TAG = 1 / 3


def find_copies(corpus: Corpus, place: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The mask of users to set aside, of those `among`. Users at place -1 serve only as evidence."""
    shared, copies = shared_profiles(corpus), np.zeros(len(place), bool)
    rows, profile = shared.rows[among[shared.rows]], shared.profile[among[shared.rows]]
    totals = np.bincount(profile, minlength=len(shared.lengths))
    sizes = np.bincount(place[among] + 1)
    keys = profile * len(sizes) + place[rows] + 1
    distinct, users = np.unique(keys[place[rows] >= 0], return_counts=True)
    # A single tag has no variations to judge it by.
    judged = (users > 1) & (shared.lengths[distinct // max(len(sizes), 1)] > 1)
    profiles, places = np.divmod(distinct[judged], max(len(sizes), 1))
    users, lengths = users[judged], shared.lengths[profiles]

    # A chain's outlets elsewhere do not account for its outlets here.
    elsewhere = np.where(shared.is_template[profiles], 0, totals[profiles] - users)
    elsewhere = elsewhere + _COINCIDENCE_PER_TAG ** np.minimum(lengths - 1.0, 100)
    others_here = sizes[places] - users
    others_elsewhere = sizes.sum() - sizes[places] - (totals[profiles] - users)
    chance, expected = predict_repeats(users, elsewhere, others_here + 1, others_elsewhere + 1)
    suspects = np.flatnonzero(chance < LEVEL)
    if not len(suspects):
        return copies

    variations = Variations(corpus, shared, place, among)
    of_suspects = np.isin(profile, profiles[suspects], kind="table")
    rows, keys = rows[of_suspects], keys[of_suspects]
    for number, row in enumerate(suspects):
        progress.report(number / len(suspects), "Looking for copies")
        repeats = Repeats(
            profiles[row], places[row] - 1, lengths[row], users[row], totals[profiles[row]], elsewhere[row]
        )
        kept = max(1, round(max(expected[row], variations.account_for(repeats))))
        if kept < repeats.users:
            copies[rows[keys == profiles[row] * len(sizes) + places[row]][kept:]] = True
    return copies
