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
BINS_PER_DECADE = 50
P_BINS = 30 * BINS_PER_DECADE + 1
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
def _null_distribution(
    table: np.ndarray, factorials: np.ndarray, scratch: np.ndarray
) -> tuple[np.ndarray, int]:
    """The chance of each count on side 0, but for negligible ones at either end, and which one was seen.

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
    chances[:size] /= chances[:size].sum()
    return chances[:size], seen


@kernel
def exact_test(
    table: np.ndarray, factorials: np.ndarray, scratch: np.ndarray, tally: np.ndarray
) -> tuple[float, float]:
    """The two-sided p-value, and the excess over expectation of side 0's users with both tags.

    The chance of every p-value that these totals allow is added to `tally`, at its `p_bin`.
    """
    chances, seen = _null_distribution(table, factorials, scratch)
    left, right, tail, mean, p = 0, len(chances) - 1, 0.0, 0.0, 0.0
    # The distribution has one peak, so outcomes come from its two ends in order of chance; ties go together.
    while left <= right:
        level, before, reached = min(chances[left], chances[right]) * (1 + 1e-7), tail, False
        while left <= right and min(chances[left], chances[right]) <= level:
            x = left if chances[left] <= level else right
            left, right = (left + 1, right) if x == left else (left, right - 1)
            tail, mean, reached = tail + chances[x], mean + x * chances[x], reached or x == seen
        tally[p_bin(tail)] += tail - before
        p = tail if reached else p
    return min(max(p, SMALLEST_P), 1.0), seen - mean


@kernel
def p_bin(p: float) -> int:
    """Where a p-value lies on a fine logarithmic scale, which is 0 at 1 and grows as p falls."""
    return int(-BINS_PER_DECADE * math.log10(min(max(p, SMALLEST_P), 1.0)))


@kernel
def run_tests(tables: np.ndarray, factorials: np.ndarray) -> np.ndarray:
    """The p-value and the excess of each table."""
    results, scratch = np.empty((2, len(tables))), np.empty((3, len(factorials) + 1))
    tally = np.zeros(P_BINS)
    for row in range(len(tables)):
        results[0, row], results[1, row] = exact_test(tables[row], factorials, scratch, tally)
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


def expected_by_chance(p_values: np.ndarray, tally: np.ndarray) -> np.ndarray:
    """How many of the tallied tests would reach each p-value if nothing differed.

    This is less than their number times p, since a pair with few users cannot give a small p-value at all.
    """
    bins = np.array([p_bin(p) for p in p_values], np.int64)
    return np.maximum(np.cumsum(tally[::-1])[::-1][bins], p_values)
