"""Subsumption: a tag goes under a broader one that its users also carry, and is a root if there is none."""

import numpy as np

from lsprof.folksonomy.edges import Edges
from lsprof.folksonomy.order import depths, largest_in_subtree
from lsprof.folksonomy.subsumption.global_forest import global_forest
from lsprof.folksonomy.subsumption.local_forest import local_parents, local_shares
from lsprof.folksonomy.weighted import WeightedCorpus


def build(weighted: WeightedCorpus, measure: str) -> Edges:
    """The measure only sets the similarity that is shown on an edge."""
    forest = global_forest(weighted.corpus, weighted.counted)
    shares = local_shares(weighted) if weighted.is_local else forest.shares
    parents = local_parents(forest, shares, weighted) if weighted.is_local else forest.parents
    # A branch is as large as its largest tag, which keeps every parent ahead of its children.
    in_band, weight = (largest_in_subtree(parents, size) for size in (shares.band_users, shares.users))
    order = np.lexsort((forest.rank, depths(parents), -weight, -in_band))
    return Edges(parents, np.argsort(order), global_parents=forest.parents)
