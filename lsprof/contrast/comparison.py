"""Places side by side: what is typical of each, and how their pairs of tags and their trees differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lsprof import tables
from lsprof.arguments import whole_number
from lsprof.contrast import pair_counts, sample_notes, wording
from lsprof.contrast.analysis import MOST_TREES, Analysis
from lsprof.contrast.differences import both_ways
from lsprof.contrast.fdr import FALSE_DISCOVERY_RATE, require_rate
from lsprof.contrast.groups import Places, Sample, draw_sample
from lsprof.contrast.intervals import similarity_intervals
from lsprof.contrast.shifts import shifted_tags
from lsprof.contrast.tree_diff import TreeDiff
from lsprof.contrast.typical import Typical
from lsprof.corpus.corpus import Corpus, require_corpus
from lsprof.errors import require_choice
from lsprof.folksonomy.locale import Locale
from lsprof.settings import BUILDERS, DEFAULT_BUILDER, MEASURES, Settings


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What differs between places, as `lsprof.compare` returns it. Each part is worked out on first use.

    Tests, similarities and trees all rest on the same users: those of `sample`.

    Attributes
    ----------
    only_tag : str or None
        The tag that `about` has narrowed it to.
    """

    _analysis: Analysis
    only_tag: str | None = None

    def __repr__(self) -> str:
        return f"<Comparison on {self.corpus.title}: {self.headline}>"

    def _repr_html_(self) -> str:
        return tables.to_html(
            f"{self.corpus.title}: {self.headline}", wording.readable_pairs(self.differences)
        )

    @property
    def sample(self) -> Sample:
        return self._analysis.sample

    @property
    def corpus(self) -> Corpus:
        return self.sample.corpus

    @property
    def measure(self) -> str:
        return self._analysis.measure

    @property
    def builder(self) -> str:
        return self._analysis.builder

    @property
    def nbytes(self) -> int:
        return self._analysis.nbytes

    @property
    def names(self) -> list[str]:
        return list(self.sample.names)

    @property
    def users(self) -> dict[str, int]:
        """How many users count for each place."""
        return self.sample.users

    @property
    def locales(self) -> list[Locale]:
        """A `Locale` for each place, on the users who count there."""
        return [self._analysis.locale(position) for position in range(len(self.names))]

    @property
    def typical(self) -> Typical:
        """The tags that are commoner in each place than in the others, as `lsprof.typical` gives them."""
        return self._analysis.typical

    @property
    def more_common(self) -> pd.DataFrame:
        """`typical` as one ranking, by the gap between the shares."""
        return pair_counts.by_gap(self.typical)

    @property
    def differences(self) -> pd.DataFrame:
        """A row for each pair of tags that differs, with the largest `low` first. `tag_a` is the rarer.

        The pair is `stronger_in` one place and `weaker_in` another by `difference`, the logarithm of the
        ratio of its two odds ratios, with the 95% interval `low` to `high`. For each of the two places come
        the users with `both` tags, with tag `a`, with tag `b` and in all; then `p_value` and `q_value`.
        `relation` is "goes with", or "avoids" where the news is that the tags are apart in `weaker_in`.
        """
        table = self._analysis.differences
        if self.only_tag is not None:
            table = table[(table["tag_a"] == self.only_tag) | (table["tag_b"] == self.only_tag)]
        return table.reset_index(drop=True).copy()

    @property
    def pairs_searched(self) -> int:
        """The number of tests: pairs that five users carry, once for every two sides that are compared."""
        return self._analysis.pairs_searched

    @property
    def headline(self) -> str:
        """The strongest real difference between pairs in plain words, or why there is none."""
        if len(table := self.differences):
            return wording.describe_pair(table.iloc[0])
        return wording.no_difference(self.sample, self.pairs_searched, self.only_tag)

    @property
    def summary(self) -> str:
        """How many pairs were found, of how many."""
        found = len(self.differences)
        return wording.summary(found, self.pairs_searched, self._analysis.fdr, self.only_tag, len(self.names))

    @property
    def notes(self) -> list[str]:
        """Who was counted, who was set aside, and what is still assumed."""
        return sample_notes.describe(self.sample)

    def to_frame(self) -> pd.DataFrame:
        """The pairs that differ.

        Returns
        -------
        DataFrame
            As `differences`.
        """
        return self.differences

    def about(self, tag: str) -> "Comparison":
        """Keep only one tag's rows in `differences`. Everything else still rests on the whole search.

        Parameters
        ----------
        tag : str

        Returns
        -------
        Comparison
        """
        return replace(self, only_tag=self.corpus.tags[self.corpus.tags.column(tag)])

    def shifts(self, top: int | None = None, neighbours: bool = True) -> pd.DataFrame:
        """The tags whose meaning shifts, the most first.

        Parameters
        ----------
        top : int, optional
            The most rows; by default all.
        neighbours : bool
            Add each tag's nearest neighbours in each of the first six places.

        Returns
        -------
        DataFrame
            `tag`; the number of its `pairs` that differ; `shift`, the sum of their `low`; and the `partners`
            that differ, by place.
        """
        table = shifted_tags(self._analysis.differences)
        table = table if top is None else table.head(whole_number("top", top))
        for locale in self.tree_locales() if neighbours else []:
            near = [", ".join(locale.neighbours(tag, self.measure, 4)["tag"]) for tag in table["tag"]]
            table[f"neighbours: {locale.name}"] = pd.array(near, "str")
        return table

    def tree_locales(self, tag: str | None = None) -> list[Locale]:
        """The six places at most whose trees are worth showing.

        Parameters
        ----------
        tag : str, optional
            Of more than six places, prefer those where this tag's pairs differ, and then the first.

        Returns
        -------
        list of Locale
        """
        sample = self.sample
        names = [name for name, users in sample.users.items() if users]
        if tag is not None and len(names) > MOST_TREES:
            differing = self.about(tag).differences[["stronger_in", "weaker_in"]].to_numpy().ravel()
            names = [name for name in dict.fromkeys([*differing, *names]) if name in names]
        return [self._analysis.locale(sample.position(name)) for name in names[:MOST_TREES]]

    def tree_diff(self, resamples: int | None = None) -> TreeDiff:
        """The tags that changed parent between the first six places, and how far the trees agree.

        Parameters
        ----------
        resamples : int, optional
            Each rebuilds every tree. The default is 20, falling to 5 on very large corpora.

        Returns
        -------
        TreeDiff
        """
        return self._analysis.tree_diff(resamples)

    def partners(self, tag: str) -> list[str]:
        """The tags whose pair with one tag differs.

        Parameters
        ----------
        tag : str

        Returns
        -------
        list of str
            Each place's strongest, and then the rest.
        """
        narrowed = self.about(tag)
        ties = both_ways(narrowed.differences)
        ties = ties[ties["tag"] == narrowed.only_tag]
        return ties["partner"].iloc[np.argsort(ties["stronger_in"].duplicated(), kind="stable")].tolist()

    def similarities(self, pairs: Sequence[tuple[str, str]]) -> pd.DataFrame:
        """Some pairs' similarities in each place.

        Parameters
        ----------
        pairs : list of (str, str)

        Returns
        -------
        DataFrame
            `place`, `tag_a`, `tag_b`, `similarity` and its 95% interval, `low` to `high`; the `users` with
            both tags, and those with the tag that has the `fewest`.
        """
        locales = map(self._analysis.locale, np.flatnonzero(self.sample.sizes).tolist())
        return similarity_intervals(locales, pairs, self.measure)

    def shares(self, first: str, second: str) -> pd.DataFrame:
        """What the test of a pair compares, in raw counts.

        Parameters
        ----------
        first, second : str

        Returns
        -------
        DataFrame
            For each `place`, its users with `both`, with `a` (the first), with `b`, and all its `users`; the
            `share` of those with the first who carry the second, and the `other_share` of the rest who do.
        """
        return pair_counts.shares(self.sample, first, second)

    def users_behind(self, first: str, second: str) -> pd.DataFrame:
        """The users who count and carry both tags, place by place.

        Parameters
        ----------
        first, second : str

        Returns
        -------
        DataFrame
            `place`, `user`, `name`, and how often each tag was applied: `count_a` and `count_b`.
        """
        return pair_counts.users_behind(self.sample, first, second)


def compare(
    corpus: Corpus,
    places: Places = None,
    settings: Settings | None = None,
    *,
    by: str | None = None,
    measure: str = "mconf",
    builder: str = DEFAULT_BUILDER,
    fdr: float = FALSE_DISCOVERY_RATE,
    count_repeats: bool = False,
    **changes: float | str,
) -> Comparison:
    """Find the tags, and the pairs of tags, that differ between places beyond what chance would give.

    Parameters
    ----------
    corpus : Corpus
    places : list of str, (lat, lon) or Region, optional
        Any number. A single place, or "global" among them, is compared with everywhere else. Up to six,
        pairs are tested between every two places; with more, between each and the others together.
    settings : Settings, optional
        The band is a town's radius. Shrinkage, like `measure` and `builder`, shapes the shares, similarities
        and trees that are shown, and has no effect on what is found.
    by : str, optional
        In place of `places`: every "country", "state" or "area", or every value of a kept column.
    measure, builder : str
        As for `Locale.folksonomy`.
    fdr : float
        The expected share of chance findings among those reported.
    count_repeats : bool
        Count every user. By default a group, or a run of copies, counts once in a place.
    **changes
        Any of `band`, `alpha`, `decay` and `shrink`, over `settings`.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> import lsprof
    >>> found = lsprof.compare(lsprof.demo(), ["Houston", "San Francisco"]).differences
    >>> found.query("tag_a == 'oil' and tag_b == 'energy'")["stronger_in"].item()
    'Houston, TX'
    """
    require_corpus(corpus)
    require_choice("measure", measure, MEASURES)
    require_choice("builder", builder, BUILDERS)
    require_rate(fdr)
    settings = replace(settings or corpus.settings, **changes)  # type: ignore[arg-type]
    sample = draw_sample(corpus, places, by, settings, count_repeats)
    return Comparison(Analysis(sample, measure, builder, fdr))
