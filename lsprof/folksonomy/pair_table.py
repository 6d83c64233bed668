"""What the paper's builders share: the order of the tags, and their similarities as a table of slots."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

import numpy as np

from lsprof.compiled import run_in_threads
from lsprof.corpus.index import CountIndex
from lsprof.folksonomy.edges import ROOT, Edges
from lsprof.folksonomy.graph import BLOCK, Graph, compute_stored_rows, mirror_rows
from lsprof.folksonomy.measures import MCONF, snap
from lsprof.folksonomy.rows import LOCAL, Weighing
from lsprof.folksonomy.sweep import N_CHUNKS, sweep

MOST_TAGS_IN_DOUBLE_PRECISION = 5000
# Beyond a square of 12,000 tags, `ms` visits the pairs twice, and `sc` stores only the commonest tags' rows.
MOST_STORED_PAIRS = 12_000**2
_PAIRS_AT_ONCE = 4_000_000  # few enough to let Ctrl-C through within a second

# One table at a time bounds memory however many threads ask for trees; a build uses every core anyway.
_table_in_use = Lock()
_spare_table: list[np.ndarray] = []


class PairTable(NamedTuple):
    rows: np.ndarray  # if square, its lower half holds the similarities
    rank: np.ndarray
    threshold: float
    strongest: np.ndarray  # each slot's similarity to its nearest tag


def fits_square(index: CountIndex) -> bool:
    return len(index.slot_of) ** 2 <= MOST_STORED_PAIRS


def rank_slots(index: CountIndex, weighing: Weighing, centrality: np.ndarray | None) -> np.ndarray:
    """Each slot's place in the order; columns are sorted by name, which settles ties."""
    generality = snap(weighing.terms[:, LOCAL].copy()) if weighing.code == MCONF else centrality
    return np.argsort(np.lexsort((index.column_of, -generality))).astype(np.int32)  # type: ignore[operator]


def slot_chunks(index: CountIndex) -> list[np.ndarray]:
    size = len(index.slot_of)
    count = max(N_CHUNKS, size**2 // _PAIRS_AT_ONCE)
    return [np.arange(first, size, count) for first in range(count)]


@contextmanager
def swept(index: CountIndex, weighing: Weighing) -> Iterator[PairTable]:
    """The table after one pass over all pairs. Its rows are another's once the block ends."""
    with _table_in_use:
        rows = _rows_for(index)
        found = sweep(index, weighing, square=rows if fits_square(index) else None)
        # Rounded as the table's values are, so that an edge equal to the threshold never passes it.
        threshold = float(rows.dtype.type(found.threshold))
        yield PairTable(rows, rank_slots(index, weighing, found.centrality), threshold, found.strongest)


def as_graph(table: PairTable, index: CountIndex, weighing: Weighing) -> Graph:
    """Fill the table's rows with whole rows of edges."""
    rows = table.rows
    graph = Graph(rows, table.threshold, index, weighing)
    if fits_square(index):
        run_in_threads(lambda row: mirror_rows(rows, table.threshold, row), range(0, len(rows), BLOCK)[::-1])
    else:
        run_in_threads(lambda slots: compute_stored_rows(graph, slots[slots < len(rows)]), slot_chunks(index))
    return graph


def by_column(
    index: CountIndex, parents: np.ndarray, similarities: np.ndarray, rank: np.ndarray, threshold: float
) -> Edges:
    """Edges by slot as edges by vocabulary column. ROOT's have the threshold as their similarity."""
    similarities = np.where(parents == ROOT, threshold, similarities)
    parents = np.where(parents == ROOT, ROOT, index.column_of[parents])
    return Edges(parents[index.slot_of], rank[index.slot_of], similarities[index.slot_of], threshold)


def _rows_for(index: CountIndex) -> np.ndarray:
    """Uninitialised rows of similarities. Fresh memory can cost more than the tree, so it is used again."""
    size = len(index.slot_of)
    shape = min(size, MOST_STORED_PAIRS // size), size
    dtype = np.dtype(np.float64 if size <= MOST_TAGS_IN_DOUBLE_PRECISION else np.float32)
    for spare in _spare_table:
        if (spare.shape, spare.dtype) == (shape, dtype):
            return spare
    rows = np.empty(shape, dtype)
    _spare_table[:] = [rows]
    weakref.finalize(index.cells, _spare_table.clear)
    return rows
