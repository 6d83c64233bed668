"""Intervals and surfaces give the similarities that a Locale does."""

import numpy as np
import pytest
from corpora import from_profiles, load_all, random_labels

import lsprof
from lsprof.contrast.intervals import similarity_intervals
from lsprof.settings import MEASURES

PAIRS = [("energy", "oil"), ("rockets", "nba"), ("jazz", "music"), ("yoga", "tacos")]


@pytest.mark.parametrize("measure", MEASURES)
def test_intervals_surround_the_locales_own_values(measure):
    corpus = load_all(random_labels(1, users=60))
    locales = [
        lsprof.Locale(corpus),
        lsprof.Locale(corpus, "Houston", shrink=0),
        lsprof.Locale(corpus, "London", without=corpus.users["user"][:5]),
        lsprof.Locale(corpus, (0, -140), decay="exponential"),
    ]
    pairs = [(corpus.tags[0], other) for other in corpus.tags]
    table = similarity_intervals(locales, pairs, measure)
    own = [locale.similarity(*pair, measure) for locale in locales for pair in pairs]
    assert table["similarity"].tolist() == pytest.approx(own, abs=1e-9)
    assert table.eval("0 <= low <= similarity <= high <= 1.000000001").all()
    # mconf is surely 0 where one tag is too much the rarer, whoever carries both.
    uncertain = table[(table["tag_a"] != table["tag_b"]) & ((table["similarity"] > 0) | (measure != "mconf"))]
    assert (uncertain["high"] > uncertain["low"]).all()
    carried = corpus.counts.toarray() > 0
    assert table["users"][: len(pairs)].tolist() == (carried & carried[:, :1]).sum(axis=0).tolist()
    assert similarity_intervals(locales, [], measure).columns.equals(table.columns)


def test_intervals_cover_the_mean_of_independent_samples():
    tables = []
    for seed in range(16):
        corpus = lsprof.simulate(seed=seed, users=4000).corpus
        locales = [lsprof.Locale(corpus, place) for place in ("Houston", "Paris", None)]
        tables += [[similarity_intervals(locales, PAIRS[:3], measure).iloc[:, 3:6] for measure in MEASURES]]
    value, low, high = np.moveaxis(np.array(tables), -1, 0)
    truth = (value.sum(axis=0) - value) / (len(value) - 1)
    assert 0.9 <= np.mean((low <= truth) & (truth <= high)) <= 0.99


@pytest.mark.parametrize("measure", MEASURES)
def test_a_cell_says_what_a_locale_at_its_centre_would(demo, measure):
    cells = lsprof.tag_surface(demo, "energy", ["oil", "green"], measure=measure).cells
    for cell in cells.iloc[:: len(cells) // 8].itertuples():
        locale = lsprof.Locale(demo, (cell.lat, cell.lon))
        present = [tag for tag in ("oil", "green") if locale.weighted_users[demo.tags.column(tag)] >= 5]
        values = sorted([0, *(locale.similarity("energy", other, measure) for other in present)])
        assert (cell.similarity, cell.lead) == pytest.approx((values[-1], values[-1] - values[-2]), abs=0.02)


def test_energy_goes_with_oil_and_green_where_planted_and_the_ocean_is_blank(demo):
    surface = lsprof.tag_surface(demo, "energy")
    cells = surface.cells

    def at(lat, lon):
        return cells[
            ((cells["lat"] - lat).abs() <= surface.step / 2)
            & ((cells["lon"] - lon).abs() <= surface.step / 2)
        ]

    winners = [at(*place)["partner"].item() for place in ((29.76, -95.36), (37.77, -122.42), (48.85, 2.35))]
    assert winners == ["oil", "green", "nuclear"] and at(0, -140).empty
    houston = at(29.76, -95.36).iloc[0]
    band = lsprof.Locale(demo, (houston["lat"], houston["lon"])).in_band
    carried = demo.counts[band][:, [demo.tags.column("energy"), demo.tags.column("oil")]].toarray() > 0
    assert (houston["users"], houston["both"]) == (carried[:, 0].sum(), carried.all(axis=1).sum())
    assert cells[["users", "both"]].min().min() == 5 and cells["users"].isna().any()


@pytest.mark.parametrize("at", [(-16.8, 179.9), (89.9, 0)])
def test_the_date_line_and_the_pole_are_no_edge(at):
    corpus = from_profiles({f"u{number}": {"x": 1, "y": 1} for number in range(30)}, at)
    cells = lsprof.tag_surface(corpus, "x").cells
    assert cells["lon"].between(-180, 180).all() and cells["lat"].between(-90, 90).all()
    assert cells["lon"].min() < 0 < cells["lon"].max()


def test_thin_evidence_gives_a_blank_map_and_no_partner_a_reason():
    corpus = from_profiles({"a": {"x": 1, "y": 1}, "b": {"z": 1}})
    assert lsprof.tag_surface(corpus, "x").cells.empty
    with pytest.raises(lsprof.InputError, match="no partner"):
        lsprof.tag_surface(corpus, "z")
    with pytest.raises(lsprof.InputError, match="its own partner"):
        lsprof.tag_surface(corpus, "x", ["x"])
