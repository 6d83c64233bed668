"""The queries that the ranker learns from: real profiles of every length, with every share seen."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lsprof.corpus.corpus import Corpus
from lsprof.profiling.boosted.lengths import LEAST_SHARE, MOST_SHARE, draw_seen, expected_hidden
from lsprof.profiling.examples import SEEN_SHARE, hide_tags
from lsprof.profiling.model import NO_TAG, Queries

QUERIES = 8000
_MOST_FOR_EACH_USER = 16
_DRAWN_FOR_EACH_KEPT = 10
# The kinds of query: the range of the share that is seen, whether the model is told it, and how often.
_KINDS = np.array(
    [
        (0.04, MOST_SHARE, True, 0.38),
        (SEEN_SHARE, SEEN_SHARE, True, 0.2),
        (0.85, 0.99, True, 0.22),
        (LEAST_SHARE, MOST_SHARE, False, 0.2),
    ]
)
_EMPTY_QUERIES = 0.02
_ENOUGH_HIDDEN = 8


class Examples(NamedTuple):
    queries: Queries
    hidden: csr_array
    wanted: np.ndarray  # a random tag for half the queries, so that the ranker also meets unlikely ones


def draw_examples(corpus: Corpus, random: np.random.Generator) -> Examples:
    count = min(QUERIES, _MOST_FOR_EACH_USER * len(corpus.users))
    drawn = _DRAWN_FOR_EACH_KEPT * count
    rows = random.integers(len(corpus.users), size=drawn)
    low, high, is_told, _ = random.choice(_KINDS, drawn, p=_KINDS[:, -1]).T
    shares, lengths = np.round(random.uniform(low, high), 2), corpus.tags_per_user[rows]
    shown = draw_seen(lengths, shares, random)
    shown[random.random(drawn) < _EMPTY_QUERIES] = 0
    known = np.where(is_told, shares, np.nan)

    # Queries with more seen and more to find teach more. The choice must rest only on what the model is
    # shown: preferring long profiles would raise every score.
    hidden, _ = expected_hidden(np.bincount(corpus.tags_per_user), shown, known)
    interest = np.sqrt(np.minimum(hidden, _ENOUGH_HIDDEN) * (shown + 1))
    kept = np.argsort(random.exponential(size=drawn) / interest)[:count]
    kept = kept[np.argsort(corpus.positions.lat[rows[kept]], kind="stable")]

    split = hide_tags(corpus.counts[rows[kept]], random, shown[kept] / lengths[kept])
    random_tags = corpus.counts.indices[random.integers(corpus.counts.nnz, size=count)]
    wanted = np.where(random.random(count) < 0.5, random_tags, NO_TAG)
    return Examples(Queries(split.seen, rows[kept], known[kept]), split.hidden, wanted)
