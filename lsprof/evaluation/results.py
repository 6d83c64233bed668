"""An evaluation's scores, as the paper's tables and a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from lsprof import tables
from lsprof.evaluation.labelling import Labelling
from lsprof.evaluation.metrics import METRICS, Estimate, over_places
from lsprof.evaluation.protocol import Protocol
from lsprof.geo.distance import say_miles
from lsprof.profiling.model import NO_TAG
from lsprof.profiling.paper import RANKINGS
from lsprof.settings import MEASURES, Settings

OURS, PAPERS, GLOBAL_SUFFIX = "boosted", "paper", ", global"

_GAIN_THAT_MATTERS = 0.02
_HEADLINE = [
    OURS,
    OURS + GLOBAL_SUFFIX,
    PAPERS,
    PAPERS + GLOBAL_SUFFIX,
    "CF-KNN",
    "LBPR",
    "LABPR",
    "local popularity",
]


def ranking_name(ranking: str) -> str:
    return PAPERS if ranking == "learned" else f"{PAPERS}, by {ranking}"


def variant_name(measure: str, builder: str) -> str:
    return PAPERS if (measure, builder) == ("mconf", "sc") else f"{PAPERS}, {builder} {measure}"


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
    parents_differing: dict[str, float]
    labelling: Labelling | None
    telling_band: float  # narrower than the band that was used, if nearly all users lay within that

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
        """By how much the first model beats the second on the same users, with a paired t-test."""
        return over_places(self._of(first)[metric] - self._of(second)[metric])

    @property
    def location_helps(self) -> bool:
        return self.difference(OURS, OURS + GLOBAL_SUFFIX).low > 0

    @property
    def verdict(self) -> str:
        """One sentence: whether location helps the default model here, by how much, and how surely."""
        gain, ours = self.difference(OURS, OURS + GLOBAL_SUFFIX), self._of(OURS)["P@5"]
        here, places = over_places(ours).mean, len(ours.index.unique("place"))
        finding = "helps" if self.location_helps else "does not help measurably"
        surety = "p < 0.001" if gain.p_value < 0.001 else f"p = {gain.p_value:.2g}"
        doubt = " These users are too few to rule out a gain." * (
            gain.low <= 0 and gain.high > _GAIN_THAT_MATTERS
        )
        advice = (
            f" Nearly all users are within one band, so try a band of {say_miles(self.telling_band)}."
            if self.telling_band < self.settings.band
            else ""
        )
        return (
            f"Location {finding} on {self.corpus_title}: {here:.1%} of the top five predicted tags are "
            f"right with it and {here - gain.mean:.1%} without, a change of {100 * gain.mean:+.1f} points "
            f"(95% interval {100 * gain.low:+.1f} to {100 * gain.high:+.1f}, {surety}; "
            f"{len(ours):,} users in {places} place{'s' * (places > 1)}).{doubt}{advice}"
        )

    def models(self) -> pd.DataFrame:
        """The paper's Table 4, with our model. `p_value` tests each P@5 against ours."""
        return self._table([name for name in _HEADLINE if name in self.model_names], OURS)

    def rankings(self) -> pd.DataFrame:
        """Table 2: ways to order the tree's candidates. `p_value` tests P@5 against the learned one."""
        return (
            self._table(map(ranking_name, RANKINGS), PAPERS)
            .assign(model=RANKINGS)
            .rename(columns={"model": "ranking"})
        )

    def variants(self) -> pd.DataFrame:
        """Table 3: the paper's model on local and global trees. `p_value` tests the `gain` in P@5."""
        rows = []
        for measure, builder in product(MEASURES, ("ms", "sc")):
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
        """Every model and metric, overall and by place, each with its interval and its test against ours."""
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
        """P@5 of the main models in each place, and our model's gain from location there."""
        ours, means = (
            self._of(OURS)["P@5"],
            self.scores["P@5"].groupby(["place", "model"], sort=False).mean().unstack(),
        )
        gains = ours - self._of(OURS + GLOBAL_SUFFIX)["P@5"]
        rows = []
        for place in ours.index.unique("place"):
            gain = over_places(gains.loc[[place]])
            about = {"place": place, "users": len(ours.loc[place]), **means.loc[place].filter(_HEADLINE)}
            rows.append(about | {"gain": gain.mean, "low": gain.low, "high": gain.high})
        return pd.DataFrame(rows)

    def calibration(self) -> pd.DataFrame:
        """Our top five scores in ten bins: their `predictions`, mean `score`, and the share `right`."""
        columns, scores, hits = (
            np.concatenate(self._of(OURS)[name].tolist()) for name in ("columns", "scores", "hits")
        )
        frame = pd.DataFrame({"score": scores, "right": hits})[columns != NO_TAG]
        bins = frame.groupby((frame["score"] * 10).astype(int).clip(upper=9).to_numpy())
        return bins.mean().assign(predictions=bins.size()).reset_index(drop=True)

    @property
    def calibration_error(self) -> float:
        """The mean gap between score and share right, over all predictions."""
        bins = self.calibration()
        return float(np.average((bins["score"] - bins["right"]).abs(), weights=bins["predictions"]))

    def _of(self, model: str) -> pd.DataFrame:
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
