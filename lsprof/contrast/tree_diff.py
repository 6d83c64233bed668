"""How the trees of places differ, and how much of that is chance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from lsprof import progress, tables
from lsprof.arguments import whole_number
from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.groups import users_per_tag
from lsprof.contrast.moves import real_moves
from lsprof.corpus.corpus import Corpus
from lsprof.folksonomy import builders
from lsprof.folksonomy.evidence import say_global_parent
from lsprof.folksonomy.locale import Locale
from lsprof.settings import DEFAULT_BUILDER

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
    locale: Locale, tags: Iterable[str], measure: str = "mconf", builder: str = DEFAULT_BUILDER
) -> pd.DataFrame:
    """Whether each tag's parent here differs from its global parent by more than chance.

    The default builder changes a parent on evidence alone. The paper's builders' changes are put to
    `real_moves`. Either way, the answer does not depend on which tags are asked about.

    Returns
    -------
    DataFrame
        `tag`, `parent`, `global_parent` (missing under ROOT) and `moved`.
    """
    corpus = locale.corpus
    columns = np.array([corpus.tags.column(tag) for tag in tags], np.int64)
    edges = locale.folksonomy(measure, builder).edges
    new = edges.parents[columns]
    if edges.global_parents is not None:
        old = edges.global_parents[columns]
        moved = new != old
    else:
        old = global_parents(corpus, measure, builder)[columns] if locale.weighted.is_local else new
        moved = real_moves(corpus, locale.in_band, ~locale.in_band, columns, new, old)
    names = {"tag": columns, "parent": new, "global_parent": old}
    return pd.DataFrame(
        {name: corpus.tags.named(values) for name, values in names.items()} | {"moved": moved}
    )


def moved_notes(locale: Locale, tags: Iterable[str], measure: str, builder: str) -> dict[str, str]:
    """For each of these tags that has moved, a sentence on where it is globally."""
    table = moved_parents(locale, tags, measure, builder).query("moved")
    homes = (say_global_parent(None if pd.isna(name) else name) for name in table["global_parent"])
    return dict(zip(table["tag"], homes, strict=True))


@dataclass(frozen=True, eq=False)
class TreeDiff:
    """The differences between trees.

    Agreement is over the tags that at least five users carry in both places. So are the changes in the
    paper's trees. In the default tree they are all that its marks show, and all are real.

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

    def rebuild(order: np.ndarray | slice, repeats: np.ndarray | None = None) -> list[np.ndarray]:
        redrawn = (
            replace(
                locale.weighted, weights=locale.weights[order], in_band=locale.in_band[order], repeats=repeats
            )
            for locale in locales
        )
        return [builders.build(weighted, measure, builder).parents for weighted in redrawn]

    def carried(assigned: np.ndarray) -> list[np.ndarray]:
        return [users_per_tag(corpus, assigned == position) >= MIN_USERS for position in range(len(locales))]

    edges = [locale.folksonomy(measure, builder).edges for locale in locales]
    parents, known = [each.parents for each in edges], carried(group)
    stability = np.zeros(np.shape(parents))
    for done in range(resamples):
        progress.report(done / resamples, "Rebuilding trees")
        with progress.reporting_to(None):
            stability += np.equal(rebuild(slice(None), rng.poisson(size=len(group))), parents)
    stability /= resamples
    orders = (rng.permutation(len(group)) for _ in range(1 + resamples // 6))
    shuffles = [(rebuild(order), carried(group[order])) for order in orders]

    changes, agreement = [], []
    for a, b in combinations(range(len(locales)), 2):
        places = {"place_a": locales[a].name, "place_b": locales[b].name}
        same = (parents[a] == parents[b])[known[a] & known[b]]
        by_chance = np.concatenate([(trees[a] == trees[b])[kept[a] & kept[b]] for trees, kept in shuffles])
        shares = {"agreement": pd.Series(same).mean(), "chance_agreement": pd.Series(by_chance).mean()}
        agreement.append(places | {"tags": len(same)} | shares)
        is_tested = edges[a].global_parents is not None
        tags = np.flatnonzero((is_tested | (known[a] & known[b])) & (parents[a] != parents[b]))
        first, second = parents[a][tags], parents[b][tags]
        if is_tested:
            real = np.ones(len(tags), bool)
        else:
            real = real_moves(corpus, group == a, group == b, tags, first, second)
            real |= real_moves(corpus, group == b, group == a, tags, second, first)
        columns = {"parent_a": corpus.tags.named(first), "parent_b": corpus.tags.named(second)}
        columns |= {"stability_a": stability[a, tags], "stability_b": stability[b, tags], "real": real}
        changes.append(pd.DataFrame({"tag": corpus.tags.named(tags)} | places | columns))
    table = pd.concat(changes, ignore_index=True)
    order = np.lexsort((-table["stability_a"] * table["stability_b"], ~table["real"]))
    return TreeDiff(table.iloc[order].reset_index(drop=True), pd.DataFrame(agreement), resamples)
