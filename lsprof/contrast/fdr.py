"""The false discovery rate."""

import numpy as np

from lsprof.errors import InputError, option

FALSE_DISCOVERY_RATE = 0.05


def require_rate(fdr: float) -> None:
    if not 0 < fdr < 1:
        raise InputError(f"{option('fdr')}, the false discovery rate, must be between 0 and 1, not {fdr}.")


def q_values(
    p_values: np.ndarray, by_chance: np.ndarray, discoveries: np.ndarray | None = None
) -> np.ndarray:
    """Benjamini and Hochberg's q-values, given how many tests would reach each p-value by chance.

    `discoveries` counts those made by the smallest p-value, the two smallest... By default each makes one.
    """
    order = np.argsort(p_values, kind="stable")
    rates = by_chance[order] / (np.arange(1, len(order) + 1) if discoveries is None else discoveries)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(rates[::-1])[::-1]
    return np.minimum(adjusted, 1)
