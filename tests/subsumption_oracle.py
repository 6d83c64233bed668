"""The manual's rule for the default tree, written literally and slowly, for names of plain words."""

import math
import statistics

import numpy as np
from scipy.stats import false_discovery_control, norm


class Counts:
    """Weighted shares over `profiles`, a list of (set of tags, weight, whether in the band)."""

    def __init__(self, profiles):
        self.profiles = profiles
        self.total = sum(weight for _, weight, _ in profiles)

    def users(self, *tags):
        return sum(weight for own, weight, _ in self.profiles if own.issuperset(tags))

    def in_band(self, *tags):
        return sum(inside for own, _, inside in self.profiles if own.issuperset(tags))

    def effective(self, tag):
        return self.users(tag) ** 2 / sum(weight**2 for own, weight, _ in self.profiles if tag in own)

    def base(self, tag):
        return self.users(tag) / self.total

    def share(self, child, parent):
        joint = self.users(child, parent)
        return joint / self.users(child) if joint >= max(2, 0.03 * self.users(child)) else 0

    def chance(self, child, parent):
        mean = sum(weight * len(own) for own, weight, _ in self.profiles) / self.total
        lengths, weights = zip(
            *((len(own), weight) for own, weight, _ in self.profiles if child in own), strict=True
        )
        typical = math.exp(np.average(np.log(lengths), weights=weights))
        return 1 - (1 - self.base(parent)) ** max((typical - 1) / mean, 1)

    def cover(self, child, parent, share=None):
        p, n, z = self.share(child, parent) if share is None else share, self.effective(child), 1.5
        lower = (p + z * z / (2 * n) - z * math.sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (1 + z * z / n)
        return excess(lower, self.chance(child, parent))


def excess(share, chance):
    return (share - chance) / max(1 - chance, 1e-9)


def line(parents, tag):
    return [] if tag is None else [tag, *line(parents, parents[tag])]


class Forest:
    def __init__(self, profiles):
        self.counts = counts = Counts([(own, 1, 1) for own in profiles])
        self.tags = tags = sorted(set().union(*profiles))
        self.least = self._least_share()
        heads = {tag: self._head(tag) for tag in tags}
        self.families = {tag: [other for other in tags if tag in line(heads, other)] for tag in tags}
        self.order = sorted(
            tags, key=lambda tag: (-max(map(counts.users, self.families[tag])), len(tag.replace(" ", "")))
        )
        self.parents = {}
        for tag in self.order:
            if heads[tag] and all(self.likelier(tag, above) for above in line(self.parents, heads[tag])):
                self.parents[tag] = heads[tag]
            else:
                self.parents[tag] = self._best(tag)
        self.by_name = {tag for tag in tags if heads[tag] and heads[tag] == self.parents[tag]}

    def _named_after(self, tag):
        return [other for other in self.tags if tag.endswith(f" {other}") and self.counts.share(tag, other)]

    def _least_share(self):
        counts = self.counts

        def best(tag):
            commoner = [other for other in self.tags if counts.users(other) > counts.users(tag)]
            paired = [other for other in commoner if counts.share(tag, other)]
            return max(
                [0, *(excess(counts.share(tag, other), counts.chance(tag, other)) for other in paired)]
            )

        guides = [best(tag) for tag in self.tags if counts.users(tag) >= 10 and not self._named_after(tag)]
        return 0.9 * statistics.quantiles(guides, method="inclusive")[0] ** 4 if len(guides) >= 30 else 0

    def likelier(self, tag, other):
        share = self.counts.share(tag, other)
        return tag != other and share > self.counts.base(other) and share >= self.least**2

    def _head(self, tag):
        counts = self.counts
        heads = [
            head
            for head in self._named_after(tag)
            if self.likelier(tag, head)
            and counts.users(tag) <= 4 * counts.users(head)
            and (counts.users(head) >= counts.users(tag) or counts.share(tag, head) >= 2 * counts.base(head))
        ]
        return max(heads, key=len, default=None)

    def _context(self, tag):
        shares = [1 if other == tag else self.counts.share(tag, other) for other in self.tags]
        vector = np.maximum(np.sqrt(shares) - np.sqrt(list(map(self.counts.base, self.tags))), 0)
        return vector / np.linalg.norm(vector)

    def _best(self, tag):
        counts, family, scores = self.counts, self.families[tag], {}

        def allowed(above):
            dissent = sum(not self.likelier(member, above) for member in family)
            return self.likelier(tag, above) and counts.cover(tag, above) > 0 and 3 * dissent <= len(family)

        for parent in sorted(self.parents):
            if counts.users(parent) < counts.users(tag) or counts.share(tag, parent) < self.least:
                continue
            if counts.users(tag, parent) >= 3 and all(map(allowed, line(self.parents, parent))):
                fit = counts.cover(tag, parent) - 0.25 * counts.users(tag) / counts.users(parent)
                fit += 0.2 * (parent in tag.split()) + 0.06 * math.log(len(self.families[parent]))
                fit += 0.2 * (self._context(tag) @ self._context(parent) - 0.5) - 0.5 * counts.base(parent)
                if fit >= 0.24:
                    scores[parent] = round(fit * counts.users(parent) ** -0.25, 10)
        return max(scores, key=scores.get, default=None)

    def local_parents(self, profiles, shrink=5):
        here, parents = Counts([each for each in profiles if each[1] >= 0.04]), dict(self.parents)
        tags = [tag for tag in self.order if tag not in self.by_name and here.in_band(tag) >= 5]
        pairs = [(tag, other) for tag in tags for other in self.tags if here.users(other) > here.users(tag)]
        pairs = [pair for pair in pairs if here.share(*pair)]
        candidates = [pair for pair in pairs if here.in_band(*pair) >= 5]
        candidates = [pair for pair in candidates if here.share(*pair) >= max(0.24, self.least)]
        p_values = dict.fromkeys(pairs, 1)
        p_values |= {pair: norm.sf(self._z(here, *pair, here.share(*pair), max)) for pair in candidates}
        for tag in filter(parents.get, tags):
            at_most = here.share(tag, parents[tag]) or max(0.03, 2 / here.users(tag))
            p_values[tag] = norm.cdf(self._z(here, tag, parents[tag], at_most, min))
        q_values = false_discovery_control(list(p_values.values()))
        changed = {test for test, q in zip(p_values, q_values, strict=True) if q <= 0.05}

        for tag in tags:
            usual, users, scores = parents[tag], here.users(tag), {}
            allowed = {
                other for other in self.tags if here.share(tag, other) > max(here.base(other), self.least**2)
            } - {tag}
            for parent in self.tags:
                is_open = (tag, parent) in candidates and (tag in changed or (tag, parent) in changed)
                is_open = is_open and allowed.issuperset(line(parents, parent))
                if (is_open or parent == usual) and here.share(tag, parent):
                    share = users * here.share(tag, parent) + shrink * self._overall(tag, parent)
                    fit = here.cover(tag, parent, share / (users + shrink)) - 0.25 * users / here.users(
                        parent
                    )
                    if fit >= 0.24:
                        scores[parent] = round(fit * here.users(parent) ** -0.25, 10)
            fallback = None if tag in changed and usual not in allowed else usual
            parents[tag] = max(scores, key=scores.get, default=fallback)
        return parents

    def _overall(self, tag, parent):
        return max(self.counts.share(tag, parent), 0.03)

    def _z(self, here, tag, parent, share, choose):
        carried = here.base(parent)
        carried += max(excess(self._overall(tag, parent), self.counts.base(parent)), 0) * (1 - carried)
        bar = min(choose(self._overall(tag, parent), carried), 1 - 1e-9)
        deviance = sum(p * math.log(p / q) for p, q in ((share, bar), (1 - share, 1 - bar)) if p > 1e-15)
        return math.copysign(math.sqrt(max(2 * here.effective(tag) * deviance, 0)), share - bar)
