"""The costly parts of a comparison, each worked out once and shared by all views of it."""

from functools import cached_property

import numpy as np
import pandas as pd

from lsprof.contrast.differences import find_differences
from lsprof.contrast.groups import Sample
from lsprof.contrast.tree_diff import TreeDiff, diff_trees
from lsprof.contrast.typical import Typical
from lsprof.folksonomy.locale import Locale

MOST_TREES = 6
# Every two of 50 places would be 1,225 searches, most of them between places too small to tell apart.
MOST_PLACES_PAIRED = 6
_LOCALES_KEPT = 2 * MOST_TREES
_LOCALE_BYTES_PER_USER = 34


class Analysis:
    def __init__(self, sample: Sample, measure: str, builder: str, fdr: float) -> None:
        self.sample = sample
        self.measure = measure
        self.builder = builder
        self.fdr = fdr
        self._locales: dict[int, Locale] = {}
        self._tree_diffs: dict[int | None, TreeDiff] = {}

    @property
    def nbytes(self) -> int:
        """About the memory that it holds once every part has been used."""
        locales = min(len(self.sample.regions), _LOCALES_KEPT)
        return (1 + locales) * (
            _LOCALE_BYTES_PER_USER * len(self.sample.group) + 400 * len(self.sample.corpus.tags)
        )

    @cached_property
    def typical(self) -> Typical:
        return Typical(self.sample, self.fdr)

    @property
    def differences(self) -> pd.DataFrame:
        return self._search[0]

    @property
    def pairs_searched(self) -> int:
        return self._search[1]

    @cached_property
    def _search(self) -> tuple[pd.DataFrame, int]:
        sample = self.sample
        against_rest = len(sample.regions) > MOST_PLACES_PAIRED
        table, searched = find_differences(sample.corpus, sample.group, sample.names, self.fdr, against_rest)
        # Of the two sides that a pair could be shown for, the first are those that it differs most between.
        return table.drop_duplicates(["tag_a", "tag_b"], ignore_index=True), searched

    def locale(self, position: int) -> Locale:
        if position in self._locales:
            return self._locales[position]
        sample = self.sample
        locale = Locale(
            sample.corpus, sample.regions[position], sample.settings, only=sample.group == position
        )
        if len(self._locales) < _LOCALES_KEPT:
            self._locales[position] = locale
        return locale

    def tree_diff(self, resamples: int | None) -> TreeDiff:
        if resamples not in self._tree_diffs:
            positions = np.flatnonzero(self.sample.sizes)[:MOST_TREES]
            group = pd.Index(positions).get_indexer(pd.Index(self.sample.group))
            locales = [self.locale(position) for position in positions]
            self._tree_diffs[resamples] = diff_trees(locales, group, self.measure, self.builder, resamples)
        return self._tree_diffs[resamples]
