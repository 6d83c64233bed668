from itertools import combinations

import networkx as nx
import pandas as pd
import pytest
from corpora import CITIES, load_all, random_labels
from oracle import Oracle

import lsprof
from lsprof.folksonomy import pair_table, sweep
from lsprof.settings import BUILDERS, MEASURES

CASES = [
    ({"seed": 0}, CITIES[0], {}),
    ({"seed": 1, "density": 0.08, "users": 60, "tags": 15}, CITIES[1], {"shrink": 0}),
    ({"seed": 2, "density": 0.45, "most_count": 1}, CITIES[2], {"decay": "exponential", "alpha": 0.5}),
    ({"seed": 3, "users": 8, "most_count": 1}, None, {}),
    ({"seed": 4, "most_count": 90_000}, CITIES[3], {"band": 20, "alpha": 1, "shrink": 2}),
    ({"seed": 6, "users": 50, "tags": 30, "density": 0.04}, CITIES[0], {}),
    ({"seed": 5, "users": 12, "density": 0.15, "most_count": 1}, None, {"shrink": 0}),
]


def parents(tree):
    return {tag: tree.parent(tag) for tag in tree.corpus.tags}


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(("shape", "at", "settings"), CASES)
def test_every_measure_and_builder_equals_the_literal_definition(shape, at, settings, measure):
    labels = random_labels(**shape)
    oracle = Oracle(labels, at, measure, **settings)
    locale = lsprof.Locale(load_all(labels), at, **settings)
    for a, b in combinations(oracle.tags, 2):
        assert locale.similarity(a, b, measure) == pytest.approx(oracle.similarity(a, b), abs=1e-9)
    for builder in ("ms", "sc", "sc-exact"):
        tree = locale.folksonomy(measure, builder)
        assert parents(tree) == oracle.parents(builder), builder
        assert tree.to_frame()["tag"].tolist() == oracle.order()


@pytest.mark.parametrize("measure", MEASURES)
def test_sc_equals_the_definition_where_detours_have_many_steps(measure):
    # Tags on a line, each user carrying a run of them: the way round an edge is a chain of close tags.
    rows = [
        (f"u{u}-{w}", f"t{t:02}", *CITIES[u % 3], 1 + t % 2)
        for u in range(18)
        for w in (5, 9)
        for t in range(u, u + w)
    ]
    labels = pd.DataFrame(rows, columns=["user", "tag", "lat", "lon", "count"])
    tree = lsprof.Locale(load_all(labels), CITIES[0]).folksonomy(measure, "sc")
    assert parents(tree) == Oracle(labels, CITIES[0], measure).parents("sc")


@pytest.mark.parametrize("measure", MEASURES)
def test_ms_weighs_as_much_as_the_maximum_arborescence(measure):
    labels = random_labels(7, users=80, tags=25)
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        (str(a), b, s) for (a, b), s in Oracle(labels, CITIES[0], measure).edges().items()
    )
    tree = lsprof.Locale(load_all(labels), CITIES[0]).folksonomy(measure, "ms")
    best = nx.maximum_spanning_arborescence(graph).size(weight="weight")
    assert tree.to_frame()["similarity"].sum() == pytest.approx(best)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("builder", BUILDERS)
def test_row_order_and_thread_count_change_nothing(measure, builder, monkeypatch):
    labels = random_labels(8, users=300, tags=70, density=0.1)
    frames = []
    for threads, rows in ((1, labels), (3, labels.sample(frac=1, random_state=0))):
        monkeypatch.setenv("LSPROF_THREADS", str(threads))
        frames.append(lsprof.Locale(load_all(rows), CITIES[0]).folksonomy(measure, builder).to_frame())
    pd.testing.assert_frame_equal(*frames, check_exact=True)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    ("limit", "value", "builder"),
    [
        ("MOST_STORED_PAIRS", 0, "ms"),
        ("MOST_STORED_PAIRS", 0, "sc"),
        ("MOST_STORED_PAIRS", 2000, "sc"),
        ("MOST_TAGS_IN_DOUBLE_PRECISION", 0, "sc"),
    ],
)
@pytest.mark.parametrize("density", [0.1, 0.015])
def test_the_paths_for_large_vocabularies_give_the_same_tree(
    measure, limit, value, builder, density, monkeypatch
):
    corpus = load_all(random_labels(9, users=400, tags=90, density=density))
    expected = lsprof.Locale(corpus, CITIES[0]).folksonomy(measure, builder).to_frame()
    monkeypatch.setattr(pair_table, limit, value)
    found = lsprof.Locale(corpus, CITIES[0]).folksonomy(measure, builder).to_frame()
    pd.testing.assert_frame_equal(found, expected, rtol=1e-6)


def test_a_sampled_threshold_is_close_to_the_median(monkeypatch):
    corpus = load_all(random_labels(10, users=300, tags=101))
    exact = lsprof.Locale(corpus).folksonomy(builder="sc").threshold
    monkeypatch.setattr(sweep, "MOST_TAGS_FOR_EXACT_MEDIAN", 10)
    monkeypatch.setattr(sweep, "_threshold_pairs", sweep._threshold_pairs.__wrapped__)
    assert exact > 0
    assert lsprof.Locale(corpus).folksonomy(builder="sc").threshold == pytest.approx(exact, rel=0.01)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("builder", ["sc", "subsumption"])
def test_leaving_users_out_equals_deleting_their_rows(measure, builder):
    labels = random_labels(11, users=90, density=0.4)
    gone = ["u3", "u17", "u40"]
    without = lsprof.Locale(load_all(labels), CITIES[0], without=gone).folksonomy(measure, builder)
    deleted = lsprof.Locale(load_all(labels[~labels["user"].isin(gone)]), CITIES[0]).folksonomy(
        measure, builder
    )
    pd.testing.assert_frame_equal(without.to_frame(), deleted.to_frame())
