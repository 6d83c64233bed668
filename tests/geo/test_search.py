import math
import pickle

import numpy as np
import pandas as pd
import pytest

from lsprof import InputError, Place, Settings, find_place
from lsprof.geo import Positions, gazetteer, named_place, regions_by, suggest_names, town_place
from lsprof.geo.areas import ColumnValue, Division
from lsprof.geo.divisions import divisions
from lsprof.geo.reference import division_region


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("nyc", "New York City, NY"),
        ("New York", "New York City, NY"),
        ("Berlin", "Berlin, Germany"),
        ("Portland", "Portland, OR"),
        ("Portland, ME", "Portland, ME"),
        ("sao paulo", "São Paulo, Brazil"),
        ("London", "London, United Kingdom"),
        ("London, ON", "London, Canada"),
        ("paris texas", "Paris, TX"),
        ("Saint Louis", "St. Louis, MO"),
        ("München, Deutschland", "Munich, Germany"),
        ("Москва", "Moscow, Russia"),
        ("Washington D.C.", "Washington, DC"),
        ("Algoma, WI", "Algoma, WI"),
        ("29.76,-95.37", "29.76, -95.37"),
        ("29.76N 95.37W", "29.76, -95.37"),
        ("+29.76, +95.37", "29.76, 95.37"),
        ("(10, -283)", "10, 77"),
        ("Camp:10,77", "Camp"),
    ],
)
def test_towns_and_points_are_found_as_people_type_them(typed, name):
    place = find_place(typed)
    assert (type(place), place.name) == (Place, name)
    assert find_place(place.key) == place


@pytest.mark.parametrize(
    ("typed", "country", "state"),
    [
        ("Germany", "DE", ""),
        ("deutschland", "DE", ""),
        ("DEU", "DE", ""),
        ("UK", "GB", ""),
        ("U.S.A.", "US", ""),
        ("Texas", "US", "Texas"),
        ("TX", "US", "Texas"),
        ("US-TX", "US", "Texas"),
        ("Florida", "US", "Florida"),
        ("Washington", "US", "Washington"),
        ("New York State", "US", "New York"),
        ("Georgia, USA", "US", "Georgia"),
        ("Bayern", "DE", "Bavaria"),
        ("Cataluña", "ES", "Catalonia"),
        ("NSW", "AU", "New South Wales"),
        ("Scotland", "GB", "Scotland"),
        ("state=Berlin", "DE", "Berlin"),
        ("country=Singapore", "SG", ""),
    ],
)
def test_countries_and_states_are_found_by_name_code_or_short_form(typed, country, state):
    assert find_place(typed) == Division("", country, state)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("91,0", "Latitude 91"),
        ("Huston", "Did you mean 'Houston'"),
        ("Germny", "Did you mean 'Germany'"),
        ("Paris, Peru", "Paris, France"),
        ("Norway+Swedn", "'Swedn'.*Did you mean 'Sweden'"),
        ("Atlantis", "add its state or country.*Atlantis, FL"),
        ("North Texas", "No place"),
        ("Ward 12", "No place"),
        ("N", "No place"),
        ("Norway+", "No place ''"),
        ("state=Atlantis", "No state"),
        ("barrio=Palermo", "kept the column 'barrio'"),
        ("a+" * 400, "at most"),
        ((1, 2, 3), "pair"),
        ((math.nan, 0), "Latitude"),
        ("", "No place"),
    ],
)
def test_a_bad_place_gets_its_cause(typed, message):
    with pytest.raises(InputError, match=message):
        find_place(typed)


def test_every_key_leads_back_to_its_region():
    towns = [town_place(row) for row in range(0, len(gazetteer()), 331)]
    areas = [division_region(row) for row in range(0, len(divisions().name), 7)]
    unions = [find_place(text) for text in ("New York+Georgia+Ohio", "Twin:Dallas+Fort Worth", "A:1,2+B:3,4")]
    for region in [*towns, *areas, *unions, Place("Home", 1 / 3, 2 / 3), named_place((29.7, -95.4))]:
        found = named_place(region.key)
        assert found == region == pickle.loads(pickle.dumps(region)), region.key
        assert hash(found) == hash(region)


def test_the_parts_of_a_union_settle_one_another():
    south = find_place("South:Texas + Georgia + LA + New York")
    assert south.name == "South"
    assert [part.state for part in south.parts] == ["Texas", "Georgia", "Louisiana", "New York"]
    assert [part.country for part in find_place("Georgia+Armenia+AZ").parts] == ["GE", "AM", "AZ"]
    assert [type(part) for part in find_place("Berlin+Hamburg").parts] == [Place, Place]
    assert find_place("Norway+Sweden").name == "Norway + Sweden"


def users_at(lat, lon, count=30, **columns):
    return Positions(pd.DataFrame({"lat": [lat] * count, "lon": lon, **columns}))


@pytest.mark.parametrize(
    ("typed", "lat", "lon", "name"),
    [
        ("Georgia", 33.75, -84.39, "Georgia, United States"),
        ("Georgia", 41.69, 44.83, "Georgia"),
        ("Portland", 43.66, -70.26, "Portland, ME"),
        ("Cambridge", 42.37, -71.11, "Cambridge, MA"),
        ("CA", 43.7, -79.4, "Canada"),
    ],
)
def test_of_namesakes_the_one_with_the_users_is_taken_and_a_note_says_so(typed, lat, lon, name):
    place = find_place(typed, users_at(lat, lon))
    assert place.name == name
    assert f"Took {typed!r} as" in place.note and name in place.note


def test_a_full_name_or_a_us_state_is_not_moved_by_the_users():
    assert find_place("Portland, OR", users_at(43.66, -70.26)).name == "Portland, OR"
    assert find_place("Florida", users_at(21.53, -78.23)) == Division("", "US", "Florida")  # Florida, Cuba
    assert find_place("Houston", users_at(0, 0)).note == ""


def test_the_corpus_s_own_names_come_first():
    corpus = users_at(-34.58, -58.43, 4, Barrio=["Palermo", "Palermo", "PALÉRMO ", "Núñez"])
    palermo = ColumnValue("Palermo", "Barrio", "Palermo")
    assert find_place("palermo", corpus) == find_place("barrio = Palermo", corpus) == palermo
    assert palermo.members(corpus, Settings()).tolist() == [True, True, True, False]
    assert find_place("nunez", corpus).name == "Núñez"
    assert find_place("Palermo, Italy", corpus) == find_place("Palermo")
    with pytest.raises(InputError, match="Did you mean 'Palermo'"):
        find_place("barrio=Palerm", corpus)
    with pytest.raises(InputError, match=r"no column 'comuna'.*Barrio.*keep_column"):
        find_place("comuna=14", corpus)


def test_a_value_may_hold_the_signs_that_make_unions():
    corpus = users_at(0, 0, 4, kind=["C++", "C", "a:b", "x=y"])
    for region in regions_by(corpus, "kind"):
        assert find_place(region.key, corpus) == find_place(region.name, corpus) == region
    assert find_place("kind=C+kind=a:b", corpus).members(corpus, Settings()).tolist() == [0, 1, 1, 0]


def test_the_place_column_names_only_what_the_gazetteer_would_put_elsewhere():
    names = ["Houston", "Maui", "Palermo", "Texas"]
    corpus = Positions(
        pd.DataFrame({"place": names, "lat": [29.8, 20.8, -34.6, 31], "lon": [-95.4, -156, -58.4, -99]})
    )
    assert [type(find_place(name, corpus)) for name in names] == [Place, ColumnValue, ColumnValue, Division]
    assert "not as Palermo, Italy" in find_place("Palermo", corpus).note


def test_regions_are_listed_largest_first_under_distinct_names():
    pairs = [("IN", "Punjab"), ("PK", "Punjab"), ("US", "Georgia"), ("US", "Georgia"), ("US", ""), ("", "")]
    corpus = Positions(pd.DataFrame(pairs, columns=["country", "state"]).assign(lat=np.nan, lon=np.nan))
    assert [each.name for each in regions_by(corpus, "State")] == [
        "Georgia",
        "Punjab, India",
        "Punjab, Pakistan",
    ]
    assert [each.name for each in regions_by(corpus, "country")] == ["United States", "India", "Pakistan"]
    assert corpus.groupings() == ["country", "state"]
    with pytest.raises(InputError, match="no areas"):
        regions_by(corpus, "area")


def test_suggestions_start_with_the_corpus_s_own_names_and_can_all_be_found():
    corpus = users_at(-34.58, -58.43, 2, barrio=["Palermo", "Boca"])
    offered = suggest_names(corpus, 10, "pal")
    assert offered[0] == "Palermo" and {"Palestine", "Palermo, Italy"} <= set(offered)
    assert suggest_names(corpus, 3, "portland, m")[0] == "Portland, ME"
    assert suggest_names(corpus, 10)[:3] == ["Boca", "Palermo", "Argentina"]
    assert all(find_place(text, corpus) for text in offered + suggest_names(corpus, 20))
