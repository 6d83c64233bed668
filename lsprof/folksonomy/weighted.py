"""What a builder is given."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.index import CountIndex, index_of
from lsprof.folksonomy.measures import measure_code
from lsprof.folksonomy.rows import TagTotals, Weighing, tag_totals, weigh


@dataclass(frozen=True, eq=False)
class WeightedCorpus:
    """A corpus with a weight for each user. The arrays run over its users."""

    corpus: Corpus
    weights: np.ndarray
    in_band: np.ndarray
    counted: np.ndarray  # false for users who are no evidence, not even globally
    shrink: float
    is_local: bool
    repeats: np.ndarray | None = None  # in a resample, how often each user was drawn
    _weighings: dict[int, Weighing] = field(default_factory=dict, init=False)

    @property
    def index(self) -> CountIndex:
        return index_of(self.corpus)

    @cached_property
    def totals(self) -> TagTotals:
        return tag_totals(self.index, self._local_and_global)

    def weighing(self, measure: str) -> Weighing:
        """The sums that one measure needs, worked out once."""
        code = measure_code(measure)
        if code not in self._weighings:
            self._weighings[code] = weigh(self.index, self._local_and_global, self.totals, code, self.shrink)
        return self._weighings[code]

    @cached_property
    def _local_and_global(self) -> np.ndarray:
        both = np.column_stack([self.weights, self.counted])
        return both if self.repeats is None else both * self.repeats[:, None]
