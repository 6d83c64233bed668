"""The paper's Figure 2: the chance that a labeler labels a user, against the distance between them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lsprof.corpus.corpus import Corpus
from lsprof.geo.distance import miles_between, unit_vectors

_EDGES = np.array([0, *(6.25 * 2.0 ** np.arange(12))])
_MOST_SAMPLED = 2500
_FEWEST_BINS = 3
_LINKS_AT_ONCE = 1_000_000


class Labelling(NamedTuple):
    """`bins` has `miles`, `labelled` and `possible` pairs, their ratio `chance`, and both fitted curves."""

    bins: pd.DataFrame
    power: float  # the chance falls as miles ** -power
    halving_miles: float  # or it halves every so many miles
    better_fit: str  # "power" or "exponential"

    def describe(self) -> str:
        if self.power <= 0:
            return "The chance of labelling does not fall with distance."
        fits = [
            f"as distance to the power -{self.power:.2f}",
            f"by half every {self.halving_miles:,.0f} miles",
        ]
        better, worse = fits if self.better_fit == "power" else fits[::-1]
        return f"Beyond the band, the chance of a label falls {better}, which fits better than {worse}."


def labelling_by_distance(corpus: Corpus, band: float) -> Labelling | None:
    """None if too few labelers have positions. Possible pairs are counted on a seeded sample of each side."""
    if corpus.labelers is None:
        return None
    labelers, links = unit_vectors(corpus.labelers.lat, corpus.labelers.lon), corpus.labelers.labelled.tocoo()
    random = np.random.default_rng(0)
    users = corpus.positions.points
    some_labelers, some_users = (
        p[:, random.permutation(p.shape[1])[:_MOST_SAMPLED]] for p in (labelers, users)
    )
    apart = miles_between(some_labelers[:, :, None], some_users[:, None, :])
    # Users with no point are in no bin.
    sampled = np.histogram(apart, _EDGES)[0]
    total_miles = np.histogram(apart, _EDGES, weights=np.nan_to_num(apart))[0]
    labelled = np.zeros(len(sampled), int)
    for first in range(0, links.nnz, _LINKS_AT_ONCE):
        part = slice(first, first + _LINKS_AT_ONCE)
        miles = miles_between(labelers[:, links.row[part]], users[:, links.col[part]])
        labelled += np.histogram(miles, _EDGES)[0]
    possible = sampled * (links.shape[0] * links.shape[1] / max(apart.size, 1))
    bins = pd.DataFrame(
        {"miles": total_miles / np.maximum(sampled, 1), "labelled": labelled, "possible": possible}
    )
    bins = (
        bins[sampled > 0]
        .assign(chance=lambda kept: kept["labelled"] / kept["possible"])
        .reset_index(drop=True)
    )
    fitted = bins[(bins["labelled"] > 0) & (bins["miles"] > band)]
    if len(fitted) < _FEWEST_BINS:
        return None
    slopes, misfit = {}, {}
    for shape, axis in (("power", np.log), ("exponential", np.asarray)):
        # The logarithm of a count n is known to about 1 / sqrt(n).
        certainty = np.sqrt(fitted["labelled"])
        x, y = axis(fitted["miles"].to_numpy()), np.log(fitted["chance"])
        line = np.polynomial.Polynomial.fit(x, y, 1, w=certainty)
        slopes[shape], misfit[shape] = float(line.deriv()(0)), np.linalg.norm((y - line(x)) * certainty)
        bins[f"{shape} fit"] = pd.Series(np.exp(line(x)), fitted.index)
    return Labelling(
        bins, -slopes["power"], np.log(0.5) / slopes["exponential"], min(misfit, key=misfit.__getitem__)
    )
