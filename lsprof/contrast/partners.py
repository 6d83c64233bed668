"""The partners of a tag that are worth putting on its map."""

import numpy as np
from scipy.sparse import csr_array

from lsprof.contrast.cells import user_cells
from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.terms import pair_terms
from lsprof.corpus.corpus import Corpus
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.measures import PMI
from lsprof.geo.grid import grid_cells
from lsprof.settings import Settings

FEWEST_PARTNERS = 2
MOST_PARTNERS = 6
_REGIONS_TRIED = 60
_USERS_SAMPLED = 100_000
_LEAST_STANDARD_ERRORS = 5


def local_partners(
    corpus: Corpus, tag: str, settings: Settings | None = None, measure: str = "mconf"
) -> list[str]:
    """Up to six tags that go with `tag` far more or less in some region, or else its nearest neighbours.

    This chooses what to draw, and is no test: `lsprof.compare` says whether a difference is real.
    """
    settings = settings or corpus.settings
    column = corpus.tags.column(tag)
    counted = user_cells(corpus, settings.band).cell >= 0
    carriers = pair_terms(corpus, PMI, column, column).among(counted).users
    found = _changing_partners(corpus, column, carriers, np.flatnonzero(counted), settings)
    if len(found) < FEWEST_PARTNERS:
        near = Locale(corpus, None, settings).neighbours(tag, measure, FEWEST_PARTNERS + 1)["tag"]
        found = list(dict.fromkeys([*found, *near]))
    return found


def _changing_partners(
    corpus: Corpus, column: int, carriers: np.ndarray, everyone: np.ndarray, settings: Settings
) -> list[str]:
    if not len(carriers):
        return []
    sample = everyone[:: 1 + len(everyone) // _USERS_SAMPLED]
    regions = grid_cells(corpus.points[:, np.concatenate([carriers, sample])], 2 * settings.band)[0]
    fullest = np.argsort(-np.bincount(regions[: len(carriers)]), kind="stable")[:_REGIONS_TRIED]
    position = np.full(regions.max() + 1, len(fullest))
    position[fullest] = np.arange(len(fullest))
    tagged, share = _shares(corpus.counts[carriers], position[regions[: len(carriers)]], len(fullest))
    _, usual = _shares(corpus.counts[sample], position[regions[len(carriers) :]], len(fullest))
    middle = (share + share[-1]) / 2
    clear = (share - share[-1]) ** 2 * tagged > _LEAST_STANDARD_ERRORS**2 * middle * (1 - middle)
    peaks = np.zeros(len(corpus.tags))
    for sign in (1, -1):
        # A partner must move among the tag's users, and by more than it does among all the region's users.
        change = sign * (share - share[-1]) - np.maximum(sign * (usual - usual[-1]), 0)
        change = np.where(clear & (tagged >= MIN_USERS), change, 0)
        # One for each region keeps out the partner's own parents, which move with it.
        np.maximum.at(peaks, change.argmax(axis=1), change.max(axis=1))
    best = np.argsort(-peaks, kind="stable")[:MOST_PARTNERS]
    best = best[np.argsort(-share[-1, best], kind="stable")]
    return [corpus.tags[other] for other in best if peaks[other] > peaks.max() / 3 and other != column]


def _shares(counts: csr_array, region: np.ndarray, last: int) -> tuple[np.ndarray, np.ndarray]:
    """Each region's users, and the share of them who carry each tag. The `last` row is for all together."""
    members = csr_array((np.ones(len(region)), (region, np.arange(len(region)))), (last + 1, len(region)))
    users, carrying = members.sum(axis=1)[:, None], (members @ counts.sign()).toarray()
    users[-1], carrying[-1] = users.sum(), carrying.sum(axis=0)
    return users, carrying / np.maximum(users, 1)
