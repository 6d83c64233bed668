"""From a model's candidates to the rows that a user sees."""

import math
import warnings
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from lsprof.arguments import as_list, whole_number
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError, option
from lsprof.profiling.model import NO_TAG, Candidates, Model, Queries

Rows = dict[str, np.ndarray]

# The share of a stored profile that is taken to be known, unless the caller says otherwise.
STORED_KNOWN = 0.9

# Under `specificity`, rare tags count as one user in a hundred, or the least certain would always win.
_LEAST_COMMONNESS = 0.01


class Request(NamedTuple):
    """Which of a model's candidates are wanted."""

    top: int
    specificity: float
    excluded: np.ndarray
    min_score: float

    @property
    def candidates_needed(self) -> int:
        return self.top + len(self.excluded)


def make_request(model: Model, top: Any, specificity: Any, exclude: Any, min_score: Any) -> Request:
    if not isinstance(specificity, Real) or not 0 <= float(specificity) <= 1:
        raise InputError(f"{option('specificity')} runs from 0 to 1, not {specificity}.")
    if specificity and not model.gives_probabilities:
        raise InputError(f"{option('specificity')} needs probabilities, which only the default model gives.")
    least = -math.inf if min_score is None else min_score
    if not isinstance(least, Real) or not float(least) <= (1 if model.gives_probabilities else math.inf):
        raise InputError(
            f"{option('min_score')} must be a score, such as 0.3 for a chance of 30%, not {least}."
        )
    vocabulary, excluded = model.corpus.tags, []
    for tag in [] if exclude is None else map(str, as_list(exclude)):
        # A tag of two words would otherwise also exclude each word, in a corpus made from list names.
        try:
            excluded.append(vocabulary.column(tag))
        except InputError as error:
            warnings.warn(f"{error} It excludes nothing.", stacklevel=3)
    return Request(
        whole_number("top", top), float(specificity), np.unique(excluded).astype(int), float(least)
    )


def checked_share(known: Any, default: float = math.nan, model: Model | None = None) -> float:
    """The share of a profile that is known, as the caller gave it."""
    if known is None:
        return default
    if not isinstance(known, Real) or not 0 < float(known) < 1:
        raise InputError(
            f"{option('known')} is the share of a profile that is seen, above 0 and below 1, not {known}: "
            f"give {STORED_KNOWN} for one that is nearly complete."
        )
    if model is not None and not model.gives_probabilities:
        warnings.warn(
            f"{option('known')} changes nothing here: this model's scores are not chances.", stacklevel=3
        )
    return float(known)


def rank(model: Model, place: Any, queries: Queries, request: Request) -> Rows:
    """The best tags of each query, as columns with an entry for each prediction."""
    corpus = model.corpus

    def pick(candidates: Candidates) -> Candidates:
        allowed = (candidates.scores >= request.min_score) & ~np.isin(candidates.columns, request.excluded)
        candidates = candidates.only(allowed)
        commonness = corpus.users_per_tag[candidates.columns] / len(corpus.users) + _LEAST_COMMONNESS
        return candidates.best(request.top, candidates.scores / commonness**request.specificity)

    return as_rows(model.choose(place, queries, request.candidates_needed, pick))


def as_rows(best: Candidates) -> Rows:
    found = query, position = np.nonzero(best.columns != NO_TAG)
    reasons = {name: values[found] for name, values in best.reasons.items()}
    return {
        "user": query,
        "rank": position + 1,
        "tag": best.columns[found],
        "score": best.scores[found],
    } | reasons


def to_frame(corpus: Corpus, ids: ExtensionArray, rows: Rows) -> pd.DataFrame:
    """The rows with the analyst's own ids and tags in place of numbers."""
    named = {name: pd.array(values, "str") for name, values in rows.items() if values.dtype.kind in "OU"}
    named |= {name: corpus.tags.named(rows[name]) for name in ("tag", "because") if name in rows}
    return pd.DataFrame(rows | named | {"user": ids.take(rows["user"])}, copy=False)
