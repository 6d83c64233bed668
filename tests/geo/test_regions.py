"""Every kind of region against the literal definitions."""

import numpy as np
import pandas as pd
import pytest
import shapely
from geopy.distance import great_circle

from lsprof import Place, Settings, find_place
from lsprof.geo import Positions, locate_points, regions_by
from lsprof.geo import positions as positions_module
from lsprof.geo.areas import Shape
from lsprof.geo.boundaries import OFFSHORE_MILES
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.zone import MIN_WEIGHT, zone_weights

SETTINGS = Settings()


@pytest.fixture(scope="module")
def users():
    """Clusters in Texas, in Bavaria and on the date line; users all over; and some with no point."""
    random = np.random.default_rng(0)
    spots = np.repeat([(31, -98), (49, 11.5), (-17, 180)], 500, axis=0) + random.normal(0, 2.5, (1500, 2))
    spots = np.vstack([spots, random.uniform((-90, -180), (90, 180), (1500, 2))])
    table = pd.DataFrame({"lat": spots[:, 0], "lon": (spots[:, 1] + 180) % 360 - 180})
    table["country"], table["state"] = locate_points(table["lat"], table["lon"])
    table["chain"] = np.where(random.random(len(table)) < 0.05, "Acme", "")
    unlocated = pd.DataFrame(
        {"country": ["US", "US", "DE"], "state": ["Texas", "", ""], "chain": ["", "Acme", ""]}
    )
    return pd.concat([table, unlocated], ignore_index=True)


AREAS = ["Texas", "USA", "Fiji", "Bavaria+Texas", "chain=Acme", "Austin+Munich"]


@pytest.mark.parametrize("few_users", [0, 10**6], ids=["coarse cells", "fine cells"])
@pytest.mark.parametrize("band", [5, 50, 500])
def test_an_outsider_is_a_band_beyond_the_nearest_member(users, band, few_users, monkeypatch):
    monkeypatch.setattr(positions_module, "_FEW_USERS", few_users)
    corpus, settings = Positions(users), Settings(band=band)
    for text in AREAS:
        area = find_place(text, corpus)
        members, miles = area.members(corpus, settings), area.miles(corpus, settings)
        outsiders, anchors = corpus.points[:, ~members], corpus.points[:, members & corpus.located]
        nearest = miles_between(outsiders[:, :, None], anchors[:, None]).min(axis=1, initial=np.inf)
        assert miles[~members] == pytest.approx(
            band + np.nan_to_num(nearest, nan=np.inf, posinf=np.inf), abs=band / 10
        )
        assert np.array_equal(miles <= band, members)
        assert area.weights(corpus, settings) == pytest.approx(zone_weights(miles, settings), rel=1e-12)


def test_a_user_with_no_point_is_a_member_of_their_areas_and_has_the_least_weight_elsewhere(users):
    corpus = Positions(users)
    texts = ["Texas", "USA", "Germany", "chain=Acme", "Austin"]
    weights = [corpus.weights(find_place(text, corpus), SETTINGS)[-3:].tolist() for text in texts]
    least = MIN_WEIGHT
    assert weights == [[1, least, least], [1, 1, least], [least, least, 1], [least, 1, least], [least] * 3]
    assert corpus.weights(None, SETTINGS).tolist() == [1] * len(users)
    assert corpus.weights(find_place("Texas"), Settings(alpha=0)).tolist() == [1] * len(users)


@pytest.mark.parametrize("points", [[], [(1, 1)], [(1, 1), (2, 2)]])
def test_an_area_with_nobody_in_it_gives_everyone_the_least_weight(points):
    corpus = Positions(pd.DataFrame([*points, (np.nan, np.nan)], columns=["lat", "lon"]))
    assert set(corpus.weights(find_place("Texas"), SETTINGS)) == {MIN_WEIGHT}


def test_a_circle_holds_those_within_the_band(users):
    corpus, place = Positions(users[1000:1500]), Place("Date line", -17, 179.9)
    miles = np.array(
        [great_circle((-17, 179.9), spot).miles for spot in zip(corpus.lat, corpus.lon, strict=True)]
    )
    assert np.array_equal(place.members(corpus, SETTINGS), miles <= 50)
    assert place.weights(corpus, SETTINGS) == pytest.approx(np.minimum(1, (miles / 50) ** -2))
    ring = place.outline(corpus, SETTINGS)["coordinates"][0][0]
    assert [great_circle((-17, 179.9), (lat, lon)).miles for lon, lat in ring] == pytest.approx(
        [50] * 61, abs=0.01
    )


def test_nobody_is_assigned_to_two_regions():
    spots = {
        "Berlin": (52.5, 13.4),
        "Potsdam": (52.4, 13.07),
        "Munich": (48.1, 11.6),
        "Bonn": (50.7, 7.1),
        "Oslo": (59.9, 10.7),
    }
    corpus = Positions(pd.DataFrame(spots.values(), columns=["lat", "lon"]))
    regions = [find_place(text) for text in ("Germany", "Potsdam", "Berlin", "Bavaria")]
    assert corpus.assign(regions, SETTINGS).tolist() == [2, 1, 3, 0, -1]
    assert corpus.assign([None, regions[2]], SETTINGS).tolist() == [1, 1, 0, 0, 0]


def test_regions_are_described_in_words():
    assert find_place("Houston").describe(Settings("80km")) == "within 80 km"
    assert [find_place(text).describe(SETTINGS) for text in ("Texas", "UK")] == [
        "in Texas",
        "in the United Kingdom",
    ]


@pytest.mark.parametrize(
    ("lat", "lon", "country", "state"),
    [
        (39.10, -94.58, "US", "Missouri"),
        (39.11, -94.70, "US", "Kansas"),
        (49.45, 11.08, "DE", "Bavaria"),
        (51.27, 0.52, "GB", "England"),
        (49.18, -0.37, "FR", "Normandy"),
        (-29.31, 27.48, "LS", "Maseru District"),  # a hole in South Africa
        (66.0, -175.0, "RU", "Chukotka"),
        (66.0, 185.0, "RU", "Chukotka"),
        (29.2, -94.7, "US", "Texas"),  # off Galveston
        (30.0, -40.0, "", ""),
        (np.nan, np.nan, "", ""),
    ],
)
def test_a_point_gets_its_country_and_state(lat, lon, country, state):
    assert [column[0] for column in locate_points([lat], [lon])] == [country, state]


def test_many_points_get_the_same_areas_as_few(users, monkeypatch):
    monkeypatch.setattr("lsprof.geo.boundaries._FEW_POINTS", 0)
    assert locate_points(users["lat"][:-3], users["lon"][:-3])[1].tolist() == users["state"][:-3].tolist()


def test_a_country_s_members_are_those_in_its_shape_or_just_offshore(users):
    corpus = Positions(users[:-3])
    for country in regions_by(corpus, "country")[:8]:
        shape = shapely.multipolygons(country.polygons(corpus, SETTINGS))
        inside, members = (
            shapely.contains_xy(shape, corpus.lon, corpus.lat),
            country.members(corpus, SETTINGS),
        )
        assert members[inside].all()
        corners = shapely.get_coordinates(shapely.segmentize(shape, 0.05))
        for point in corpus.points.T[members & ~inside]:
            assert miles_between(unit_vectors(corners[:, 1], corners[:, 0]), point).min() < OFFSHORE_MILES + 2


def test_outlines_hold_their_members_and_views_cross_the_date_line(users):
    corpus = Positions(users)
    west, _, east, _ = find_place("Fiji").bounds(corpus, SETTINGS)
    assert 170 < west < 180 <= east < 185
    assert find_place("USA").bounds(corpus, SETTINGS)[0] < -120
    texas = shapely.geometry.shape(find_place("Texas").outline(corpus, SETTINGS))
    assert texas.contains(shapely.Point(find_place("Texas").centre(corpus)[::-1]))
    assert texas.contains(shapely.Point(-97.7, 30.3)) and not texas.contains(shapely.Point(-97.5, 35.5))
    assert shapely.get_num_coordinates(texas) < 1000


def test_the_values_of_a_column_get_outlines_that_do_not_overlap_and_show_no_home():
    lat, lon = np.random.default_rng(0).uniform((0, 179.9), (0.1, 180.1), (400, 2)).T
    corpus = Positions(
        pd.DataFrame({"lat": lat, "lon": (lon + 180) % 360 - 180, "side": np.where(lon < 180, "w", "e")})
    )
    west, east = (
        shapely.geometry.shape(find_place(f"side={side}", corpus).outline(corpus, SETTINGS)) for side in "we"
    )
    assert west.intersection(east).area < 0.01 * west.area
    assert shapely.contains_xy(west, lon, lat)[lon < 179.99].all()
    assert not np.isin(shapely.get_coordinates(west)[:, 1], lat).any()


def test_an_outline_is_drawn_where_its_users_are_in_a_corpus_that_spans_the_pacific():
    corpus = Positions(
        pd.DataFrame({"lat": [-33.9, 20.8], "lon": [151.2, -156.4], "market": ["Sydney", "Maui"]})
    )
    maui = shapely.geometry.shape(find_place("Maui", corpus).outline(corpus, SETTINGS))
    assert shapely.contains_xy(maui, -156.4, 20.8)


def test_a_value_whose_users_have_no_point_has_no_outline():
    corpus = Positions(pd.DataFrame({"lat": [np.nan], "lon": [np.nan], "team": ["red"]}))
    red = find_place("red", corpus)
    assert [red.outline(corpus, SETTINGS), red.bounds(corpus, SETTINGS), red.centre(corpus)] == [None] * 3


def test_a_point_on_the_edge_of_a_shape_is_in_it():
    corpus = Positions(pd.DataFrame({"lat": [0.5, 0.5, 0.5], "lon": [180.0, -180.0, -179.9]}))
    assert Shape("box", shapely.box(179, 0, 180, 1).wkb).members(corpus, SETTINGS).tolist() == [1, 1, 0]
