import math

import networkx as nx
import pandas as pd
import pytest
from corpora import CITIES, from_profiles, load_all, random_labels

import lsprof
from lsprof.folksonomy import export
from lsprof.folksonomy.builders import sc_exact
from lsprof.folksonomy.window import tree_window
from lsprof.settings import BUILDERS, MEASURES

SPORTS = {
    "a": {"sports": 3, "nba": 2, "rockets": 1},
    "b": {"sports": 2, "nba": 1},
    "c": {"sports": 3, "golf": 1},
    "d": {"sports": 1, "nba": 1, "rockets": 1},
    "e": {"knitting": 1},
}


@pytest.fixture
def sports():
    return lsprof.Locale(from_profiles(SPORTS), CITIES[0])


def test_mconf_of_a_worked_example(sports):
    # Frequencies are 9 and 4, and every use of "nba" is matched by one of "sports".
    assert sports.similarity("nba", "sports") == pytest.approx(1 - math.log(9 / 4) / math.log(9))
    assert sports.neighbours("rockets")["tag"].tolist() == ["nba", "sports"]


def test_a_tree_can_be_walked_and_counts_its_evidence(sports):
    tree = sports.folksonomy(builder="ms")
    assert tree.path("rockets") == ["sports", "nba", "rockets"]
    assert tree.route("rockets", "sports") == ["rockets", "nba", "sports"]
    assert tree.route("rockets", "knitting") == []
    assert tree.parent("knitting") is None
    assert tree.children("nba") == ["rockets"]
    nba = tree.to_frame().set_index("tag").loc["nba"]
    assert nba[["depth", "descendants", "users", "support", "local_support"]].tolist() == [2, 1, 3, 3, 3]
    assert sports.users_with("nba", "rockets")["user"].tolist() == ["a", "d"]


def test_far_from_everyone_the_values_are_global_and_a_better_place_is_offered():
    corpus = load_all(random_labels(0, users=100))
    pacific = lsprof.Locale(corpus, (20, -150), decay="exponential")
    assert pacific.similarity("t0", "t1") == pytest.approx(lsprof.Locale(corpus).similarity("t0", "t1"))
    assert pacific.evidence() == (0, 0)
    assert lsprof.Locale(corpus, pacific.nearest_place_with_data()).evidence().users_in_band > 0


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("builder", BUILDERS)
def test_one_user_with_one_tag_makes_a_tree(measure, builder):
    assert lsprof.Locale(from_profiles({"a": {"x": 1}})).folksonomy(measure, builder).parent("x") is None


def test_fractional_and_huge_counts_are_not_squeezed():
    corpus = from_profiles({"a": {"x": 70_000, "y": 0.5}, "b": {"x": 0.25, "y": 69_999.75}})
    assert lsprof.Locale(corpus).similarity("x", "y") == pytest.approx(0.75 / 70_000.25, rel=1e-6)


def test_jobs_that_are_too_large_are_refused_before_they_start():
    wide = lsprof.Locale(from_profiles({"a": {f"t{n}": 1 for n in range(sc_exact.MOST_TAGS + 1)}}))
    with pytest.raises(lsprof.InputError, match="sc-exact builder takes at most"):
        wide.folksonomy(builder="sc-exact")
    assert len(wide.folksonomy(builder="ms")) == len(wide.corpus.tags)


def test_exports_keep_awkward_tags_as_text():
    tags = ['<b>"x"</b> & y', "ROOT", "=1+1", "a\\b"]
    tree = lsprof.Locale(
        from_profiles(
            {user: dict.fromkeys(own, 1) for user, own in enumerate([tags, ["ROOT"], "y", "z"] * 9)}
        )
    ).folksonomy()
    graph = nx.parse_graphml(export.to_graphml(tree))
    frame = tree.to_frame().dropna()
    assert set(graph) == set(tree.corpus.tags)
    assert set(graph.edges) == set(zip(frame["parent"], frame["tag"], strict=True))
    skos = export.to_skos(tree)
    assert skos.count("skos:broader") == len(frame) > 0
    assert 'skos:prefLabel "<b>\\"x\\"</b> & y"' in skos


def test_a_window_is_bounded_and_paging_reaches_every_child(demo):
    tree = lsprof.Locale(demo, "Houston").folksonomy()
    parent, seen, skip = tree.to_frame()["parent"].mode()[0], set(), 0
    for _ in range(len(tree.children(parent))):
        window = tree_window(tree, parent, rows=16, skip=skip)
        assert len(window) <= 16
        seen |= set(window.loc[(window["parent"] == parent) & (window["role"] == "below"), "tag"])
        more = window[(window["role"] == "more") & (window["tag"] == parent)]
        assert more["hidden"].item() == len(tree.children(parent)) - len(seen)
        if not (skip := more["skip"].item()):
            break
    assert seen == set(tree.children(parent))
    above = tree_window(tree, "oil").query("role in ('above', 'focus')")["tag"].tolist()
    assert above == tree.path("oil")[-5:]


def test_an_atlas_holds_each_place_s_tree_and_replaces_nothing_unasked(tmp_path):
    corpus, path = load_all(random_labels(1)), tmp_path / "atlas.parquet"
    lsprof.write_atlas(corpus, path, ["Houston", "global"])
    written = pd.read_parquet(path)
    expected = lsprof.Locale(corpus, "Houston").folksonomy().to_frame()
    pd.testing.assert_frame_equal(written[written["place"] == "Houston, TX"][expected.columns], expected)
    with pytest.raises(lsprof.InputError, match="already exists"):
        lsprof.write_atlas(corpus, path)
    with pytest.raises(lsprof.InputError, match="Unknown measure"):
        lsprof.write_atlas(corpus, path, measure="jaccard", overwrite=True)
    pd.testing.assert_frame_equal(pd.read_parquet(path), written)
    assert list(tmp_path.iterdir()) == [path]
