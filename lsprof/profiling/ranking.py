"""From a model's candidates to the rows that a user sees."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError
from lsprof.geo.place import Place
from lsprof.profiling.model import NO_TAG, Model, Queries

Rows = dict[str, np.ndarray]


class Request(NamedTuple):
    top: int
    specificity: float

    def checked(self, model: Model) -> Self:
        if not self.top >= 1 or self.top % 1:
            raise InputError(
                f"The number of tags to predict must be a whole number of 1 or more, not {self.top}."
            )
        if not 0 <= self.specificity <= 1:
            raise InputError(f"Specificity runs from 0 to 1, not {self.specificity}.")
        if self.specificity and not model.gives_probabilities:
            raise InputError("Specificity needs probabilities, which only the boosted model gives.")
        return self._replace(top=int(self.top))


def rank(model: Model, place: Place | None, queries: Queries, request: Request) -> Rows:
    """The best tags of each query, as columns with an entry for each prediction."""
    candidates = model.candidates(place, queries, request.top)
    # Rare tags count as one user in a hundred, or the least certain would always win.
    commonness = model.corpus.users_per_tag[candidates.columns] / len(model.corpus.users) + 0.01
    best = candidates.best(request.top, candidates.scores / commonness**request.specificity)
    found = query, position = np.nonzero(best.columns != NO_TAG)
    reasons = {name: values[found] for name, values in best.reasons.items()}
    return {
        "user": query,
        "rank": position + 1,
        "tag": best.columns[found],
        "score": best.scores[found],
        **reasons,
    }


def to_frame(corpus: Corpus, ids: ExtensionArray, rows: Rows) -> pd.DataFrame:
    """The rows with the analyst's own ids and tags in place of numbers."""
    named = {"user": ids.take(rows["user"]), "tag": corpus.tags.named(rows["tag"])}
    if "because" in rows:
        named["because"] = corpus.tags.named(rows["because"])
        named["relation"] = pd.array(
            np.where(rows["because"] == NO_TAG, "common here", rows["relation"]), "str"
        )
    return pd.DataFrame(rows | named, copy=False)
