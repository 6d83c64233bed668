import io
import json

import command_line
import numpy as np
import pandas as pd
import pytest
from corpora import from_profiles, load_all, random_labels

import lsprof
from lsprof.contrast.tree_diff import moved_parents
from lsprof.session import opening_example

CITIES = ["Houston", "San Francisco"]
HOUSTON, SAN_FRANCISCO = "Houston, TX", "San Francisco, CA"


@pytest.fixture(scope="module")
def result(demo):
    return lsprof.compare(demo, CITIES)


@pytest.fixture(scope="module")
def papers(demo):
    return lsprof.compare(demo, CITIES, builder="sc")


def pairs_of(table):
    return set(map(frozenset, zip(table["tag_a"], table["tag_b"], strict=True)))


def test_energy_is_in_the_top_five_and_the_headline_gives_the_first_rows_counts(result):
    table = result.differences
    assert any("energy" in pair for pair in pairs_of(table.head(5)))
    assert table["low"].is_monotonic_decreasing and (table["q_value"] <= 0.05).all()
    assert ((table["low"] < table["difference"]) & (table["difference"] < table["high"])).all()
    assert f"{table['stronger_both'][0]} of {table['stronger_a'][0]} users" in result.headline


def test_every_count_is_the_raw_count(wikidata):
    result = lsprof.compare(wikidata, ["Paris", "Los Angeles"])
    carried = pd.DataFrame(wikidata.counts.toarray() > 0, columns=wikidata.tags.names)
    bands = {locale.name: carried[locale.in_band] for locale in result.locales}
    assert len(result.differences) > 20
    for row in result.differences.to_dict("records"):
        for side in ("stronger", "weaker"):
            a, b = (bands[row[f"{side}_in"]][row[tag]] for tag in ("tag_a", "tag_b"))
            counts = [row[f"{side}_{name}"] for name in ("both", "a", "b", "users")]
            assert counts == [(a & b).sum(), a.sum(), b.sum(), len(a)]


def test_the_order_of_places_and_the_thread_count_change_nothing(demo, result, monkeypatch):
    monkeypatch.setenv("LSPROF_THREADS", "1")
    pd.testing.assert_frame_equal(
        lsprof.compare(demo, CITIES[::-1]).differences, result.differences, atol=2e-3
    )


def test_a_user_in_two_bands_speaks_for_the_nearer_place_only(demo):
    result = lsprof.compare(demo, ["Houston", (29.9, -95.4)])
    first, second = (lsprof.Locale(demo, locale.place).in_band for locale in result.locales)
    assert (first & second).sum() > 1000
    assert sum(result.users.values()) == (first | second).sum()
    assert result.differences.empty and "No pair of tags differs" in result.headline


def test_one_place_is_compared_with_everywhere_else(demo):
    result = lsprof.compare(demo, "Houston")
    assert sum(result.users.values()) == len(demo.users) and result.names == [HOUSTON, "everywhere else"]
    assert frozenset({"rockets", "nba"}) in pairs_of(result.differences.query("stronger_in == @HOUSTON"))


def test_six_places_give_one_row_a_pair(demo):
    table = lsprof.compare(demo, [*CITIES, "New York", "Paris", "Chicago", "global"]).differences
    assert len(pairs_of(table)) == len(table)
    assert table.query("tag_a == 'nuclear' and tag_b == 'energy'")["stronger_in"].item() == "Paris, France"


def test_shifts_and_the_users_behind_a_pair(result):
    shifts = result.shifts().set_index("tag")
    assert shifts[f"neighbours: {HOUSTON}"]["rockets"].startswith("nba")
    assert shifts[f"neighbours: {SAN_FRANCISCO}"]["rockets"].startswith("space")
    row = result.differences.iloc[0]
    shares = result.shares(row["tag_a"], row["tag_b"]).set_index("place").loc[row["stronger_in"]]
    assert shares[["both", "a", "b", "users"]].tolist() == row["stronger_both":"stronger_users"].tolist()
    users = result.users_behind(row["tag_a"], row["tag_b"])["place"].value_counts()
    assert users.to_dict() == {row[f"{side}_in"]: row[f"{side}_both"] for side in ("stronger", "weaker")}


def test_the_tree_diff_tells_planted_changes_from_noise(demo, papers):
    assert set(lsprof.compare(demo, CITIES).tree_diff(1).changes["tag"]) == {"oil", "green", "rockets"}
    diff = papers.tree_diff(6)
    real, noise = (diff.changes[diff.changes["real"] == value].set_index("tag") for value in (True, False))
    assert {"oil", "green", "rockets"} <= set(real.index) and len(real) < 8 < len(noise)
    assert real.loc["rockets", ["parent_a", "parent_b"]].tolist() == ["nba", "space"]
    assert real["stability_b"].mean() > noise["stability_b"].mean()
    row = diff.agreement.iloc[0]
    assert row["agreement"] == pytest.approx(1 - len(diff.changes) / row["tags"])
    assert 0.7 < row["chance_agreement"] < 1


def test_marks_do_not_depend_on_the_tags_asked_about(demo, result):
    marks = moved_parents(result.locales[0], demo.tags).set_index("tag")
    assert marks.loc["oil"].tolist() == ["energy", "commodities", True]
    assert marks["moved"].sum() < 6 < (marks["parent"] != marks["global_parent"]).sum()
    assert moved_parents(result.locales[0], ["jazz", "rockets"])["moved"].tolist() == [False, True]
    for place in (None, (0, -140)):
        assert not moved_parents(lsprof.Locale(demo, place), demo.tags)["moved"].any()


def test_the_demo_opens_on_the_papers_example(demo):
    places, tag, pairs = opening_example(demo)
    assert ([place.name for place in places], tag) == ([HOUSTON, SAN_FRANCISCO], "energy")
    assert pairs == [("energy", "oil"), ("energy", "green")]


def test_the_overview_finds_local_tags_and_like_cities(demo, wikidata):
    assert "energy" in set(lsprof.Overview(demo, count=4).location_dependent_tags["tag"][:10])
    likeness = lsprof.Overview(wikidata).likeness
    assert (
        likeness["Berlin, Germany"]["Munich, Germany"] > likeness["Berlin, Germany"]["Los Angeles, CA"] + 0.1
    )
    assert np.allclose(likeness, likeness.T)


@pytest.mark.parametrize(
    "make",
    [
        lambda: from_profiles({"a": {"x": 1}}),
        lambda: from_profiles({user: {"x": 1, "y": 2} for user in "abcdefg"}),
        lambda: load_all(random_labels(0)),
    ],
)
def test_tiny_corpora_still_open_on_something(make):
    corpus = make()
    places, tag, pairs = opening_example(corpus)
    assert tag in corpus.tags and all(first == tag for first, _ in pairs)
    assert lsprof.Locale(corpus, places[0]).in_band.any()
    overview = lsprof.Overview(corpus)
    assert overview.location_dependent_tags.empty and len(overview.likeness) == len(overview.places)


def test_a_tiny_comparison_says_that_it_cannot_tell():
    result = lsprof.compare(load_all(random_labels(0, users=12)), CITIES)
    assert "too few users" in result.headline
    assert result.shifts().empty and result.more_common.empty and result.tree_diff(1).changes.empty


@pytest.mark.parametrize(
    ("places", "cause"),
    [
        ([], "Name the places"),
        (["global"], "Name the places"),
        (["nyc", "New York"], "named twice"),
        (["Houston", (0, -140)], "nearest place with data"),
        (["Houston", "Atlantiss"], "No place"),
    ],
)
def test_bad_places_get_one_sentence(demo, places, cause):
    with pytest.raises(lsprof.InputError, match=cause):
        lsprof.compare(demo, places)


def test_one_tags_pairs_keep_the_q_values_of_the_whole_search(result):
    narrowed = result.about("Energy")
    expected = result.differences.query("tag_a == 'energy' or tag_b == 'energy'").reset_index(drop=True)
    assert 0 < len(expected) < len(result.differences)
    pd.testing.assert_frame_equal(narrowed.differences, expected)
    assert "with “energy”" in narrowed.summary
    assert result.about("coffee").headline.startswith("No pair of tags with “coffee” differs")
    words = ["compare", "demo", "--at", CITIES[0], "--at", CITIES[1], "--tag", "energy", "--format", "json"]
    assert len(json.loads(command_line.run(*words).out)) == len(expected)


def test_the_command_prints_the_same_table_in_every_format(result):
    def run(*options):
        done = command_line.run("compare", "demo", "--at", CITIES[0], "--at", CITIES[1], *options)
        assert result.typical.headline in done.err and "simulated" in done.err
        assert result.headline in done.err or "--show" in options
        return done.out

    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(run("--format", "csv"))), result.differences, check_dtype=False
    )
    assert [row["q_value"] for row in json.loads(run("--format", "json"))] == pytest.approx(
        result.differences["q_value"], abs=0, rel=1e-3
    )
    assert len(run().splitlines()) == len(result.differences) + 1
    assert "rockets" in run("--show", "parents", "--resamples", "1")
