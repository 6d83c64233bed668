"""What a builder returns."""

from typing import NamedTuple

import numpy as np

ROOT = -1


class Edges(NamedTuple):
    """Each tag's incoming edge, by vocabulary column."""

    parents: np.ndarray  # ROOT for a tag at the top
    rank: np.ndarray  # the tag's place in the order, in which parents come before their children
    # Only where parents are chosen by similarity: that of each edge, and the least that an edge needs.
    similarities: np.ndarray | None = None
    threshold: float | None = None
    # Only where a parent differs from the global one on evidence alone: the global ones.
    global_parents: np.ndarray | None = None
