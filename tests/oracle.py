"""The method's definitions, written literally and slowly."""

import math
import statistics
from itertools import combinations

import networkx as nx
from geopy.distance import great_circle

ROOT = None


def tie(value):
    """Values that agree to ten digits count as equal."""
    return float(f"{value:.9e}") if abs(value) > 1e-13 else 0.0


class Oracle:
    def __init__(self, labels, at, measure, band=50, alpha=2, decay="power", shrink=5):
        self.measure, self.shrink = measure, shrink
        self.tags = sorted(set(labels["tag"]))
        self.profiles, self.weights = {}, {}
        for row in labels.itertuples():
            profile = self.profiles.setdefault(row.user, {})
            profile[row.tag] = profile.get(row.tag, 0) + row.count
            miles = great_circle(at, (row.lat, row.lon)).miles if at else 0
            if miles <= band:
                weight = 1
            elif decay == "power":
                weight = (miles / band) ** -alpha
            else:
                weight = math.exp(-alpha * (miles - band) / band)
            self.weights[row.user] = max(weight, 1e-9)
        self.ones = dict.fromkeys(self.weights, 1)
        self.similarities = {frozenset(pair): self._shrunk(*pair) for pair in combinations(self.tags, 2)}

    def frequency(self, tag, weights):
        return sum(weights[user] * profile.get(tag, 0) for user, profile in self.profiles.items())

    def carriers(self, weights, *tags):
        return sum(
            weights[user] for user, profile in self.profiles.items() if all(t in profile for t in tags)
        )

    def _plain(self, a, b, weights):
        if self.measure == "mconf":
            both = sum(weights[u] * min(p.get(a, 0), p.get(b, 0)) for u, p in self.profiles.items())
            fa, fb = self.frequency(a, weights), self.frequency(b, weights)
            top = max(self.frequency(tag, self.ones) for tag in self.tags)
            damping = 1 - abs(math.log(fa) - math.log(fb)) / max(math.log(top), 1)
            return both / min(fa, fb) * min(max(damping, 0), 1)
        if self.measure == "pmi":
            pa, pb, both = (
                self.carriers(weights, *tags) / self.carriers(weights) for tags in ([a], [b], [a, b])
            )
            return both if both in (0, 1) else max(0, math.log(both / (pa * pb)) / -math.log(both))
        va, vb = (
            [
                weights[user]
                * profile.get(tag, 0)
                * (math.log((1 + len(self.tags)) / (1 + len(profile))) + 1)
                for user, profile in self.profiles.items()
            ]
            for tag in (a, b)
        )
        va, vb = ([x / math.hypot(*vector) for x in vector] for vector in (va, vb))
        if self.measure == "cosine":
            return sum(x * y for x, y in zip(va, vb, strict=True))
        return math.exp(-2 * math.dist(va, vb) ** 2)

    def _shrunk(self, a, b):
        n = min(self.carriers(self.weights, a), self.carriers(self.weights, b))
        local, overall = self._plain(a, b, self.weights), self._plain(a, b, self.ones)
        return (n * local + self.shrink * overall) / (n + self.shrink)

    def similarity(self, a, b):
        return self.similarities[frozenset((a, b))]

    def order(self):
        def generality(tag):
            if self.measure == "mconf":
                return self.frequency(tag, self.weights)
            return sum(self.similarity(tag, other) for other in self.tags if other != tag)

        return sorted(self.tags, key=lambda tag: (-tie(generality(tag)), tag))

    def edges(self):
        """{(parent, child): similarity}, by the parent's place in the order and then the child's."""
        threshold, order = statistics.median(self.similarities.values()), self.order()
        edges = {(ROOT, tag): threshold for tag in order}
        pairs = {pair: self.similarity(*pair) for pair in combinations(order, 2)}
        return edges | {pair: value for pair, value in pairs.items() if tie(value) > tie(threshold)}

    def parents(self, builder):
        edges = self.edges()
        if builder == "sc-exact":
            while len(edges) > len(self.tags):
                children = [child for _, child in edges]
                spare = [edge for edge in reversed(edges) if children.count(edge[1]) > 1]
                del edges[min(spare, key=lambda edge: cost(edges, edge))]
        worth = {edge: cost(edges, edge) if builder == "sc" else tie(edges[edge]) for edge in edges}
        return {tag: max((e for e in edges if e[1] == tag), key=worth.get)[0] for tag in self.tags}


def cost(edges, edge):
    graph = nx.Graph()
    graph.add_nodes_from(map(str, edge))
    graph.add_weighted_edges_from((str(a), b, max(1 - s, 0)) for (a, b), s in edges.items() if (a, b) != edge)
    try:
        return tie(edges[edge] * nx.dijkstra_path_length(graph, *map(str, edge)))
    except nx.NetworkXNoPath:
        return math.inf
