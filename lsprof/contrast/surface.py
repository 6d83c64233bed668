"""A tag's similarities over the whole map: in each cell, what a `Locale` at the cell's centre would say.

Users are first summed in small groups of neighbours, so the cost is cells times groups, not times users.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from lsprof import tables
from lsprof.arguments import as_list
from lsprof.compiled import run_in_threads
from lsprof.contrast.cells import cells_near, user_cells
from lsprof.contrast.counting import MIN_USERS
from lsprof.contrast.partners import local_partners
from lsprof.contrast.terms import Terms, pair_terms
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.measures import COSINE, PMI, RBF, from_sums, shrunk
from lsprof.folksonomy.rows import GLOBAL, Weighing
from lsprof.geo.distance import chord_length, miles_between, unit_vectors
from lsprof.geo.grid import grid_cells
from lsprof.geo.zone import zone_weights
from lsprof.settings import Settings

_CLEAR_LEAD = 0.05
_MOST_GROUPS = 5000
_CELLS_AT_ONCE = 64


class Surface(NamedTuple):
    """A tag's similarity to its partners over the map, as `lsprof.tag_surface` returns it.

    Attributes
    ----------
    tag : str
    partners : list of str
    cells : DataFrame
        A row for each cell with enough evidence: `lat`, `lon`, the winning `partner`, its `similarity`,
        `global_similarity` and `lead` over the next, and the users in the band who carry the tag (`users`) or
        it and the partner (`both`). Counts below five are missing.
    step : float
        A cell's height and width in degrees.
    """

    tag: str
    partners: list[str]
    cells: pd.DataFrame
    step: float

    def _repr_html_(self) -> str:
        return tables.to_html(f"Where {self.tag} goes with {', '.join(self.partners)}", self.cells)

    @property
    def clear_winners(self) -> pd.Series:
        """Each cell's `partner`, or nothing where its lead is under 0.05."""
        return self.cells["partner"].where(self.cells["lead"] >= _CLEAR_LEAD)

    @property
    def nbytes(self) -> int:
        return int(self.cells.memory_usage(deep=True).sum())


def tag_surface(
    corpus: Corpus,
    tag: str,
    partners: Sequence[str] | str = (),
    settings: Settings | None = None,
    measure: str = "mconf",
) -> Surface:
    """Map which of some partners is most similar to a tag in each cell, and how similar.

    A partner competes where the weights of its users, and of the tag's, add up to five. A group, or a run of
    copies, counts once in a neighbourhood.

    Parameters
    ----------
    corpus : Corpus
    tag : str
    partners : str or list of str, optional
        One partner maps that pair. By default, those whose tie to the tag changes most in some region.
    settings : Settings, optional
    measure : str

    Returns
    -------
    Surface

    Examples
    --------
    >>> import lsprof
    >>> cells = lsprof.tag_surface(lsprof.demo(), "energy", ["oil", "green"]).cells
    >>> set(cells.query("29 < lat < 30.5 and -96 < lon < -95")["partner"])
    {'oil'}
    """
    overall = Locale(corpus, None, settings)
    settings = overall.settings
    weighing = overall.weighing(measure)
    column = corpus.tags.column(tag)
    partners = as_list(partners) or local_partners(corpus, tag, settings, measure)
    others = np.array(list(dict.fromkeys(map(corpus.tags.column, partners))), int)
    if column in others:
        raise InputError(f"{tag!r} cannot be its own partner: choose another tag.")
    if not len(others):
        raise InputError(f"No user carries {tag!r} with another tag, so it has no partner to map.")
    counted = user_cells(corpus, settings.band).cell >= 0
    if not counted.any():
        raise InputError("No user has a point, so there are no cells to map. Map by country or state.")
    own = [pair_terms(corpus, weighing.code, each, each).among(counted) for each in (column, *others)]
    joint = [pair_terms(corpus, weighing.code, column, other).among(counted) for other in others]
    lat, lon, step = cells_near(corpus.users.iloc[own[0].users], settings)
    centres = unit_vectors(lat, lon)

    total, users, masses, joints = _weighted_sums(corpus, counted, centres, settings, weighing, own, joint)
    scale = total if weighing.code == PMI else weighing.scales[GLOBAL]
    local = from_sums(weighing.code, joints, masses[:, :1], masses[:, 1:], scale)
    evidence = np.minimum(users[:, :1], users[:, 1:])
    everywhere = overall.similarity_row(column, measure)[others]
    # A partner with no local users has its global similarity, with which it must not win.
    competes = evidence >= MIN_USERS
    values = np.where(competes, shrunk(local, everywhere, evidence, settings.shrink), -1)
    rows = np.flatnonzero(competes.any(axis=1))
    winners = values[rows].argmax(axis=1)
    ranked = np.sort(values.clip(0), axis=1)
    centres = centres[:, rows]
    both = np.zeros(len(rows), int)
    for winner in np.unique(winners):
        won = winners == winner
        both[won] = _users_in_band(corpus, joint[winner], centres[:, won], settings.band)
    counts = {"users": _users_in_band(corpus, own[0], centres, settings.band), "both": both}
    cells = pd.DataFrame(
        {
            "lat": lat[rows],
            "lon": lon[rows],
            "partner": pd.array([corpus.tags[other] for other in others[winners]], "str"),
            "similarity": values[rows, winners],
            "global_similarity": everywhere[winners],
            "lead": (ranked[:, -1] - ranked[:, -2])[rows] if len(others) > 1 else np.nan,
        }
        | {name: pd.Series(count, dtype="Int64").mask(count < MIN_USERS) for name, count in counts.items()}
    )
    return Surface(corpus.tags[column], [corpus.tags[other] for other in others], cells, step)


def _weighted_sums(
    corpus: Corpus,
    counted: np.ndarray,
    centres: np.ndarray,
    settings: Settings,
    weighing: Weighing,
    own: list[Terms],
    joint: list[Terms],
) -> list[np.ndarray]:
    """For each cell: all users' weight, each tag's weighted users, each tag's mass, and each joint sum."""
    miles = settings.band / 8
    while (groups := grid_cells(corpus.points[:, counted], miles))[1].shape[1] > _MOST_GROUPS:
        miles *= 1.5
    group = np.zeros(len(counted), int)
    group[counted] = groups[0]
    means = groups[1].astype(np.float32)
    factors, size = weighing.factors[:, GLOBAL], means.shape[1]
    heads = [np.bincount(groups[0]), *(np.bincount(group[terms.users], minlength=size) for terms in own)]
    sums = [
        np.bincount(group[terms.users], terms.values * factors[terms.users], size) for terms in own + joint
    ]
    by_head, by_term = np.array(heads, np.float32), np.array(sums, np.float32)

    def weigh(part: np.ndarray) -> np.ndarray:
        weights = zone_weights(miles_between(part[:, :, None], means[:, None, :]), settings)
        terms = weights**2 if weighing.code in (COSINE, RBF) else weights
        # Not `@`, whose own threads would fight with these.
        return np.hstack([np.einsum("cg,tg->ct", *pair) for pair in ((weights, by_head), (terms, by_term))])

    parts = np.array_split(centres.astype(np.float32), 1 + centres.shape[1] // _CELLS_AT_ONCE, axis=1)
    weighted = np.vstack(run_in_threads(weigh, parts)).astype(np.float64)
    return np.split(weighted, np.cumsum([1, len(own), len(own)]), axis=1)


def _users_in_band(corpus: Corpus, terms: Terms, centres: np.ndarray, band: float) -> np.ndarray:
    tree = KDTree(corpus.points[:, terms.users].T, balanced_tree=False)
    return tree.query_ball_point(centres.T, chord_length(band), return_length=True)
