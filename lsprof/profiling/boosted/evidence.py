"""What the default model counts beforehand. None of it depends on a place, or on the settings."""

import re
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from lsprof.corpus.corpus import Corpus
from lsprof.profiling.boosted.carriers import index_carriers, sampling_rate
from lsprof.profiling.boosted.neighbours import Sampler
from lsprof.profiling.boosted.regression import VARIANTS, Regression
from lsprof.profiling.model import NOT_STORED

_MOST_CELLS_IN_REGRESSION = 1_000_000


class Evidence:
    """A corpus's carriers by tag, its regressions and its totals."""

    def __init__(self, corpus: Corpus) -> None:
        self.counts, self.users_per_tag = corpus.counts, corpus.users_per_tag
        self.index, self.rows = index_carriers(corpus)
        # With one more entry, which NOT_STORED finds.
        self.user_of_row = np.full(len(self.rows) + 1, NOT_STORED)
        self.user_of_row[self.rows] = np.arange(len(self.rows))
        self.sampler = Sampler(self.index)
        self.edge_words = _edge_words(corpus.tags.names)

        lengths = corpus.tags_per_user
        # The length of the profile that a typical label is in, in steps that one more user will not cross.
        self.full_length = 2.0 ** (np.round(2 * np.log2(np.average(lengths, weights=lengths))) / 2)
        self.fullness = np.minimum(lengths / self.full_length, 1) ** 2
        self.full_users = self.fullness.sum()
        by_cell = self.fullness.repeat(lengths)
        self.full_users_per_tag = np.bincount(self.counts.indices, by_cell, len(corpus.tags))

        lots = self.index.lots[self.user_of_row[:-1]]
        sampled = self.fullness * (lots < sampling_rate(_MOST_CELLS_IN_REGRESSION, self.counts.nnz))
        self.regressions = {
            name: Regression(self.counts, self.users_per_tag, sampled, variant)
            for name, variant in VARIANTS.items()
        }

    def own_profiles(self, rows: np.ndarray) -> csr_array:
        """Each query's stored profile, which is empty for a stranger."""
        is_stored = rows != NOT_STORED
        if not is_stored.any():
            return csr_array((len(rows), self.counts.shape[1]), dtype=bool)
        profiles = self.counts[rows[is_stored]]
        lengths = np.zeros(len(rows) + 1, int)
        lengths[1:][is_stored] = np.diff(profiles.indptr)
        cells = np.ones(profiles.nnz, bool), profiles.indices, np.cumsum(lengths)
        return csr_array(cells, (len(rows), profiles.shape[1]))


_evidence: WeakKeyDictionary[Corpus, Evidence] = WeakKeyDictionary()
_lock = Lock()


def evidence_of(corpus: Corpus) -> Evidence:
    """The corpus's evidence, which is made once and lives as long as the corpus does."""
    with _lock:
        if corpus not in _evidence:
            _evidence[corpus] = Evidence(corpus)
        return _evidence[corpus]


def _edge_words(tags: list[str]) -> np.ndarray:
    """Numbers for the tags' first words, and for their last: "film actor" is a hint of "actor"."""
    numbers: dict[str, int] = {}
    words = (re.findall(r"\w+", tag.casefold()) or [tag] for tag in tags)
    return np.array([[numbers.setdefault(each[end], len(numbers)) for end in (0, -1)] for each in words]).T
