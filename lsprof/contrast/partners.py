"""The partners of a tag that are worth putting on its map."""

import numpy as np
from scipy.sparse import csr_array

from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.terms import pair_terms
from lsprof.corpus.corpus import Corpus
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.measures import PMI
from lsprof.geo.hubs import grid_cells
from lsprof.settings import Settings

FEWEST_PARTNERS, MOST_PARTNERS = 2, 6
_REGIONS_TRIED = 60
_LEAST_STANDARD_ERRORS = 4


def local_partners(
    corpus: Corpus, tag: str, settings: Settings | None = None, measure: str = "mconf"
) -> list[str]:
    """Up to six tags that go with `tag` far more in some region than overall, or else its nearest neighbours.

    This chooses what to draw, and is no test: `lsprof.compare` says whether a difference is real.
    """
    settings, column = settings or Settings(), corpus.tags.column(tag)
    carriers = pair_terms(corpus, PMI, column, column).users
    region = grid_cells(corpus.points, 2 * settings.band)[0]
    fullest = np.argsort(-np.bincount(region[carriers]), kind="stable")[:_REGIONS_TRIED]
    # The last row of each table is for all regions together.
    (tagged, both), (users, carrying) = (
        _counts(corpus, rows, region, fullest) for rows in (carriers, np.arange(len(region)))
    )
    # A partner must rise among the tag's users, and by more than it does among all the region's users.
    share, usual = both / np.maximum(tagged, 1), carrying / np.maximum(users, 1)
    gain = share - share[-1] - np.maximum(usual - usual[-1], 0)
    middle = (share + share[-1]) / 2
    clear = (gain**2 * tagged > _LEAST_STANDARD_ERRORS**2 * middle * (1 - middle)) & (both >= MIN_USERS)
    peaks = np.where(clear, gain, 0).max(axis=0)
    best = np.argsort(-peaks, kind="stable")[:MOST_PARTNERS]
    found = [corpus.tags[other] for other in best if peaks[other] > peaks.max() / 3]
    if len(found) < FEWEST_PARTNERS:
        near = Locale(corpus, None, settings).neighbours(tag, measure, FEWEST_PARTNERS + 1)["tag"]
        found = list(dict.fromkeys([*found, *near]))
    return found


def _counts(
    corpus: Corpus, rows: np.ndarray, region: np.ndarray, chosen: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of the users in `rows`, how many live in each chosen region, and how many of those carry each tag."""
    position = np.full(region.max() + 1, len(chosen))
    position[chosen] = np.arange(len(chosen))
    members = csr_array(
        (np.ones(len(rows), np.float32), (position[region[rows]], rows)), (len(chosen) + 1, len(region))
    )
    users, carrying = members.sum(axis=1)[:, None], (members @ corpus.counts.sign()).toarray()
    users[-1], carrying[-1] = users.sum(), carrying.sum(axis=0)
    return users, carrying
