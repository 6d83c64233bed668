"""Test users with their seen and hidden tags, in folds."""

from typing import NamedTuple

import numpy as np

from lsprof.corpus.corpus import Corpus
from lsprof.geo import Region
from lsprof.profiling.examples import Split

AT_HOME = "at home"


class Trial(NamedTuple):
    """The users of one place who are tested in one fold. With no place, each is asked at their own."""

    place: Region | None
    rows: np.ndarray
    split: Split
    known: float | None  # what the models are told of the share that is seen

    @property
    def name(self) -> str:
        return AT_HOME if self.place is None else self.place.name


class Fold(NamedTuple):
    trials: list[Trial]

    def training_corpus(self, corpus: Corpus) -> Corpus:
        """The corpus without this fold's test users, of any place."""
        kept = np.ones(len(corpus.users), bool)
        kept[np.concatenate([trial.rows for trial in self.trials])] = False
        return corpus.select(kept)
