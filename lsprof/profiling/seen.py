"""From tags as people type them to rows of counts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from lsprof.corpus.vocabulary import Vocabulary
from lsprof.errors import InputError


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
