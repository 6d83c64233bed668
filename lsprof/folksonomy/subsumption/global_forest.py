"""The forest of a whole corpus, which every local one starts from."""

from collections import Counter
from dataclasses import dataclass
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array, diags_array

from lsprof import progress
from lsprof.corpus.corpus import Corpus
from lsprof.folksonomy.edges import ROOT
from lsprof.folksonomy.order import largest_in_subtree
from lsprof.folksonomy.subsumption.choice import LEAST_FIT, best_first, grouped, is_backed, size_penalty
from lsprof.folksonomy.subsumption.names import NameRelations, name_relations
from lsprof.folksonomy.subsumption.shares import Shares, count_shares, excess

LEAST_SUPPORT = 3  # among hundreds of tags, two users always share one by chance

# What is added to a parent's cover, to give its fit.
PART_OF_NAME = 0.2
PER_LOG_FAMILY = 0.06  # a tag that others are named after is a category
PER_BASE = -0.5  # a tag that half of everyone has says little as a parent
PER_CONTEXT = 0.2  # times the cosine of the two tags' contexts, less a half

# A hair dryer is no dryer: a head that is the rarer tag needs this lift, and may be so much rarer.
RARER_HEAD_LIFT, RARER_HEAD_RATIO = 2, 4
MOST_DISSENT = 1 / 3  # the share of a family whose users may lack the parent of its head

# In a curated scheme nearly every tag implies its parent, and anything less is no parent.
CURATED_QUANTILE, CURATED_POWER, CURATED_SHARE = 0.25, 4, 0.9
CURATED_LEAST_TAGS, CURATED_LEAST_USERS = 30, 10

_PAIRS_AT_ONCE = 20_000
_TAGS_BETWEEN_REPORTS = 1000


@dataclass(frozen=True, eq=False)
class GlobalForest:
    parents: np.ndarray
    rank: np.ndarray  # a tag may only go under an earlier one
    by_name: np.ndarray  # whether the parent is the head of the tag's name
    least_share: float  # of a tag's users who carry its parent; its square, for any ancestor
    shares: Shares
    share_matrix: csr_array  # children by parents


_forests: WeakKeyDictionary[Corpus, GlobalForest] = WeakKeyDictionary()
_building = Lock()


def global_forest(corpus: Corpus, counted: np.ndarray) -> GlobalForest:
    """The forest of the counted users. That of everyone is kept for as long as the corpus lives."""
    if not counted.all():
        return _build(corpus, np.flatnonzero(counted))
    with _building:
        if corpus not in _forests:
            _forests[corpus] = _build(corpus, np.arange(len(counted)))
        return _forests[corpus]


def _build(corpus: Corpus, rows: np.ndarray) -> GlobalForest:
    size, ones = len(corpus.tags), np.ones(len(rows))
    shares, names = count_shares(corpus, rows, ones, ones), name_relations(corpus.tags.names)
    child, parent, users = shares.child, shares.parent, shares.users
    keys = child * size + parent
    is_head, is_part = np.isin(keys, names.heads), np.isin(keys, names.parts)
    least_share = _least_share(shares, child[is_head])
    is_likelier = shares.share > shares.base[parent]
    is_likelier &= shares.share >= least_share**2
    cover = shares.cover(np.arange(len(child)), shares.share)

    heads = _heads(shares, names, np.flatnonzero(is_head & is_likelier), cover)
    families = _families(heads)
    rank = np.argsort(np.lexsort((names.lengths, -largest_in_subtree(heads, users))))

    is_broader = (rank[parent] < rank[child]) & (users[parent] >= users[child])
    is_frequent = (shares.share >= least_share) & (shares.joint >= LEAST_SUPPORT)
    pairs = np.flatnonzero(is_likelier & is_broader & is_frequent & (cover > 0))
    fit = cover[pairs] - size_penalty(users, child[pairs], parent[pairs]) + PART_OF_NAME * is_part[pairs]
    fit += PER_LOG_FAMILY * np.log([len(family) for family in families])[parent[pairs]]
    fit += PER_BASE * shares.base[parent[pairs]]
    could_fit = fit + PER_CONTEXT / 2 >= LEAST_FIT
    pairs, fit = pairs[could_fit], fit[could_fit]
    fit += PER_CONTEXT * (_context_cosines(shares, pairs) - 0.5)

    candidates = best_first(users, child[pairs], parent[pairs], fit)
    likelier = grouped(child[is_likelier], parent[is_likelier])
    covering = grouped(child[is_likelier & (cover > 0)], parent[is_likelier & (cover > 0)])
    parents = np.full(size, ROOT)
    for done, tag in enumerate(np.argsort(rank).tolist()):
        if done % _TAGS_BETWEEN_REPORTS == 0:
            progress.report(done / size, "Choosing parents")
        if heads[tag] != ROOT and is_backed(parents, heads[tag], set(likelier(tag))):
            parents[tag] = heads[tag]
            continue
        allowed = set(covering(tag))
        if len(families[tag]) > 1:
            backers = Counter(other for member in families[tag] for other in likelier(member))
            needed = (1 - MOST_DISSENT) * len(families[tag]) - 1e-9
            allowed = {other for other in allowed if backers[other] >= needed}
        parents[tag] = next((each for each in candidates(tag) if is_backed(parents, each, allowed)), ROOT)

    by_name = (parents == heads) & (heads != ROOT)
    matrix = csr_array((shares.share, (child, parent)), shape=(size, size))
    return GlobalForest(parents, rank, by_name, least_share, shares, matrix)


def _least_share(shares: Shares, named: np.ndarray) -> float:
    """The share that a parent needs in this corpus: next to nothing, unless its tags imply their parents.

    Tags with a head are no guide, as the bigrams of list names always come with their words.
    """
    pairs = np.flatnonzero(shares.users[shares.parent] > shares.users[shares.child])
    best = np.zeros(len(shares.users))
    np.maximum.at(best, shares.child[pairs], excess(shares.share[pairs], shares.expected(pairs)))
    is_guide = shares.users >= CURATED_LEAST_USERS
    is_guide[named] = False
    if is_guide.sum() < CURATED_LEAST_TAGS:
        return 0.0
    return CURATED_SHARE * float(np.quantile(best[is_guide], CURATED_QUANTILE)) ** CURATED_POWER


def _heads(shares: Shares, names: NameRelations, pairs: np.ndarray, cover: np.ndarray) -> np.ndarray:
    """Each tag's longest head that its users back, or ROOT."""
    child, parent = shares.child[pairs], shares.parent[pairs]
    ratio = shares.users[child] / shares.users[parent]
    is_lifted = shares.share[pairs] >= RARER_HEAD_LIFT * shares.base[parent]
    pairs = pairs[(ratio <= 1) | (is_lifted & (ratio <= RARER_HEAD_RATIO))]
    child, parent = shares.child[pairs], shares.parent[pairs]
    order = np.lexsort((parent, -cover[pairs], -names.lengths[parent]))
    children, first = np.unique(child[order], return_index=True)
    heads = np.full(len(shares.users), ROOT)
    heads[children] = parent[order][first]
    return heads


def _families(heads: np.ndarray) -> list[list[int]]:
    """Each tag, with those that are named after it at any remove."""
    families: list[list[int]] = [[] for _ in heads]
    for tag in range(len(heads)):
        above = tag
        while above != ROOT:
            families[above].append(tag)
            above = heads[above]
    return families


def _context_cosines(shares: Shares, pairs: np.ndarray) -> np.ndarray:
    """How alike the two tags of each pair are in the other tags that their users carry beyond chance."""
    size, roots = len(shares.users), np.sqrt(shares.base)
    surplus = np.maximum(np.sqrt(shares.share) - roots[shares.parent], 0)
    contexts = csr_array((surplus, (shares.child, shares.parent)), shape=(size, size)) + diags_array(
        1 - roots
    )
    norms = np.sqrt(contexts.power(2).sum(axis=1))
    child, parent = shares.child[pairs], shares.parent[pairs]
    products = np.zeros(len(pairs))
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        products[part] = contexts[child[part]].multiply(contexts[parent[part]]).sum(axis=1)
    return products / (norms[child] * norms[parent])
