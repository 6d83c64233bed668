import json

import pandas as pd
import pytest
from profiles import line, notes, positions

import lsprof
from lsprof import InputError

HOUSTON = (29.75, -95.5)
EUROPE = [(48.85, 2.35), (52.52, 13.4), (41.9, 12.5), (50.08, 14.42), (40.42, -3.7), (51.5, -0.12)]


def load(options=None, **columns):
    """A user a row, with ids from 1."""
    return lsprof.load(pd.DataFrame(columns).assign(tag="oil"), **(options or {}))


def test_a_position_in_one_cell():
    cells = [
        "29.75,-95.5",
        "(29.75, -95.5)",
        "[29.75, -95.5, 12]",
        "29.75 -95.5",
        "29,75; -95,5",
        "29,75, -95,5",
        "29.75° N, 95.5° W",
        "29°45'0\"N 95°30'0\"W",
        "POINT (-95.5 29.75)",
        "SRID=4326;Point(-95.5 29.75)",
        "1 Main St\nHouston\n(29.75, -95.5)",
        '{"type": "Point", "coordinates": [-95.5, 29.75]}',
        "{'longitude': '-95.5', 'latitude': '29.75'}",
    ]
    assert list(positions(load(location=cells)).values()) == [HOUSTON] * len(cells)


def test_coordinates_in_two_columns():
    lat = ["29,75", " 2.975e1 ", "29.75N", "N 29° 45'", "２９.７５", "29.75"]
    lon = ["-95,5", "−95.5", "95.5 W", "W 95° 30'", "95.5-", "(95.5)"]
    assert list(positions(load(Latitude=lat, lng=lon)).values()) == [HOUSTON] * 6


@pytest.mark.parametrize(
    "columns",
    [
        {"Lat/Long": ["29.75, -95.5"]},
        {"decimalLatitude": [29.75], "venue_long": [-95.5], "long description": ["open 24 hours"]},
        {"geometry": ["POLYGON ((1.5 2.5, 3.5 4.5))"], "geo_point_2d": ["29.75, -95.5"]},
        {"geometry": [{"type": "Point", "coordinates": [-95.5, 29.75]}], "lat": [None], "lon": [None]},
        {"geometry": [{"type": "Point", "coordinates": [6010303, 211336]}], "lat": [29.75], "lon": [-95.5]},
        {"y": [29.75], "x": [-95.5]},
    ],
    ids=lambda columns: " ".join(columns),
)
def test_the_position_is_found_among_decoys(columns):
    assert positions(load(**columns)) == {"1": HOUSTON}


def test_a_nested_object(read):
    records = [{"id": 1, "tags": ["oil"], "address": {"geo": {"lat": "29.75", "lng": -95.5}}}]
    assert positions(read(json.dumps(records), "a.json")) == {"1": HOUSTON}
    assert positions(lsprof.load(pd.DataFrame(records))) == {"1": HOUSTON}


def test_each_unusable_position_has_its_reason():
    cells = ["29.75,-95.5"] * 5 + ["0,0", "-95.5,29.75", "95,200", "about 29.75,-95.5", "nan,1", None]
    cells += ["POLYGON ((1 2, 3", '{"type": "LineString", "coordinates": []}']
    corpus = load(position=cells)
    reasons = {"0,0": 1, "swapped": 1, "out of range": 1, "not a readable point": 4, "no position given": 1}
    assert {words: line(corpus, "users", words).count for words in reasons} == reasons
    assert corpus.report.found["rows_with_position"] == 5


@pytest.mark.parametrize("points", [[HOUSTON], EUROPE], ids=["out of range", "in range but at sea"])
def test_swapped_columns_are_named_as_the_cause(points):
    lat, lon = zip(*points, strict=True)
    with pytest.raises(InputError, match=r"swapped.*lat_column='lon' and lon_column='lat'"):
        load(lat=lon, lon=lat)
    assert positions(load({"lat_column": "lon", "lon_column": "lat"}, lat=lon, lon=lat))["1"] == points[0]


def test_unlikely_positions_are_believed_once_their_columns_are_named():
    lat, lon = zip(*EUROPE, strict=True)
    assert positions(load({"lat_column": "lat", "lon_column": "lon"}, lat=lon, lon=lat))["1"] == (2.35, 48.85)


def test_a_bare_pair_is_read_in_the_order_that_fits():
    corpus = load(coordinates=[[lon, lat] for lat, lon in EUROPE])
    assert list(positions(corpus).values()) == EUROPE
    assert "longitude, then latitude" in notes(corpus)


def test_projected_coordinates_are_named_as_the_cause_unless_there_is_a_town():
    with pytest.raises(InputError, match="projected"):
        load(X=[6010303.1], Y=[2113361.9])
    assert positions(load(X=[6010303.1], Y=[2113361.9], city=["Houston"]))["1"][0] == pytest.approx(
        29.76, abs=0.1
    )


def latitudes(corpus):
    return {user: round(lat) for user, (lat, _) in positions(corpus).items()}


def test_towns_with_states_and_countries():
    corpus = load(
        city=["Portland", "portland", "SAO PAULO", "Paris, TX", "Nowhereville", "Springfield"],
        state=["ME", "Oregon", None, None, None, "VT"],
        country=["US", "USA", "Brazil", None, "US", "US"],
    )
    assert corpus.users["lat"].round().fillna(0).tolist() == [44, 46, -24, 34, 0, 43]
    assert line(corpus, "positions", "no such town").examples == ["Nowhereville, US → United States"]


def test_an_ambiguous_town_goes_to_the_dominant_country_then_to_the_larger_town():
    american = load(city=["Birmingham", "Houston", "Chicago", "Seattle"])
    assert latitudes(american)["1"] == 34
    assert (
        "Birmingham → Birmingham, Alabama, United States" in line(american, "positions", "ambiguous").examples
    )
    assert latitudes(load(city=["Birmingham", "Tokyo", "Chicago", "Nairobi"]))["1"] == 52


def test_coordinates_win_over_a_town_which_fills_in_for_them():
    corpus = load(city=["Tokyo", "Tokyo"], lat=[29.75, 0], lon=[-95.5, 0])
    assert latitudes(corpus) == {"1": 30, "2": 36}
    assert corpus.report.found["rows_with_position"] == 1
    assert line(corpus, "positions", "centre of their town").count == 1


def test_a_user_at_several_positions_gets_the_commonest_then_the_northernmost():
    corpus = load(user=list("aaaabb"), lat=[30, 30, 40, None, 30, 40], lon=[-95] * 6)
    assert latitudes(corpus) == {"a": 30, "b": 40}
    assert line(corpus, "positions", "several positions").examples == ["user a", "user b"]
    assert corpus.counts.sum() == 6


def test_piles_are_reported():
    corpus = load(lat=[39.76] * 12 + [30.1, 30.2], lon=[-98.5] * 14)
    assert line(corpus, "positions", "one exact point").examples == ["12 at 39.76, -98.5"]


def test_a_file_without_one_usable_position_says_why():
    with pytest.raises(InputError, match=r"not in the gazetteer.*'Nowhereville'"):
        load(city=["Nowhereville"])


def test_an_address_places_users_when_no_other_column_does():
    table = pd.DataFrame({"address": ["12 Main St, Austin, TX 78701"], "tags": ["a|b"]})
    assert lsprof.load(table).users.loc[0, "lat"] == pytest.approx(30.27, abs=0.05)


def test_blanks_and_numeric_codes_are_left_out_of_a_users_place():
    table = pd.DataFrame({"city": ["Makati"], "state": "NA", "country": "162", "lat": 14.56, "lon": 121.03})
    assert lsprof.load(table.assign(tags="a|b")).users.loc[0, "place"] == "Makati"
