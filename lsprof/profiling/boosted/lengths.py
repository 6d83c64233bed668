"""How many tags a profile still hides, given how many are seen and what share of it they are."""

from functools import lru_cache

import numpy as np
from scipy.special import gammaln

from lsprof.profiling.examples import rounded_share

# The shares that a query of unknown share may have, all equally likely.
LEAST_SHARE, MOST_SHARE = 0.1, 0.97
_SHARES = np.linspace(LEAST_SHARE, MOST_SHARE, 121)[1::2]
# Every length is possible: this many imagined users, with a long tail, are added to the real ones.
_IMAGINED_USERS = 2.0
# "About a share" means either just that share, rounded, or that chance for each tag. This often, the first.
_ROUNDED = 0.4
# A profile over so many times longer than its seen tags and the share suggest is too unlikely to count.
_SPREAD = 4


def draw_seen(lengths: np.ndarray, shares: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """How many tags of each profile are seen: at least one."""
    by_chance = np.maximum(random.binomial(lengths, shares), 1)
    return np.where(random.random(len(lengths)) < _ROUNDED, rounded_share(lengths, shares), by_chance)


def expected_hidden(
    users_by_length: np.ndarray, seen: np.ndarray, known: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each query: the expected number of hidden tags, and the share known, which is inferred if NaN."""
    # Complex numbers make the pairs quick to sort.
    cases, case_of = np.unique(seen + 1j * np.nan_to_num(known, nan=-1), return_inverse=True)
    counts = users_by_length.astype(np.int64).tobytes()
    found = np.array([_expectations(counts, int(case.real), case.imag) for case in cases], np.float32)
    return found[case_of, 0], found[case_of, 1]


@lru_cache(10_000)
def _expectations(counts: bytes, seen: int, known: float) -> tuple[float, float]:
    users_by_length = np.frombuffer(counts, np.int64)
    if not seen:
        return np.average(np.arange(len(users_by_length)), weights=users_by_length), LEAST_SHARE
    shares = (_SHARES if known < 0 else np.array([known]))[:, None]
    lengths = np.arange(seen, seen + int(_SPREAD * (seen + 1) * (1 / max(shares.min(), 0.01) - 1)) + 3)
    users = np.append(users_by_length, 0)[np.minimum(lengths, len(users_by_length))]
    log_ways = gammaln(lengths + 1) - gammaln(seen + 1) - gammaln(lengths - seen + 1)
    by_chance = np.exp(log_ways + seen * np.log(shares) + (lengths - seen) * np.log1p(-shares))
    if seen == 1:
        by_chance += (1 - shares) ** lengths
    chances = _ROUNDED * (rounded_share(lengths, shares) == seen) + (1 - _ROUNDED) * by_chance
    chances *= users + _IMAGINED_USERS / lengths**2
    chances /= chances.sum()
    return (chances * (lengths - seen)).sum() + 1e-3, (chances * shares).sum()
