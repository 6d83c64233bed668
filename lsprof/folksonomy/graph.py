"""The similarity graph as rows: for a tag, its similarity to every tag, or `NO_EDGE`.

The commonest tags' rows are dear to compute, and are stored. In a vocabulary too large to store them all,
the others have few users, and are computed when asked for.
"""

from typing import NamedTuple

import numpy as np

from lsprof.compiled import kernel
from lsprof.corpus.index import CountIndex
from lsprof.folksonomy.rows import RowSpace, Weighing, add_joint_sums, row_space, take_similarities

FAR = 1e9
NO_EDGE = -FAR
BLOCK = 64


class Graph(NamedTuple):
    stored: np.ndarray  # the rows of the first slots
    threshold: float
    counts: CountIndex
    weighing: Weighing


@kernel
def edges_of(graph: Graph, node: int, space: RowSpace, spare_row: np.ndarray) -> np.ndarray:
    """A node's stored row, or else `spare_row` filled with it."""
    if node < len(graph.stored):
        return graph.stored[node]
    _compute_row(graph, node, space, spare_row)
    return spare_row


@kernel
def stored_edge(stored: np.ndarray, first: int, second: int) -> float:
    """The similarity of two nodes where it costs nothing to know, and otherwise `NO_EDGE`."""
    row, column = (first, second) if first < len(stored) else (second, first)
    return stored[row, column] if row < len(stored) else NO_EDGE


@kernel
def compute_stored_rows(graph: Graph, nodes: np.ndarray) -> None:
    space = row_space(graph.counts)
    for node in nodes:
        _compute_row(graph, node, space, graph.stored[node])


@kernel
def _compute_row(graph: Graph, node: int, space: RowSpace, row: np.ndarray) -> None:
    terms = add_joint_sums(graph.counts, graph.weighing, node, True, space.sums)
    others, number = take_similarities(graph.counts, graph.weighing, node, True, terms, space), row.dtype.type
    row.fill(NO_EDGE)
    for position, other in enumerate(others):
        similarity = number(space.values[position])
        row[other] = similarity if similarity > graph.threshold else number(NO_EDGE)
    row[node] = NO_EDGE


@kernel
def mirror_rows(square: np.ndarray, threshold: float, first_row: int) -> None:
    """For a block of a swept square's rows, mark what is no edge, and mirror it into the upper half."""
    end_row, limit, no_edge = min(first_row + BLOCK, len(square)), square.dtype.type(threshold), NO_EDGE
    for row in range(first_row, end_row):
        line = square[row, : row + 1]
        for column in range(len(line)):
            line[column] = line[column] if line[column] > limit else square.dtype.type(no_edge)
    for column in range(end_row):
        line = square[column]
        for row in range(np.uint64(max(first_row, column + 1)), np.uint64(end_row)):
            line[row] = square[row, np.uint64(column)]
