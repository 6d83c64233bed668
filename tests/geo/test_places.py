import math

import numpy as np
import pytest
from geopy.distance import great_circle
from hypothesis import given
from hypothesis import strategies as st

from lsprof import InputError, Settings, find_place
from lsprof.geo.density import Density
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.gazetteer import gazetteer
from lsprof.geo.hubs import densest_places, snap_to_grid, telling_band
from lsprof.geo.zone import zone_weights

positions = st.tuples(st.floats(-90, 90), st.floats(-180, 180))


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("nyc", "New York City, NY"),
        ("New York", "New York City, NY"),
        ("Portland", "Portland, OR"),
        ("Portland, ME", "Portland, ME"),
        ("sao paulo", "São Paulo, Brazil"),
        ("London", "London, United Kingdom"),
        ("London, ON", "London, Canada"),
        ("paris texas", "Paris, TX"),
        ("Saint Louis", "St. Louis, MO"),
        ("München, Deutschland", "Munich, Germany"),
        ("Москва", "Moscow, Russia"),
        ("29.76,-95.37", "29.76, -95.37"),
        ("29.76N 95.37W", "29.76, -95.37"),
        ("(10, -283)", "10, 77"),
    ],
)
def test_places_are_found_as_people_type_them(typed, name):
    assert find_place(typed).name == name


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("91,0", "Latitude 91"),
        ("Huston", "Did you mean 'Houston'"),
        ("Paris, Peru", "Paris, France"),
        ((1, 2, 3), "pair"),
        ((math.nan, 0), "Latitude"),
        ("", "No place"),
    ],
)
def test_a_bad_place_gets_its_cause(typed, message):
    with pytest.raises(InputError, match=message):
        find_place(typed)


def test_a_place_name_leads_back_to_the_same_town():
    towns = gazetteer()
    for row in range(0, 5000, 37):
        assert find_place(towns.place(row).name) == towns.place(row)


@given(positions, positions)
def test_distance_equals_geopy(a, b):
    assert miles_between(unit_vectors(*a), unit_vectors(*b)) == pytest.approx(
        great_circle(a, b).miles, abs=1e-3
    )


def test_weights_follow_the_worked_examples():
    miles = np.array([0, 50, 100, 200, 12_000])
    assert zone_weights(miles, Settings())[:4] == pytest.approx([1, 1, 1 / 4, 1 / 16])
    falling = zone_weights(miles, Settings(decay="exponential"))
    assert falling == pytest.approx([1, 1, math.exp(-2), math.exp(-6), 1e-9], rel=1e-9, abs=0)


@pytest.mark.parametrize(
    "bad", [{"band": 0}, {"band": math.nan}, {"alpha": -1}, {"shrink": math.inf}, {"decay": "linear"}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(InputError, match=f"(?i){next(iter(bad))}"):
        Settings(**bad)


@given(positions, st.floats(0.1, 500))
def test_snapping_moves_no_point_beyond_its_tolerance(position, miles):
    point = unit_vectors(*position)[:, None]
    assert miles_between(snap_to_grid(point, miles)[1], point) <= miles


def test_the_densest_places_do_not_overlap_and_span_the_date_line():
    spots = (
        [(29.76, -95.37)] * 30
        + [(29.3, -94.8)] * 25
        + [(0, 179.95)] * 12
        + [(0, -179.95)] * 12
        + [(51.5, -0.1)] * 19
    )
    places = densest_places(unit_vectors(*np.transpose(spots)), 50, 9, min_users=20)
    assert [place.name for place in places[:1]] == ["Houston, TX"]
    assert [round(abs(place.lon)) for place in places[1:]] == [180]


@pytest.mark.parametrize(("degrees_across", "band"), [(10, 50), (0.15, 2), (0, 50)])
def test_the_band_narrows_only_where_that_sets_places_apart(degrees_across, band):
    lat, lon = np.random.default_rng(0).random((2, 500)) * degrees_across
    assert telling_band(unit_vectors(lat + 10, lon - 30), 50) == band


def test_map_dots_count_everyone_and_show_no_home():
    lat, lon = np.random.default_rng(0).uniform((25, -120), (48, -70), (3000, 2)).T
    dots = Density(unit_vectors(lat, lon)).dots(find_place("Houston"), Settings())
    assert dots["users"].sum() == 3000
    assert not np.isclose(dots["lat"].to_numpy()[:, None], lat, atol=1e-7, rtol=0).any()
    assert dots["weight"].max() == 1
