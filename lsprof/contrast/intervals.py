"""95% intervals for similarities, by a Bayesian bootstrap of users.

Users are put at random into a few hundred buckets, and buckets are reweighted. Buckets are as independent as
users are, so the interval is the same, and its cost does not grow with the number of resamples times users.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from lsprof.arguments import as_list
from lsprof.contrast.terms import Terms, pair_terms
from lsprof.errors import InputError
from lsprof.folksonomy.locale import Locale
from lsprof.folksonomy.measures import PMI, from_sums, measure_code, shrunk
from lsprof.folksonomy.rows import GLOBAL, LOCAL
from lsprof.geo import GLOBAL as GLOBAL_NAME

N_BUCKETS = 256
RESAMPLES = 1000
PRIOR_USERS = 0.5
COLUMNS = {"place": "str", "tag_a": "str", "tag_b": "str"}
COLUMNS |= {"similarity": "float64", "low": "float64", "high": "float64", "users": "int64", "fewest": "int64"}


@lru_cache(maxsize=2)
def _buckets(users: int) -> np.ndarray:
    return np.random.default_rng(0).integers(N_BUCKETS, size=users, dtype=np.uint8)


@cache
def _draws() -> tuple[np.ndarray, np.ndarray]:
    """The weights of the buckets and of three pseudo-users. The first row is the data as it is."""
    rng = np.random.default_rng(1)
    buckets = rng.exponential(size=(RESAMPLES + 1, N_BUCKETS))
    pseudo = rng.gamma(PRIOR_USERS, size=(RESAMPLES + 1, 3))
    buckets[0] = 1
    pseudo[0] = 0
    return buckets, pseudo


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
    code = measure_code(measure)
    rows = []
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
    pairs = as_list(given)
    if len(pairs) == 2 and all(isinstance(tag, str) for tag in pairs):
        pairs = [pairs]
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2:
            raise InputError(f"A pair is two tags, such as ('energy', 'oil'), not {pair!r}.")
    return [(first, second) for first, second in pairs]


def _resample(locale: Locale, measure: str, joint: Terms, first: Terms, second: Terms) -> np.ndarray:
    """The similarity as it is, and then in each resample."""
    weighing = locale.weighing(measure)
    buckets = _buckets(len(locale.weights))
    draws, pseudo = _draws()

    def resampled(users: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.einsum("rb,b->r", draws, np.bincount(buckets[users], values, N_BUCKETS))

    def unshrunk(side: int) -> np.ndarray:
        factors = weighing.factors[:, side]
        sums = [
            resampled(terms.users, terms.values * factors[terms.users]) for terms in (joint, first, second)
        ]
        # Half a user with both tags and half with each alone, as in Jeffreys' interval for a proportion:
        # without them, a pair that nobody here happens to carry would look certain to be 0.
        typical = [_typical(terms, weighing.factors, side) for terms in (first, second)]
        both, only_first, only_second = (pseudo * [min(typical), *typical]).T
        sums = [sums[0] + both, sums[1] + both + only_first, sums[2] + both + only_second]
        scale = np.full(len(draws), weighing.scales[side])
        if weighing.code == PMI:
            # Users with neither tag hardly move the total, and are too many to visit.
            either = sums[1] + sums[2] - sums[0]
            scale = either + max(scale[0] - either[0], 0)
        return from_sums(weighing.code, sums[0], sums[1], sums[2], scale)

    if locale.name == GLOBAL_NAME or not weighing.shrink:
        return unshrunk(LOCAL)
    users = np.minimum(*(resampled(terms.users, locale.weights[terms.users]) for terms in (first, second)))
    return shrunk(unshrunk(LOCAL), unshrunk(GLOBAL), users, weighing.shrink)


def _typical(terms: Terms, factors: np.ndarray, side: int) -> float:
    """How much a pseudo-user adds to a tag's mass.

    A few heavily labelled users decide a cosine, and a place may happen to have none. So users are averaged
    by their size, and the tag's users anywhere, moved to this place, set a floor.
    """
    counted = factors[terms.users, GLOBAL] > 0
    values, (own, overall) = terms.values[counted], factors[terms.users[counted]][:, [side, GLOBAL]].T
    return max(_by_size(values * own), _by_size(values * overall) * _by_size(own / overall))


def _by_size(parts: np.ndarray) -> float:
    return float((parts**2).sum() / parts.sum()) if parts.any() else 0.0
