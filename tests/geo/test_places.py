import math

import numpy as np
import pandas as pd
import pytest
from geopy.distance import great_circle
from hypothesis import given
from hypothesis import strategies as st

from lsprof import InputError, Place, Settings, find_place
from lsprof.geo import Density, Positions, dense_places, home_of, nearest_place, suggest_band
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.grid import snap_to_grid
from lsprof.geo.zone import zone_weights
from lsprof.units import parse_distance, say_distance

positions = st.tuples(st.floats(-90, 90), st.floats(-180, 180))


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
    places = dense_places(Positions(pd.DataFrame(spots, columns=["lat", "lon"])), 50, 9, min_users=20)
    assert [place.name for place in places[:1]] == ["Houston, TX"]
    assert [round(abs(place.lon)) for place in places[1:]] == [180]


@pytest.mark.parametrize(("degrees_across", "band"), [(10, 50), (0.15, 2), (0, 50)])
def test_the_band_narrows_only_where_that_sets_places_apart(degrees_across, band):
    lat, lon = np.random.default_rng(0).random((2, 500)) * degrees_across
    assert suggest_band(unit_vectors(lat + 10, lon - 30), 50) == band


def test_map_dots_count_everyone_and_show_no_home():
    lat, lon = np.random.default_rng(0).uniform((25, -120), (48, -70), (3000, 2)).T
    dots = Density(unit_vectors(lat, lon)).dots(find_place("Houston"), Settings())
    assert dots["users"].sum() == 3000
    assert not np.isclose(dots["lat"].to_numpy()[:, None], lat, atol=1e-7, rtol=0).any()
    assert dots["weight"].max() == 1


def test_map_dots_weigh_an_area_and_leave_out_users_with_no_point():
    users = pd.DataFrame({"lat": [30.3, 48.9, np.nan], "lon": [-97.7, 2.3, np.nan]})
    corpus = Positions(users)
    dots = Density(corpus.points).dots(find_place("Texas"), Settings(), corpus).sort_values("lon")
    assert dots["users"].tolist() == [1, 1]
    assert dots["weight"].tolist() == pytest.approx(corpus.weights(find_place("Texas"), Settings())[:2])


def crowd(name, lat, lon, count=30, spread=0.03, column="place"):
    offsets = np.random.default_rng(count).normal(0, spread, (2, count))
    return pd.DataFrame({column: name, "lat": lat + offsets[0], "lon": lon + offsets[1]})


def located(*tables):
    return Positions(pd.concat(tables, ignore_index=True))


def test_dense_places_take_the_names_that_the_file_gives_them():
    corpus = located(
        crowd("Hong Kong", 22.33, 114.17, 50), crowd("Maui", 20.8, -156.4, 40), crowd("", 29.76, -95.37, 30)
    )
    places = dense_places(corpus, 50, 5)
    assert [place.name for place in places] == ["Hong Kong", "Maui", "Houston, TX"]
    assert [find_place(place.key, corpus) for place in places] == places


def test_the_dense_places_of_one_city_are_named_by_a_kept_column():
    barrios = [
        crowd("Palermo", -34.58, -58.43, 40, 0.004, "barrio"),
        crowd("Boca", -34.64, -58.36, 30, 0.004, "barrio"),
    ]
    corpus = located(*(each.assign(place="Buenos Aires") for each in barrios))
    assert [place.name for place in dense_places(corpus, 2, 5)] == ["Palermo", "Boca"]


def test_a_value_that_is_as_common_elsewhere_names_no_place():
    park = crowd(["Ground", "Ground", "Tree"] * 20, 40.78, -73.97, 60, 0.004)
    assert dense_places(located(park), 50, 1)[0].name == "New York City, NY"


def test_where_users_have_no_points_the_dense_places_are_their_countries():
    users = pd.DataFrame(
        {"lat": np.nan, "lon": np.nan, "country": ["IN"] * 3 + ["DE"] * 2 + ["EG"], "state": ""}
    )
    corpus = Positions(users)
    assert [place.name for place in dense_places(corpus, 50, 9, min_users=2)] == ["India", "Germany"]
    assert nearest_place(corpus, find_place("Paris"), Settings()).name == "Germany"
    assert suggest_band(corpus.points) == 50
    assert Density(corpus.points).dots(None, Settings()).empty


def test_a_user_is_at_their_own_point_under_the_name_of_their_own_place():
    users = pd.DataFrame(
        [
            ("Princeton, NJ, US", 40.3481, -74.6593, "US", "New Jersey"),
            ("Maui", 20.8123, -156.4123, "US", "Hawaii"),
            ("", np.nan, np.nan, "DE", "Bavaria"),
            ("", np.nan, np.nan, "", ""),
        ],
        columns=["place", "lat", "lon", "country", "state"],
    )
    homes = [home_of(Positions(users), row) for row in range(4)]
    assert homes[:2] == [Place("Princeton, NJ", 40.3481, -74.6593), Place("Maui", 20.8123, -156.4123)]
    assert homes[2:] == [find_place("Bavaria"), None]
    shown = [home_of(Positions(users), row, exact=False) for row in range(2)]
    assert shown == [find_place("Princeton, NJ"), Place("Maui", 20.8, -156.4)]


@pytest.mark.parametrize(
    ("typed", "miles", "said"),
    [("80km", 49.71, "80 km"), ("50 Miles", 50, "50 miles"), ("1mi", 1, "1 mile"), ("2.5", 2.5, "2.5 miles")],
)
def test_a_distance_is_said_as_it_was_written(typed, miles, said):
    distance, unit = parse_distance(typed)
    assert distance == pytest.approx(miles, abs=0.01)
    assert say_distance(distance, unit or "mi") == said


@pytest.mark.parametrize("typed", ["km", "80 m", "eighty", "1,5km", ""])
def test_what_is_no_distance_is_refused(typed):
    with pytest.raises(InputError, match="80km or 50mi"):
        parse_distance(typed)
