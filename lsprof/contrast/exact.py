"""An exact test of whether two tags are as strongly associated on one side as on the other.

A *table* has a row for each stratum, and for each of the two sides the counts `BOTH`, `FIRST`, `SECOND` and
`USERS`. Hold fixed each side's number of users with either tag, and each stratum's total with both. If the
odds ratio is the same on both sides, every reassignment of users that keeps those totals is equally likely,
so the number with both tags on side 0 has a known distribution. This is a permutation test of users with no
sampling in it: Zelen's test of equal odds ratios, summed over strata.
"""

import math

import numpy as np

from lsprof.compiled import kernel

BOTH, FIRST, SECOND, USERS = range(4)
SMALLEST_P = 1e-30
_NEGLIGIBLE = math.log(1e-36)
_LARGEST_LOG_RATIO = 30.0
_HALF_CHI_SQUARE_95 = 3.841459 / 2


@kernel
def log_factorials(most: int) -> np.ndarray:
    return np.array([math.lgamma(number + 1) for number in range(most + 1)])


@kernel
def _log_weights(stratum: np.ndarray, factorials: np.ndarray, weights: np.ndarray) -> tuple[int, int]:
    """Fill in the log weight of each possible count on side 0; return how many, and which one was seen."""
    seen, a, b, n = stratum[0, BOTH], stratum[0, FIRST], stratum[0, SECOND], stratum[0, USERS]
    total, c, d, m = seen + stratum[1, BOTH], stratum[1, FIRST], stratum[1, SECOND], stratum[1, USERS]
    least = max(0, a + b - n, total - min(c, d))
    most = min(a, b, total - max(0, c + d - m))
    for x in range(least, most + 1):
        y = total - x
        here = factorials[x] + factorials[a - x] + factorials[b - x] + factorials[n - a - b + x]
        there = factorials[y] + factorials[c - y] + factorials[d - y] + factorials[m - c - d + y]
        weights[x - least] = -(here + there)
    return most - least + 1, seen - least


@kernel
def exact_test(table: np.ndarray, factorials: np.ndarray, scratch: np.ndarray) -> tuple[float, float, float]:
    """The two-sided p-value, the least one that these totals allow, and side 0's excess over expectation.

    `scratch` has three rows, each longer than side 0's number of users.
    """
    weights, chances, product = scratch[0], scratch[1], scratch[2]
    chances[0], size, seen = 1.0, 1, 0
    for stratum in range(len(table)):
        if table[stratum, 0, BOTH] + table[stratum, 1, BOTH] == 0:
            continue
        count, position = _log_weights(table[stratum], factorials, weights)
        if count == 1:
            continue
        peak = weights[:count].max()
        first, end = 0, count
        while weights[first] - peak < _NEGLIGIBLE:
            first += 1
        while weights[end - 1] - peak < _NEGLIGIBLE:
            end -= 1
        product[: size + end - first - 1] = 0
        for shift in range(end - first):
            weight = math.exp(weights[first + shift] - peak)
            for x in range(np.uint64(size)):
                product[x + np.uint64(shift)] += weight * chances[x]
        chances, product = product, chances
        size, seen = size + end - first - 1, seen + position - first
    observed = chances[seen] * (1 + 1e-7) if 0 <= seen < size else 0.0
    total = tail = moment = 0.0
    for x in range(size):
        total += chances[x]
        moment += x * chances[x]
        tail += chances[x] if chances[x] <= observed else 0.0
    return max(tail / total, SMALLEST_P), min(chances[0], chances[size - 1]) / total, seen - moment / total


@kernel
def run_tests(tables: np.ndarray, factorials: np.ndarray) -> np.ndarray:
    """The p-value and the excess of each table."""
    results, scratch = np.empty((2, len(tables))), np.empty((3, len(factorials) + 1))
    for row in range(len(tables)):
        results[0, row], _, results[1, row] = exact_test(tables[row], factorials, scratch)
    return results


@kernel
def _penalised(log_ratio: float, weights: np.ndarray, starts: np.ndarray, seen: int) -> float:
    """The conditional log likelihood with Firth's penalty, which keeps estimates finite when a cell is 0."""
    likelihood, information = log_ratio * seen, 0.0
    for stratum in range(len(starts) - 1):
        own = weights[starts[stratum] : starts[stratum + 1]]
        mode = 0
        while mode + 1 < len(own) and own[mode + 1] + log_ratio > own[mode]:
            mode += 1
        total = moment = square = 0.0
        for x in range(len(own)):
            exponent = own[x] - own[mode] + log_ratio * (x - mode)
            if exponent > _NEGLIGIBLE:
                chance = math.exp(exponent)
                total, moment = total + chance, moment + chance * (x - mode)
                square += chance * (x - mode) ** 2
        likelihood -= own[mode] + log_ratio * mode + math.log(total)
        information += square / total - (moment / total) ** 2
    return likelihood + math.log(max(information, 1e-300)) / 2


@kernel
def estimate_ratios(tables: np.ndarray, factorials: np.ndarray) -> np.ndarray:
    """For each table, the log of side 0's odds ratio over side 1's, and the ends of its 95% interval."""
    results = np.full((3, len(tables)), np.nan)
    weights = np.empty(len(factorials) + tables.shape[1])
    starts = np.zeros(tables.shape[1] + 1, np.int64)
    for row in range(len(tables)):
        seen = 0
        for stratum in range(tables.shape[1]):
            count, position = _log_weights(tables[row, stratum], factorials, weights[starts[stratum] :])
            starts[stratum + 1], seen = starts[stratum] + count, seen + position
        if starts[-1] == tables.shape[1]:
            continue
        low, high = -_LARGEST_LOG_RATIO, _LARGEST_LOG_RATIO
        for _ in range(20):
            middle = (low + high) / 2
            before = _penalised(middle - 1e-5, weights, starts, seen)
            low, high = (
                (middle, high) if _penalised(middle + 1e-5, weights, starts, seen) > before else (low, middle)
            )
        results[0, row] = best = (low + high) / 2
        level = _penalised(best, weights, starts, seen) - _HALF_CHI_SQUARE_95
        for end, limit in ((1, -_LARGEST_LOG_RATIO), (2, _LARGEST_LOG_RATIO)):
            inside, outside = best, limit
            for _ in range(16):
                middle = (inside + outside) / 2
                likely = _penalised(middle, weights, starts, seen) > level
                inside, outside = (middle, outside) if likely else (inside, middle)
            results[end, row] = (inside + outside) / 2
    return results


def q_values(p_values: np.ndarray, searched: int) -> np.ndarray:
    """Benjamini and Hochberg's q-values, for the smallest p-values of so many tests."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(
        (p_values[order] * searched / np.arange(1, len(order) + 1))[::-1]
    )[::-1]
    return np.minimum(adjusted, 1)
