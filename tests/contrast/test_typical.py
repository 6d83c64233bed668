import io

import command_line
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lsprof
from lsprof.contrast.proportions import fisher_greater, shrunk_shares

TOWNS = {"Houston": (29.76, -95.37), "Denver": (39.74, -104.98), "Boston": (42.36, -71.06)}


def corpus_of(profiles):
    """A corpus from (town, tags) for each user."""
    rows = [(f"u{user}", tag, *TOWNS[town]) for user, (town, tags) in enumerate(profiles) for tag in tags]
    return lsprof.load(pd.DataFrame(rows, columns=["user", "tag", "lat", "lon"]), min_users=1)


@pytest.fixture(scope="module")
def cuisines():
    menus = {"Houston": (60, 20, 20), "Denver": (20, 40, 40), "Boston": (2, 3, 5)}
    return corpus_of(
        (town, [tag])
        for town, counts in menus.items()
        for tag, count in zip(("taco", "pizza", "sushi"), counts, strict=True)
        for _ in range(count)
    )


def test_with_one_tag_each_it_is_fishers_test_corrected_over_the_whole_table(cuisines):
    result = lsprof.typical(cuisines, list(TOWNS))
    cells = result.shares(["taco", "pizza", "sushi"])
    others = cells.groupby("tag")["users"].transform("sum") - cells["users"]
    p_values = [
        stats.fisher_exact([[n, size - n], [m, 210 - size - m]], alternative="greater").pvalue
        for n, size, m in zip(cells["users"], cells["out_of"], others, strict=True)
    ]
    expected = stats.false_discovery_control(p_values)
    assert cells["typical"].tolist() == (expected <= 0.05).tolist()
    assert cells["q_value"].dropna().tolist() == pytest.approx(expected[expected <= 0.05])
    first = result.to_frame().iloc[0]
    assert first[:4].tolist() == ["Houston, TX", "taco", 60, 100]
    assert first[["share", "elsewhere"]].tolist() == pytest.approx([(60 + 5 * 0.2) / 105, 0.2])
    assert cells["thin"].tolist() == [False] * 6 + [True] * 3
    assert result.sentence() == (
        "Typical of Houston, TX: “taco” (60 of 100 users, against 20% in the other 2 places)."
    )
    assert "no tag is typical of Boston" in result.sentence("Boston")


def test_the_tail_and_the_interval_equal_scipys():
    users, other_users = np.array([5, 40, 300, 12]), np.array([0, 900, 8000, 350])
    expected = stats.hypergeom.sf(users - 1, 9300, users + other_users, 300)
    assert fisher_greater(users, 300, other_users, 9000) == pytest.approx(expected, rel=1e-8)
    found = shrunk_shares(np.array([7]), np.array([30]), 0.1, 5)
    assert (found["low"][0], found["high"][0]) == pytest.approx(
        stats.binomtest(7, 30).proportion_ci(method="wilson")
    )


def test_a_place_that_is_labelled_more_has_only_its_own_tag_as_typical():
    rng, popularity = np.random.default_rng(0), 1 / np.arange(1, 41)
    tags = np.array([f"t{number}" for number in range(40)])

    def draw(count):
        return list(rng.choice(tags, count, replace=False, p=popularity / popularity.sum()))

    rich = [("Houston", draw(9) + ["oil"] * (user % 3 == 0)) for user in range(1500)]
    poor = [("Denver", draw(3) + ["oil"] * (user % 50 == 0)) for user in range(1500)]
    result = lsprof.typical(corpus_of(rich + poor), ["Houston", "Denver"])
    assert (result.shares(tags).eval("share > elsewhere")[:40]).all()
    assert result.to_frame()[["place", "tag"]].to_numpy().tolist() == [["Houston, TX", "oil"]]


def test_tags_that_only_long_profiles_have_are_not_typical_of_a_place_with_more_of_them():
    rng, profiles = np.random.default_rng(0), []
    for user in range(2000):
        is_thorough = rng.random() < (0.6, 0.3)[user % 2]
        tags = [f"t{tag}" for tag in rng.choice(40, 12 if is_thorough else 4, replace=False)]
        profiles.append(
            (("Houston", "Denver")[user % 2], tags + ["oven"] * is_thorough + ["oil"] * (user % 10 == 0))
        )
    assert lsprof.typical(corpus_of(profiles), ["Houston", "Denver"]).to_frame()["tag"].tolist() == ["oil"]


def test_every_state_at_once_has_its_raw_counts(wikidata):
    result = lsprof.typical(wikidata, by="state", count_repeats=True)
    table = result.to_frame()
    assert len(result.users) > 200 and "country music" in result.sentence("Tennessee")
    regions = dict(zip(result.sample.names, result.sample.regions, strict=True))
    for row in table.iloc[:: len(table) // 15].itertuples():
        locale = lsprof.Locale(wikidata, regions[row.place])
        assert (row.users, row.out_of) == (len(locale.users_with(row.tag)), locale.in_band.sum())
    assert table.eval("elsewhere < share and low <= share <= high and q_value <= 0.05").all()


def test_the_barrios_of_a_raw_file_are_listed_and_named_on_a_map(shared):
    words = [
        "typical",
        shared / "files" / "oferta_gastronomica.csv",
        "--tag-column",
        "cocina",
        "--by",
        "barrio",
    ]
    table = pd.read_csv(io.StringIO(command_line.run(*words, "--format", "csv").out))
    assert list(table)[:7] == ["place", "tag", "users", "out_of", "share", "elsewhere", "q_value"]
    assert len(table) and all(
        f"\\u003cb\\u003e{place}" in command_line.run(*words, "--format", "html").out
        for place in table["place"][:1]
    )


def test_places_that_overlap_or_are_one_are_explained(cuisines):
    nested = lsprof.typical(cuisines, ["USA", "Texas"])
    assert list(nested.users.values()) == [110, 100] and any("overlap" in note for note in nested.notes)
    with pytest.raises(lsprof.InputError, match="nowhere else"):
        lsprof.typical(cuisines, by="country")
    with pytest.raises(lsprof.InputError, match="not both"):
        lsprof.typical(cuisines, "Houston", by="state")


def test_the_charts_show_the_findings(cuisines):
    result = lsprof.typical(cuisines, list(TOWNS))
    assert sum(map(bool, lsprof.charts.typical_heat_map(result).data[0].text)) == len(result.to_frame())
    two = lsprof.typical(cuisines, ["Houston", "Denver"])
    assert list(lsprof.charts.distinctive_tags(two).layout.yaxis.ticktext) == two.to_frame()["tag"].tolist()
    fills, legend = lsprof.charts.colour_shares(result.shares("taco"))
    assert fills[2] == legend[-1].fill != fills[1] != fills[0] and legend[-1].label == "under 20 users"


def test_a_tags_cells_hold_its_raw_counts(cuisines):
    cells = lsprof.tag_shares(cuisines, "taco").cells
    assert cells[["users", "out_of", "thin"]].to_numpy().tolist() == [[60, 100, 0], [20, 100, 0], [2, 10, 1]]
    assert np.allclose(cells[["lat", "lon"]], list(TOWNS.values()), atol=0.75)
