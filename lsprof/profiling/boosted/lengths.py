"""How many tags a profile still hides, given how many are seen and what share of it they are."""

import numpy as np

# The shares that a query of unknown share may have, all equally likely.
LEAST_SHARE, MOST_SHARE = 0.1, 0.97
_SHARES = np.linspace(LEAST_SHARE, MOST_SHARE, 121)[1::2]
# Every length is possible: this many imagined users, with a long tail, are added to the real ones.
_IMAGINED_USERS = 2.0


def expected_hidden(users_by_length: np.ndarray, seen: np.ndarray, known: np.ndarray) -> tuple:
    """For each query: the expected number of hidden tags, and the share known, which is inferred if NaN."""
    cases, case_of = np.unique(np.stack([seen, np.nan_to_num(known, nan=-1)]), axis=1, return_inverse=True)
    found = np.array([_expectations(users_by_length, int(count), share) for count, share in cases.T])
    return tuple(found.reshape(-1, 2)[case_of].T.astype(np.float32))


def _expectations(users_by_length: np.ndarray, seen: int, known: float) -> tuple[float, float]:
    if not seen:
        return np.average(np.arange(len(users_by_length)), weights=users_by_length), LEAST_SHARE
    shares = (_SHARES if known < 0 else np.array([known]))[:, None]
    lengths = np.arange(seen, int((seen + 1) / max(shares.min(), 0.01)) + 2)
    users = np.append(users_by_length, 0)[np.minimum(lengths, len(users_by_length))]
    # A share of a profile is rounded up or down at random, and at least one tag is seen.
    chances = np.maximum(1 - np.abs(np.maximum(lengths * shares, 1) - seen), 1e-12)
    chances *= users + _IMAGINED_USERS / lengths**2
    chances /= chances.sum()
    return (chances * (lengths - seen)).sum() + 1e-3, (chances * shares).sum()
