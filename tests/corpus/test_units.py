"""Groups and unexplained copies count once in a place, and nobody else is set aside."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from corpora import from_profiles
from scipy.sparse import csr_array

from lsprof.corpus.profiles import as_bits, shared_profiles
from lsprof.corpus.units import find_units


def crowd(users=600, tags=12, chance=0.35):
    carried = np.random.default_rng(0).random((users, tags)) < chance
    return {f"u{row:04}": {f"t{tag}": 1 for tag in np.flatnonzero(own)} for row, own in enumerate(carried)}


def with_copies(profiles, tags, copies):
    """The corpus, the mask of copies, and places 0 and 1 in turn, with every copy at 0."""
    corpus = from_profiles(profiles | {f"x{number:03}": dict.fromkeys(tags, 1) for number in range(copies)})
    is_copy = corpus.users["user"].str.startswith("x").to_numpy()
    return corpus, is_copy, np.where(is_copy, 0, np.arange(len(is_copy)) % 2)


@pytest.mark.parametrize("copies", [0, 15, 120])
def test_a_run_of_copies_counts_once(copies):
    corpus, is_copy, place = with_copies(crowd(), ["t0", "t2", "t4", "t6", "t8", "t9"], copies)
    units = find_units(corpus, place)
    assert units.counted[~is_copy].all() and units.counted[is_copy].sum() == min(copies, 1)


def test_a_chain_in_two_places_does_not_vouch_for_itself():
    corpus, is_copy, place = with_copies(crowd(), ["t0", "t2", "t4", "t6", "t8", "t9"], 200)
    place[np.flatnonzero(is_copy)[:80]] = 1
    assert np.bincount(place[is_copy & find_units(corpus, place).counted]).tolist() == [1, 1]


def test_users_with_one_tag_each_are_never_copies():
    corpus, _, place = with_copies({f"u{number}": {f"t{number % 9}": 1} for number in range(90)}, ["new"], 60)
    assert find_units(corpus, place).counted.all()


@pytest.mark.parametrize("column", ["name", "lat"])
def test_unless_they_share_a_name_or_a_point_where_others_have_their_own(column):
    corpus, is_copy, place = with_copies(
        {f"u{number}": {f"t{number % 9}": 1} for number in range(90)}, ["t1"], 60
    )
    marks = pd.Series(np.where(is_copy, 0, np.arange(len(place)) + 1) / 100)
    corpus = replace(corpus, users=corpus.users.assign(**{column: marks.astype(corpus.users[column].dtype)}))
    units = find_units(corpus, place)
    assert units.counted[~is_copy].all() and units.twins.sum() == 59


def test_a_local_taste_with_its_variations_is_kept():
    profiles = crowd(chance=0.12)
    for user in list(profiles)[:200]:
        profiles[user] |= {"oil": 1, "energy": 1}
    corpus = from_profiles(profiles)
    assert find_units(corpus, corpus.users["user"].ge("u0300").to_numpy().astype(int)).counted.all()


@pytest.mark.parametrize("pick", [None, 1, 2, 3])
def test_independent_users_with_strong_local_tastes_are_all_kept(demo, pick):
    rng, place = np.random.default_rng(0), np.arange(3000) % 3
    for _ in range(8):
        chances = np.tile(rng.uniform(0.02, 0.4, 10), (3, 1))
        chances[[0, 0, 1, 1, 2, 2], rng.integers(10, size=6)] = rng.uniform(0.3, 0.95, 6)
        scores = 2 * np.log(chances[place]) + rng.gumbel(size=(3000, 10))
        carried = scores >= np.sort(scores)[:, [-pick]] if pick else rng.random((3000, 10)) < chances[place]
        users = demo.users[:3000].assign(name="")
        corpus = replace(demo, users=users, counts=csr_array(carried.astype(float)), labelers=None)
        assert find_units(corpus, place).copies.sum() < 30


def test_the_footballers_of_a_real_city_are_no_copies(wikidata):
    place = wikidata.users["place"].factorize()[0]
    assert find_units(wikidata, place).copies.sum() < 0.002 * len(place)


def test_a_group_counts_once_in_each_place():
    corpus = from_profiles(crowd(40))
    groups = np.array(["big", "big", "big", "", ""] * 8)[: len(corpus.users)]
    corpus = replace(corpus, users=corpus.users.assign(group=groups))
    place = np.arange(len(groups)) % 3 - 1
    units = find_units(corpus, place)
    assert sorted(place[units.counted & (groups == "big")]) == [0, 1]
    assert (units.counted == (place >= 0))[groups == ""].all()
    assert ((units.counted | units.same_group) == (place >= 0)).all()


def test_variations_equal_a_literal_search():
    corpus = from_profiles(crowd(200, 7))
    shared, sets = shared_profiles(corpus), [set(np.flatnonzero(row)) for row in corpus.counts.toarray()]
    assert shared.rows.tolist() == [row for row, own in enumerate(sets) if sets.count(own) > 1]
    for row, profile in zip(shared.rows, shared.profile, strict=True):
        tags = sets[row]
        for lacking, users in enumerate(shared.variations(profile)):
            expected = as_bits([len(tags - own) == lacking for own in sets])
            assert (users & as_bits([True] * len(sets)) == expected).all()
