"""Profiles with a part hidden, to train and test on."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lsprof.corpus.corpus import Corpus

SEEN_SHARE = 0.25

_RICH_PROFILE = 11
_FEWEST_RICH_USERS = 4000


class Split(NamedTuple):
    seen: csr_array
    hidden: csr_array


def rounded_share(sizes: np.ndarray, share: float | np.ndarray) -> np.ndarray:
    """A share of each size, rounded half up, and at least 1 unless the share is 0."""
    return np.maximum(np.floor(sizes * share + 0.5), np.greater(share, 0))


def hide_tags(
    profiles: csr_array, random: np.random.Generator, share: float | np.ndarray = SEEN_SHARE
) -> Split:
    """Show a random `rounded_share` of each profile."""
    sizes = np.diff(profiles.indptr)
    shown = rounded_share(sizes, share)
    owner = np.repeat(np.arange(len(sizes)), sizes)
    position = np.empty(profiles.nnz, int)
    position[np.lexsort((random.random(profiles.nnz), owner))] = (
        np.arange(profiles.nnz) - profiles.indptr[owner]
    )
    is_seen = position < shown[owner]
    return Split(
        *(
            csr_array((profiles.data[part], (owner[part], profiles.indices[part])), shape=profiles.shape)
            for part in (is_seen, ~is_seen)
        )
    )


def hide_profile(corpus: Corpus, user: str, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One user's `profile`, split as the evaluation splits it: the seen rows and the hidden ones."""
    profile = corpus.profile(user)
    seen = hide_tags(corpus.counts[[corpus.row(user)]], np.random.default_rng(seed)).seen
    is_seen = profile["tag"].isin([corpus.tags[column] for column in seen.indices])
    return profile[is_seen], profile[~is_seen]


def rich_profile_size(corpus: Corpus) -> int:
    """How many tags make a profile full enough to learn from: the paper's 11, or fewer in a thin corpus."""
    sizes = np.sort(corpus.tags_per_user)[::-1]
    enough = min(_FEWEST_RICH_USERS, len(sizes) // 2)
    return int(np.clip(sizes[enough], 2, _RICH_PROFILE))


def hidden_counts(hidden: csr_array, columns: np.ndarray) -> np.ndarray:
    """Each row's hidden count of each of its `columns`; 0 for padding."""
    if not columns.size:
        return np.zeros(columns.shape)
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    return hidden[rows, np.maximum(columns, 0).ravel()].reshape(columns.shape) * (columns >= 0)
