"""Maximum similarity: each tag goes under the earlier tag that is most like it."""

import numpy as np

from lsprof.folksonomy import pair_table
from lsprof.folksonomy.edges import ROOT, Edges
from lsprof.folksonomy.measures import MCONF
from lsprof.folksonomy.sweep import best_in_square, sweep
from lsprof.folksonomy.weighted import WeightedCorpus


def build(weighted: WeightedCorpus, measure: str) -> Edges:
    index, weighing = weighted.index, weighted.weighing(measure)
    # The order of mconf is known beforehand. Any other takes a pass over the pairs, which is worth storing.
    if weighing.code != MCONF and pair_table.fits_square(index):
        with pair_table.swept(index, weighing) as table:
            rank, threshold = table.rank, table.threshold
            best, best_rank = best_in_square(table.rows, rank)
    else:
        centrality = None if weighing.code == MCONF else sweep(index, weighing).centrality
        rank = pair_table.rank_slots(index, weighing, centrality)
        found = sweep(index, weighing, rank=rank)
        threshold, best, best_rank = found.threshold, found.best, found.best_rank
    slot_at = np.append(np.argsort(rank), ROOT)
    parents = np.where(best > threshold, slot_at[best_rank], ROOT)
    return pair_table.by_column(index, parents, best, rank, threshold)
