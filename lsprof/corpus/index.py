"""The count matrix laid out for the co-occurrence kernels.

Tags are renumbered into *slots*, the commonest first. A user's cells are sorted by slot, so the tags
commoner than a given one are a prefix of that user's cells, and the busiest sums stay in the cache.
"""

from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from lsprof.compiled import kernel
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError
from lsprof.intrinsics import prefetch

LOOK_AHEAD = 20

_NARROW_CELL = np.dtype([("slot", np.uint16), ("count", np.uint16)])
_WIDE_CELL = np.dtype([("slot", np.uint32), ("count", np.float64)], align=True)
_CARRIER = np.dtype([("user", np.uint32), ("first_cell", np.uint32), ("own_cell", np.uint32)])
_CELLS_PER_CACHE_LINE = 16
_MOST_CELLS = 2**32 - 1


class CountIndex(NamedTuple):
    slot_of: np.ndarray  # by vocabulary column
    column_of: np.ndarray  # by slot
    user_start: np.ndarray
    cells: np.ndarray  # user by user
    slot_start: np.ndarray
    carriers: np.ndarray  # slot by slot: the users who carry the tag
    least_count: float


_indexes: WeakKeyDictionary[Corpus, CountIndex] = WeakKeyDictionary()
_building = Lock()


def index_of(corpus: Corpus) -> CountIndex:
    """The corpus's index, built on first use and kept for as long as the corpus lives."""
    with _building:
        if corpus not in _indexes:
            _indexes[corpus] = _build(corpus)
        return _indexes[corpus]


def carriers_of(index: CountIndex, column: int) -> np.ndarray:
    """The rows of the users who carry a tag, in order."""
    slot = index.slot_of[column]
    return index.carriers["user"][index.slot_start[slot] : index.slot_start[slot + 1]]


def _build(corpus: Corpus) -> CountIndex:
    counts = corpus.counts
    if counts.nnz > _MOST_CELLS:
        raise InputError(f"The corpus has {counts.nnz:,} user-tag pairs; the limit is {_MOST_CELLS:,}.")
    column_of = np.argsort(-corpus.users_per_tag, kind="stable")
    with np.errstate(invalid="ignore"):
        narrow = len(column_of) <= 2**16 and np.array_equal(counts.data.astype(np.uint16), counts.data)
    index = CountIndex(
        slot_of=np.argsort(column_of),
        column_of=column_of,
        user_start=counts.indptr.astype(np.int64),
        cells=np.empty(counts.nnz, _NARROW_CELL if narrow else _WIDE_CELL),
        slot_start=np.concatenate([[0], np.cumsum(corpus.users_per_tag[column_of])]),
        carriers=np.empty(counts.nnz, _CARRIER),
        least_count=float(counts.data.min()) if counts.nnz else 0.0,
    )
    _fill(index, counts.indices, counts.data)
    return index


@kernel
def prefetch_cells(cells: np.ndarray, first: int, last: int) -> None:
    """Start loading a run of cells. The processor follows a long one by itself."""
    for line in range(4):
        prefetch(cells, min(first + _CELLS_PER_CACHE_LINE * line, last))
    prefetch(cells, last)


@kernel
def _fill(index: CountIndex, columns: np.ndarray, counts: np.ndarray) -> None:
    """Transpose twice, which sorts each user's cells by slot in linear time."""
    carriers, cells = index.carriers, index.cells
    free = index.slot_start.copy()
    for user in range(len(index.user_start) - 1):
        for cell in range(index.user_start[user], index.user_start[user + 1]):
            slot = index.slot_of[columns[cell]]
            carrier = carriers[free[slot]]
            carrier["user"], carrier["first_cell"], carrier["own_cell"] = user, index.user_start[user], cell
            free[slot] += 1
    free = index.user_start.astype(np.uint32)
    for slot in range(len(index.slot_of)):
        for position in range(index.slot_start[slot], index.slot_start[slot + 1]):
            coming = carriers[min(position + LOOK_AHEAD, len(carriers) - 1)]
            prefetch(counts, coming["own_cell"])
            prefetch(cells, coming["first_cell"])
            prefetch(free, coming["user"])
            carrier = carriers[position]
            target = free[carrier["user"]]
            cells[target]["slot"], cells[target]["count"] = slot, counts[carrier["own_cell"]]
            carrier["own_cell"] = target
            free[carrier["user"]] += 1
