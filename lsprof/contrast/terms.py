"""What each user adds to the sums behind a similarity, so that they can be summed in any grouping."""

from typing import NamedTuple

import numpy as np

from lsprof.compiled import kernel
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.index import CountIndex, index_of
from lsprof.folksonomy.measures import count_term


class Terms(NamedTuple):
    """The users who carry two tags, and their unweighted terms. A tag with itself gives its mass."""

    users: np.ndarray
    values: np.ndarray

    def among(self, users: np.ndarray) -> "Terms":
        """The terms of the users in a mask."""
        kept = users[self.users]
        return Terms(self.users[kept], self.values[kept])


def pair_terms(corpus: Corpus, code: int, first: int, second: int) -> Terms:
    index = index_of(corpus)
    return Terms(*_pair_terms(index, code, index.slot_of[first], index.slot_of[second]))


@kernel
def _pair_terms(index: CountIndex, code: int, first: int, second: int) -> tuple[np.ndarray, np.ndarray]:
    """Merge two lists of carriers, each of which is sorted by user."""
    left = index.carriers[index.slot_start[first] : index.slot_start[first + 1]]
    right = index.carriers[index.slot_start[second] : index.slot_start[second + 1]]
    users, values = np.empty(min(len(left), len(right)), np.int64), np.empty(min(len(left), len(right)))
    count = position = 0
    for carrier in left:
        while position < len(right) and right[position]["user"] < carrier["user"]:
            position += 1
        if position < len(right) and right[position]["user"] == carrier["user"]:
            own, other = index.cells[carrier["own_cell"]], index.cells[right[position]["own_cell"]]
            users[count], values[count] = carrier["user"], count_term(code, own["count"], other["count"])
            count += 1
    return users[:count], values[:count]
