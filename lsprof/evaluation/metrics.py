"""The paper's measures of one ranked list, and their means over places with intervals and paired tests."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.sparse import csr_array

from lsprof.profiling.examples import hidden_counts
from lsprof.profiling.model import NO_TAG, Candidates

TOP = 5
METRICS = ("P@1", "P@5", "AF@1", "AF@5", "tf-idf@5", "candidate recall", "filled")


def measure(candidates: Candidates, hidden: csr_array, idf: np.ndarray) -> pd.DataFrame:
    """A row for each user: the METRICS, and the predicted `columns`, their `scores` and `hits`.

    The empty places of a short list count as misses.
    """
    best = candidates.best(TOP)
    padding = ((0, 0), (0, TOP - best.columns.shape[1]))
    columns, scores = np.pad(best.columns, padding, constant_values=NO_TAG), np.pad(best.scores, padding)
    counts = hidden_counts(hidden, columns)
    found = (hidden_counts(hidden, candidates.columns) > 0).sum(axis=1)
    values = (
        counts[:, 0] > 0,
        (counts > 0).mean(axis=1),
        counts[:, 0],
        counts.mean(axis=1),
        (counts * idf[columns]).mean(axis=1),
        found / np.where(np.diff(hidden.indptr), np.diff(hidden.indptr), np.nan),
        (columns != NO_TAG).mean(axis=1),
    )
    frame = pd.DataFrame(dict(zip(METRICS, values, strict=True)), dtype=float)
    return frame.assign(columns=list(columns), scores=list(scores), hits=list(counts > 0))


def calibration(measured: pd.DataFrame) -> pd.DataFrame:
    """The predictions of `measure` in ten bins: their mean `score`, the share `right`, and their number."""
    columns, scores, hits = (
        np.concatenate(measured[name].tolist()) for name in ("columns", "scores", "hits")
    )
    frame = pd.DataFrame({"score": scores, "right": hits})[columns != NO_TAG]
    bins = frame.groupby((frame["score"] * 10).astype(int).clip(upper=9).to_numpy())
    return bins.mean().assign(predictions=bins.size()).reset_index(drop=True)


class Estimate(NamedTuple):
    """A mean, its 95% interval, and the two-sided p-value of its being 0."""

    mean: float
    low: float
    high: float
    p_value: float


def over_places(values: pd.Series) -> Estimate:
    """The mean of the places' means, for values indexed by place and user. On differences, a paired t-test.

    Users are independent within places, so the variances add, with Welch's degrees of freedom.
    """
    places = values.dropna().groupby(level="place", sort=False).agg(["mean", "var", "size"])
    mean, variances = float(places["mean"].mean()), places["var"] / places["size"] / len(places) ** 2
    error = float(np.sqrt(variances.sum()))
    if error == 0:
        return Estimate(mean, mean, mean, float(mean == 0))
    student = stats.t(error**4 / (variances**2 / (places["size"] - 1)).sum())
    margin = float(student.ppf(0.975)) * error
    return Estimate(mean, mean - margin, mean + margin, float(2 * student.sf(abs(mean) / error)))
