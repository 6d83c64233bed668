"""Structure conservation, with costs renewed as edges go: the paper's Algorithm 1."""

import numpy as np

from lsprof import progress
from lsprof.errors import InputError, option
from lsprof.folksonomy import pair_table
from lsprof.folksonomy.detours import delete_cheapest_edges
from lsprof.folksonomy.edges import ROOT, Edges
from lsprof.folksonomy.graph import NO_EDGE, Graph
from lsprof.folksonomy.weighted import WeightedCorpus

MOST_TAGS = 1000
_DETOURS_AT_ONCE = 5000  # few enough to let Ctrl-C through within a second


def build(weighted: WeightedCorpus, measure: str) -> Edges:
    size = len(weighted.corpus.tags)
    if size > MOST_TAGS:
        raise InputError(
            f"The sc-exact builder takes at most {MOST_TAGS:,} tags, and this corpus has {size:,}: "
            f"use another, or raise {option('min_users')}."
        )
    index, weighing = weighted.index, weighted.weighing(measure)
    with pair_table.swept(index, weighing) as table:
        parents = _parents(pair_table.as_graph(table, index, weighing), table.rank)
        similarities = table.rows[np.arange(size), parents].astype(np.float64)
    return pair_table.by_column(index, parents, similarities, table.rank, table.threshold)


def _parents(graph: Graph, rank: np.ndarray) -> np.ndarray:
    order = np.argsort(rank)
    rooted = np.pad(graph.stored[np.ix_(order, order)], (1, 0), constant_values=graph.threshold)
    rooted[0, 0] = NO_EDGE
    costs = np.zeros_like(rooted)
    edges = np.count_nonzero(rooted >= 0) // 2
    while undecided := delete_cheapest_edges(graph._replace(stored=rooted), costs, _DETOURS_AT_ONCE):
        progress.report(1 - undecided / edges, "Choosing parents")
    # A node's one incoming edge comes before its outgoing ones.
    return np.append(ROOT, order)[(rooted[1:] >= 0).argmax(axis=1)][rank]
