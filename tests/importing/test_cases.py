"""Small invented files, each of a kind that was once refused or misread."""

from pathlib import Path

import pytest
from profiles import line, notes, positions, profiles

import lsprof
from lsprof import InputError
from lsprof.importing.options import OWN_FILE, Allowance
from lsprof.importing.previews import preview

CASES = Path(__file__).parent / "cases"


def load(name, **options):
    return lsprof.load(CASES / name, **options)


def homes(corpus):
    """In the file's order, "country/state", with "@latitude" to the degree if there is a point."""
    users = corpus.users.sort_values("user", key=lambda ids: ids.str.lstrip("u").astype(int))
    return [
        f"{user.country}/{user.state}".rstrip("/") + ("" if user.lat != user.lat else f"@{user.lat:.0f}")
        for user in users.itertuples()
    ]


HOMES = {
    "country_or_state_as_town.csv": "IN,US,IE,EG,BD,CL,US/Florida,"
    "US/Colorado,US/Missouri,US/Maine,DE,DE/Berlin@53",
    "country_only.csv": "IN,DE,US,IE,EG",
    "small_towns.csv": "US/Wisconsin@45,US/Virginia@37,US/Illinois@40,US/Illinois@40,US/Ohio@41,"
    "US/West Virginia@39,US/North Carolina@35,US/Wisconsin@43,IN/Goa,ES/Castile and León@41,US/California@34",
    "state_code_is_country_code.csv": "US/Tennessee@36,US/California@37,US/Texas@30,US/Colorado@40,"
    "US/Massachusetts@42,US/Washington@48,US/Tennessee@36,US/California@39,US/Indiana@39,US/Delaware@39,"
    "US/North Carolina@36",
    "numeric_country_code.csv": "IN/Delhi@29,IN/Delhi@29,IN/Uttar Pradesh@29,LK/Western Province@7,"
    "IN/Uttar Pradesh@29",
    "na_region.csv": "FR/Île-de-France@49,DE/Berlin@53,US/Texas@30,GB/England@52,FR/Auvergne-Rhône-Alpes@46",
    "job_locations.csv": "IN/Karnataka@13,IN/Telangana@17,IN/Delhi@29,IN/Maharashtra@19,IN/Maharashtra@19,"
    "IN/Maharashtra@19,US/Massachusetts@42,US/California@38,US/New York@41,US/Texas@30,US/Texas@30,"
    "US/Texas@30,IN/Karnataka@13",
}


@pytest.mark.parametrize("name", HOMES)
def test_places_named_in_text(name):
    assert homes(load(name)) == HOMES[name].split(",")


def test_a_country_column_may_be_named():
    assert homes(load("country_only.csv", tag_column="LanguageWorkedWith", place_column="Country")) == [
        *("IN", "DE", "US", "IE", "EG")
    ]


def test_a_town_replaces_a_single_zero_coordinate_unless_that_is_in_the_town(read):
    assert positions(load("numeric_country_code.csv"))["5"] == pytest.approx((28.58, 77.33), abs=0.05)
    corpus = read("id,tags,city,lat,lon\n1,a,London,51.48,0\n2,a,,0,32.5\n")
    assert positions(corpus) == {"1": (51.48, 0), "2": (0, 32.5)}


def test_postal_codes_are_named_as_the_cause():
    with pytest.raises(InputError, match="postal codes are not looked up"):
        load("zip_only.csv", place_column="zip")


CAPITALS = [(48.85, 2.35), (52.52, 13.4), (51.5, -0.12)]
POINTS = {
    "position_as_dict.csv": [(38.73, -109.52), (40.31, -105.65), (37.2, -112.98)],
    "user_location.csv": [(30.27, -97.74), (53.8, -1.55)],
    "east_first.csv": [(52.52, 13.405), (48.85, 2.35), (40.42, -3.7), (41.9, 12.5)],
    "dms_spaces.csv": [
        *(
            (52.067, -0.633),
            (51.507, -0.128),
            (53.481, -2.241),
            (55.953, -3.189),
            (51.45, -2.58),
            (52.48, -1.903),
        )
    ],
    "polygons.geojson": [(55.95, -3.19), (55.96, -3.18), (55.9401, -3.2001)],
    "geoarrow.parquet": CAPITALS,
    "postgis_hex.csv": CAPITALS,
    "places.kml": [(55.95, -3.19)],
    "overpass.json": [(55.95, -3.19), (55.96, -3.18), (55.94, -3.2), (55.95, -3.21)],
}


@pytest.mark.parametrize("name", POINTS)
def test_coordinates_and_shapes(name):
    assert list(positions(load(name)).values()) == [pytest.approx(at, abs=0.005) for at in POINTS[name]]


def test_an_ambiguous_hemisphere_is_dropped_with_its_cause():
    assert line(load("dms_spaces.csv"), "users", "east (Ost) or west").count == 1


TAGS = {
    "one_hot.csv": ["eggs honey", "cheese eggs", "cheese honey"],
    "hashtags_spaces.csv": ["food paris wine", "food wine", "art paris", "art food"],
    "flickr_spaces.csv": ["food paris wine", "food wine", "art paris", "art food", "art"],
    "se_angle_tags.csv": ["pandas python", "numpy python", "pandas"],
    "osm_separators.csv": [
        *("pasta pizza", "pizza", "pasta", "italian", "italian pasta pizza", "italian pizza"),
        *("burger pizza", "burger pizza"),
    ],
    "survey_na.csv": ["Python SQL", "R SQL"],
    "cuisine_style.csv": ["Sushi Thai", "Cafe"],
    "user_guid.csv": ["boat bridge river", "church"],
    "float_ids": ["a b", "b", "a"],
    "own_row_ids": ["solar", "solar wind", "gas oil"],
    "text_after_quote.csv": ["a b", "a b", "a c"],
    "places.kml": ["pasta pizza"],
    "overpass.json": ["cafe cake coffee", "pasta pizza restaurant", "pizza restaurant", "pasta restaurant"],
}


@pytest.mark.parametrize("name", TAGS)
def test_each_users_tags(name):
    assert list(map(sorted, profiles(load(name)).values())) == [tags.split() for tags in TAGS[name]]


def test_ticked_columns_may_be_named():
    assert load("one_hot.csv", tag_column=["honey", "cheese", "eggs"]).summary()["labels"] == 6
    assert profiles(load("one_hot.csv", tag_column="honey")) == {"1": {"honey": 1}, "3": {"honey": 1}}


def test_the_report_says_that_na_was_a_blank():
    assert "3 cells of 'Skills' that hold just 'NA' as blank" in notes(load("survey_na.csv"))


def test_naming_the_columns_that_were_found_keeps_the_join():
    found = preview(CASES / "own_row_ids", {}, OWN_FILE).columns
    corpus = load("own_row_ids", user_column=found["user"][0], tag_column=found["tag"])
    assert profiles(corpus)["3"] == {"oil": 1, "gas": 1}


def test_a_workbook_with_a_far_formatted_cell_takes_no_room():
    assert len(load("formatted_empty_cells.xlsx", allowance=Allowance(0.001, 1000, "")).users) == 200
