"""Which users speak for each place in a comparison."""

import numpy as np

from lsprof.corpus.corpus import Corpus

ELSEWHERE = "everywhere else"


def users_per_tag(corpus: Corpus, users: np.ndarray) -> np.ndarray:
    """How many of the users in a mask carry each tag."""
    if 2 * np.count_nonzero(users) > len(users):
        return corpus.users_per_tag - users_per_tag(corpus, ~users)
    return np.bincount(corpus.counts[users].indices, minlength=len(corpus.tags))
