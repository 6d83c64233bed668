"""A comparison's results as plain sentences, which every face of lsprof shares."""

import numpy as np
import pandas as pd

from lsprof.contrast.groups import ELSEWHERE
from lsprof.contrast.tree_diff import TreeDiff
from lsprof.folksonomy.locale import Locale
from lsprof.geo.distance import say_miles

HOW_TO_READ = (
    "“7/9 vs 20%” means that of 9 users there with the first tag 7 have the second, as do 20% of the others. "
    "The difference, with its 95% interval, is the log ratio of the two odds ratios: 0.7 is twice as strong "
    "a tie, and 2.3 ten times. "
    "Pairs are ranked by the low end of their interval."
)
TREE_KEY = (
    "Each row shows a tag's similarity to its parent, and the users there who have both. "
    "◆ marks a parent that differs from the global one by more than chance."
)


def _in(place: str) -> str:
    return place if place == ELSEWHERE else f"in {place}"


def claim(row: pd.Series) -> str:
    """What one row of `Comparison.differences` says."""
    places = f"{_in(row['stronger_in'])} than {_in(row['weaker_in'])}"
    return f"“{row['tag_a']}” goes with “{row['tag_b']}” more {places}."


def evidence(row: pd.Series) -> str:
    """The raw counts behind one row of `Comparison.differences`."""
    parts = []
    for side in ("stronger", "weaker"):
        both, a, b, users = (row[f"{side}_{count}"] for count in ("both", "a", "b", "users"))
        parts.append((_in(row[f"{side}_in"]), f"{both:,} of {a:,}", both / a, (b - both) / (users - a)))
    (here, counts, share, usual), (there, other_counts, other_share, other_usual) = parts
    return (
        f"{here[0].upper()}{here[1:]}, {counts} users tagged “{row['tag_a']}” also have “{row['tag_b']}” "
        f"({share:.0%}, against {usual:.0%} of other users); "
        f"{there}, {other_counts} do ({other_share:.0%}, against {other_usual:.0%})."
    )


def difference(row: pd.Series) -> str:
    return f"{claim(row)} {evidence(row)}"


def sizes(users: dict[str, int]) -> str:
    return "; ".join(f"{count:,} {_in(place)}" for place, count in users.items())


def _with(tag: str | None) -> str:
    return "" if tag is None else f" with “{tag}”"


def no_difference(users: dict[str, int], searched: int, tag: str | None) -> str:
    if not searched:
        return f"There are too few users to tell a difference from chance ({sizes(users)}): try a wider band."
    return (
        f"No pair of tags{_with(tag)} differs by more than chance, of {searched:,} tested. "
        f"The fewer the users, the larger a difference must be to show ({sizes(users)})."
    )


def commoner(more_common: pd.DataFrame) -> str:
    """What does differ where no pair does, with a leading space; or nothing."""
    if more_common.empty:
        return ""
    first = more_common.iloc[0]
    return (
        f" But some tags are more common in one place: {first['share']:.0%} of users "
        f"{_in(first['more_common_in'])} have “{first['tag']}”, "
        f"against {first['other_share']:.0%} of the others."
    )


def summary(found: int, searched: int, fdr: float, tag: str | None) -> str:
    pairs = f"1 pair{_with(tag)} differs" if found == 1 else f"{found:,} pairs{_with(tag)} differ"
    return (
        f"{pairs}, of {searched:,} tested. At most {100 * fdr:g}% of such findings are expected to be chance."
    )


def agreement(diff: TreeDiff) -> str:
    """How far the trees agree, beside what chance gives."""
    table = diff.agreement.dropna()
    if table.empty:
        return "No tag has five users in two of these places, so their trees cannot be compared."
    seen, by_chance = (
        np.average(table[name], weights=table["tags"]) for name in ("agreement", "chance_agreement")
    )
    return (
        f"Among tags with five users in both places ({table['tags'].sum():,}), the trees agree on "
        f"{seen:.0%} of parents; with positions shuffled, on {by_chance:.0%}. "
        f"Changes beyond chance (real): {diff.changes['real'].sum():,} of {len(diff.changes):,}. "
        f"Stability is the share of {diff.resamples} resamples of the users that keep an edge."
    )


def nobody_in(locale: Locale) -> str:
    """Why no user speaks for a place."""
    band = say_miles(locale.settings.band)
    if locale.place is None:
        return f"Every user is within {band} of these places, so there is nowhere else: narrow the band."
    if locale.in_band.any():
        return (
            f"Every user within {band} of {locale.name} is nearer to another of these places: leave one out."
        )
    nearest = locale.nearest_place_with_data()
    return f"No user is within {band} of {locale.name}. The nearest place with data is {nearest}."


def readable(differences: pd.DataFrame) -> pd.DataFrame:
    """`Comparison.differences` narrow enough to read: who has `tag_b`, with `tag_a` and without."""
    table = differences[["tag_a", "tag_b"]].copy()
    for side in ("stronger", "weaker"):
        table[f"{side}_in"] = differences[f"{side}_in"]
        counts = differences[[f"{side}_{count}" for count in ("both", "a", "b", "users")]].to_numpy()
        shares = [f"{both:,}/{a:,} vs {(b - both) / (users - a):.0%}" for both, a, b, users in counts]
        table[f"{side}_users"] = pd.array(shares, "str")
    return table.join(differences[["difference", "low", "high", "q_value"]])
