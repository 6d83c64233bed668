"""95% intervals for similarities, by a Bayesian bootstrap of users.

Users are dealt at random into a few hundred hands, and hands are reweighted. Hands are as independent as
users are, so the interval is the same, and its cost does not grow with the number of resamples times users.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from lsprof.contrast.terms import Terms, pair_terms
from lsprof.errors import InputError
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.measures import PMI, from_sums, measure_code, shrunk
from lsprof.folksonomy.rows import GLOBAL, LOCAL

HANDS, RESAMPLES = 256, 1000
PRIOR_USERS = 0.5
COLUMNS = {"place": "str", "tag_a": "str", "tag_b": "str"}
COLUMNS |= {"similarity": "float64", "low": "float64", "high": "float64", "users": "int64", "fewest": "int64"}


@lru_cache(maxsize=2)
def _hands(users: int) -> np.ndarray:
    return np.random.default_rng(0).integers(HANDS, size=users, dtype=np.uint8)


@cache
def _draws() -> tuple[np.ndarray, np.ndarray]:
    """The weights of the hands and of three imagined users. The first row is the data as it is."""
    rng = np.random.default_rng(1)
    hands, imagined = (
        rng.exponential(size=(RESAMPLES + 1, HANDS)),
        rng.gamma(PRIOR_USERS, size=(RESAMPLES + 1, 3)),
    )
    hands[0], imagined[0] = 1, 0
    return hands, imagined


def similarity_intervals(
    locales: Iterable[Locale], pairs: Sequence[tuple[str, str]], measure: str = "mconf"
) -> pd.DataFrame:
    """Each pair's similarity in each locale of one corpus, with a 95% interval.

    Returns
    -------
    DataFrame
        `place`, `tag_a`, `tag_b`, `similarity`, `low` and `high`; then the `users` in the band with both,
        and those with the tag that has the `fewest`. Under five, the value is mostly from elsewhere.
    """
    pairs = _as_pairs(pairs)
    code, rows = measure_code(measure), []
    terms = cache(lambda corpus, first, second: pair_terms(corpus, code, first, second))
    for locale in locales:
        corpus = locale.corpus
        for pair in pairs:
            a, b = map(corpus.tags.column, pair)
            joint, first, second = terms(corpus, a, b), terms(corpus, a, a), terms(corpus, b, b)
            values = _resample(locale, measure, joint, first, second) if a != b else np.ones(2)
            low, high = np.nanquantile(values, [0.025, 0.975])
            both, *each = (locale.in_band[part.users].sum() for part in (joint, first, second))
            estimate = values[0], min(low, values[0]), max(high, values[0])
            rows.append((locale.name, corpus.tags[a], corpus.tags[b], *estimate, both, min(each)))
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def _as_pairs(given: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """The pairs, of which one may be given bare. A string is never taken for a pair of letters."""
    pairs: list[Any] = [given] if isinstance(given, str) else list(given)
    if len(pairs) == 2 and all(isinstance(tag, str) for tag in pairs):
        pairs = [pairs]
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2:
            raise InputError(f"A pair is two tags, such as ('energy', 'oil'), not {pair!r}.")
    return [(first, second) for first, second in pairs]


def _resample(locale: Locale, measure: str, joint: Terms, first: Terms, second: Terms) -> np.ndarray:
    """The similarity as it is, and then in each resample."""
    weighing, hands = locale.weighing(measure), _hands(len(locale.weights))
    draws, imagined = _draws()

    def resampled(users: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.einsum("rh,h->r", draws, np.bincount(hands[users], values, HANDS))

    def unshrunk(side: int) -> np.ndarray:
        factors = weighing.factors[:, side]
        sums = [
            resampled(terms.users, terms.values * factors[terms.users]) for terms in (joint, first, second)
        ]
        # Half a user with both tags and half with each alone, as in Jeffreys' interval for a proportion:
        # without them, a pair that nobody here happens to carry would look certain to be 0.
        typical = [_typical(terms, weighing.factors, side) for terms in (first, second)]
        both, only_first, only_second = (imagined * [min(typical), *typical]).T
        sums = [sums[0] + both, sums[1] + both + only_first, sums[2] + both + only_second]
        scale = np.full(len(draws), weighing.scales[side])
        if weighing.code == PMI:
            # Users with neither tag hardly move the total, and are too many to visit.
            either = sums[1] + sums[2] - sums[0]
            scale = either + max(scale[0] - either[0], 0)
        return from_sums(weighing.code, sums[0], sums[1], sums[2], scale)

    if locale.place is None or not weighing.shrink:
        return unshrunk(LOCAL)
    users = np.minimum(*(resampled(terms.users, locale.weights[terms.users]) for terms in (first, second)))
    return shrunk(unshrunk(LOCAL), unshrunk(GLOBAL), users, weighing.shrink)


def _typical(terms: Terms, factors: np.ndarray, side: int) -> float:
    """How much an imagined user adds to a tag's mass.

    A few heavily labelled users decide a cosine, and a place may happen to have none. So users are averaged
    by their size, and the tag's users anywhere, moved to this place, set a floor.
    """
    counted = factors[terms.users, GLOBAL] > 0
    values, (own, overall) = terms.values[counted], factors[terms.users[counted]][:, [side, GLOBAL]].T
    return max(_by_size(values * own), _by_size(values * overall) * _by_size(own / overall))


def _by_size(parts: np.ndarray) -> float:
    return float((parts**2).sum() / parts.sum()) if parts.any() else 0.0
