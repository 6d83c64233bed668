"""The part of a tree that fits on a screen: a tag, the way down to it, and what is below it."""

import numpy as np
import pandas as pd

from lsprof.folksonomy.edges import ROOT
from lsprof.folksonomy.order import largest_in_subtree
from lsprof.folksonomy.tree import Folksonomy

_MOST_ANCESTORS = 4
_MOST_CHILDREN = 9
_FEWEST_ROWS_BELOW = 6


def tree_window(tree: Folksonomy, focus: str | None = None, rows: int = 24, skip: int = 0) -> pd.DataFrame:
    """About `rows` rows of `tree.to_frame()` in reading order, around `focus` (ROOT, for None).

    Children come by their in-band users, and `skip` pages through the focus's. Spare rows go to its siblings.
    The added columns are `indent`; `role`, one of "root", "above", "focus", "below", "beside" and "more";
    and, on a "more" row, the number of its `tag`'s children still `hidden`, and the `skip` that shows them.
    """
    tags, local_users = tree.corpus.tags, tree.counts["local_users"].to_numpy()
    sizes = largest_in_subtree(tree.parents, local_users)

    def children(column: int) -> list[int]:
        columns = tree.child_columns(column)
        return columns[np.argsort(-sizes[columns], kind="stable")].tolist()

    path = [ROOT, *(map(tags.column, tree.path(focus)) if focus is not None else ())]
    if len(path) > _MOST_ANCESTORS + 2:
        path = [ROOT, *path[-_MOST_ANCESTORS - 1 :]]
    centre, level = path[-1], len(path) - 1
    lines = [(column, indent, "above", 0, 0) for indent, column in enumerate(path[:-1])]
    lines.append((centre, level, "focus", 0, 0))

    below, room = children(centre), max(rows - len(lines), _FEWEST_ROWS_BELOW)
    skip = skip if 0 <= skip < len(below) else 0
    has_grandchildren = any(len(tree.child_columns(child)) for child in below[skip : skip + _MOST_CHILDREN])
    shown = below[skip : skip + min(_MOST_CHILDREN if has_grandchildren else room, room - 1)]
    further = {child: children(child) for child in shown}
    shares = _share_out(
        [len(each) for each in further.values()], room - len(shown) - (len(shown) < len(below))
    )
    for child, share in zip(shown, shares, strict=True):
        lines.append((child, level + 1, "below", 0, 0))
        lines += [(grandchild, level + 2, "below", 0, 0) for grandchild in further[child][:share]]
    if len(shown) < len(below):
        passed = skip + len(shown)
        lines.append((centre, level + 1, "more", len(below) - passed, passed % len(below)))

    if centre != ROOT and (spare := rows - len(lines) - 1) > 0:
        siblings = [sibling for sibling in children(path[-2]) if sibling != centre]
        lines += [(sibling, level, "beside", 0, 0) for sibling in siblings[:spare]]
        if len(siblings) > spare:
            lines.append((path[-2], level, "more", len(siblings) - spare, 0))

    layout = pd.DataFrame(lines, columns=["column", "indent", "role", "hidden", "skip"])
    columns = layout.pop("column").to_numpy()
    layout.loc[0, "role"] = "root"
    return tree.rows(columns).join(layout)


def _share_out(wanted: list[int], room: int) -> list[int]:
    """Give rows one at a time to those who still want some."""
    shares = [0] * len(wanted)
    for _ in range(max(room, 0)):
        if open_ones := [number for number, share in enumerate(shares) if share < wanted[number]]:
            shares[min(open_ones, key=shares.__getitem__)] += 1
    return shares
