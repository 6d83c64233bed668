"""The three builders: from a measure at a place to each tag's parent."""

import weakref
from threading import Lock
from typing import NamedTuple

import numpy as np
import psutil

from lsprof.compiled import run_in_threads
from lsprof.errors import InputError, require_choice
from lsprof.folksonomy import detours
from lsprof.folksonomy.detours import NO_EDGE, ROOT
from lsprof.folksonomy.index import CountIndex
from lsprof.folksonomy.measures import MCONF, snap
from lsprof.folksonomy.rows import LOCAL, Weighing
from lsprof.folksonomy.sweep import HANDS, best_in_square, sweep
from lsprof.settings import BUILDERS

MOST_TAGS_FOR_SC_EXACT = 1000
MOST_TAGS_IN_DOUBLE_PRECISION = 5000
# Beyond this, `ms` visits the pairs twice rather than store them.
MOST_TAGS_STORED_BY_MS = 12_000

# One square at a time bounds memory however many threads ask for trees; a build uses every core anyway.
_square_in_use = Lock()
_spare_square: list[np.ndarray] = []
_MOST_BYTES_KEPT = 600_000_000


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
    if builder == "ms" and (weighing.code == MCONF or size > MOST_TAGS_STORED_BY_MS):
        edges = _build_streaming(index, weighing)
    else:
        with _square_in_use:
            edges = _build_on_square(index, weighing, builder)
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


def _build_on_square(index: CountIndex, weighing: Weighing, builder: str) -> Edges:
    size = len(index.slot_of)
    graph = _square_for(index)
    found = sweep(index, weighing, square=graph)
    rank = _rank(index, _frequency(weighing) if weighing.code == MCONF else found.centrality)
    # Rounded as the square's values are, so that an edge equal to the threshold never passes it.
    threshold = float(graph.dtype.type(found.threshold))
    if builder == "ms":
        return _most_similar(rank, threshold, *best_in_square(graph, rank))
    run_in_threads(
        lambda row: detours.complete_graph(graph, threshold, row), range(0, size, detours.BLOCK)[::-1]
    )
    slots, parents = np.arange(size), np.empty(size, np.int64)

    def choose(hand: int) -> None:
        children = slots[hand::HANDS].copy()
        parents[children] = detours.choose_parents(graph, rank, found.strongest, threshold, children)

    if builder == "sc-exact":
        parents = _exact_parents(graph, rank, threshold)
    else:
        run_in_threads(choose, range(HANDS))
    return Edges(parents, graph[slots, parents].astype(np.float64), rank, threshold)


def _square_for(index: CountIndex) -> np.ndarray:
    """An uninitialised square. Fresh memory can cost more than the tree, so a moderate one is used again."""
    size = len(index.slot_of)
    dtype = np.dtype(np.float64 if size <= MOST_TAGS_IN_DOUBLE_PRECISION else np.float32)
    for spare in _spare_square:
        if (spare.shape, spare.dtype) == ((size, size), dtype):
            return spare
    _spare_square.clear()
    needed, free = size * size * dtype.itemsize, psutil.virtual_memory().available
    if needed > free:
        raise InputError(
            f"This tree of {size:,} tags needs {needed / 1e9:.1f} GB, and {free / 1e9:.1f} GB is free: "
            "use --builder ms, or raise --min-users."
        )
    square = np.empty((size, size), dtype)
    if needed <= _MOST_BYTES_KEPT:
        _spare_square.append(square)
        weakref.finalize(index.cells, _spare_square.clear)
    return square


def _exact_parents(graph: np.ndarray, rank: np.ndarray, threshold: float) -> np.ndarray:
    order = np.argsort(rank)
    rooted = np.pad(graph[np.ix_(order, order)], (1, 0), constant_values=threshold)
    rooted[0, 0] = NO_EDGE
    detours.delete_cheapest_edges(rooted)
    # A node's one incoming edge comes before its outgoing ones.
    return np.append(ROOT, order)[(rooted[1:] >= 0).argmax(axis=1)][rank]
