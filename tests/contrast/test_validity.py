"""Where nothing differs, next to nothing is reported. benchmarks/contrast.py has the longer runs."""

import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array

import lsprof
from lsprof.contrast.differences import find_differences
from lsprof.contrast.groups import Sample
from lsprof.contrast.sides import Sides
from lsprof.contrast.typical import Typical
from lsprof.corpus.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def measures():
    return runpy.run_path(str(Path(__file__).resolve().parents[2] / "benchmarks" / "contrast.py"))


@pytest.fixture(scope="module")
def small():
    return lsprof.simulate(users=4000, tags=120).corpus


@pytest.fixture(scope="module")
def shuffled_people(measures, wikidata):
    return measures["shuffled_runs"](wikidata, trees=True)


@pytest.mark.parametrize("finding", ["typical", "pairs", "parents"])
def test_shuffled_real_people_show_no_differences(shuffled_people, finding):
    assert shuffled_people["tests"] > 20_000 and shuffled_people[finding] <= 2


@pytest.mark.parametrize("copies", [None, "exact", "grouped"])
def test_shuffled_simulated_users_and_their_copies_show_no_differences(measures, small, copies):
    alarms = measures["shuffled_runs"](small, copies=copies, trees=copies is None)
    assert alarms["tests"] > 10_000
    assert max(alarms["typical"], alarms["pairs"], alarms.get("parents", 0)) <= 2


def test_copies_do_mislead_a_test_that_counts_them(measures, small):
    alarms = measures["shuffled_runs"](small, 4, copies="exact", count_repeats=True)
    assert min(alarms["typical"], alarms["pairs"]) >= 3


def test_planted_differences_are_found_among_copies(measures, small):
    assert measures["planted_tags"](small, 7) >= 0.9
    pairs = measures["recall"](every=14)
    assert pairs["planted"] > 50 and pairs["found"] >= 0.9


@pytest.mark.parametrize("split", ["split_by_length", "split_by_labelling"])
def test_the_length_of_profiles_alone_is_no_difference(measures, small, split, monkeypatch):
    alarms = measures["length_runs"](small, measures[split], 10)
    assert max(alarms.values()) <= 1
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
    places = [lsprof.Place("a", 0, 0), lsprof.Place("b", 1, 1)]
    found = Typical(Sample(corpus, lsprof.Settings(), places, None, side[left])).to_frame()
    assert set(found["tag"]) == set(names[::6]) and set(found["place"]) == {"b"}
