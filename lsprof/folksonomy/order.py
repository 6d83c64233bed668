"""Keys that put every parent of a forest ahead of its children."""

import numpy as np

from lsprof.folksonomy.edges import ROOT


def largest_in_subtree(parents: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each tag, the largest size among itself and its descendants."""
    largest = sizes.copy()
    rising = np.flatnonzero(parents != ROOT)
    while len(rising := rising[largest[rising] > largest[parents[rising]]]):
        np.maximum.at(largest, parents[rising], largest[rising])
        rising = np.unique(parents[rising])
        rising = rising[parents[rising] != ROOT]
    return largest


def depths(parents: np.ndarray) -> np.ndarray:
    """Each tag's number of ancestors."""
    depth, above = np.zeros(len(parents), int), parents
    while (has_more := above != ROOT).any():
        depth += has_more
        above = np.where(has_more, parents[above], ROOT)
    return depth
