"""The test and its tally against enumeration, and its estimates against tables with a known ratio."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, log, prod

import numpy as np
import pytest
from scipy.stats import false_discovery_control, nchypergeom_fisher

from lsprof.contrast import exact
from lsprof.contrast.fdr import q_values

FACTORIALS = exact.log_factorials(5000)


def random_table(rng, strata, users):
    def side():
        a, b = rng.random((2, rng.integers(users))) < rng.random((2, 1))
        return [(a & b).sum(), a.sum(), b.sum(), len(a)]

    return np.array([[side(), side()] for _ in range(strata)])


def enumerated(table):
    """The chance of each total on side 0, by counting every way to deal the users."""

    def ways(both, a, b, users):
        return comb(a, both) * comb(users - a, b - both) if 0 <= both <= min(a, b) else 0

    options = [
        [(x, ways(x, *one[1:]) * ways(one[0] + two[0] - x, *two[1:])) for x in range(one[1] + 1)]
        for one, two in table.tolist()
    ]
    totals = Counter()
    for choice in product(*options):
        totals[sum(x for x, _ in choice)] += prod(count for _, count in choice)
    return {total: Fraction(count, totals.total()) for total, count in totals.items() if count}


@pytest.mark.parametrize("seed", range(40))
def test_p_values_and_their_tally_equal_enumeration(seed):
    table, tally = random_table(np.random.default_rng(seed), 3, 30), np.zeros(exact.P_BINS)
    p, excess = exact.exact_test(table, FACTORIALS, np.empty((3, 100)), tally)
    chances, seen = enumerated(table), table[:, 0, 0].sum()
    p_of = {x: float(sum(other for other in chances.values() if other <= own)) for x, own in chances.items()}
    assert p == pytest.approx(p_of[seen])
    assert excess == pytest.approx(float(seen - sum(x * chance for x, chance in chances.items())))
    attainable = np.array([value for value in p_of.values() if value < 0.5])
    # The chance of a p-value at most p is p, wherever p can be attained.
    assert exact.expected_by_chance(attainable, tally) == pytest.approx(attainable)
    assert tally.sum() == pytest.approx(1)


def test_p_values_have_no_floor_at_a_number_of_permutations():
    tables = np.array(
        [[[[30, 40, 100, 1000], [3, 40, 100, 1000]]], [[[900, 1000, 1000, 4000], [5, 1000, 1000, 4000]]]]
    )
    p, _ = exact.run_tests(tables, FACTORIALS)
    assert p[0] < 1e-8 and p[1] == exact.SMALLEST_P


@pytest.mark.parametrize(("odds_here", "odds_there"), [(3, 3), (20, 2), (0.5, 6)])
def test_intervals_cover_a_known_ratio(odds_here, odds_there):
    rng = np.random.default_rng(0)
    tables = np.empty((600, 2, 2, 4), np.int64)
    for stratum, side in product(range(2), range(2)):
        users, a, b = (200, 15, 40) if side else (4000, 100, 900)
        odds = (odds_here, odds_there)[side] * (1, 0.3)[stratum]
        tables[:, stratum, side] = 0, a, b, users
        tables[:, stratum, side, 0] = nchypergeom_fisher.rvs(users, a, b, odds, size=600, random_state=rng)
    estimate, low, high = exact.estimate_ratios(tables, FACTORIALS)
    truth = log(odds_here / odds_there)
    assert np.mean(estimate) == pytest.approx(truth, abs=0.08)
    assert 0.92 <= np.mean((low <= truth) & (truth <= high)) <= 0.98


def test_an_empty_cell_gives_a_finite_estimate_and_no_information_gives_none():
    tables = np.array([[[[10, 10, 20, 100], [0, 10, 20, 100]]], [[[5, 10, 20, 100], [0, 0, 20, 100]]]])
    estimate, low, high = exact.estimate_ratios(tables, FACTORIALS)
    assert 0 < low[0] < estimate[0] < high[0] < 20
    assert np.isnan(estimate[1])


def test_q_values_of_continuous_tests_are_benjamini_hochbergs():
    p = np.random.default_rng(0).random(50) ** 4
    assert q_values(p, p * len(p)) == pytest.approx(false_discovery_control(p))
