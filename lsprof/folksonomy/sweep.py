"""One pass over every pair of tags, keeping only what the builder asks for."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lsprof.compiled import kernel, run_in_threads
from lsprof.corpus.index import CountIndex
from lsprof.folksonomy.graph import BLOCK
from lsprof.folksonomy.measures import snap
from lsprof.folksonomy.rows import Weighing, add_joint_sums, row_space, shrunk_similarities, take_similarities
from lsprof.intrinsics import greater

MOST_TAGS_FOR_EXACT_MEDIAN = 2000
SAMPLED_PAIRS = 200_000
# Rows are split into a fixed number of chunks, so that no sum depends on the number of threads.
N_CHUNKS = 16


class Sweep(NamedTuple):
    """What a pass found, by slot."""

    threshold: float
    centrality: np.ndarray
    strongest: np.ndarray  # the similarity to the nearest tag
    best: np.ndarray  # the same among earlier tags, if the order was given
    best_rank: np.ndarray  # that tag's place in the order


def sweep(
    index: CountIndex, weighing: Weighing, rank: np.ndarray | None = None, square: np.ndarray | None = None
) -> Sweep:
    """Visit every pair, for the threshold and one of two things.

    With `rank`, each tag's best earlier tag. Otherwise centrality and the strongest edges, and the lower
    half of `square` if there is one.
    """
    size = len(index.slot_of)
    sample_start, sample_others = _threshold_pairs(size)
    sample = np.empty(len(sample_others))
    rank = np.empty(0, np.int64) if rank is None else rank
    square = np.empty((0, 0)) if square is None else square
    chunks = run_in_threads(
        lambda chunk: _sweep_rows(index, weighing, chunk, rank, square, sample_start, sample_others, sample),
        range(min(N_CHUNKS, size)),
    )
    centrality, strongest, best, best_rank = map(np.array, zip(*chunks, strict=True))
    threshold = float(np.median(sample)) if len(sample) else 0.0
    return Sweep(
        threshold, snap(centrality.sum(axis=0)), strongest.max(axis=0), *_best_offers(best, best_rank)
    )


def best_in_square(square: np.ndarray, rank: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`Sweep.best` and `best_rank`, from the half that a sweep filled before the order was known."""
    chunks = run_in_threads(lambda chunk: _offer_stored_rows(square, chunk, rank), range(N_CHUNKS))
    return _best_offers(*map(np.array, zip(*chunks, strict=True)))


def _best_offers(best: np.ndarray, best_rank: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    overall = best.max(axis=0)
    return overall, np.where(best == overall, best_rank, len(overall)).min(axis=0)


@lru_cache(maxsize=4)
def _threshold_pairs(size: int) -> tuple[np.ndarray, np.ndarray]:
    """The pairs whose median is the threshold, grouped by their later slot."""
    if size <= MOST_TAGS_FOR_EXACT_MEDIAN:
        slots, others = np.tril_indices(size, -1)
    else:
        random = np.random.default_rng(0)
        first = random.integers(size, size=SAMPLED_PAIRS)
        second = (first + random.integers(1, size, size=SAMPLED_PAIRS)) % size
        slots, others = np.divmod(np.sort(np.maximum(first, second) * size + np.minimum(first, second)), size)
    return np.searchsorted(slots, np.arange(size + 1)), others.astype(np.uint32)


@kernel
def _sweep_rows(
    index: CountIndex,
    weighing: Weighing,
    chunk: int,
    rank: np.ndarray,
    square: np.ndarray,
    sample_start: np.ndarray,
    sample_others: np.ndarray,
    sample: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    size, space = len(index.slot_of), row_space(index)
    centrality, strongest, best, best_rank = (
        np.zeros(size),
        np.zeros(size),
        np.zeros(size),
        np.full(size, size),
    )
    # Pairs that no user shares have the least similarity there is, so they are never edges and are skipped.
    # Centrality leaves out that floor, which is the same for every tag.
    floor, sums, values = weighing.floor, space.sums, space.values
    for slot in range(chunk, size, N_CHUNKS):
        if len(square):
            square[slot, : slot + 1] = 0
        terms = add_joint_sums(index, weighing, slot, False, sums)
        first, end = sample_start[slot], sample_start[slot + 1]
        shrunk_similarities(weighing, slot, sums, sample_others[first:end], sample[first:end])
        others = take_similarities(index, weighing, slot, False, terms, space)
        if len(rank):
            _offer_parents(slot, others, values, rank, best, best_rank)
            continue
        total, top = 0.0, 0.0
        for position, other in enumerate(others):
            value = values[position]
            centrality[other] += value - floor
            strongest[other] = greater(strongest[other], value)
            total, top = total + (value - floor), greater(top, value)
            if len(square):
                square[slot, other] = value
        centrality[slot] += total
        strongest[slot] = max(strongest[slot], top)
    return centrality, strongest, best, best_rank


@kernel
def _offer_parents(
    slot: int,
    others: np.ndarray,
    values: np.ndarray,
    rank: np.ndarray,
    best: np.ndarray,
    best_rank: np.ndarray,
) -> None:
    own, own_rank = np.uint32(slot), rank[slot]
    for position in range(np.uint64(len(others))):
        other, value = others[position], values[position]
        child = other if rank[other] > own_rank else own
        if value >= best[child] and value > 0:
            parent_rank = min(own_rank, rank[other])
            if value > best[child] or parent_rank < best_rank[child]:
                best[child], best_rank[child] = value, parent_rank


@kernel
def _offer_stored_rows(square: np.ndarray, chunk: int, rank: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    size = len(square)
    best, best_rank, slots = np.zeros(size), np.full(size, size), np.arange(size, dtype=np.uint32)
    for slot in range(chunk, size, N_CHUNKS):
        row, own_rank = square[slot], rank[slot]
        for first in range(0, slot, BLOCK):
            # Few values improve on a tag's best so far, and vector instructions rule out a block at once.
            end, own_best, hopefuls = min(first + BLOCK, slot), best[slot], 0
            for other in range(np.uint64(first), np.uint64(end)):
                other_best = best[other]
                bar = other_best if rank[other] > own_rank else own_best
                hopefuls += (row[other] >= bar) & (row[other] > 0)
            if hopefuls:
                _offer_parents(slot, slots[first:end], row[first:end], rank, best, best_rank)
    return best, best_rank
