"""How the trees of places differ, and how much of that is chance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from lsprof import tables
from lsprof.arguments import whole_number
from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.groups import users_per_tag
from lsprof.contrast.moves import real_moves
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.index import index_of
from lsprof.folksonomy import builders
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.measures import measure_code
from lsprof.folksonomy.rows import tag_totals, weigh

FEWEST_RESAMPLES, MOST_RESAMPLES = 5, 20
# Resamples are cut down on large corpora, to about this many visits to pairs of tags for each place.
_WORK_PER_PLACE = 1.5e9

_global_parents: WeakKeyDictionary[Corpus, dict[tuple[str, str], np.ndarray]] = WeakKeyDictionary()
_building = Lock()


def global_parents(corpus: Corpus, measure: str, builder: str) -> np.ndarray:
    """The global tree's parents, built once for as long as the corpus lives."""
    with _building:
        trees = _global_parents.setdefault(corpus, {})
        if (measure, builder) not in trees:
            trees[measure, builder] = Locale(corpus).folksonomy(measure, builder).parents
        return trees[measure, builder]


def moved_parents(
    locale: Locale, tags: Iterable[str], measure: str = "mconf", builder: str = "sc"
) -> pd.DataFrame:
    """Whether each tag's parent here differs from its global parent by more than chance.

    A tag has `moved` if at least five users in the band carry it with its new parent, and the band differs
    from everywhere else as `real_moves` tests it. The test is corrected for the whole tree, so the answer
    does not depend on which tags are asked about.

    Returns
    -------
    DataFrame
        `tag`, `parent`, `global_parent` (missing under ROOT) and `moved`.
    """
    corpus = locale.corpus
    columns = np.array([corpus.tags.column(tag) for tag in tags], np.int64)
    new = locale.folksonomy(measure, builder).parents[columns]
    old = new if locale.place is None else global_parents(corpus, measure, builder)[columns]
    moved = real_moves(corpus, locale.in_band, ~locale.in_band, columns, new, old)
    names = {"tag": columns, "parent": new, "global_parent": old}
    return pd.DataFrame(
        {name: corpus.tags.named(values) for name, values in names.items()} | {"moved": moved}
    )


def moved_notes(locale: Locale, tags: Iterable[str], measure: str, builder: str) -> dict[str, str]:
    """For each of these tags that has moved, a sentence on where it is globally."""
    table = moved_parents(locale, tags, measure, builder).query("moved")
    homes = ("under " + table["global_parent"]).fillna("at the top")
    return dict(zip(table["tag"], "Globally it is " + homes, strict=True))


@dataclass(frozen=True, eq=False)
class TreeDiff:
    """The differences between trees, over the tags that at least five users carry in both places.

    Attributes
    ----------
    changes : DataFrame
        A row for each tag whose parent differs between `place_a` and `place_b`: `parent_a`, `parent_b`, the
        share of resamples that keep each (`stability_a`, `stability_b`), and whether the change is `real`.
    agreement : DataFrame
        For each two places, the `tags` compared, the share with the same parent (`agreement`), and that share
        with positions shuffled (`chance_agreement`), where any disagreement is noise.
    resamples : int
    """

    _changes: pd.DataFrame
    _agreement: pd.DataFrame
    resamples: int

    @property
    def changes(self) -> pd.DataFrame:
        return self._changes.copy()

    @property
    def agreement(self) -> pd.DataFrame:
        return self._agreement.copy()

    def _repr_html_(self) -> str:
        return tables.to_html("Agreement", self.agreement) + tables.to_html("Changed parents", self.changes)


def diff_trees(
    locales: Sequence[Locale], group: np.ndarray, measure: str, builder: str, resamples: int | None = None
) -> TreeDiff:
    """Compare the locales' trees; `group` holds the position of the locale that each user speaks for."""
    corpus, rng = locales[0].corpus, np.random.default_rng(0)
    if resamples is None:
        work = (corpus.tags_per_user.astype(float) ** 2).sum() / 2 + len(corpus.tags) ** 2
        resamples = int(np.clip(_WORK_PER_PLACE / work, FEWEST_RESAMPLES, MOST_RESAMPLES))
    resamples = whole_number("resamples", resamples)

    def rebuild(order: np.ndarray | slice, times: np.ndarray) -> list[np.ndarray]:
        return [_parents(locale, locale.weights[order], times, measure, builder) for locale in locales]

    def carried(assigned: np.ndarray) -> list[np.ndarray]:
        return [users_per_tag(corpus, assigned == position) >= MIN_USERS for position in range(len(locales))]

    parents, known = [locale.folksonomy(measure, builder).parents for locale in locales], carried(group)
    draws = (rng.poisson(size=len(group)) for _ in range(resamples))
    stability = np.mean([np.equal(rebuild(slice(None), times), parents) for times in draws], axis=0)
    orders = (rng.permutation(len(group)) for _ in range(1 + resamples // 6))
    shuffles = [(rebuild(order, np.ones(len(group))), carried(group[order])) for order in orders]

    changes, agreement = [], []
    for a, b in combinations(range(len(locales)), 2):
        places = {"place_a": locales[a].name, "place_b": locales[b].name}
        same = (parents[a] == parents[b])[known[a] & known[b]]
        by_chance = np.concatenate([(trees[a] == trees[b])[kept[a] & kept[b]] for trees, kept in shuffles])
        shares = {"agreement": pd.Series(same).mean(), "chance_agreement": pd.Series(by_chance).mean()}
        agreement.append(places | {"tags": len(same)} | shares)
        tags = np.flatnonzero(known[a] & known[b] & (parents[a] != parents[b]))
        first, second = parents[a][tags], parents[b][tags]
        real = real_moves(corpus, group == a, group == b, tags, first, second)
        real |= real_moves(corpus, group == b, group == a, tags, second, first)
        columns = {"parent_a": corpus.tags.named(first), "parent_b": corpus.tags.named(second)}
        columns |= {"stability_a": stability[a, tags], "stability_b": stability[b, tags], "real": real}
        changes.append(pd.DataFrame({"tag": corpus.tags.named(tags)} | places | columns))
    table = pd.concat(changes, ignore_index=True)
    order = np.lexsort((-table["stability_a"] * table["stability_b"], ~table["real"]))
    return TreeDiff(table.iloc[order].reset_index(drop=True), pd.DataFrame(agreement), resamples)


def _parents(
    locale: Locale, weights: np.ndarray, times: np.ndarray, measure: str, builder: str
) -> np.ndarray:
    """The tree with these weights, and with each user counted so many times."""
    index, both = index_of(locale.corpus), np.column_stack([weights * times, times])
    weighing = weigh(index, both, tag_totals(index, both), measure_code(measure), locale.settings.shrink)
    return builders.build(index, weighing, builder).parents
