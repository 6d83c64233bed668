"""Structure conservation, with costs taken once on the whole graph: the paper's Algorithm 2."""

import numpy as np

from lsprof.compiled import run_in_threads
from lsprof.folksonomy import pair_table
from lsprof.folksonomy.detours import choose_parents
from lsprof.folksonomy.edges import Edges
from lsprof.folksonomy.weighted import WeightedCorpus


def build(weighted: WeightedCorpus, measure: str) -> Edges:
    index, weighing = weighted.index, weighted.weighing(measure)
    chunks = pair_table.slot_chunks(index)
    with pair_table.swept(index, weighing) as table:
        graph = pair_table.as_graph(table, index, weighing)
        chosen = run_in_threads(
            lambda slots: choose_parents(graph, table.rank, table.strongest, slots),
            chunks,
            "Choosing parents",
        )
    by_slot = np.argsort(np.concatenate(chunks))
    parents, similarities = (np.concatenate(parts)[by_slot] for parts in zip(*chosen, strict=True))
    return pair_table.by_column(index, parents, similarities, table.rank, table.threshold)
