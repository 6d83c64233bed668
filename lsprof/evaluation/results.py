"""An evaluation's scores, as the paper's tables and a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from lsprof import tables
from lsprof.errors import require_choice
from lsprof.evaluation.labelling import Labelling
from lsprof.evaluation.metrics import METRICS, Estimate, calibration, over_places
from lsprof.evaluation.names import (
    GLOBAL_SUFFIX,
    HEADLINE,
    OURS,
    PAPERS,
    VARIANT_BUILDERS,
    ranking_name,
    variant_name,
)
from lsprof.evaluation.protocol import Protocol
from lsprof.profiling.examples import SEEN_SHARE
from lsprof.profiling.model import NO_TAG
from lsprof.profiling.paper import RANKINGS
from lsprof.settings import MEASURES, Settings
from lsprof.units import say_distance

_GAIN_THAT_MATTERS = 0.02


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """What `lsprof.evaluate` measured. Means are over places; `low` and `high` bound 95% intervals.

    Attributes
    ----------
    scores : DataFrame
        Every metric for each `model`, `place` and `user`.
    labelling : Labelling or None
        The paper's Figure 2, where labelers have positions.
    """

    corpus_title: str
    tag_count: int
    settings: Settings
    protocol: Protocol
    paper_alphas: list[float]
    scores: pd.DataFrame
    own_models: list[str]
    parents_differing: dict[str, float]
    labelling: Labelling | None
    suggested_band: float  # narrower than the band that was used, if nearly all users lay within that

    def __repr__(self) -> str:
        return f"{self.verdict}\n{self.models().round(3).to_string(index=False)}"

    def _repr_html_(self) -> str:
        return tables.to_html(self.verdict, self.models())

    @property
    def nbytes(self) -> int:
        return int(self.scores.memory_usage(deep=True).sum())

    @property
    def model_names(self) -> list[str]:
        return self.scores.index.unique("model").tolist()

    def difference(self, first: str, second: str, metric: str = "P@5") -> Estimate:
        """By how much one model beats another on the same users, with a paired t-test.

        Parameters
        ----------
        first, second : str
            Two of `model_names`.
        metric : str

        Returns
        -------
        Estimate
            `mean`, `low`, `high` and `p_value`.
        """
        require_choice("metric", metric, METRICS)
        return over_places(self._of(first)[metric] - self._of(second)[metric])

    @property
    def location_helps(self) -> bool:
        return self.difference(OURS, OURS + GLOBAL_SUFFIX).low > 0

    @property
    def verdict(self) -> str:
        """One sentence: whether location helps the default model here, by how much, and how surely."""
        gain, here = self.difference(OURS, OURS + GLOBAL_SUFFIX), over_places(self._of(OURS)["P@5"]).mean
        finding = "helps" if self.location_helps else "does not help measurably"
        surety = "p < 0.001" if gain.p_value < 0.001 else f"p = {gain.p_value:.2g}"
        sentences = [
            f"Location {finding} on {self.corpus_title}: {here:.1%} of the top five predicted tags are "
            f"right with it and {here - gain.mean:.1%} without, a change of {100 * gain.mean:+.1f} points "
            f"(95% interval {100 * gain.low:+.1f} to {100 * gain.high:+.1f}, {surety}; {self._tested})."
        ]
        if gain.low <= 0 and gain.high > _GAIN_THAT_MATTERS:
            sentences.append("These users are too few to rule out a gain.")
        if self.suggested_band < self.settings.band:
            narrower = say_distance(self.suggested_band, self.settings.unit)
            sentences.append(f"Nearly all users are within one band, so try a band of {narrower}.")
        return " ".join(sentences)

    @property
    def _tested(self) -> str:
        ours, known = self._of(OURS), self.protocol.known
        places = len(ours.index.unique("place"))
        where = f"in {places} place{'s' * (places > 1)}" if self.protocol.holdout is None else "of your split"
        return f"{len(ours):,} users {where}" + ("" if known == SEEN_SHARE else f", {known:.0%} seen")

    def models(self) -> pd.DataFrame:
        """The paper's Table 4, with our model and yours.

        Returns
        -------
        DataFrame
            A row for each `model`. `p_value` tests its P@5 against ours.
        """
        return self._table(self._headline, OURS)

    def rankings(self) -> pd.DataFrame:
        """The paper's Table 2: ways to order the tree's candidates.

        Returns
        -------
        DataFrame
            A row for each `ranking`. `p_value` tests its P@5 against the learned one.
        """
        return (
            self._table(map(ranking_name, RANKINGS), PAPERS)
            .assign(model=RANKINGS)
            .rename(columns={"model": "ranking"})
        )

    def variants(self) -> pd.DataFrame:
        """The paper's Table 3: its model on local and global trees.

        Returns
        -------
        DataFrame
            A row for each `measure` and `builder`. `p_value` tests the `gain` in P@5.
        """
        rows = []
        for measure, builder in product(MEASURES, VARIANT_BUILDERS):
            if (name := variant_name(measure, builder)) in self.model_names:
                row: dict[str, str | float] = {"measure": measure, "builder": builder}
                for metric, (side, suffix) in product(
                    ("P@1", "P@5", "AF@5"), (("local", ""), ("global", GLOBAL_SUFFIX))
                ):
                    row[f"{side} {metric}"] = over_places(self._of(name + suffix)[metric]).mean
                gain = self.difference(name, name + GLOBAL_SUFFIX)
                row |= {"gain": gain.mean, "low": gain.low, "high": gain.high, "p_value": gain.p_value}
                rows.append(row | {"parents differing": self.parents_differing[measure]})
        return pd.DataFrame(rows)

    def to_frame(self) -> pd.DataFrame:
        """Everything that was measured.

        Returns
        -------
        DataFrame
            A row for each `model`, `place` and `metric`, with its interval and its test against ours.
        """
        rows, ours = [], self._of(OURS)
        for name, place in product(self.model_names, ["overall", *ours.index.unique("place")]):
            scores, reference = (
                each if place == "overall" else each.loc[[place]] for each in (self._of(name), ours)
            )
            about = {"model": name, "place": place, "users": len(scores)}
            for metric in METRICS:
                value, p_value = (
                    over_places(scores[metric]),
                    over_places(scores[metric] - reference[metric]).p_value,
                )
                estimate = {"value": value.mean, "low": value.low, "high": value.high, "p_value": p_value}
                rows.append(about | {"metric": metric} | estimate)
            rows.append(about | {"metric": "coverage", "value": self._coverage(scores)})
        return pd.DataFrame(rows)

    def by_place(self) -> pd.DataFrame:
        """P@5 of the main models in each place.

        Returns
        -------
        DataFrame
            A row for each `place`, with our model's `gain` from location there.
        """
        ours, means = (
            self._of(OURS)["P@5"],
            self.scores["P@5"].groupby(["place", "model"], sort=False).mean().unstack(),
        )
        gains = ours - self._of(OURS + GLOBAL_SUFFIX)["P@5"]
        rows = []
        for place in ours.index.unique("place"):
            gain = over_places(gains.loc[[place]])
            about = {"place": place, "users": len(ours.loc[place]), **means.loc[place].filter(self._headline)}
            rows.append(about | {"gain": gain.mean, "low": gain.low, "high": gain.high})
        return pd.DataFrame(rows)

    def calibration(self, model: str = OURS) -> pd.DataFrame:
        """How often a model's top five tags are right, at the share `known` that was tested.

        Parameters
        ----------
        model : str
            One whose scores are chances.

        Returns
        -------
        DataFrame
            For each tenth of the scale that has any: the mean `score`, the share `right`, and `predictions`.
        """
        return calibration(self._of(model))

    @property
    def calibration_error(self) -> float:
        """The mean gap between score and share right, over all predictions."""
        bins = self.calibration()
        return float(np.average((bins["score"] - bins["right"]).abs(), weights=bins["predictions"]))

    @property
    def _headline(self) -> list[str]:
        return [name for name in HEADLINE if name in self.model_names] + self.own_models

    def _of(self, model: str) -> pd.DataFrame:
        require_choice("model", model, self.model_names)
        return self.scores.xs(model, level="model")

    def _coverage(self, scores: pd.DataFrame) -> float:
        return len(set(np.concatenate(scores["columns"].tolist())) - {NO_TAG}) / self.tag_count

    def _table(self, names: Iterable[str], reference: str) -> pd.DataFrame:
        rows = []
        for name in names:
            estimates = {metric: over_places(self._of(name)[metric]) for metric in METRICS}
            means = {metric: estimate.mean for metric, estimate in estimates.items()}
            test = {"low": estimates["P@5"].low, "high": estimates["P@5"].high}
            test["p_value"] = np.nan if name == reference else self.difference(name, reference).p_value
            rows.append({"model": name, "P@1": means.pop("P@1"), "P@5": means.pop("P@5"), **test, **means})
            rows[-1]["coverage"] = self._coverage(self._of(name))
        return pd.DataFrame(rows)
