"""Where nothing differs, next to nothing is reported. benchmarks/contrast.py has the longer runs."""

import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array

import lsprof
from lsprof.contrast.differences import find_commoner_tags, find_differences
from lsprof.contrast.sides import Sides
from lsprof.corpus.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def measures():
    return runpy.run_path(str(Path(__file__).resolve().parents[2] / "benchmarks" / "contrast.py"))


@pytest.fixture(scope="module")
def small():
    return lsprof.simulate(users=4000, tags=120).corpus


def test_shuffled_real_people_show_no_differences(measures, wikidata):
    result = measures["shuffled_runs"](wikidata, 20)
    assert result["tests_per_run"] > 1000
    assert result["with_a_pair"] <= 2 and result["with_a_moved_parent"] <= 2


def test_shuffled_simulated_users_show_no_differences(measures, small):
    result = measures["shuffled_runs"](small, 20)
    assert result["tests_per_run"] > 500
    assert result["with_a_pair"] <= 2 and result["with_a_moved_parent"] <= 2


@pytest.mark.parametrize("split", ["split_by_length", "split_by_labelling"])
def test_the_length_of_profiles_alone_is_no_difference(measures, small, split, monkeypatch):
    assert measures["length_runs"](small, measures[split], 10) <= 1
    # The same sides do look different to a test of the raw counts.
    tables = Sides.tables
    monkeypatch.setattr(Sides, "tables", lambda *given: (tables(*given)[0].sum(axis=1, keepdims=True),) * 2)
    corpus, side = measures[split](small, np.random.default_rng(0))
    pairs = np.column_stack(np.triu_indices(len(corpus.tags), 1))
    assert Sides(corpus, side, ~side).test(pairs, estimate=False)["p_value"].min() < 0.05 / len(pairs)


def test_popularity_alone_is_listed_as_more_common_and_not_as_a_difference(small):
    alarms, names = 0, [f"t{number:02}" for number in range(30)]
    for seed in range(10):
        rng, side = np.random.default_rng(seed), np.arange(len(small.users)) % 2
        odds = rng.lognormal(0, 0.6, (len(side), 1)) * np.geomspace(0.03, 0.5, 30)
        odds[side == 1, ::6] *= 4
        carried = rng.random(odds.shape) < odds / (1 + odds)
        left = carried.any(axis=1)
        corpus = replace(small, tags=Vocabulary(names), counts=csr_array(carried.astype(float))).select(left)
        alarms += len(find_differences(corpus, side[left], ["a", "b"])[0]) > 0
    assert alarms <= 1
    common = find_commoner_tags(corpus, side[left], ["a", "b"])
    assert set(common["tag"][:5]) == set(names[::6]) and set(common["more_common_in"][:5]) == {"b"}
