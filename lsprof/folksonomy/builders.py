"""The three builders: from a measure at a place to each tag's parent."""

import weakref
from threading import Lock
from typing import NamedTuple

import numpy as np

from lsprof import progress
from lsprof.compiled import run_in_threads
from lsprof.corpus.index import CountIndex
from lsprof.errors import InputError, require_choice
from lsprof.folksonomy import detours
from lsprof.folksonomy.detours import ROOT
from lsprof.folksonomy.graph import BLOCK, NO_EDGE, Graph, compute_stored_rows, mirror_rows
from lsprof.folksonomy.measures import MCONF, snap
from lsprof.folksonomy.rows import LOCAL, Weighing
from lsprof.folksonomy.sweep import HANDS, best_in_square, sweep
from lsprof.settings import BUILDERS

MOST_TAGS_FOR_SC_EXACT = 1000
MOST_TAGS_IN_DOUBLE_PRECISION = 5000
# Beyond a square of 12,000 tags, `ms` visits the pairs twice, and `sc` stores only the commonest tags' rows.
MOST_STORED_PAIRS = 12_000**2
# Pieces of work this small let Ctrl-C through within a second.
_DETOURS_AT_ONCE = 5000
_PAIRS_AT_ONCE = 4_000_000

# One table at a time bounds memory however many threads ask for trees; a build uses every core anyway.
_table_in_use = Lock()
_spare_table: list[np.ndarray] = []


class Edges(NamedTuple):
    """Each tag's incoming edge."""

    parents: np.ndarray  # ROOT (-1) under the root
    similarities: np.ndarray
    rank: np.ndarray  # the tag's place in the order, most general first
    threshold: float


def build(index: CountIndex, weighing: Weighing, builder: str) -> Edges:
    """The tree's edges, by vocabulary column."""
    require_choice("builder", builder, BUILDERS)
    size = len(index.slot_of)
    if builder == "sc-exact" and size > MOST_TAGS_FOR_SC_EXACT:
        raise InputError(
            f"The sc-exact builder takes at most {MOST_TAGS_FOR_SC_EXACT:,} tags, and this corpus has "
            f"{size:,}: use sc, or raise --min-users."
        )
    if builder == "ms" and (weighing.code == MCONF or size**2 > MOST_STORED_PAIRS):
        edges = _build_streaming(index, weighing)
    else:
        with _table_in_use:
            edges = _build_on_table(index, weighing, builder)
    parents = np.where(edges.parents == ROOT, ROOT, index.column_of[edges.parents])
    similarities = np.where(parents == ROOT, edges.threshold, edges.similarities)
    return Edges(
        parents[index.slot_of], similarities[index.slot_of], edges.rank[index.slot_of], edges.threshold
    )


def _rank(index: CountIndex, generality: np.ndarray) -> np.ndarray:
    """Each slot's place in the order; columns are sorted by name, which settles ties."""
    return np.argsort(np.lexsort((index.column_of, -generality))).astype(np.int32)


def _frequency(weighing: Weighing) -> np.ndarray:
    return snap(weighing.terms[:, LOCAL].copy())


def _most_similar(rank: np.ndarray, threshold: float, best: np.ndarray, best_rank: np.ndarray) -> Edges:
    slot_at = np.append(np.argsort(rank), ROOT)
    return Edges(np.where(best > threshold, slot_at[best_rank], ROOT), best, rank, threshold)


def _build_streaming(index: CountIndex, weighing: Weighing) -> Edges:
    generality = _frequency(weighing) if weighing.code == MCONF else sweep(index, weighing).centrality
    rank = _rank(index, generality)
    found = sweep(index, weighing, rank=rank)
    return _most_similar(rank, found.threshold, found.best, found.best_rank)


def _build_on_table(index: CountIndex, weighing: Weighing, builder: str) -> Edges:
    size, table = len(index.slot_of), _table_for(index)
    is_square = len(table) == size
    found = sweep(index, weighing, square=table if is_square else None)
    rank = _rank(index, _frequency(weighing) if weighing.code == MCONF else found.centrality)
    # Rounded as the table's values are, so that an edge equal to the threshold never passes it.
    threshold = float(table.dtype.type(found.threshold))
    if builder == "ms":
        return _most_similar(rank, threshold, *best_in_square(table, rank))
    graph, count = Graph(table, threshold, index, weighing), max(HANDS, size**2 // _PAIRS_AT_ONCE)
    hands = [np.arange(first, size, count) for first in range(count)]
    if is_square:
        run_in_threads(lambda row: mirror_rows(table, threshold, row), range(0, size, BLOCK)[::-1])
    else:
        run_in_threads(lambda slots: compute_stored_rows(graph, slots[slots < len(table)]), hands)
    if builder == "sc-exact":
        parents = _exact_parents(graph, rank)
        return Edges(parents, table[np.arange(size), parents].astype(np.float64), rank, threshold)
    chosen = run_in_threads(
        lambda slots: detours.choose_parents(graph, rank, found.strongest, slots), hands, "Choosing parents"
    )
    by_slot = np.argsort(np.concatenate(hands))
    parents, similarities = (np.concatenate(parts)[by_slot] for parts in zip(*chosen, strict=True))
    return Edges(parents, similarities, rank, threshold)


def _table_for(index: CountIndex) -> np.ndarray:
    """Uninitialised rows of similarities. Fresh memory can cost more than the tree, so it is used again."""
    size = len(index.slot_of)
    shape = min(size, MOST_STORED_PAIRS // size), size
    dtype = np.dtype(np.float64 if size <= MOST_TAGS_IN_DOUBLE_PRECISION else np.float32)
    for spare in _spare_table:
        if (spare.shape, spare.dtype) == (shape, dtype):
            return spare
    table = np.empty(shape, dtype)
    _spare_table[:] = [table]
    weakref.finalize(index.cells, _spare_table.clear)
    return table


def _exact_parents(graph: Graph, rank: np.ndarray) -> np.ndarray:
    order = np.argsort(rank)
    rooted = np.pad(graph.stored[np.ix_(order, order)], (1, 0), constant_values=graph.threshold)
    rooted[0, 0] = NO_EDGE
    whole, costs, edges = graph._replace(stored=rooted), np.zeros_like(rooted), (rooted >= 0).sum() // 2
    while undecided := detours.delete_cheapest_edges(whole, costs, _DETOURS_AT_ONCE):
        progress.report(1 - undecided / edges, "Choosing parents")
    # A node's one incoming edge comes before its outgoing ones.
    return np.append(ROOT, order)[(rooted[1:] >= 0).argmax(axis=1)][rank]
