import runpy
from pathlib import Path

import pandas as pd
import pytest

from lsprof.geo.divisions import divisions
from lsprof.importing import towns
from lsprof.importing.towns import locate_places, name_regions


def read(*texts, **columns):
    """What each row was taken for: a town, "in" an area, or its fault."""
    found = locate_places(pd.DataFrame({"town": texts or "", **columns}))
    return (
        found["fault"]
        .mask(found["fault"] == "", found["lat"].isna().map({True: "in ", False: ""}) + found["label"])
        .tolist()
    )


TOWNS = {
    "Bengaluru, Karnataka": ["Bangalore/Bengaluru", "Bengaluru, Karnataka, India", "Hybrid - Bangalore"],
    "Hyderabad, Telangana": ["Hyderabad/Secunderabad"],
    "Delhi, India": ["Delhi / NCR", "Delhi NCR"],
    "Mumbai": ["Mumbai (All Areas)", "Mumbai, Pune", "Mumbai, Delhi, Hyderabad/Secunderabad", "Bombay"],
    "Pune": ["Pune(Kharadi)", "Kharadi, Pune"],
    "Giza": ["Dokki, Giza, Egypt"],
    "Karachi": ["Clifton, Karachi"],
    "Boston, Massachusetts": ["Greater Boston Area", "Boston, Mass."],
    "San Francisco, California": ["San Francisco Bay Area", "US-CA-San Francisco", "SF"],
    "New York City": ["New York City Metropolitan Area", "US, NY, New York", "New York, NY 🗽", "NYC & LA"],
    "Washington, District": ["Washington, D.C.", "Washington D.C. Metro Area"],
    "Austin, Texas": [
        "Austin, TX 78701",
        "Austin, TX (Hybrid)",
        "Austin, Texas Area",
        "austin tx usa",
        "Remote in Austin, TX",
        "12 Main St, Austin, TX",
        "12 Main St Austin TX 78701",
        "Austin, TX; Denver, CO",
        "Austin, TX, Denver, CO",
    ],
    "Minneapolis": ["Greater Minneapolis-St. Paul Area"],
    "Farmville, Virginia": ["Farmville, VA"],
    "Dover, Ohio": ["Dover, OH"],
    "Delaware, Ohio": ["Delaware, Ohio"],
    "Salem, Virginia": ["salem virginia"],
    "West Hollywood, California": ["West Hollywood, USA"],
    "Salamanca, Castile": ["Salamanca, Spain"],
    "Maidstone": ["Maidstone, Kent"],
    "London, England": ["Greater London", "GB, LND, London", "London | Paris", "South London"],
    "Rome, Lazio": ["Roma"],
    "Milan, Lombardy": ["20121 Milano (MI)"],
    "Porto Alegre": ["Porto Alegre/RS"],
    "San Juan, Puerto Rico": ["San Juan, PR, USA"],
    "Tokyo": ["東京"],
    "Paradise, Nevada": ["Paradise, NV"],
}
AREAS = {
    "Goa, India": ["Goa"],
    "Missouri, United States": ["Missouri, USA"],
    "Texas, United States": ["TX", "Somewhere in Texas", "North Texas", "Nowhereville, TX"],
    "New York, United States": ["Smallville, New York", "Upstate NY"],
    "United States": ["USA", "Remote, US", "Home, USA", "Goodwill - LA", "Springfield, USA"],
    "England, United Kingdom": ["North West, England", "Yorkshire"],
    "India": ["India", "Hyderabad, Andhra Pradesh, India"],
    "South Korea": ["Korea, Republic of"],
}
FAULTS = {
    towns.NO_PLACE: [
        "Remote",
        "Hybrid",
        "Anywhere",
        "Unknown",
        "None",
        "N/A",
        "NA",
        "nan",
        "Other",
        "Home",
        "Online",
        "TBD",
        "Nationwide",
        "Various",
        "Planet Earth 🌍",
        "South America",
        "Paradise",
        "www.paris.fr",
        "-",
        "",
    ],
    towns.POSTAL_CODE: ["02139", "94103-1234", "SW1A 1AA", "1012 AB"],
    towns.NOT_FOUND: [
        "Nowhereville",
        "in your heart",
        "Fontaine-la-Rien",
        "Michael Jordan",
        "Algoma, Narnia Minor",
    ],
    towns.UNSETTLED: ["Valencia", "Hope", "Punjab", "Londonderry"],
    towns.CONTRADICTORY: ["Paris, Peru", "London, New York"],
}


def cases(table):
    return [(text, expected) for expected, texts in table.items() for text in texts]


@pytest.mark.parametrize(("text", "town"), cases(TOWNS))
def test_a_town_is_read_as_people_type_it(text, town):
    assert read(text)[0].startswith(town)


@pytest.mark.parametrize(("text", "area"), cases(AREAS))
def test_an_area_gets_no_invented_point(text, area):
    assert read(text) == [f"in {area}"]


@pytest.mark.parametrize(("text", "fault"), cases(FAULTS))
def test_what_is_nowhere_gets_its_true_cause(text, fault):
    assert read(text) == [fault]


@pytest.mark.parametrize("column", ["town", "country"])
def test_no_country_s_name_lands_outside_it(column):
    known = divisions()
    countries = {
        known.name[row]: known.country[row] for row in range(len(known.name)) if not known.state[row]
    }
    assert locate_places(pd.DataFrame({column: list(countries)}))["country"].tolist() == list(
        countries.values()
    )


@pytest.mark.parametrize(
    ("column", "form"),
    [("town", "{name}"), ("town", "{name}, USA"), ("state", "{name}"), ("state", "{code}")],
)
def test_no_us_state_s_name_lands_outside_it(column, form):
    states = {name: code for name, code in zip(divisions().name, divisions().postal, strict=True) if code}
    found = locate_places(
        pd.DataFrame({column: [form.format(name=name, code=code) for name, code in states.items()]})
    )
    assert (found["country"] == "US").all()
    assert found["state"].tolist() == list(states)


def test_the_rest_of_the_file_settles_a_code():
    doubtful = ["Carthage, TN", "Salem, IN", "Nowhereville, CA"]
    american = read(*doubtful, "Nashville, TN", "Fresno, CA", "Austin, TX", "Denver, CO", "Boston, MA")
    assert [label.split(", ")[-2] for label in american[:3]] == ["Tennessee", "Indiana", "in California"]
    abroad = read(*doubtful, "Sfax, TN", "Lyon, FR", "Pune, IN", "Calgary, CA", "Leeds, GB")
    assert [label.split(", ")[-1] for label in abroad[:3]] == ["Tunisia", "India", "in Canada"]


def test_a_village_abroad_is_not_taken_for_an_unknown_one_in_a_file_of_states():
    names, codes = (
        ["Nashville", "Fresno", "Austin", "Denver", "Boston", "Tofino"],
        ["TN", "CA", "TX", "CO", "MA", "CA"],
    )
    assert read(*names, state=codes)[-1] == "in California, United States"
    assert read(*map(", ".join, zip(names, codes, strict=True)))[-1] == towns.UNSETTLED


def test_a_town_that_is_only_in_the_state_is_found_in_a_file_of_country_codes():
    assert (
        "California"
        in read("Grass Valley, CA", "Sfax, TN", "Lyon, FR", "Pune, IN", "Leeds, GB", "Graz, AT")[0]
    )


def test_the_rest_of_the_file_settles_a_name():
    assert "Alabama" in read("Birmingham", "Houston", "Chicago", "Seattle")[0]
    assert "England" in read("Birmingham", "Tokyo", "Chicago", "Nairobi")[0]
    assert "Maine" in read("Portland", "Bangor, ME", "Lewiston, ME", "Saco, ME", "Biddeford", "Orono, ME")[0]


def test_a_town_is_never_taken_from_outside_the_state_or_country_of_its_row():
    rows = read(
        "Houston",
        "Paris",
        "Salem",
        "Carthage",
        state=["Vermont", "", "IN", "TN"],
        country=["", "Peru", "", ""],
    )
    assert rows[:2] == ["in Vermont, United States", "in Peru"]
    assert [row.split(", ")[1] for row in rows[2:]] == ["Indiana", "Tennessee"]


def test_an_empty_or_numeric_region_is_no_region_and_an_unknown_one_is_remarked():
    rows = pd.DataFrame(
        [("Paris", "NA", "France"), ("Lyon", "-", "France"), ("Noida", "", "1"), ("Leeds", "Zone Q", "UK")],
        columns=["town", "state", "country"],
    )
    found = locate_places(rows)
    assert found["country"].tolist() == ["FR", "FR", "IN", "GB"] and found["lat"].notna().all()
    assert found["remark"].tolist() == ["", "", "", towns.REGION_IGNORED]


def test_every_assumption_is_remarked():
    texts = ["Mumbai, Pune", "Nowhereville, Texas", "Springfield, USA", "Hyderabad", "Portland, ME", "Texas"]
    assert locate_places(pd.DataFrame({"town": texts}))["remark"].tolist() == [
        towns.FIRST_OF_SEVERAL, towns.AREA_OF_UNKNOWN_TOWN, towns.AREA_OF_NAMESAKES, towns.AMBIGUOUS, "", "",
    ]  # fmt: skip


def test_a_list_of_countries_is_remarked():
    found = locate_places(pd.DataFrame({"country": ["Poland, United States", "England, UK"]}))
    assert found[["country", "remark"]].to_numpy().tolist() == [["PL", towns.FIRST_OF_SEVERAL], ["GB", ""]]


def test_states_and_countries_get_their_codes_and_names():
    cells = pd.DataFrame(
        [("WA", "Australia"), ("WA", "US"), ("Bayern", ""), ("", "CA"), ("", "7")],
        columns=["state", "country"],
    )
    assert name_regions(cells).to_numpy().tolist() == [
        ["AU", "Western Australia"], ["US", "Washington"], ["DE", "Bavaria"], ["CA", ""], ["", ""],
    ]  # fmt: skip


def test_of_5000_towns_in_five_spellings_97_in_100_are_placed_and_under_1_in_200_wrongly():
    benchmark = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "places.py")
    fates = benchmark["read_towns"](benchmark["draws"]()["towns of 15,000 or more"])["fate"]
    assert (fates == "town").mean() >= 0.97
    assert (fates == "wrong").mean() < 0.005
