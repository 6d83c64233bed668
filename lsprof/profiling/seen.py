"""From tags as people type them to rows of counts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from lsprof.corpus.vocabulary import Vocabulary
from lsprof.errors import InputError


def tag_counts(tags: Any) -> dict[Any, float]:
    """One profile, in any of the usual containers."""
    if isinstance(tags, pd.DataFrame):
        if "tag" not in tags or ("user" in tags and tags["user"].nunique() > 1):
            raise InputError(
                "predict takes one profile, with a column `tag`; predict_many takes tables of them."
            )
        return tags.assign(count=tags.get("count", 1.0)).groupby("tag")["count"].sum().to_dict()
    if isinstance(tags, Mapping) or (isinstance(tags, pd.Series) and pd.api.types.is_numeric_dtype(tags)):
        return dict(tags.items())
    return dict.fromkeys([tags] if isinstance(tags, str) else [] if tags is None else tags, 1.0)


def seen_matrix(
    vocabulary: Vocabulary, queries: np.ndarray, tags: Sequence[str], counts: ArrayLike, size: int
) -> tuple[csr_array, list[str]]:
    """`size` queries by tags, from one entry for each label, and the tags that the corpus does not have."""
    counts = np.asarray(counts, float)
    if not (np.isfinite(counts) & (counts > 0)).all():
        raise InputError("The count of a seen tag must be a number above 0.")
    columns_of = {tag: vocabulary.columns(str(tag)) for tag in dict.fromkeys(tags)}
    spread = np.array([len(columns_of[tag]) for tag in tags], int)
    columns = np.array([column for tag in tags for column in columns_of[tag]], int)
    seen = csr_array(
        (counts.repeat(spread), (queries.repeat(spread), columns)), shape=(size, len(vocabulary))
    )
    return seen, [str(tag) for tag, found in columns_of.items() if not found]
