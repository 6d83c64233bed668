"""Two to six places side by side."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lsprof import tables
from lsprof.arguments import as_places
from lsprof.contrast import wording
from lsprof.contrast.differences import FALSE_DISCOVERY_RATE, find_commoner_tags, find_differences
from lsprof.contrast.groups import ELSEWHERE
from lsprof.contrast.intervals import similarity_intervals
from lsprof.contrast.overview import both_ways
from lsprof.contrast.terms import pair_terms
from lsprof.contrast.tree_diff import TreeDiff, diff_trees
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError, require_choice
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.measures import PMI
from lsprof.geo import PlaceLike, Region
from lsprof.settings import BUILDERS, MEASURES, Settings

MOST_PLACES = 6


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What differs between places, as `lsprof.compare` returns it.

    Attributes
    ----------
    differences : DataFrame
        A row for each pair of tags that differs; `tag_a` is the rarer. The pair is `stronger_in` one place
        and `weaker_in` another by `difference`, the logarithm of the ratio of its two odds ratios, with the
        95% interval `low` to `high`. The largest `low` comes first. For each of the two places it gives the
        users with `both` tags, with tag `a`, with tag `b` and in all; then `p_value` and `q_value`.
    pairs_searched : int
        The number of tests: pairs that five users carry, once for every two places.
    locales : list of Locale
        One for each place. The global one stands for everywhere else.
    """

    locales: list[Locale]
    group: np.ndarray  # each user's position in `locales`, or -1
    _differences: pd.DataFrame
    pairs_searched: int
    measure: str
    builder: str
    fdr: float
    only_tag: str | None = None
    _tree_diffs: dict[int | None, TreeDiff] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Comparison on {self.corpus.title}: {self.headline}>"

    def _repr_html_(self) -> str:
        return tables.to_html(f"{self.corpus.title}: {self.headline}", wording.readable(self.differences))

    @property
    def corpus(self) -> Corpus:
        return self.locales[0].corpus

    @property
    def differences(self) -> pd.DataFrame:
        return self._differences.copy()

    @property
    def nbytes(self) -> int:
        return sum(locale.nbytes for locale in self.locales) + int(
            self.differences.memory_usage(deep=True).sum()
        )

    @property
    def names(self) -> list[str]:
        return _names([locale.place for locale in self.locales])

    @property
    def users(self) -> dict[str, int]:
        """How many users speak for each place."""
        return {name: int((self.group == position).sum()) for position, name in enumerate(self.names)}

    @property
    def headline(self) -> str:
        """The strongest real difference in plain words, or that there is none."""
        if self.differences.empty:
            common = self.more_common
            common = common if self.only_tag is None else common[common["tag"] == self.only_tag]
            return wording.no_difference(self.users, self.pairs_searched, self.only_tag) + wording.commoner(
                common
            )
        return wording.difference(self.differences.iloc[0])

    def to_frame(self) -> pd.DataFrame:
        """A copy of `differences`."""
        return self.differences

    def about(self, tag: str) -> "Comparison":
        """The same comparison, with only one tag's pairs. Their q-values still allow for the whole search."""
        tag, table = self.corpus.tags[self.corpus.tags.column(tag)], self.differences
        kept = table[(table["tag_a"] == tag) | (table["tag_b"] == tag)]
        return replace(self, _differences=kept.reset_index(drop=True), only_tag=tag)

    @property
    def summary(self) -> str:
        """How many pairs were found, of how many."""
        return wording.summary(len(self.differences), self.pairs_searched, self.fdr, self.only_tag)

    @property
    def more_common(self) -> pd.DataFrame:
        """Tags that a larger share of users carry in one place than in the others, whatever they mean."""
        return self._more_common.copy()

    @cached_property
    def _more_common(self) -> pd.DataFrame:
        return find_commoner_tags(self.corpus, self.group, self.names, self.fdr)

    def shifts(self, top: int = 20) -> pd.DataFrame:
        """The tags whose meaning shifts most, with their nearest neighbours in each place.

        `pairs` counts a tag's rows in `differences`, and `shift` sums their `low`.
        """
        ties = both_ways(self.differences).assign(low=lambda table: table["low"].clip(lower=0))
        table = ties.groupby("tag", as_index=False).agg(pairs=("low", "size"), shift=("low", "sum"))
        table = table.sort_values("shift", ascending=False, kind="stable", ignore_index=True).head(top)
        for locale in self.locales:
            near = [", ".join(locale.neighbours(tag, self.measure, 4)["tag"]) for tag in table["tag"]]
            table[f"neighbours: {locale.name}"] = pd.array(near, "str")
        return table

    def tree_diff(self, resamples: int | None = None) -> TreeDiff:
        """The tags that changed parent, and the trees' agreement beside that of chance.

        Each resample rebuilds every tree. The default is 20, falling to 5 on very large corpora.
        """
        if resamples not in self._tree_diffs:
            diff = diff_trees(self.locales, self.group, self.measure, self.builder, resamples)
            self._tree_diffs[resamples] = diff
        return self._tree_diffs[resamples]

    def partners(self, tag: str) -> list[str]:
        """The tags that `tag` differs with: each place's strongest, and then the rest."""
        ties = both_ways(self.differences)
        ties = ties[ties["tag"] == self.corpus.tags[self.corpus.tags.column(tag)]]
        return ties["partner"].iloc[np.argsort(ties["stronger_in"].duplicated(), kind="stable")].tolist()

    def similarities(self, pairs: Sequence[tuple[str, str]]) -> pd.DataFrame:
        """These pairs' similarities in each place, with 95% intervals."""
        return similarity_intervals(self.locales, pairs, self.measure)

    def shares(self, first: str, second: str) -> pd.DataFrame:
        """What the test compares, for each place and in raw counts.

        `share` is that of the users with `first` who carry `second` too, and `other_share` that of the rest.
        """
        a, b = self.corpus.tags.column(first), self.corpus.tags.column(second)
        groups = [self.group[pair_terms(self.corpus, PMI, *pair).users] for pair in ((a, b), (a, a), (b, b))]
        both, tagged, partnered, users = (
            pd.Series(np.bincount(each + 1, minlength=len(self.locales) + 1)[1:])
            for each in (*groups, self.group)
        )
        table = pd.DataFrame({"place": self.names, "both": both, "a": tagged, "b": partnered, "users": users})
        return table.assign(share=both / tagged, other_share=(partnered - both) / (users - tagged))

    def users_behind(self, first: str, second: str) -> pd.DataFrame:
        """The users who carry both tags, place by place, with their counts: `count_a` and `count_b`."""
        corpus = self.corpus
        columns = [corpus.tags.column(first), corpus.tags.column(second)]
        rows = pair_terms(corpus, PMI, *columns).users
        rows = rows[self.group[rows] >= 0]
        counts = corpus.counts[rows][:, columns].toarray()
        table = corpus.users.iloc[rows][["user", "name"]].assign(count_a=counts[:, 0], count_b=counts[:, 1])
        table.insert(0, "place", pd.array(np.array(self.names, object)[self.group[rows]], "str"))
        return table.iloc[np.lexsort((-counts.min(axis=1), self.group[rows]))].reset_index(drop=True)


def compare(
    corpus: Corpus,
    places: Iterable[PlaceLike] | PlaceLike,
    settings: Settings | None = None,
    *,
    measure: str = "mconf",
    builder: str = "sc",
    fdr: float = FALSE_DISCOVERY_RATE,
    **changes: float | str,
) -> Comparison:
    """Find the pairs of tags that go together differently in some places, beyond what chance would give.

    Parameters
    ----------
    corpus : Corpus
    places : list of str, (lat, lon) or Place
        Up to six. A single place, or "global" among them, is compared with everywhere else.
    settings : Settings, optional
        The band decides who speaks for a place. The rest, like `measure` and `builder`, shapes the trees and
        similarities that are shown, and has no effect on which pairs are found.
    fdr : float
        The expected share of chance findings among the pairs reported.
    **changes
        Any of `band`, `alpha`, `decay` and `shrink`, over `settings`.

    Examples
    --------
    >>> import lsprof
    >>> found = lsprof.compare(lsprof.demo(), ["Houston", "San Francisco"]).differences
    >>> found.query("tag_a == 'oil' and tag_b == 'energy'")["stronger_in"].item()
    'Houston, TX'
    """
    require_choice("measure", measure, MEASURES)
    require_choice("builder", builder, BUILDERS)
    if not 0 < fdr < 1:
        raise InputError(f"The false discovery rate must be between 0 and 1, not {fdr}.")
    found = _find_places(corpus, as_places(places))
    locales = [Locale(corpus, place, settings, **changes) for place in found]  # type: ignore[arg-type]
    group = corpus.positions.assign(found, locales[0].settings)
    for position, locale in enumerate(locales):
        if not (group == position).any():
            raise InputError(wording.nobody_in(locale))
    differences, searched = find_differences(corpus, group, _names(found), fdr)
    # Of the two places that a pair could be shown for, the first are those that it differs most between.
    differences = differences.drop_duplicates(["tag_a", "tag_b"], ignore_index=True)
    return Comparison(locales, group, differences, searched, measure, builder, fdr)


def _find_places(corpus: Corpus, places: list[PlaceLike]) -> list[Region | None]:
    if len(places) > MOST_PLACES:
        raise InputError(f"At most {MOST_PLACES} places can be compared at once, not {len(places)}.")
    found = [corpus.find_place(place) for place in places]
    if not any(found):
        raise InputError("Name two to six places to compare, or one to compare with everywhere else.")
    names = _names(found)
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{name} is named twice: compare different places.")
    return found if len(found) > 1 else [*found, None]


def _names(places: Sequence[Region | None]) -> list[str]:
    return [ELSEWHERE if place is None else place.name for place in places]
