"""How common one tag is in each cell of the map."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lsprof import tables
from lsprof.contrast.cells import user_cells
from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.proportions import shrunk_shares
from lsprof.contrast.terms import pair_terms
from lsprof.contrast.typical import THIN_USERS
from lsprof.corpus.corpus import Corpus, require_corpus
from lsprof.folksonomy.measures import PMI
from lsprof.settings import Settings


class TagShares(NamedTuple):
    """One tag's share of users over the map, as `lsprof.tag_shares` returns it.

    Attributes
    ----------
    tag : str
    cells : DataFrame
        A row for each cell with five users: `lat` and `lon`; the `users` there with the tag, `out_of` how
        many; their shrunk `share`, with its 95% interval `low` to `high`; and whether the cell is `thin`.
    step : float
        A cell's height and width in degrees.
    overall : float
        The share over the whole map.
    """

    tag: str
    cells: pd.DataFrame
    step: float
    overall: float

    def _repr_html_(self) -> str:
        return tables.to_html(f"Where {self.tag} is common", self.cells)

    @property
    def nbytes(self) -> int:
        return int(self.cells.memory_usage().sum())


def tag_shares(corpus: Corpus, tag: str, settings: Settings | None = None) -> TagShares:
    """Map one tag's share of users. A group, or a run of copies, counts once in a cell.

    Parameters
    ----------
    corpus : Corpus
    tag : str
    settings : Settings, optional
        A cell is about two bands high, and `shrink` pulls a small cell's share toward the overall one.

    Returns
    -------
    TagShares
        For named areas in place of cells, see `Typical.shares`.

    Examples
    --------
    >>> import lsprof
    >>> found = lsprof.tag_shares(lsprof.demo(), "oil")
    >>> bool(found.cells["share"].max() > 2 * found.overall)
    True
    """
    require_corpus(corpus)
    settings = settings or corpus.settings
    column = corpus.tags.column(tag)
    grid = user_cells(corpus, settings.band)
    carriers = grid.cell[pair_terms(corpus, PMI, column, column).users]
    users = np.bincount(carriers + 1, minlength=len(grid.lat) + 1)[1:]
    out_of = np.bincount(grid.cell + 1, minlength=len(grid.lat) + 1)[1:]
    overall = float(users.sum() / max(out_of.sum(), 1))
    cells = pd.DataFrame(
        {"lat": grid.lat, "lon": grid.lon, "users": users, "out_of": out_of}
        | shrunk_shares(users, out_of, overall, settings.shrink)
        | {"thin": out_of < THIN_USERS}
    )
    return TagShares(
        corpus.tags[column], cells[out_of >= MIN_USERS].reset_index(drop=True), grid.step, overall
    )
