"""Every part of a comparison tells the same story, and copies tell none."""

import command_line
import numpy as np
import pandas as pd
import pytest
from corpora import CITIES, load_all

import lsprof
from lsprof.contrast import wording

SIX = ["New York", "Los Angeles", "London", "Paris", "Berlin", "Moscow"]


@pytest.fixture(scope="module")
def six(wikidata):
    return lsprof.compare(wikidata, SIX)


@pytest.mark.parametrize("with_hosts", [True, False])
def test_one_hosts_copies_are_no_finding(shared, with_hosts):
    listings = pd.read_csv(shared / "cases" / "one_host_many_listings.csv")
    corpus = lsprof.load(listings if with_hosts else listings.drop(columns="host_id"))
    result = lsprof.compare(corpus, ["Houston", "Denver"])
    assert result.differences.empty and result.more_common.empty
    assert sum(result.users.values()) == 601 and "119 users" in " ".join(result.notes)
    assert ("Each host_id counts once" in " ".join(result.notes)) == with_hosts
    assert lsprof.tag_shares(corpus, "gym").cells["out_of"].sum() == 601
    assert lsprof.tag_surface(corpus, "gym", "sauna").cells["both"].max() < 60
    assert len(lsprof.compare(corpus, ["Houston", "Denver"], count_repeats=True).differences) > 12


@pytest.mark.parametrize("noise", ["none", "extra tags", "other users"])
def test_a_plain_planted_file_gives_its_finding(noise):
    rng, rows = np.random.default_rng(0), []
    for user in range(200):
        tags = ["energy", ("oil", "green")[user % 2]] if user < 120 else [("green", "oil")[user % 2], "food"]
        if noise == "extra tags" and rng.random() < 0.2:
            tags.append(f"t{rng.integers(12)}")
        if noise == "other users" and user >= 170:
            tags = [f"t{tag}" for tag in rng.choice(12, 3, replace=False)]
        rows += [(f"u{user}", tag, *CITIES[user % 2]) for tag in tags]
    result = lsprof.compare(load_all(pd.DataFrame(rows, columns=["user", "tag", "lat", "lon"])), CITIES[:2])
    assert sum(result.users.values()) == 200 and set(result.partners("energy")) == {"oil", "green"}


def test_tests_bars_and_trees_use_the_same_users(wikidata):
    result = lsprof.compare(wikidata, ["New York", "Newark, NJ"])
    for locale, users in zip(result.locales, result.users.values(), strict=True):
        assert locale.in_band.sum() == locale.weights.sum() == users
        edge = locale.folksonomy().to_frame().dropna(subset="parent").nlargest(1, "local_support").iloc[0]
        pair = (edge["tag"], edge["parent"])
        tested = result.shares(*pair).set_index("place")["both"][locale.name]
        assert (
            edge["local_support"]
            == tested
            == result.similarities(pair).set_index("place")["users"][locale.name]
        )


def test_one_tags_report_keeps_the_whole_searchs_shifts_and_names_the_tag(wikidata):
    result = lsprof.compare(wikidata, ["Paris", "Los Angeles"])
    shifts = result.shifts(neighbours=False)
    pd.testing.assert_frame_equal(result.about("singer").shifts(neighbours=False), shifts)
    assert (
        set(shifts["tag"]) == {*result.differences["tag_a"], *result.differences["tag_b"]}
        and len(shifts) > 20
    )
    assert all(
        partner in shifts.set_index("tag")["partners"]["actor"] for partner in result.partners("actor")
    )
    report = lsprof.charts.comparison_report(result.about("actor"))
    assert "<title>“actor”. Paris" in report and "<th>tag_a</th>" not in report


def test_changed_parents_are_counted_as_tags(six):
    diff = six.tree_diff(1)
    assert f"Tags that change parent: {diff.changes['tag'].nunique():,};" in wording.describe_agreement(diff)


def test_a_rows_q_value_is_that_of_its_own_places(six):
    table = six.differences.sort_values("p_value", kind="stable")
    assert len(table) > 50 and table["q_value"].is_monotonic_increasing


def test_tags_that_are_apart_in_both_places_are_not_said_to_go_together(six):
    table = six.differences
    apart = table.query("stronger_both * stronger_users < stronger_a * stronger_b")
    apart = apart.query("weaker_both * weaker_users < weaker_a * weaker_b")
    assert len(apart) and set(apart["relation"]) == {"avoids"}
    row = apart.iloc[0]
    assert f"avoid each other more in {row['weaker_in']} than" in wording.claim(row)
    assert wording.readable_pairs(apart)["more in"].tolist() == apart["weaker_in"].tolist()


def test_more_than_six_places_are_each_compared_with_the_others(demo):
    result = lsprof.compare(demo, [*SIX[:4], "Houston", "San Francisco", "Chicago", "Tokyo"])
    assert "the other places" in set(result.differences["weaker_in"])
    assert "nba" in result.partners("rockets") and len(result.shares("rockets", "nba")) == 8
    trees = [locale.name for locale in result.tree_locales("rockets")]
    assert len(trees) == 6 and "Houston, TX" in trees


def test_pooling_unlike_places_makes_no_tie_of_its_own():
    rng, rows = np.random.default_rng(0), []
    for user in range(4000):
        place = user % 8
        amenity = 0.7 if place < 4 else 0.1  # in no place do a pool and parking go together
        chances = {"pool": amenity, "parking": amenity, "lift": 0.8 - amenity, "tv": 0.8 - amenity, "wifi": 1}
        rows += [
            (f"u{user}", tag, 40, 10 * place) for tag, chance in chances.items() if rng.random() < chance
        ]
    corpus = load_all(pd.DataFrame(rows, columns=["user", "tag", "lat", "lon"]))
    result = lsprof.compare(corpus, [(40, 10 * place) for place in range(8)])
    assert result.differences.empty and len(result.more_common) == 16
    pooled = lsprof.compare(corpus, (40, 0))
    assert len(pooled.differences) and sum(pooled.users.values()) == sum(result.users.values()) == 4000


def test_no_findings_get_a_sentence_with_the_cause(shared):
    assert "differs" in command_line.run("compare", shared / "cases" / "no_difference.csv").out
    rows = [(f"u{user}", f"t{user % 5}", *CITIES[user % 2]) for user in range(100)]
    corpus = load_all(pd.DataFrame(rows, columns=["user", "tag", "lat", "lon"]))
    assert "just one tag" in lsprof.compare(corpus, CITIES[:2]).headline


def test_a_partner_with_no_local_users_neither_wins_nor_blanks_the_map(wikidata):
    surface = lsprof.tag_surface(wikidata, "singer")
    for lat, lon in ((48.85, 2.35), (52.52, 13.4), (51.5, -0.12)):
        assert (np.hypot(surface.cells["lat"] - lat, surface.cells["lon"] - lon) < surface.step).any()
