"""Compare and Tag map, without a browser."""

from urllib.parse import parse_qs

import pandas as pd
import pytest
from page_driver import deck, figure, open_page, run, sentences, view_of

import lsprof

MENUS = {"Norte": (60, 20, 20), "Sur": (20, 40, 40), "Este": (20, 40, 40), "Isla": (2, 3, 5)}


@pytest.fixture(scope="module")
def barrios():
    """One city's restaurants, with one cuisine each."""
    rows = []
    for number, (barrio, counts) in enumerate(MENUS.items()):
        tags = [
            tag for tag, count in zip(("taco", "pizza", "sushi"), counts, strict=True) for _ in range(count)
        ]
        for row, tag in enumerate(tags):
            rows.append((tag, barrio, -34.6 + row % 10 / 300, -58.5 + number / 25 + row // 10 / 300))
    return lsprof.load(pd.DataFrame(rows, columns=["tag", "barrio", "lat", "lon"]))


def test_compare_leads_with_what_is_typical_and_keeps_going_past_an_empty_place(demo):
    app = open_page(demo, "compare", "at=Houston&at=0,-140&at=San+Francisco")
    result = lsprof.compare(demo, ["Houston", "San Francisco"])
    assert sentences(app, "lead") == [result.typical.headline] and result.headline in sentences(app)
    assert sentences(app, "notice")[0].startswith("No user is within 50 miles of 0, -140")
    assert len(view_of(app).at) == 3
    assert not {"tag_a", "count_b", "q_value"} & {name for table in app.dataframe for name in table.value}


def test_compare_by_a_column_has_a_heat_map_a_named_map_and_the_reason_for_no_pairs(barrios):
    app = open_page(barrios, "compare", "by=Barrio")
    assert figure(app, "typical")["data"][0]["type"] == "heatmap"
    assert {row["name"] for row in deck(app)["layers"]["places-areas"]["data"]} == set(MENUS)
    assert any("just one tag" in sentence for sentence in sentences(app))
    app = run(app.selectbox(key="widget-by").select(""))
    assert view_of(app).by is None and figure(app, "typical")["data"][0]["type"] == "scatter"


def test_the_tag_map_shows_a_thin_area_as_thin_and_describes_the_selected_one(barrios):
    app = open_page(barrios, "tag-map", "tag=taco&by=barrio&at=barrio=Sur")
    areas = {
        shape["properties"]["label"].split(":")[0]: shape for shape in deck(app)["layers"]["places"]["data"]
    }
    opacity = {name: shape["properties"]["fill"][3] for name, shape in areas.items()}
    assert opacity["Isla"] < opacity["Sur"] == opacity["Norte"]
    assert any(sentence.startswith("Sur: 20 of 100 users with taco") for sentence in sentences(app))
    links = {link.proto.label: link.proto.query_string for link in app.get("page_link")}
    assert parse_qs(links["Explore this place"])["at"] == [areas["Sur"]["properties"]["at"]]


def test_a_city_opens_on_its_areas_and_has_cells_too(barrios):
    app = open_page(barrios, "tag-map", "tag=taco")
    assert "Where taco is common, by barrio" in sentences(app, "heading")
    app = run(app.button_group(key="widget-show").set_value("cells"))
    assert "Where taco is common" in sentences(app, "heading")
    assert len(deck(app)["layers"]["cells"]["data"]) == len(lsprof.tag_shares(barrios, "taco").cells)


@pytest.mark.parametrize("path", ["compare", "tag-map"])
def test_a_corpus_with_no_points_has_both_pages(path):
    tags = ["python;sql", "python;go", "rust;go", "sql;r;go"]
    rows = [
        (tags[row % (2 + number)], country)
        for number, country in enumerate(["India", "Peru", "Kenya"])
        for row in range(60)
    ]
    app = open_page(lsprof.load(pd.DataFrame(rows, columns=["tags", "country"])), path)
    assert not sentences(app, "notice") and deck(app)["layers"]["places"]["data"]
