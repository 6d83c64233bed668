"""A prediction's reasons in words. Every count in them is exact, and leaves out the user in question."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lsprof.geo import Region
from lsprof.profiling.boosted import BoostedModel
from lsprof.profiling.model import NO_TAG, NOT_STORED, Model, Queries

# A difference between two places is only quoted if it is at least so many standard errors,
# with so many users on each side.
_LEAST_DIFFERENCE, _FEWEST_USERS = 1.5, 5


def say_chance(chance: float) -> str:
    """A chance as a percentage, which is never rounded to certainty."""
    return "<1%" if chance < 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"


def say_reason(row: Any, here: str = "here") -> str:
    """One prediction's evidence, in a sentence.

    Parameters
    ----------
    row : Series or dict
        A row of `Profiler.predict`.
    here : str
        The words for its place; empty if it has none.

    Returns
    -------
    str
        Empty for a model that gives no reasons.
    """
    if "because" not in row:
        return ""
    if "support" not in row:
        return (
            f"In the tree {here or 'of all places'}, {row['tag']} is a {row['relation']} of {row['because']}."
        )
    tag, who = f"“{row['tag']}”", "" if pd.isna(row["because"]) else f" with “{row['because']}”"
    lead = "" if who else "No seen tag points to it. "
    anywhere = f"{row['support']:,} of {row['out_of']:,}"
    if not here:
        return f"{lead}Of the users{who}, {anywhere} have {tag}."
    if row["evidence"] == "here":
        local = f"{row['local_support']:,} of {row['local_out_of']:,}"
        return f"{lead}Of the users{who}, {local} {here} have {tag}, and {anywhere} anywhere."
    return f"{lead}The evidence is from elsewhere: of the users{who}, {anywhere} have {tag}, but none {here}."


def explain_move(
    model: Model, predictions: pd.DataFrame, there: Region | None, user: str | None = None
) -> list[str]:
    """For each prediction, the counts that favour it at its own place over another, if any do.

    Parameters
    ----------
    model : Model
        A profiler's `fitted` model.
    predictions : DataFrame
        Rows of its `predict`.
    there : Region or None
    user : str, optional
        The stored user whom they are for.

    Returns
    -------
    list of str
        A sentence for each row, empty where its counts do not set the places apart.
    """
    if not isinstance(model, BoostedModel) or predictions.empty:
        return [""] * len(predictions)
    corpus, rows = model.corpus, predictions.to_dict("records")
    because, columns = (
        np.array([[NO_TAG if pd.isna(row[name]) else corpus.tags.column(row[name]) for row in rows]])
        for name in ("because", "tag")
    )
    own = np.array([NOT_STORED if user is None else corpus.row(user)])
    counts = model.support(
        there, Queries(csr_array((1, len(corpus.tags))), own, np.ones(1)), because, columns
    )
    elsewhere = zip(counts["local_support"][0], counts["local_out_of"][0], strict=True)
    return [_contrast(row, *other, there) for row, other in zip(rows, elsewhere, strict=True)]


def _contrast(row: dict[str, Any], support: int, out_of: int, there: Region | None) -> str:
    own_support, own_out_of = row["local_support"], row["local_out_of"]
    if min(own_out_of, out_of) < _FEWEST_USERS:
        return ""
    pooled = (own_support + support) / (own_out_of + out_of)
    error = np.sqrt(pooled * (1 - pooled) * (1 / own_out_of + 1 / out_of))
    here, other = own_support / own_out_of, support / out_of
    if here - other <= max(_LEAST_DIFFERENCE * error, 0.01):
        return ""
    where = "in all places" if there is None else f"in {there.name}"
    return f"That is {here:.0%} here, against {other:.0%} {where} ({support:,} of {out_of:,})."
