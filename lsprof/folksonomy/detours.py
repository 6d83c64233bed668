"""Choosing parents by structure conservation: cost = similarity * shortest path around the edge.

The graph is a symmetric square of similarities, with `NO_EDGE` wherever there is none.
"""

import heapq

import numpy as np

from lsprof.compiled import kernel
from lsprof.folksonomy.measures import snap
from lsprof.intrinsics import greater, lesser

ROOT = -1
FAR = 1e9
NO_EDGE = -FAR
BLOCK = 64

_BRIDGES = 32
_JUST_UNDER = 1 - 1e-9


@kernel
def complete_graph(square: np.ndarray, threshold: float, first_row: int) -> None:
    """For a block of rows, mark what is not above the threshold, and mirror it into the upper half."""
    end_row, limit, no_edge = min(first_row + BLOCK, len(square)), square.dtype.type(threshold), NO_EDGE
    for row in range(first_row, end_row):
        line = square[row, : row + 1]
        for column in range(len(line)):
            line[column] = line[column] if line[column] > limit else square.dtype.type(no_edge)
    for column in range(end_row):
        line = square[column]
        for row in range(np.uint64(max(first_row, column + 1)), np.uint64(end_row)):
            line[row] = square[row, np.uint64(column)]


@kernel
def _relax(edges: np.ndarray, start: float, reach: np.ndarray, onward: np.ndarray, last: np.ndarray) -> tuple:
    """Extend paths along one node's edges: the best that one more edge closes, and the least open key."""
    number = reach.dtype.type
    base, closed, least_key = number(start + 1), number(FAR), number(FAR)
    for node in range(len(reach)):
        distance = lesser(reach[node], base - edges[node])
        reach[node] = distance
        closed = lesser(closed, distance + last[node])
        least_key = lesser(least_key, distance + onward[node])
    return closed, least_key


@kernel
def _lengths(edges: np.ndarray, skipped: int, lengths: np.ndarray) -> float:
    """Fill in the lengths of one node's edges, bar the skipped one, and return the shortest."""
    number = lengths.dtype.type
    shortest = number(FAR)
    for node in range(len(lengths)):
        length = greater(number(1) - edges[node], number(FAR) if node == skipped else number(0))
        lengths[node] = length
        shortest = lesser(shortest, length)
    return shortest


@kernel
def _detour(
    graph: np.ndarray, scratch: np.ndarray, start: int, goal: int, limit: float, too_short: float
) -> float:
    """The shortest path between two nodes without their own edge, or `limit` if none is shorter.

    An A* search that stops early once a path is below `too_short`. `scratch[0]` holds a lower bound on the
    length of each node's edges: a path that goes on from a node needs one such edge and one into the goal.
    """
    least, reach, onward, last = scratch[0], scratch[1], scratch[2], scratch[3]
    into_goal = _lengths(graph[goal], start, last)
    _lengths(graph[start], goal, reach)
    for node in range(len(onward)):
        onward[node] = least[node]
    onward[start] = onward[goal] = FAR
    node, distance, best = start, FAR, limit
    while True:
        closed, least_key = _relax(graph[node], distance, reach, onward, last)
        best = min(best, closed)
        if best < too_short or least_key + into_goal >= best:
            return best
        node = _first_at_most(reach, onward, least_key)
        distance, onward[node] = reach[node], FAR


@kernel
def _best_earlier(edges: np.ndarray, rank: np.ndarray, own_rank: int) -> float:
    no_edge = best = edges.dtype.type(NO_EDGE)
    for node in range(len(edges)):
        similarity = edges[node]
        best = greater(best, similarity if rank[node] < own_rank else no_edge)
    return best


@kernel
def _first_at_most(reach: np.ndarray, onward: np.ndarray, key: float) -> int:
    first = np.int32(len(reach))
    for node in range(len(reach)):
        first = min(first, np.int32(node) if reach[node] + onward[node] <= key else np.int32(len(reach)))
    return int(first)


@kernel
def _incoming(
    edges: np.ndarray, rank: np.ndarray, own_rank: int, least: float, found: np.ndarray
) -> np.ndarray:
    """The earlier nodes whose edges have at least this similarity."""
    count = 0
    for first in range(0, len(edges), BLOCK):
        # Such edges are few, and a whole block can be ruled out with vector instructions.
        if _best_earlier(edges[first : first + BLOCK], rank[first : first + BLOCK], own_rank) >= least:
            for node in range(first, min(first + BLOCK, len(edges))):
                found[count] = node
                count += (edges[node] >= least) & (rank[node] < own_rank)
    return found[:count]


@kernel
def choose_parents(
    graph: np.ndarray, rank: np.ndarray, strongest: np.ndarray, threshold: float, children: np.ndarray
) -> np.ndarray:
    """Each child's incoming edge of highest cost (Algorithm 2)."""
    parents, found = np.full(len(children), ROOT), np.empty(len(rank) + 1, np.int64)
    scratch, through_root = np.empty((4, len(rank)), graph.dtype), 2 * (1 - threshold)
    for node in range(len(rank)):
        scratch[0, node] = 1 - strongest[node]
    for position, child in enumerate(children):
        edges = graph[child]
        similarity = _best_earlier(edges, rank, rank[child])
        if similarity < 0:
            continue
        parent = _incoming(edges, rank, rank[child], similarity, found)[0]
        highest = snap(similarity * _detour(graph, scratch, child, parent, through_root, 0.0))
        rivals, searched = (
            _incoming(edges, rank, rank[child], highest / through_root * _JUST_UNDER, found),
            parent,
        )
        rivals = rivals[np.argsort(-edges[rivals])]
        for rival in rivals:
            # The ways through ROOT and through the child's closest tags rule out most rivals unsearched.
            limit, too_short = through_root, highest / edges[rival] * _JUST_UNDER
            for bridge in rivals[:_BRIDGES]:
                limit = min(limit, (1.0 - edges[bridge]) + (1.0 - graph[bridge, rival]))
                if limit < too_short:
                    break
            if rival != searched and _beats(snap(edges[rival] * limit), highest, rank[rival] < rank[parent]):
                cost = snap(edges[rival] * _detour(graph, scratch, child, rival, limit, too_short))
                if _beats(cost, highest, rank[rival] < rank[parent]):
                    parent, highest = rival, cost
        under_root = snap(threshold * ((1 - threshold) + (1 - strongest[child]))) >= highest
        parents[position] = ROOT if under_root else parent
    return parents


@kernel
def _beats(cost: float, highest: float, is_earlier: bool) -> bool:
    return cost > highest or (cost == highest and is_earlier)


@kernel
def delete_cheapest_edges(graph: np.ndarray) -> None:
    """Algorithm 1, in place, on a graph whose nodes are in order with ROOT first.

    Costs only grow as edges go, so an edge whose fresh cost is still the lowest on the heap is the cheapest.
    """
    size = len(graph)
    # Of equally cheap edges, that of the later parent goes first, then that of the later child.
    heap = [(0.0, -a, -b) for b in range(size) for a in range(b) if graph[a, b] >= 0]
    heapq.heapify(heap)
    incoming = np.array([(graph[child, :child] >= 0).sum() for child in range(size)])
    scratch = np.empty((4, size))
    for node in range(size):
        scratch[0, node] = 1 - graph[node].max()
    while heap:
        _, minus_parent, minus_child = heapq.heappop(heap)
        parent, child = -minus_parent, -minus_child
        if incoming[child] == 1:
            continue
        cost = snap(graph[parent, child] * _detour(graph, scratch, child, parent, FAR / 2, 0.0))
        if heap and (cost, minus_parent, minus_child) > heap[0]:
            heapq.heappush(heap, (cost, minus_parent, minus_child))
            continue
        graph[parent, child] = graph[child, parent] = NO_EDGE
        incoming[child] -= 1
        for node in (parent, child):
            scratch[0, node] = 1 - graph[node].max()
