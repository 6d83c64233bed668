"""The search for pairs of tags, and for single tags, that differ between groups of users."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.exact import SMALLEST_P, expected_by_chance, q_values
from lsprof.contrast.groups import users_per_tag
from lsprof.contrast.sides import Sides
from lsprof.corpus.corpus import Corpus

FALSE_DISCOVERY_RATE = 0.05
_COUNTS = ("both", "a", "b", "users")


def find_differences(
    corpus: Corpus, group: np.ndarray, names: Sequence[str], fdr: float = FALSE_DISCOVERY_RATE
) -> tuple[pd.DataFrame, int]:
    """A row for each pair of tags and pair of groups that differ, largest first; and the number of tests.

    A pair of tags is one discovery, however many pairs of groups show it: its smallest p-value is ranked
    against what all the tests together would give by chance.
    """
    # Fewer than two groups are searched as two, of which one is empty, and so give an empty table.
    names = [*names, "", ""][: max(len(names), 2)]
    contrasts = list(combinations(range(len(names)), 2))
    sides = [Sides(corpus, group == first, group == second) for first, second in contrasts]
    tallies, pairs, bounds = zip(*(side.scan(fdr) for side in sides), strict=True)
    tally = np.sum(tallies, axis=0)
    # The full test only raises p-values, so what fails on the bounds need not be looked at.
    keys = np.concatenate(pairs) @ [len(corpus.tags), 1]
    hopeful = _by_pair(keys, np.concatenate(bounds), tally)["q"].le(fdr).sum()
    found = pd.concat(
        [
            _describe(
                side,
                candidates[expected_by_chance(bound, tally) <= fdr * hopeful],
                names[first],
                names[second],
            )
            for side, candidates, bound, (first, second) in zip(sides, pairs, bounds, contrasts, strict=True)
        ],
        ignore_index=True,
    )
    keys, p_values = found.pop("key").to_numpy(), found["p_value"].to_numpy()
    found["q_value"] = _by_pair(keys, p_values, tally)["q"][keys].to_numpy()
    found = found[p_values <= _largest_discovery(keys, p_values, tally, fdr)]
    # Ranking by the estimate itself would put first the pairs with the fewest users.
    order = ["low", "tag_a", "tag_b", "stronger_in", "weaker_in"]
    return found.sort_values(order, ascending=[False, True, True, True, True], ignore_index=True), round(
        tally.sum()
    )


def _by_pair(keys: np.ndarray, p_values: np.ndarray, tally: np.ndarray) -> pd.DataFrame:
    """Each pair's smallest p-value, and its q-value."""
    best = pd.Series(p_values).groupby(keys).min()
    p = best.to_numpy()
    return pd.DataFrame({"p": p, "q": q_values(p, expected_by_chance(p, tally))}, best.index)


def _largest_discovery(keys: np.ndarray, p_values: np.ndarray, tally: np.ndarray, fdr: float) -> float:
    """The p-value up to which a test is a discovery."""
    pairs = _by_pair(keys, p_values, tally)
    return float(pairs["p"][pairs["q"] <= fdr].to_numpy().max(initial=0))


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


def find_commoner_tags(
    corpus: Corpus, group: np.ndarray, names: Sequence[str], fdr: float = FALSE_DISCOVERY_RATE
) -> pd.DataFrame:
    """The tags that are more common in one group than in the others together, by Fisher's exact test."""
    from scipy.stats import hypergeom

    counts = np.array([users_per_tag(corpus, group == position) for position in range(len(names))])
    sizes = np.bincount(group[group >= 0], minlength=len(names))
    place, tag = np.nonzero(np.broadcast_to(counts.sum(axis=0) >= MIN_USERS, counts.shape))
    here, pooled, size = counts[place, tag], counts.sum(axis=0)[tag], sizes[place]
    found = pd.DataFrame(
        {
            "tag": pd.array(np.array(corpus.tags.names, object)[tag], "str"),
            "more_common_in": pd.array(np.array(names, object)[place], "str"),
            "users": here,
            "share": here / size,
            "other_users": pooled - here,
            "other_share": (pooled - here) / (sizes.sum() - size),
        }
    )
    ahead = (found["share"] > found["other_share"]).to_numpy()
    p_values = np.ones(len(found))
    p_values[ahead] = hypergeom.sf(here[ahead] - 1, sizes.sum(), pooled[ahead], size[ahead])
    found["q_value"] = q_values(p_values, np.maximum(p_values, SMALLEST_P) * len(found))
    found = found[found["q_value"] <= fdr]
    return found.iloc[np.argsort(found["other_share"] - found["share"], kind="stable")].reset_index(drop=True)
