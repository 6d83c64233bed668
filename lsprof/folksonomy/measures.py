"""The four similarities and their shrinkage, as functions of weighted sums over users.

Each measure sums one term over the users who carry both tags (the *joint* sum). A tag's *mass* is its
joint sum with itself.

========  =============================  ====================================
measure   a user's term                  scale
========  =============================  ====================================
mconf     w * min(f_a, f_b)              max(ln of the top tag frequency, 1)
cosine    (w * idf) ** 2 * f_a * f_b     unused
rbf       the same                       unused
pmi       w                              the weight of all users
========  =============================  ====================================
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from lsprof.compiled import kernel
from lsprof.errors import require_choice
from lsprof.settings import MEASURES

MCONF, COSINE, RBF, PMI = range(4)
_CODES = {"mconf": MCONF, "cosine": COSINE, "rbf": RBF, "pmi": PMI}

_SPLITTER = 2.0**17 + 1
_ROUNDING_NOISE = 1e-12


def measure_code(measure: str) -> int:
    require_choice("measure", measure, MEASURES)
    return _CODES[measure]


def user_factors(code: int, weights: np.ndarray, tags_per_user: np.ndarray, tag_count: int) -> np.ndarray:
    """The part of each user's term that does not depend on the tags."""
    if code in (COSINE, RBF):
        return (weights * (np.log((1 + tag_count) / (1 + tags_per_user)) + 1)) ** 2
    return weights


def mconf_scale(frequencies: np.ndarray) -> float:
    """The scale of mconf, from the unweighted tag frequencies."""
    return math.log(max(frequencies.max(), math.e))


@kernel
def snap(value: float) -> float:
    """Round to 11 digits, so that values which are equal on paper tie, whatever the order of their sums."""
    scaled = value * _SPLITTER
    return scaled - (scaled - value)


@kernel
def count_term(code: int, first: float, second: float) -> float:
    """The part of a user's term that depends on that user's counts of the two tags."""
    if code == MCONF:
        return float(min(first, second))
    return 1.0 if code == PMI else float(first) * float(second)


@kernel
def transformed_mass(code: int, mass: float, scale: float) -> float:
    """What the formula needs of one tag's mass, worked out once a tag rather than once a pair."""
    if code == MCONF:
        return math.log(mass) / scale
    return math.log(mass / scale) if code == PMI else 1 / math.sqrt(mass)


@kernel
def formula(code: int, joint: float, lesser_mass: float, first: float, second: float, scale: float) -> float:
    """One unshrunk similarity; `first` and `second` are the two tags' `transformed_mass`."""
    if joint <= 0:
        return math.exp(-4) if code == RBF else 0.0
    if code == MCONF:
        return joint / lesser_mass * max(1 - abs(first - second), 0.0)
    if code == PMI:
        if joint >= scale:
            return 1.0
        surprise = -math.log(joint / scale)
        excess = -surprise - (first + second)
        return min(excess / surprise, 1.0) if excess > _ROUNDING_NOISE else 0.0
    cosine = min(joint * (first * second), 1.0)
    return cosine if code == COSINE else math.exp(4 * (cosine - 1))


@kernel
def shrunk(local: float, overall: float, users: float, shrink: float) -> float:
    """The local value pulled toward the global one. It takes arrays too."""
    return (users * local + shrink * overall) / (users + shrink)


@kernel
def _formula_on_rows(code: int, sums: np.ndarray) -> np.ndarray:
    values = np.empty(len(sums))
    for row, (joint, mass_a, mass_b, scale) in enumerate(sums):
        first, second = transformed_mass(code, mass_a, scale), transformed_mass(code, mass_b, scale)
        values[row] = formula(code, joint, min(mass_a, mass_b), first, second, scale)
    return values


def from_sums(
    code: int, joint: ArrayLike, mass_a: ArrayLike, mass_b: ArrayLike, scale: ArrayLike
) -> np.ndarray:
    """Unshrunk similarities from arrays of sums, which broadcast against each other."""
    sums = np.stack(np.broadcast_arrays(joint, mass_a, mass_b, scale), axis=-1).astype(np.float64)
    return _formula_on_rows(code, sums.reshape(-1, 4)).reshape(sums.shape[:-1])
