"""Whether a tag's change of parent is more than chance."""

import numpy as np

from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.groups import users_per_tag
from lsprof.contrast.sides import Sides
from lsprof.contrast.terms import pair_terms
from lsprof.corpus.corpus import Corpus
from lsprof.folksonomy.edges import ROOT
from lsprof.folksonomy.measures import PMI

FALSE_MARK_CHANCE = 0.05  # for a whole tree


def real_moves(
    corpus: Corpus, here: np.ndarray, there: np.ndarray, tags: np.ndarray, new: np.ndarray, old: np.ndarray
) -> np.ndarray:
    """Which tags' `new` parents, those of the users `here`, rest on a real difference from `there`.

    Five users here must carry the tag with its new parent. Then either the two are more strongly associated
    here, or the tag's users choose the new parent over the old one more often here.
    """
    moved, users = np.zeros(len(tags), bool), users_per_tag(corpus, here)
    rows = np.flatnonzero((new != old) & (new != ROOT) & (users[tags] >= MIN_USERS))
    if not len(rows) or not there.any():
        return moved
    tests = Sides(corpus, here, there).test(np.column_stack([tags[rows], new[rows]]), estimate=False)
    # The new parent was picked because it looked good, so the correction is for every pair that it could
    # have been, and for two tests of each.
    eligible = int(np.count_nonzero(users >= MIN_USERS))
    most_p = FALSE_MARK_CHANCE / max(eligible * (eligible - 1), 1)
    backed = (tests["both_0"] >= MIN_USERS).to_numpy()
    moved[rows] = backed & (tests["p_value"] <= most_p) & (tests["direction"] > 0)
    for row in rows[backed & ~moved[rows] & (old[rows] != ROOT)]:
        moved[row] = _preference_p(corpus, here, there, tags[row], new[row], old[row]) <= most_p
    return moved


def _preference_p(corpus: Corpus, here: np.ndarray, there: np.ndarray, tag: int, new: int, old: int) -> float:
    """Fisher's one-sided test on the tag's users who carry one parent and not the other.

    Longer profiles carry more of both parents, which leaves the odds of one against the other as they were.
    """
    from scipy.stats import hypergeom

    with_new, with_old = (pair_terms(corpus, PMI, tag, parent).users for parent in (new, old))
    only_new, only_old = (
        np.setdiff1d(a, b, assume_unique=True) for a, b in ((with_new, with_old), (with_old, with_new))
    )
    (new_here, new_there), (old_here, old_there) = (
        (here[users].sum(), there[users].sum()) for users in (only_new, only_old)
    )
    total = new_here + new_there + old_here + old_there
    return (
        float(hypergeom.sf(new_here - 1, total, new_here + new_there, new_here + old_here)) if total else 1.0
    )
