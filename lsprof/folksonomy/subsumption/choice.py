"""Choosing among a tag's possible parents, in the global forest and in a local one."""

from collections.abc import Callable, Container

import numpy as np

from lsprof.folksonomy.edges import ROOT

LEAST_FIT = 0.24
SIZE_PENALTY = 0.25  # two tags of one size that go together are siblings
SPECIFICITY = 0.25  # of two parents that fit, the rarer is the nearer
_DIGITS = 10  # the order of a sum must not choose a parent


def size_penalty(users: np.ndarray, child: np.ndarray, parent: np.ndarray) -> np.ndarray:
    return SIZE_PENALTY * users[child] / users[parent]


def best_first(
    users: np.ndarray, child: np.ndarray, parent: np.ndarray, fit: np.ndarray
) -> Callable[[int], list[int]]:
    """A function that gives the parents that fit a tag, the best first."""
    fits = fit >= LEAST_FIT
    child, parent = child[fits], parent[fits]
    score = np.round(fit[fits] * users[parent] ** -SPECIFICITY, _DIGITS)
    order = np.lexsort((parent, -score))
    return grouped(child[order], parent[order])


def grouped(child: np.ndarray, parent: np.ndarray) -> Callable[[int], list[int]]:
    """A function that gives a tag's parents among these pairs, in their order."""
    order = np.argsort(child, kind="stable")
    child, parent = child[order], parent[order]
    return lambda tag: parent[child.searchsorted(tag) : child.searchsorted(tag, "right")].tolist()


def is_backed(parents: np.ndarray, candidate: int, allowed: Container[int]) -> bool:
    """Whether a candidate and all its ancestors are allowed: a parent is a claim about each of them."""
    while candidate != ROOT:
        if candidate not in allowed:
            return False
        candidate = parents[candidate]
    return True
