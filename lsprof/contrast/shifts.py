"""The tags whose meaning shifts between places, summed up from the pairs that differ."""

import pandas as pd

from lsprof.contrast.differences import both_ways
from lsprof.contrast.wording import as_said


def shifted_tags(differences: pd.DataFrame) -> pd.DataFrame:
    """For each tag: how many of its `pairs` differ, the sum of their `low`, and its `partners` by place."""
    ties = both_ways(as_said(differences))
    ties["low"] = ties["low"].clip(lower=0)
    table = ties.groupby("tag").agg(pairs=("low", "size"), shift=("low", "sum"))
    lists = ties.groupby(["tag", "more_in", "relation"], sort=False, as_index=False)["partner"].agg(", ".join)
    clauses = [f"{row.more_in}: {row.relation} {row.partner}" for row in lists.itertuples()]
    table["partners"] = pd.Series(clauses, lists["tag"], "str").groupby("tag").agg("; ".join)
    return table.reset_index().sort_values("shift", ascending=False, kind="stable", ignore_index=True)
