"""Something worth seeing first, found in the corpus itself.

This is a quick screen and claims nothing. It uses no kernel, so a first page waits for no compiler.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.units import counted_users
from lsprof.folksonomy.locale import Locale
from lsprof.geo import Region, dense_places
from lsprof.settings import Settings

_PLACES_SEARCHED = 6
_USERS_PER_PLACE = 3000
_TAGS_SEARCHED = 400
_FEWEST_USERS = 5
_STANDARD_ERRORS = 4.0  # so many pairs are screened that less would often be chance
_VISIBLE_GAP = 0.2  # between two cosines
_READABLE_PROFILE = 6  # tags


class Example(NamedTuple):
    """One or two places, the denser first, a tag, and up to two pairs of that tag: one for each place."""

    places: list[Region]
    tag: str
    pairs: list[tuple[str, str]]


class _Association(NamedTuple):
    """How every two tags go together in one place, as tags-by-tags arrays."""

    both: np.ndarray
    cosine: np.ndarray
    log_odds: np.ndarray
    variance: np.ndarray
    is_known: np.ndarray

    @classmethod
    def of(cls, carried: csr_array) -> "_Association":
        both = (carried.T @ carried).toarray()
        first, second = both.diagonal()[:, None], both.diagonal()
        cells = [both, first - both, second - both, carried.shape[0] - first - second + both]
        shared, only_first, only_second, neither = cells = [cell + 0.5 for cell in cells]
        return cls(
            both,
            both / np.sqrt(np.maximum(first * second, 1)),
            np.log(shared * neither / (only_first * only_second)),
            sum(1 / cell for cell in cells),  # type: ignore[arg-type]
            (np.minimum(first, second) >= _FEWEST_USERS) & ~np.eye(len(both), dtype=bool),
        )

    def lead_over(self, other: "_Association") -> np.ndarray:
        """High for a pair that is surely closer here, as many users and the bars show; else 0."""
        is_known = self.is_known & other.is_known
        gap = self.log_odds - other.log_odds
        # Where profiles differ more in length, all pairs are closer.
        gap -= np.median(gap[is_known]) if is_known.any() else 0
        error = np.sqrt(self.variance + other.variance)
        visible = (self.cosine - other.cosine).clip(0.01, _VISIBLE_GAP)
        is_clear = is_known & (gap > _STANDARD_ERRORS * error) & (self.both >= _FEWEST_USERS)
        return np.where(is_clear, (gap - 2 * error) * np.sqrt(self.both) * visible, 0)


def opening_example(
    corpus: Corpus, settings: Settings | None = None, places: Sequence[Region] = ()
) -> Example:
    """The tag whose partners differ most tellingly between two of the corpus's main places.

    Where no difference is clear, it is the densest place's commonest tag with its nearest neighbours.

    Parameters
    ----------
    corpus : Corpus
    settings : Settings, optional
        By default, the corpus's.
    places : sequence of Region, optional
        The main places, the largest first. By default, the densest.

    Returns
    -------
    Example
    """
    settings = settings or corpus.settings
    places = list(places[:_PLACES_SEARCHED]) or dense_places(
        corpus.positions, settings.band, _PLACES_SEARCHED
    )
    if best := max(_candidates(corpus, places, settings), key=lambda each: each[0], default=None):
        return best[1]
    locale = Locale(corpus, places[0], settings)
    tag = corpus.tags[int(locale.weighted_users.argmax())]
    return Example(places[:2], tag, [(tag, other) for other in locale.neighbours(tag, top=2)["tag"]])


def _candidates(
    corpus: Corpus, places: list[Region], settings: Settings
) -> Iterator[tuple[tuple[float, float], Example]]:
    """The best example of every two places that differ, after its merit."""
    group = corpus.positions.assign(places, settings)
    group = np.where(counted_users(corpus, group), group, -1)
    random = np.random.default_rng(0)
    samples = [
        random.permutation(np.flatnonzero(group == at))[:_USERS_PER_PLACE] for at in range(len(places))
    ]
    carried = [corpus.counts[rows].sign().astype(float) for rows in samples]
    columns = np.argsort(-sum(each.sum(axis=0) for each in carried), kind="stable")[:_TAGS_SEARCHED]
    associations = [_Association.of(each[:, columns]) for each in carried]
    for (here, ours), (there, theirs) in combinations(zip(places, associations, strict=True), 2):
        leads = {here: ours.lead_over(theirs), there: theirs.lead_over(ours)}
        weaker, stronger = np.sort([lead.max(axis=1) for lead in leads.values()], axis=0)
        # Best of all is a tag with a partner of its own on each side; it is as good as its weaker side.
        row = np.lexsort((stronger, weaker))[-1]
        if stronger[row]:
            tag, sides = corpus.tags[columns[row]], sorted(leads, key=lambda side: not leads[side][row].any())
            partners = [columns[leads[side][row].argmax()] for side in sides if leads[side][row].any()]
            pairs = [(tag, corpus.tags[column]) for column in partners]
            yield (weaker[row], stronger[row]), Example(sides, tag, pairs)


def opening_user(locale: Locale, pairs: list[tuple[str, str]]) -> str:
    """A user to show first: local, named and readable, with the pairs' first tag and none of their second."""
    corpus = locale.corpus
    wishes = [locale.in_band, *(locale.carries(a) & ~locale.carries(b) for a, b in pairs)]
    chosen = np.ones(len(corpus.users), bool)
    for wish in (*wishes, corpus.tags_per_user <= _READABLE_PROFILE):
        if (chosen & wish).any():
            chosen &= wish
    return corpus.search_users(limit=1, among=chosen)["user"].iloc[0]
