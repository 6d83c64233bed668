import json

import numpy as np
import pandas as pd
import pytest
from command_line import run

import lsprof
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.zone import zone_weights

EXAMPLES = [
    ("Houston", "oil", "energy"),
    ("San Francisco", "green", "energy"),
    ("Houston", "rockets", "nba"),
    ("San Francisco", "rockets", "space"),
    (None, "rockets", "space"),
    ("New York", "stock", "finance"),
    ("Houston", "stock", "investing"),
]


@pytest.fixture(scope="module")
def simulation():
    return lsprof.simulate()


@pytest.fixture(scope="module")
def small():
    return lsprof.simulate(seed=3, users=1500, tags=60)


def test_the_demo_is_a_marked_simulation_with_rich_cities(demo, simulation):
    assert demo is lsprof.demo()
    assert demo.fingerprint == simulation.corpus.fingerprint
    assert demo.title == "demo (simulated)"
    assert len(demo.users) == 30_000 and len(demo.tags) >= 600
    assert demo.users_per_tag.min() >= 10 and demo.tags_per_user.min() >= 1
    assert demo.users["user"].is_monotonic_increasing and demo.tags.names == sorted(demo.tags.names)
    rich = demo.users["place"][demo.tags_per_user > 10].value_counts()
    assert len(simulation.truth.cities) >= 25
    assert rich[simulation.truth.cities["name"]].min() >= 200
    assert len(simulation.truth.associations) >= 30


@pytest.mark.parametrize(("place", "tag", "parent"), EXAMPLES)
def test_the_papers_examples_come_out_as_planted(demo, place, tag, parent):
    assert lsprof.Locale(demo, place).folksonomy().parent(tag) == parent


@pytest.mark.parametrize("place", [None, "Houston", "Nashville"])
def test_planted_parents_are_recovered(demo, simulation, place):
    tree = lsprof.Locale(demo, place).folksonomy()
    assert np.mean([parent in tree.path(tag) for tag, parent in simulation.truth.parents.items()]) >= 0.8


def test_labelling_falls_with_distance_as_planted(demo, simulation):
    labelers, users = demo.labelers, np.arange(0, len(demo.users), 100)
    miles = miles_between(unit_vectors(labelers.lat, labelers.lon)[:, :, None], demo.points[:, None, users])
    planted = zone_weights(miles, simulation.truth.labelling)
    labelled = labelers.labelled[:, users].toarray()
    expected = planted / planted.sum(axis=0) * labelled.sum(axis=0)
    ring = np.digitize(miles, [50, 500, 2000]).ravel()
    assert np.bincount(ring, labelled.ravel()) == pytest.approx(np.bincount(ring, expected.ravel()), rel=0.25)


def test_figures_are_exact_and_seeds_differ():
    first, again, other = (lsprof.simulate("paper", seed, users=6000, tags=800).corpus for seed in (1, 1, 2))
    assert (len(first.users), first.counts.sum(), len(first.tags)) == (6000, 90_000, 800)
    assert first.counts.nnz == pytest.approx(72_000, rel=0.05)
    assert first.fingerprint == again.fingerprint != other.fingerprint


@pytest.mark.parametrize(
    "shape",
    [
        {"users": 100, "labels": 500},
        {"users": 100, "labels": 500, "spread": 3},
        {"users": 100, "labels": 100_000, "tags": 20, "spread": 0},
        {"users": 300, "tags": 30_000},
    ],
)
def test_extreme_shapes_give_sound_corpora(shape):
    corpus = lsprof.simulate(**shape).corpus
    assert corpus.counts.sum() == shape.get("labels", 6000)
    assert corpus.users_per_tag.min() > 0 and corpus.tags_per_user.min() > 0


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ({"size": "huge"}, "Unknown size"),
        ({"users": 3}, "at least 100 users"),
        ({"labels": 10}, "need at least"),
        ({"tags": 10**6}, "at most"),
        ({"users": 10**11}, "GB of memory"),
    ],
)
def test_impossible_shapes_are_refused(shape, cause):
    with pytest.raises(lsprof.InputError, match=cause):
        lsprof.simulate(**shape)


def test_written_files_load_as_the_same_simulated_corpus(small, tmp_path):
    folder = small.write(tmp_path / "new" / "lists")
    assert {file.name for file in folder.iterdir()} == {"users.parquet", "labels.parquet", "simulation.json"}
    loaded = lsprof.load(folder, min_users=1, min_labelers=1)
    assert loaded.simulated and loaded.fingerprint == small.corpus.fingerprint
    assert loaded.labelers.labelled.nnz == small.corpus.labelers.labelled.nnz
    assert json.loads((folder / "simulation.json").read_text("utf-8"))["parents"] == small.truth.parents


def test_nobodys_files_are_overwritten(small, tmp_path):
    (tmp_path / "users.parquet").write_text("mine")
    for target in (tmp_path, tmp_path / "users.parquet"):
        with pytest.raises(lsprof.InputError, match="already exists"):
            small.write(target)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_the_examples_survive_raw_list_names(tmp_path):
    run("simulate", "--raw-lists", "--output", tmp_path)
    assert {"HipHop", "my oil list"} <= set(
        pd.read_parquet(tmp_path / "labels.parquet")["list_name"].unique()
    )
    corpus = lsprof.load(tmp_path)
    for place, tag, parent in EXAMPLES:
        assert lsprof.Locale(corpus, place).folksonomy().parent(tag) == parent
