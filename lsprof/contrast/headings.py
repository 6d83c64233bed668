"""The headings over sections and columns, the same on a page, in its downloads and in reports."""

import pandas as pd

from lsprof.contrast.wording import as_said

TYPICAL = "What is typical"
PAIRS = "Pairs that differ"
SHIFTS = "Means something else"
PARENTS = "Changed parent"
LOCAL_TAGS = "Most local overall"
COUNTED = "Who was counted"

SHARES = {"out_of": "out of", "low": "share from", "high": "share up to", "q_value": "q-value"}
SIMILARITIES = {
    "tag_a": "tag",
    "tag_b": "partner",
    "low": "similarity from",
    "high": "similarity up to",
    "users": "users with both",
    "fewest": "users with the rarer",
}
CELLS = {
    "global_similarity": "global similarity",
    "lead": "lead over the next",
    "users": "users with the tag",
    "both": "users with both",
}


def typical(table: pd.DataFrame) -> pd.DataFrame:
    """`Typical.to_frame` or `Typical.shares`, with the interval beside its share."""
    first = ["place", "tag", "users", "out_of", "share", "low", "high"]
    return table[[*first, *table.columns.drop(first)]].rename(columns=SHARES)


def shifts(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns={"pairs": "pairs that differ", "partners": "what differs"})


def parents(changes: pd.DataFrame) -> pd.DataFrame:
    """`TreeDiff.changes`, in which a root's missing parent is said in words."""
    names = {"tag": "tag", "real": "beyond chance"}
    for side, place, where in (("a", "place", "there"), ("b", "other place", "in the other")):
        names[f"place_{side}"] = place
        names |= {f"parent_{side}": f"parent {where}", f"stability_{side}": f"stability {where}"}
    return changes[list(names)].fillna({"parent_a": "(top)", "parent_b": "(top)"}).rename(columns=names)


def local_tags(table: pd.DataFrame) -> pd.DataFrame:
    """`Overview.location_dependent_tags`, with each tag's largest difference as a sentence."""
    names = {"tag": "tag", "shift": "shift", "place_pairs": "pairs of places", "relation": "relation"}
    names |= {"partner": "partner", "more_in": "more in", "than_in": "than in", "difference": "difference"}
    return as_said(table)[list(names)].rename(columns=names)


def pair_shares(tag: str, partner: str) -> dict[str, str]:
    """For `Comparison.shares`."""
    return {
        "both": "with both",
        "a": f"with {tag}",
        "b": f"with {partner}",
        "share": f"share with {partner}, of those with {tag}",
        "other_share": f"share with {partner}, of the rest",
    }


def users_behind(tag: str, partner: str) -> dict[str, str]:
    """For `Comparison.users_behind`."""
    return {"count_a": f"labels: {tag}", "count_b": f"labels: {partner}"}
