"""The headings over sections and columns, the same on a page, in its downloads and in reports."""

import pandas as pd

from lsprof.contrast.wording import as_said

TITLES = {
    "common": "What is typical",
    "pairs": "Pairs that differ",
    "shifts": "Means something else",
    "parents": "Changed parent",
    "tags": "Most local overall",
}
PERCENTAGES = ("share", "share from", "share up to", "elsewhere", "stability there", "stability in the other")
SHARE_HEADINGS = {"out_of": "out of", "low": "share from", "high": "share up to", "q_value": "q-value"}
SIMILARITY_HEADINGS = {
    "tag_a": "tag",
    "tag_b": "partner",
    "low": "similarity from",
    "high": "similarity up to",
    "users": "users with both",
    "fewest": "users with the rarer",
}
CELL_HEADINGS = {
    "global_similarity": "global similarity",
    "lead": "lead over the next",
    "users": "users with the tag",
    "both": "users with both",
}


def shares_table(table: pd.DataFrame) -> pd.DataFrame:
    """`Typical.to_frame` or `Typical.shares`, with the interval beside its share."""
    first = ["place", "tag", "users", "out_of", "share", "low", "high"]
    return table[[*first, *table.columns.drop(first)]].rename(columns=SHARE_HEADINGS)


def shifts_table(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns={"pairs": "pairs that differ", "partners": "what differs"})


def parents_table(changes: pd.DataFrame) -> pd.DataFrame:
    """`TreeDiff.changes`, in which a root's missing parent is said in words."""
    names = {"tag": "tag", "real": "beyond chance"}
    for side, place, where in (("a", "place", "there"), ("b", "other place", "in the other")):
        names[f"place_{side}"] = place
        names |= {f"parent_{side}": f"parent {where}", f"stability_{side}": f"stability {where}"}
    return changes[list(names)].fillna({"parent_a": "(top)", "parent_b": "(top)"}).rename(columns=names)


def local_tags_table(table: pd.DataFrame) -> pd.DataFrame:
    """`Overview.location_dependent_tags`, with each tag's largest difference as a sentence."""
    names = {"tag": "tag", "shift": "shift", "place_pairs": "pairs of places", "relation": "relation"}
    names |= {"partner": "partner", "more_in": "more in", "than_in": "than in", "difference": "difference"}
    return as_said(table)[list(names)].rename(columns=names)


def pair_headings(tag: str, partner: str) -> dict[str, str]:
    """For `Comparison.shares`."""
    return {
        "both": "with both",
        "a": f"with {tag}",
        "b": f"with {partner}",
        "share": f"share with {partner}, of those with {tag}",
        "other_share": f"share with {partner}, of the rest",
    }


def user_headings(tag: str, partner: str) -> dict[str, str]:
    """For `Comparison.users_behind`."""
    return {"count_a": f"labels: {tag}", "count_b": f"labels: {partner}"}
