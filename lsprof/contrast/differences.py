"""The search for pairs of tags that go together differently in some groups of users."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.exact import expected_by_chance
from lsprof.contrast.fdr import FALSE_DISCOVERY_RATE, q_values
from lsprof.contrast.pooling import OTHER_PLACES, checked_p_values
from lsprof.contrast.sides import Sides
from lsprof.corpus.corpus import Corpus

GOES_WITH, AVOIDS = "goes with", "avoids"
_COUNTS = ("both", "a", "b", "users")
# The standard errors by which two tags must meet more often than chance, to be said to go together.
_CLEARLY = 2


def find_differences(
    corpus: Corpus,
    group: np.ndarray,
    names: Sequence[str],
    fdr: float = FALSE_DISCOVERY_RATE,
    against_rest: bool = False,
) -> tuple[pd.DataFrame, int]:
    """A row for each pair of tags and two sides that differ, largest first; and the number of tests.

    The sides are every two groups or, with `against_rest`, each group and all the others together.
    """
    contrasts = _contrasts(corpus, group, len(names), against_rest)
    labels: dict[int | None, str] = dict(enumerate([*names, "", ""]))
    labels[None] = OTHER_PLACES

    def sides(first: int, second: int | None) -> Sides:
        # Made afresh for each use: those of hundreds of places would fill the memory.
        others = (group >= 0) & (group != first) if second is None else group == second
        return Sides(corpus, group == first, others)

    scans = [
        sides(*contrast).scan(fdr, f"Testing pairs of tags ({number} of {len(contrasts)})")
        for number, contrast in enumerate(contrasts, 1)
    ]
    tallies, pairs, bounds = zip(*scans, strict=True)
    tally = np.sum(tallies, axis=0)

    # The full test only raises p-values, so what fails on the bounds need not be looked at.
    keys = np.concatenate(pairs) @ [len(corpus.tags), 1]
    hopeful = len(np.unique(keys[_q_values(keys, np.concatenate(bounds), tally) <= fdr]))
    parts: list[pd.DataFrame] = []
    for (first, second), candidates, bound in zip(contrasts, pairs, bounds, strict=True):
        candidates = candidates[expected_by_chance(bound, tally) <= fdr * hopeful]
        if len(candidates) or not parts:
            parts.append(_describe(sides(first, second), candidates, labels[first], labels[second]))
    found = pd.concat(parts, ignore_index=True)
    found = _discoveries(found, tally, fdr)
    if against_rest:
        found = _discoveries(found.assign(p_value=checked_p_values(corpus, group, names, found)), tally, fdr)
    found = found.drop(columns="key")
    found = found.assign(relation=_relations(found))
    # Ranking by the estimate itself would put first the pairs with the fewest users.
    order = ["low", "tag_a", "tag_b", "stronger_in", "weaker_in"]
    found = found.sort_values(order, ascending=[False, True, True, True, True], ignore_index=True)
    return found, round(tally.sum())


def _contrasts(
    corpus: Corpus, group: np.ndarray, count: int, against_rest: bool
) -> list[tuple[int, int | None]]:
    """The groups to set against each other. None is all the others."""
    if not against_rest:
        # Fewer than two groups are searched as two, of which one is empty, and so give an empty table.
        return list(combinations(range(max(count, 2)), 2))
    with_pairs = np.bincount(group[(group >= 0) & (corpus.tags_per_user > 1)], minlength=count)
    return [(int(place), None) for place in np.flatnonzero(with_pairs >= min(MIN_USERS, with_pairs.max()))]


def _discoveries(tests: pd.DataFrame, tally: np.ndarray, fdr: float) -> pd.DataFrame:
    tests = tests.assign(q_value=_q_values(tests["key"].to_numpy(), tests["p_value"].to_numpy(), tally))
    return tests[tests["q_value"] <= fdr]


def _q_values(keys: np.ndarray, p_values: np.ndarray, tally: np.ndarray) -> np.ndarray:
    """Each test's own q-value. A pair of tags (a key) is one discovery, however many tests show it."""
    is_new = ~pd.Index(keys[np.argsort(p_values, kind="stable")]).duplicated()
    return q_values(p_values, expected_by_chance(p_values, tally), np.cumsum(is_new))


def _relations(table: pd.DataFrame) -> ExtensionArray:
    """Whether each pair is better said to go together where it is stronger, or to be apart where weaker."""

    def excess(side: str) -> pd.Series:
        both, a, b, users = (table[f"{side}_{count}"].astype(float) for count in _COUNTS)
        return (both - a * b / users) / np.sqrt(a * b * (users - a) * (users - b) / users**3)

    avoids = (excess("weaker") < 0) & (excess("stronger") < np.minimum(_CLEARLY, -excess("weaker")))
    return pd.array(np.where(avoids, AVOIDS, GOES_WITH), "str")


def _describe(sides: Sides, pairs: np.ndarray, first: str, second: str) -> pd.DataFrame:
    """Test pairs, and word each result from the side where the pair is stronger."""
    tests = {name: column.to_numpy() for name, column in sides.test(pairs).items()}
    ahead = tests["direction"] > 0
    names = np.array(sides.corpus.tags.names, object)
    columns = {
        "key": pairs @ [len(names), 1],
        "tag_a": pd.array(names[pairs[:, 0]], "str"),
        "tag_b": pd.array(names[pairs[:, 1]], "str"),
        "stronger_in": pd.array(np.where(ahead, first, second), "str"),
        "weaker_in": pd.array(np.where(ahead, second, first), "str"),
        "difference": tests["difference"] * tests["direction"],
        "low": np.where(ahead, tests["low"], -tests["high"]),
        "high": np.where(ahead, tests["high"], -tests["low"]),
    }
    for prefix, own in (("stronger", ahead), ("weaker", ~ahead)):
        columns |= {f"{prefix}_{n}": np.where(own, tests[f"{n}_0"], tests[f"{n}_1"]) for n in _COUNTS}
    return pd.DataFrame(columns | {"p_value": tests["p_value"]})


def both_ways(differences: pd.DataFrame) -> pd.DataFrame:
    """Each difference twice, as `tag` and `partner` in either order, the largest first."""
    turns = ({"tag_a": "tag", "tag_b": "partner"}, {"tag_b": "tag", "tag_a": "partner"})
    ties = pd.concat([differences.rename(columns=names) for names in turns])
    return ties.sort_index(kind="stable").reset_index(drop=True)
