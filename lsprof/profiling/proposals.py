"""The paper's candidates for one profile, and their 13 features."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lsprof.folksonomy.edges import ROOT
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.tree import Folksonomy

FEATURES = (
    *("f(s)", "f(t)", "fu(s)", "fu(t)"),
    *("Ssim", "Hsim", "Hfsim", "Sumsim", "Sw1", "Sw2"),
    *("pcnt", "scnt", "ccnt"),
)
RELATIONS = ("parent", "sibling", "child")


class Proposals(NamedTuple):
    """One profile's candidates."""

    columns: np.ndarray
    features: np.ndarray
    seeds: np.ndarray  # positions among the seen tags
    relations: np.ndarray  # to the seed


def propose(
    locale: Locale,
    tree: Folksonomy,
    row_of: Callable[[int], np.ndarray],
    seen: np.ndarray,
    counts: np.ndarray,
) -> Proposals:
    """The parent, siblings and children of each seen tag, with the features of the paper's Table 1."""
    parents = tree.parents
    above = parents[seen][parents[seen] != ROOT]
    columns = np.setdiff1d(
        np.concatenate([above, *map(tree.child_columns, (*above, *seen)), above[:0]]), seen
    )
    if not len(columns):
        return Proposals(columns, np.empty((0, len(FEATURES))), columns, columns)
    parent_of_seen = parents[seen][:, None]
    related = np.stack(
        [
            parent_of_seen == columns,
            (parent_of_seen == parents[columns]) & (parent_of_seen != ROOT),
            seen[:, None] == parents[columns],
        ]
    )
    similarity = np.stack([row_of(column)[columns] for column in seen])
    seeds, each = np.where(related.any(axis=0), similarity, -1).argmax(axis=0), np.arange(len(columns))
    frequency, users = locale.frequencies, locale.weighted_users
    features = np.column_stack(
        [
            *np.log1p([frequency[seen[seeds]], frequency[columns], users[seen[seeds]], users[columns]]),
            similarity[seeds, each],
            similarity.max(axis=0),
            (similarity * np.log1p(counts)[:, None]).max(axis=0),
            similarity.sum(axis=0),
            np.log1p(frequency[seen]) @ similarity,
            np.log1p(users[seen]) @ similarity,
            *related.sum(axis=1),
        ]
    )
    return Proposals(columns, features, seeds, related[:, seeds, each].argmax(axis=0))
