"""The shape of a corpus, in tables small enough to draw."""

import numpy as np
import pandas as pd

from lsprof.corpus.corpus import Corpus


def tag_sizes(corpus: Corpus) -> pd.DataFrame:
    """Every `tag` with its number of `users`, the commonest first."""
    frame = pd.DataFrame({"tag": corpus.tags.names, "users": corpus.users_per_tag})
    return frame.sort_values("users", ascending=False, kind="stable", ignore_index=True)


def doubling_bins(sizes: np.ndarray, measured: str, counted: str) -> pd.DataFrame:
    """How many of the sizes are 1, 2-3, 4-7 and so on, which suits heavy tails."""
    levels = np.log2(sizes[sizes > 0]).astype(int)
    lows = 2 ** np.arange(levels.min(), levels.max() + 1)
    ranges = [f"{low:,}–{2 * low - 1:,}" if low > 1 else "1" for low in lows]
    return pd.DataFrame({measured: ranges, counted: np.bincount(levels - levels.min())})
