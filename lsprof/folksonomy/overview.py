"""A whole forest as nested blocks, sized by local users."""

import numpy as np
import pandas as pd

from lsprof.folksonomy.edges import ROOT
from lsprof.folksonomy.order import largest_in_subtree
from lsprof.folksonomy.tree import Folksonomy


def forest_blocks(
    tree: Folksonomy, branch: str | None = None, levels: int = 3, least_size: float = 0.01
) -> pd.DataFrame:
    """The blocks below one tag, or below the top, each parent's before its children's.

    Siblings are in proportion to their local users, or to all their users where the place has none. Users
    carry several children of a tag, so these are scaled down where they would overflow it. Siblings below
    `least_size` become one block.

    Returns
    -------
    DataFrame
        `column` (ROOT for the block of several), `under` (its parent's column), `level` from 1, `start` and
        `size` as shares of the whole, `tags` (the siblings that it stands for), and the tag's `tag`, `users`
        and `why`.
    """
    counts, names = tree.counts, tree.corpus.tags.names
    users = counts["local_users" if counts["local_users"].any() else "users"].to_numpy()
    sizes = largest_in_subtree(tree.parents, users)
    rows: list[tuple[int, int, int, float, float, list[str]]] = []

    def divide(column: int, level: int, start: float, size: float) -> None:
        children = tree.child_columns(column)
        children = children[np.argsort(-sizes[children], kind="stable")]
        children = children[sizes[children] > 0]
        if level > levels or not len(children):
            return
        parts = size * sizes[children] / max(sizes[children].sum(), sizes[column] if level > 1 else 0)
        shown = np.count_nonzero(parts >= least_size)
        shown += len(children) - shown == 1  # "1 more" would take as much room as its name
        for child, part in zip(children[:shown].tolist(), parts[:shown].tolist(), strict=True):
            rows.append((child, column, level, start, part, [names[child]]))
            divide(child, level + 1, start, part)
            start += part
        if shown < len(children):
            rows.append(
                (
                    ROOT,
                    column,
                    level,
                    start,
                    parts[shown:].sum(),
                    [names[child] for child in children[shown:]],
                )
            )

    divide(ROOT if branch is None else tree.corpus.tags.column(branch), 1, 0.0, 1.0)
    blocks = pd.DataFrame(rows, columns=["column", "under", "level", "start", "size", "tags"])
    columns = blocks["column"].to_numpy(np.int64)
    named = {"tag": tree.corpus.tags.named(columns), "users": np.where(columns == ROOT, 0, users[columns])}
    return blocks.assign(**named, why=tree.rows(columns)["why"].to_numpy())
