"""The further checks on a pair that differs between one place and many others pooled.

Pooling makes ties of its own. If resorts have pools and parking, and cities neither, the two go together in
all places pooled though in no single one: Simpson's paradox.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr

from lsprof import progress
from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.pair_counts import counts_by_place
from lsprof.corpus.corpus import Corpus

OTHER_PLACES = "the other places"


def checked_p_values(
    corpus: Corpus, group: np.ndarray, names: Sequence[str], found: pd.DataFrame
) -> np.ndarray:
    """The larger of each row's p-value and that of a test against the ties within the other places."""
    sizes = np.bincount(group + 1, minlength=len(names) + 1)[1:]
    p_values = np.ones(len(found))
    # Beside thousands of others, two unusual users of a small place would pass, and lead the list.
    for row in np.flatnonzero(found["stronger_both"] >= MIN_USERS):
        progress.report(row / len(found), "Checking pairs place by place")
        first, second, stronger, weaker = found.iloc[row][["tag_a", "tag_b", "stronger_in", "weaker_in"]]
        place, sign = (weaker, -1) if stronger == OTHER_PLACES else (stronger, 1)
        both, a, b = counts_by_place(corpus, group, len(names), first, second)
        cells = np.array([both, a - both, b - both, sizes - a - b + both], float)
        p_values[row] = min(2 * ndtr(-sign * _lead(cells, list(names).index(place))), 1)
    return np.maximum(found["p_value"], p_values)


def _lead(cells: np.ndarray, place: int) -> float:
    """By how many standard errors one place's log odds ratio exceeds Mantel and Haenszel's for the others."""
    own = cells[:, place] + 0.5
    both, only_a, only_b, neither = others = np.delete(cells, place, axis=1)
    sizes = np.maximum(others.sum(axis=0), 1)
    together = (both * neither / sizes).sum() + 0.5
    apart = (only_a * only_b / sizes).sum() + 0.5
    lead = np.log(own[0] * own[3] / (own[1] * own[2])) - np.log(together / apart)
    return float(lead / np.sqrt((1 / own).sum() + 1 / together + 1 / apart))
