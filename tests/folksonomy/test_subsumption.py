"""The default tree: its literal rule, what it may claim, and what it finds."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from command_line import run
from corpora import CITIES, from_profiles, load_all
from subsumption_oracle import Forest

import lsprof
from lsprof import charts
from lsprof.contrast.tree_diff import moved_parents
from lsprof.folksonomy import export
from lsprof.folksonomy.overview import forest_blocks
from lsprof.folksonomy.subsumption import local_forest
from lsprof.folksonomy.subsumption.global_forest import global_forest

REAL = ["wikidata_people", "lastfm_hetrec", "radio_browser", "airbnb_amenities", "travel_stackexchange"]


def planted(seed, sure, users=500, tags=40):
    """Users with a few interests and, with chance `sure`, each ancestor. Houston has parents of its own."""
    random = np.random.default_rng(seed)
    usual = [-1] * 5 + [int(random.integers(min(tag, 9))) for tag in range(5, tags)]
    names = [f"{chr(97 + tag % 26)}{tag}" for tag in range(tags)]
    for tag in range(tags - 5, tags):
        names[tag] += f" {names[usual[tag]]}"
    local = usual.copy()
    local[9:15] = [-1, *random.integers(5, size=5)]
    popularity = np.where((np.arange(tags) >= 9) & (np.arange(tags) < 15), 4.0, 1.0)
    rows = []
    for user in range(users):
        city = random.choice(4, p=[0.3, 0.3, 0.1, 0.3])
        own = set()
        for tag in random.choice(tags, random.integers(1, 3), p=popularity / popularity.sum()):
            own.add(tag)
            while (tag := (usual if city else local)[tag]) >= 0:
                own |= {tag} if random.random() < sure else set()
        rows += [(f"u{user:04}", names[tag], *CITIES[city]) for tag in own]
    return load_all(pd.DataFrame(rows, columns=["user", "tag", "lat", "lon"]))


def parents(tree):
    return {tag: tree.parent(tag) for tag in tree.corpus.tags}


def from_groups(groups):
    """A corpus with so many users of each list of tags."""
    profiles = [tags.split(",") for tags, users in groups.items() for _ in range(users)]
    return from_profiles({f"u{user}": dict.fromkeys(tags, 1) for user, tags in enumerate(profiles)})


@pytest.mark.parametrize(("seed", "sure"), [(0, 0.72), (1, 0.8), (2, 1.0), (3, 0.95)])
def test_global_and_local_trees_equal_the_literal_rule(seed, sure):
    corpus = planted(seed, sure)
    profiles = [{corpus.tags[column] for column in row} for row in corpus.counts.tolil().rows]
    oracle = Forest(profiles)
    assert parents(lsprof.Locale(corpus).folksonomy()) == oracle.parents
    houston = lsprof.Locale(corpus, CITIES[0])
    expected = oracle.local_parents(list(zip(profiles, houston.weights, houston.in_band, strict=True)))
    assert parents(houston.folksonomy()) == expected != oracle.parents


def test_an_edge_gives_its_counts_and_a_root_gives_nothing():
    groups = {"guitarist,musician": 50, "guitarist": 11, "musician": 90, "painter": 849}
    corpus = from_groups(groups)
    here, everywhere = lsprof.Locale(corpus, CITIES[0]), lsprof.Locale(corpus)
    assert here.folksonomy().why("guitarist") == (
        "82% of the 61 users here with “guitarist” also have “musician”, against 14% of everyone here."
    )
    frame = everywhere.folksonomy("cosine").to_frame().set_index("tag")
    assert frame.loc["guitarist", "similarity"] == pytest.approx(
        everywhere.similarity("guitarist", "musician", "cosine")
    )
    assert frame.loc[["musician", "painter"], "similarity"].isna().all()
    assert frame.loc["musician", "why"] == ""


@pytest.mark.parametrize("measure", ["mconf", "cosine", "rbf", "pmi"])
def test_the_measure_sets_the_similarity_shown_and_not_the_tree(demo, measure):
    houston = lsprof.Locale(demo, "Houston")
    edges = houston.folksonomy(measure).to_frame().dropna()[::40]
    assert edges["parent"].tolist() == [houston.folksonomy().parent(tag) for tag in edges["tag"]]
    expected = [houston.similarity(row.tag, row.parent, measure) for row in edges.itertuples()]
    assert edges["similarity"].tolist() == pytest.approx(expected)


def test_tags_that_avoid_each_other_are_no_edge_and_never_broader():
    leeds = lsprof.Locale(from_groups({"indian": 12, "thai": 7, "thai,indian": 1, "cafe": 5}), CITIES[0])
    assert leeds.folksonomy().parent("thai") is None
    assert leeds.folksonomy(builder="sc").parent("thai") == "indian"
    skos = export.to_skos(leeds.folksonomy(builder="sc"))
    assert "skos:related" in skos and "skos:broader" not in skos


def test_a_name_gives_a_parent_only_if_the_users_back_it():
    tree = lsprof.Locale(
        from_groups(
            {
                "rock music": 60,
                "punk rock,rock music": 8,
                "punk rock": 12,
                "blues": 40,
                "rhythm and blues,blues": 4,
                "rhythm and blues": 16,
                "fraggle rock": 20,
                "jazz": 200,
            }
        )
    ).folksonomy()
    assert tree.parent("punk rock") == "rock music"
    assert tree.parent("rhythm and blues") is None and tree.parent("fraggle rock") is None


def test_in_a_curated_scheme_a_frequent_companion_is_no_parent():
    groups = {f"dish{number},restaurants": 20 for number in range(40)} | {"shops": 2000, "bars": 60}
    groups |= {
        "sushi bars,dish0,restaurants": 12,
        "sushi bars,restaurants": 4,
        "sushi bars,restaurants,bars": 4,
    }
    tree = lsprof.Locale(from_groups(groups | {"bars,restaurants": 120})).folksonomy()
    assert (tree.parent("sushi bars"), tree.parent("bars")) == ("restaurants", None)


def test_planted_local_parents_are_found_and_shuffling_moves_next_to_none():
    simulation = lsprof.simulate()
    corpus, cities = simulation.corpus, simulation.truth.cities.set_index("name")
    shuffled, found, moved = corpus.shuffle_positions(), [], []
    for city, rows in simulation.truth.associations.groupby("place"):
        tree = lsprof.Locale(corpus, tuple(cities.loc[city])).folksonomy()
        found += [tree.parent(row.tag) == row.partner for row in rows.itertuples()]
        moved += [moved_parents(lsprof.Locale(shuffled, tuple(cities.loc[city])), corpus.tags)["moved"]]
    assert np.mean(found) >= 0.9
    assert np.mean(moved) <= 0.001


def test_one_host_s_copies_move_no_parent():
    rows = [
        (f"far{user}", tag, *CITIES[3]) for user in range(900) for tag in ("pool", "garden")[: 2 - user % 2]
    ]
    rows += [(f"far{user}", "spa", *CITIES[3]) for user in range(0, 900, 4)]
    rows += [
        (f"near{user}", tag, *CITIES[user % 2]) for user in range(900) for tag in ("lift", f"t{user % 7}")
    ]
    rows += [
        (f"copy{user}", tag, *CITIES[0]) for user in range(120) for tag in ("lift", "spa", "gym", "desk")
    ]
    corpus = load_all(pd.DataFrame(rows, columns=["user", "tag", "lat", "lon"]))
    assert not moved_parents(lsprof.Locale(corpus, CITIES[0]), corpus.tags)["moved"].any()


def test_a_tag_that_has_lost_its_parent_says_how():
    rows = [
        (f"far{user}", tag, *CITIES[3]) for user in range(300) for tag in ("coffee", "java")[: 1 + user % 2]
    ]
    rows += [(f"near{user}", ("coffee", "java", "tea")[user % 3], *CITIES[0]) for user in range(90)]
    rows += [(f"near{user}", f"t{user % 23}", *CITIES[0]) for user in range(90)]
    rows += [(f"other{user}", "tea", *CITIES[3]) for user in range(900)]
    corpus = load_all(pd.DataFrame(rows, columns=["user", "tag", "lat", "lon"]))
    tree = lsprof.Locale(corpus, CITIES[0]).folksonomy()
    assert tree.why("java") == "Globally it is under “coffee”. Here, 0 of its 30 users have that."


def test_very_long_profiles_neither_fill_the_table_of_pairs_nor_move_parents():
    random = np.random.default_rng(0)
    profiles = {
        f"long{user}": dict.fromkeys(map("t{}".format, random.choice(900, 500)), 1) for user in range(30)
    }
    profiles |= {f"fan{user}": dict.fromkeys(["music", "jazz"][: 1 + user % 2], 1) for user in range(60)}
    here = lsprof.Locale(from_profiles(profiles), CITIES[0])
    assert np.bincount(global_forest(here.corpus, here.weighted.counted).shares.child).max() <= 500
    assert here.folksonomy().parent("jazz") == "music"
    assert not moved_parents(here, here.corpus.tags)["moved"].any()


def test_a_sample_of_a_large_place_finds_its_parents(demo, monkeypatch):
    monkeypatch.setattr(local_forest, "MOST_USERS", 800)
    assert lsprof.Locale(demo, "Houston").folksonomy().parent("rockets") == "nba"


def test_marks_and_changed_parents_are_the_differences_between_the_trees(demo):
    result = lsprof.compare(demo, ["Houston", "San Francisco"], builder="subsumption")
    overall = parents(lsprof.Locale(demo).folksonomy())
    first, second = (parents(locale.folksonomy()) for locale in result.locales)
    marks = moved_parents(result.locales[0], demo.tags).query("moved")["tag"]
    assert set(marks) == {tag for tag in demo.tags if first[tag] != overall[tag]} >= {"oil", "rockets"}
    changes = result.tree_diff(2).changes
    assert set(changes["tag"]) == {tag for tag in demo.tags if first[tag] != second[tag]}
    assert changes["real"].all()


@pytest.mark.parametrize("name", REAL)
def test_on_real_corpora_every_ancestor_is_likelier_than_for_anyone(shared, name):
    corpus = lsprof.load(shared / "data" / name)
    tree, carries = lsprof.Locale(corpus).folksonomy(), corpus.counts.toarray() > 0
    assert np.mean(tree.parents >= 0) >= 0.5
    for column, tag in enumerate(corpus.tags):
        ancestors = [corpus.tags.column(above) for above in tree.path(tag)[:-1]]
        assert (
            carries[carries[:, column]][:, ancestors].mean(axis=0) > carries[:, ancestors].mean(axis=0)
        ).all()


def test_a_city_s_tree_opens_on_what_it_is_known_for(wikidata):
    nashville, paris = (lsprof.Locale(wikidata, city).folksonomy() for city in ("Nashville", "Paris"))
    assert nashville.children()[0] in ("musician", "singer")
    assert paris.children()[0] == "writer"
    assert paris.parent("association football player") is None
    assert paris.path("film actor") == ["actor", "film actor"]


def test_the_overview_s_blocks_nest_and_siblings_follow_local_users(demo):
    tree = lsprof.Locale(demo, "Houston").folksonomy()
    blocks = forest_blocks(tree)
    roots = blocks[blocks["level"] == 1]
    assert roots["size"].sum() == pytest.approx(1) and set(roots["tags"].sum()) == set(tree.children())
    assert roots["size"].iloc[0] / roots["size"].iloc[1] == pytest.approx(
        roots["users"].iloc[0] / roots["users"].iloc[1]
    )
    pairs = blocks.merge(blocks.dropna(), left_on="under", right_on="column")
    assert len(pairs) > 20 and (pairs["start_x"] >= pairs["start_y"]).all()
    assert (pairs["start_x"] + pairs["size_x"] <= pairs["start_y"] + pairs["size_y"] + 1e-12).all()
    assert forest_blocks(tree, "energy")["tag"].iloc[0] == tree.children("energy")[0]


def test_pictures_have_a_title_and_keep_tags_as_text():
    svg = ElementTree.fromstring(run("tree", "demo", "--at", "Houston", "--format", "svg").out)
    texts = list(svg.itertext())
    assert texts[0] == "The tags of demo (simulated), Houston, TX"
    assert any(re.fullmatch(r"◆\soil · \d+", text) for text in texts)
    awkward = lsprof.Locale(from_groups({"<b>x</b>\ufffe": 3, "y": 2}))
    assert "<b>x</b>\\ufffe · 3" in ElementTree.fromstring(charts.forest_svg(awkward)).itertext()
    assert not any("<b>" in label for label in charts.forest_overview(awkward).data[0].labels)
