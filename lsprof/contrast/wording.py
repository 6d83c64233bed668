"""A comparison's pairs and trees as plain sentences, which every face of lsprof shares."""

import numpy as np
import pandas as pd

from lsprof.contrast.analysis import MOST_PLACES_PAIRED
from lsprof.contrast.differences import AVOIDS
from lsprof.contrast.groups import Sample
from lsprof.contrast.phrases import capitalised, counted, false_discoveries, inside, percent, sizes
from lsprof.contrast.tree_diff import TreeDiff
from lsprof.geo import Place

PAIRS_KEY = (
    "“7/9 vs 20%” means that of 9 users there with the tag 7 have the partner, as do 20% of the others. "
    "The difference, with its 95% interval, is the log ratio of the two odds ratios: 0.7 is twice as strong "
    "a tie, and 2.3 ten times. "
    "Pairs are ranked by the low end of their interval."
)
_COUNTS = ("both", "a", "b", "users")


def as_said(differences: pd.DataFrame) -> pd.DataFrame:
    """Add the sides in the order of the sentence: the tags go together, or avoid each other, `more_in`."""
    avoids = differences["relation"] == AVOIDS
    columns = {}
    for name in {"in", *_COUNTS}:
        if f"stronger_{name}" in differences:
            stronger, weaker = differences[f"stronger_{name}"], differences[f"weaker_{name}"]
            columns[f"more_{name}"] = stronger.mask(avoids, weaker)
            columns[f"than_{name}"] = weaker.mask(avoids, stronger)
    return differences.assign(**columns)


def _sides(row: pd.Series) -> tuple[str, str]:
    return ("weaker", "stronger") if row["relation"] == AVOIDS else ("stronger", "weaker")


def claim(row: pd.Series) -> str:
    """What one row of `Comparison.differences` says."""
    more, than = (inside(row[f"{side}_in"]) for side in _sides(row))
    if row["relation"] == AVOIDS:
        return f"“{row['tag_a']}” and “{row['tag_b']}” avoid each other more {more} than {than}."
    return f"“{row['tag_a']}” goes with “{row['tag_b']}” more {more} than {than}."


def evidence(row: pd.Series) -> str:
    """The raw counts behind one row of `Comparison.differences`."""
    parts = []
    for side in _sides(row):
        both, a, b, users = (row[f"{side}_{count}"] for count in _COUNTS)
        shares = f"{percent(both / a)}, against {percent((b - both) / (users - a))}"
        parts.append((inside(row[f"{side}_in"]), f"{both:,} of {a:,}", shares))
    (here, counts, shares), (there, other_counts, other_shares) = parts
    return (
        f"{capitalised(here)}, {counts} users tagged “{row['tag_a']}” also have “{row['tag_b']}” "
        f"({shares} of other users); {there}, {other_counts} do ({other_shares})."
    )


def describe_pair(row: pd.Series) -> str:
    return f"{claim(row)} {evidence(row)}"


def _with(tag: str | None) -> str:
    return "" if tag is None else f" with “{tag}”"


def no_difference(sample: Sample, searched: int, tag: str | None) -> str:
    """That no pair differs and, where none could be tested, the cause."""
    if searched:
        return (
            f"No pair of tags{_with(tag)} differs by more than chance, of {searched:,} tested. "
            f"The fewer the users, the larger a difference must be to show ({sizes(sample.users)})."
        )
    lengths = sample.corpus.tags_per_user[sample.group >= 0]
    several = np.count_nonzero(lengths > 1)
    if not several:
        return "Every user here has just one tag, so there are no pairs of tags to compare."
    if 2 * several < len(lengths):
        return f"Only {several:,} of {len(lengths):,} users have more than one tag: too few to compare pairs."
    advice = ": try a wider band" if any(isinstance(region, Place) for region in sample.regions) else ""
    return (
        f"There are too few users to tell a difference in pairs from chance ({sizes(sample.users)}){advice}."
    )


def summary(found: int, searched: int, fdr: float, tag: str | None, places: int) -> str:
    pairs = f"1 pair{_with(tag)} differs" if found == 1 else f"{found:,} pairs{_with(tag)} differ"
    sides = ", between each place and the others together" if places > MOST_PLACES_PAIRED else ""
    return f"{pairs}, in {counted(searched, 'test')}{sides}. {false_discoveries(fdr)}"


def describe_agreement(diff: TreeDiff) -> str:
    """How far the trees agree, beside what chance gives."""
    table, changes = diff.agreement.dropna(), diff.changes
    if table.empty:
        return "No tag has five users in two of these places, so their trees cannot be compared."
    seen, by_chance = (
        np.average(table[name], weights=table["tags"]) for name in ("agreement", "chance_agreement")
    )
    if len(table) == 1:
        among = f"Among the {counted(table['tags'].item(), 'tag')} with five users in both places"
    else:
        among = f"Over {len(table)} pairs of places, among the tags with five users in both"
    return (
        f"{among}, the trees agree on {percent(seen)} of parents; with positions shuffled, on "
        f"{percent(by_chance)}. Tags that change parent: {changes['tag'].nunique():,}; beyond chance (real): "
        f"{changes['tag'][changes['real']].nunique():,}. "
        f"Stability is the share of {diff.resamples} resamples of the users that keep an edge."
    )


def readable_pairs(differences: pd.DataFrame) -> pd.DataFrame:
    """`Comparison.differences` with rows that read as sentences, under the headings that people see."""
    said = as_said(differences)

    def shares(side: str) -> list[str]:
        counts = said[[f"{side}_{count}" for count in _COUNTS]].to_numpy()
        return [f"{both:,}/{a:,} vs {percent((b - both) / (users - a))}" for both, a, b, users in counts]

    columns = {
        "tag": said["tag_a"],
        "relation": said["relation"],
        "partner": said["tag_b"],
        "more in": said["more_in"],
        "users there": shares("more"),
        "than in": said["than_in"],
        "users in the other": shares("than"),
        "difference": [
            f"{row.difference:.1f} ({row.low:.1f} to {row.high:.1f})" for row in said.itertuples()
        ],
        "q-value": said["q_value"],
    }
    return pd.DataFrame(columns)


def pairs_table(differences: pd.DataFrame) -> pd.DataFrame:
    """`readable_pairs`, with every number in a column of its own."""
    said = as_said(differences)
    headings = {"tag_a": "tag", "relation": "relation", "tag_b": "partner"}
    for side, where in (("more", "there"), ("than", "in the other")):
        headings[f"{side}_in"] = f"{side} in"
        for count, who in zip(
            _COUNTS, ("with both", "with the tag", "with the partner", "users"), strict=True
        ):
            headings[f"{side}_{count}"] = f"{who} {where}"
    headings |= {"difference": "difference", "low": "difference from", "high": "difference up to"}
    headings |= {"p_value": "p-value", "q_value": "q-value"}
    return said[list(headings)].rename(columns=headings)
