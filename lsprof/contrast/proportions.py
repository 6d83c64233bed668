"""Shares of users: their shrinkage, their intervals, and the test of one against another."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import gammaln, rel_entr

_Z_95 = 1.959964
_LARGEST_LOG_ODDS = 10.0
_NEGLIGIBLE = 1e-10


def shrunk_shares(
    users: np.ndarray, out_of: np.ndarray, prior: np.ndarray | float, shrink: float
) -> dict[str, np.ndarray]:
    """Each `share`, as if `shrink` more users had the `prior` share, and Wilson's 95% `low` and `high`."""
    size = np.where(out_of > 0, out_of, np.nan)
    share = (users + shrink * prior) / (size + shrink)
    centre = (users + _Z_95**2 / 2) / (size + _Z_95**2)
    half = _Z_95 * np.sqrt(users * (size - users) / size + _Z_95**2 / 4) / (size + _Z_95**2)
    low = np.minimum(centre - half, share).clip(0)
    high = np.maximum(centre + half, share).clip(max=1)
    return {"share": share, "low": low, "high": high}


def at_equal_labelling(here: np.ndarray, tags_elsewhere: float) -> np.ndarray:
    """The shares of a place's tags, if its users had no more tags on average than `tags_elsewhere`.

    More labelling may multiply every tag's share alike, or every tag's odds. The lower result is kept.
    """
    if here.sum() <= tags_elsewhere * (1 + 1e-9):
        return here

    def with_odds_times(shares: np.ndarray, log_factor: float) -> np.ndarray:
        odds = shares * np.exp(log_factor)
        return odds / (odds + 1 - shares)

    def surplus(log_factor: float) -> float:
        return float(with_odds_times(here, -log_factor).sum() - tags_elsewhere)

    by_share = here * tags_elsewhere / here.sum()
    if surplus(_LARGEST_LOG_ODDS) >= 0:  # the tags that everyone here carries are already too many
        return by_share
    return np.minimum(by_share, with_odds_times(here, -brentq(surplus, 0, _LARGEST_LOG_ODDS, xtol=1e-6)))


def fisher_greater(
    users: np.ndarray, out_of: np.ndarray, other_users: np.ndarray, others: np.ndarray
) -> np.ndarray:
    """Fisher's one-sided p-values, for shares that are above the others'.

    SciPy's hypergeometric tail gives the same, but takes too long for a table of 50 places by 10,000 tags.
    """
    a, c = users.astype(float), other_users.astype(float)
    b, d = out_of - a, others - c
    margins = sum(gammaln(total + 1) for total in (a + b, c + d, a + c, b + d))
    log_chance = margins - sum(gammaln(cell + 1) for cell in (a, b, c, d, out_of + others))
    # Each more extreme table's chance is a simple multiple of the one before.
    tail = np.ones(len(a))
    rows, term = np.arange(len(a)), np.ones(len(a))
    while len(rows):
        term *= b * c / ((a + 1) * (d + 1))
        tail[rows] += term
        going = term > _NEGLIGIBLE
        rows, term = rows[going], term[going]
        a, b, c, d = a[going] + 1, b[going] - 1, c[going] - 1, d[going] + 1
    return np.minimum(np.exp(log_chance) * tail, 1)


def divergence(share: np.ndarray, other_share: np.ndarray) -> np.ndarray:
    """How far one share is from another, in nats: large only for a tag that is both common and unusual."""
    return rel_entr(share, other_share) + rel_entr(1 - share, 1 - other_share)
