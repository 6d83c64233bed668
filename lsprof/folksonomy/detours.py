"""Choosing parents by structure conservation: cost = similarity * shortest path around the edge."""

import heapq

import numpy as np

from lsprof.compiled import kernel
from lsprof.folksonomy.edges import ROOT
from lsprof.folksonomy.graph import BLOCK, FAR, NO_EDGE, Graph, edges_of, stored_edge
from lsprof.folksonomy.measures import snap
from lsprof.folksonomy.rows import RowSpace, row_space
from lsprof.intrinsics import greater, lesser

_BRIDGES = 32
_JUST_UNDER = 1 - 1e-9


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
    graph: Graph,
    scratch: np.ndarray,
    space: RowSpace,
    edges: np.ndarray,
    start: int,
    goal: int,
    limit: float,
    too_short: float,
) -> float:
    """The shortest path between two nodes without their own edge, or `limit` if none is shorter.

    An A* search from `start`, whose `edges` are given, that stops early once a path is below `too_short`.
    `scratch[0]` holds a lower bound on the length of each node's edges: a path that goes on from a node needs
    one such edge and one into the goal.
    """
    least, reach, onward, last, spare_row = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    into_goal = _lengths(edges_of(graph, goal, space, spare_row), start, last)
    _lengths(edges, goal, reach)
    for node in range(len(onward)):
        onward[node] = least[node]
    onward[start] = onward[goal] = FAR
    distance, best, stored = FAR, limit, graph.stored
    while True:
        closed, least_key = _relax(edges, distance, reach, onward, last)
        best = min(best, closed)
        if best < too_short or least_key + into_goal >= best:
            return best
        node = _first_at_most(reach, onward, least_key)
        distance, onward[node] = reach[node], FAR
        # Passing the whole graph costs as much as relaxing a short row.
        edges = stored[node] if node < len(stored) else edges_of(graph, node, space, spare_row)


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
    graph: Graph, rank: np.ndarray, strongest: np.ndarray, children: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The parent and similarity of each child's incoming edge of highest cost (Algorithm 2)."""
    parents, similarities = np.full(len(children), ROOT), np.zeros(len(children))
    scratch, space = np.empty((6, len(rank)), graph.stored.dtype), row_space(graph.counts)
    found, threshold = np.empty(len(rank) + 1, np.int64), graph.threshold
    stored, through_root = graph.stored, 2 * (1 - threshold)
    for node in range(len(rank)):
        scratch[0, node] = 1 - strongest[node]
    for position, child in enumerate(children):
        edges = edges_of(graph, child, space, scratch[5])
        similarity = _best_earlier(edges, rank, rank[child])
        if similarity < 0:
            continue
        parent = _incoming(edges, rank, rank[child], similarity, found)[0]
        highest = snap(similarity * _detour(graph, scratch, space, edges, child, parent, through_root, 0.0))
        rivals, searched = (
            _incoming(edges, rank, rank[child], highest / through_root * _JUST_UNDER, found),
            parent,
        )
        rivals = rivals[np.argsort(-edges[rivals])]
        for rival in rivals:
            # The ways through ROOT and through the child's closest tags rule out most rivals unsearched.
            limit, too_short = through_root, highest / edges[rival] * _JUST_UNDER
            for bridge in rivals[:_BRIDGES]:
                limit = min(limit, (1.0 - edges[bridge]) + (1.0 - stored_edge(stored, bridge, rival)))
                if limit < too_short:
                    break
            if rival != searched and _beats(snap(edges[rival] * limit), highest, rank[rival] < rank[parent]):
                cost = snap(
                    edges[rival] * _detour(graph, scratch, space, edges, child, rival, limit, too_short)
                )
                if _beats(cost, highest, rank[rival] < rank[parent]):
                    parent, highest = rival, cost
        under_root = snap(threshold * ((1 - threshold) + (1 - strongest[child]))) >= highest
        parents[position], similarities[position] = ROOT if under_root else parent, edges[parent]
    return parents, similarities


@kernel
def _beats(cost: float, highest: float, is_earlier: bool) -> bool:
    return cost > highest or (cost == highest and is_earlier)


@kernel
def delete_cheapest_edges(whole: Graph, costs: np.ndarray, steps: int) -> int:
    """Some steps of Algorithm 1, in place, on a stored graph whose nodes are in order with ROOT first.

    Costs only grow as edges go, so an edge whose fresh cost is still the lowest on the heap is the cheapest.
    `costs` keeps each edge's last known cost for the next call. Returns the number of edges left to decide.
    """
    graph, size, space = whole.stored, len(whole.stored), row_space(whole.counts)
    # Of equally cheap edges, that of the later parent goes first, then that of the later child.
    heap = [(costs[a, b], -a, -b) for b in range(size) for a in range(b) if graph[a, b] >= 0]
    heapq.heapify(heap)
    incoming = np.array([(graph[child, :child] >= 0).sum() for child in range(size)])
    scratch = np.empty((5, size))
    for node in range(size):
        scratch[0, node] = 1 - graph[node].max()
    while heap and steps:
        _, minus_parent, minus_child = heapq.heappop(heap)
        parent, child = -minus_parent, -minus_child
        if incoming[child] == 1:
            continue
        steps -= 1
        costs[parent, child] = cost = snap(
            graph[parent, child] * _detour(whole, scratch, space, graph[child], child, parent, FAR / 2, 0.0)
        )
        if heap and (cost, minus_parent, minus_child) > heap[0]:
            heapq.heappush(heap, (cost, minus_parent, minus_child))
            continue
        graph[parent, child] = graph[child, parent] = NO_EDGE
        incoming[child] -= 1
        for node in (parent, child):
            scratch[0, node] = 1 - graph[node].max()
    return len(heap)
