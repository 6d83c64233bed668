"""The users who are evidence that a parent differs somewhere: one host's copies are not."""

import numpy as np
import pandas as pd

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.units import counted_users
from lsprof.geo.grid import grid_cells

_CELL_BANDS = 2


def independent_users(corpus: Corpus) -> np.ndarray:
    """A mask of users. It is taken once, over cells as wide as the usual circle, and serves every place."""

    def find() -> np.ndarray:
        positions, cells = corpus.positions, np.empty(len(corpus.users), np.int64)
        located = positions.located
        cells[located] = grid_cells(positions.points[:, located], _CELL_BANDS * corpus.settings.band)[0]
        areas = positions.column("country")[~located] + "/" + positions.column("state")[~located]
        cells[~located] = cells[located].max(initial=-1) + 1 + pd.factorize(areas)[0]
        return counted_users(corpus, cells)

    return corpus.positions.derived("independent users", find)
