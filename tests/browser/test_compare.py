import re
from urllib.parse import parse_qs, urlsplit

import pandas as pd
from corpora import load_all, two_clubs
from dashboard_driver import chart_text, choose, click_map, map_pixel, settle, visit
from playwright.sync_api import expect

import lsprof
from lsprof.contrast import wording

CITIES = ["Houston", "San Francisco"]


def query(page):
    return parse_qs(urlsplit(page.url).query)


def test_a_row_drives_the_page_and_its_url_restores_it(page, address, demo):
    result = lsprof.compare(demo, CITIES)
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, f"{address}/compare?tree=outline")
    expect(page.locator(".lsprof-lead")).to_have_text(result.typical.headline)
    assert "oil" in chart_text(page, "tree-0") and "green" in chart_text(page, "tree-1")

    row = result.differences.query("tag_a == 'rockets' and tag_b == 'nba'").index[0]
    table = page.locator(".st-key-differences canvas").first
    table.evaluate("canvas => canvas.scrollIntoView({block: 'center'})")
    box = table.bounding_box()
    page.mouse.click(box["x"] + 70, box["y"] + 35 + 28 * (row + 0.5), delay=100)
    expect(page.get_by_text("How many have nba, with and without rockets")).to_be_in_viewport(timeout=60_000)
    settle(page)
    trees = [chart_text(page, name) for name in ("tree-0", "tree-1", "similarity")]
    assert any(label.startswith("nba") for label in trees[0])
    assert any(label.startswith("space") for label in trees[1])

    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    expected = wording.pairs_table(result.differences)
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), expected, check_dtype=False)

    other = page.context.new_page()
    other.set_viewport_size(page.viewport_size)
    visit(other, page.url)
    assert [chart_text(other, name) for name in ("tree-0", "tree-1", "similarity")] == trees


def test_a_tag_can_be_chosen_and_its_pairs_kept_alone(page, address, demo):
    visit(page, f"{address}/no/such/page").get_by_role("link", name="Compare").click()
    page.get_by_text("Pairs that differ").wait_for()
    settle(page)
    choose(page, "tag", "rockets")
    page.get_by_text("What goes with rockets").wait_for()
    settle(page)
    page.get_by_text("Only the tag chosen below").click()
    page.get_by_text(lsprof.compare(demo, CITIES).about("rockets").summary).wait_for()
    assert query(page)["tag"] == ["rockets"]


def test_places_are_added_by_a_click_and_by_search(page, address):
    visit(page, f"{address}/compare?at=Houston&at=San+Francisco&list=parents")
    expect(page.get_by_text(re.compile("the trees agree on .* shuffled"))).to_be_visible()
    click_map(page, *map_pixel(page, 39.74, -104.98))
    expect(page.get_by_text("The tree: Denver, CO")).to_be_visible(timeout=60_000)
    settle(page)
    choose(page, "at", "0, -140")
    expect(page.get_by_text("No user is within 50 miles of 0, -140")).to_be_visible(timeout=60_000)
    expect(page.get_by_text("The tree: Denver, CO")).to_be_visible()


def test_the_tag_map_restores_from_its_url_and_a_click_opens_explore(page, address):
    visit(page, f"{address}/tag-map")
    assert {"oil", "green", "no clear winner"} <= set(chart_text(page, "legend"))
    visit(page, f"{address}/tag-map?tag=rockets&with=space&with=nba&pair=nba&at=Houston&alpha=3")
    expect(page.get_by_text("Where rockets goes with nba")).to_be_visible()
    assert "as globally" in chart_text(page, "legend")

    left = page.url
    click_map(page, *map_pixel(page, 29.9, -95.5))
    expect(page.get_by_text(re.compile("The tree of tags: .*Houston"))).to_be_visible(timeout=60_000)
    assert (query(page)["tag"], query(page)["alpha"]) == (["rockets"], ["3"])
    page.go_back()
    expect(page.get_by_text("Where rockets goes with nba")).to_be_visible(timeout=60_000)
    assert page.url == left


def test_a_click_selects_an_area(page, address):
    visit(page, f"{address}/tag-map?tag=oil&by=country&at=France")
    click_map(page, *map_pixel(page, 40, -100))
    selected = page.locator(".lsprof-plain").filter(has_text=re.compile("^United States: .* users with oil"))
    expect(selected).to_be_visible(timeout=60_000)


def test_the_report_opens_offline_and_keeps_tags_as_text(page):
    clubs, nasty = two_clubs(users=300), '</script><img src=x onerror="document.title=1">'
    cells = clubs.counts.tocoo()
    labels = clubs.users.iloc[cells.row].assign(tag=[clubs.tags[column] for column in cells.col])
    # The nasty tag goes with one club in Houston, and with the other in San Francisco.
    extra = labels[labels["tag"] == labels["lat"].map(lambda lat: "a0" if lat < 30 else "b0")]
    result = lsprof.compare(load_all(pd.concat([labels, extra.assign(tag=nasty)])), CITIES)
    page.context.set_offline(True)
    page.set_content(lsprof.charts.comparison_report(result))
    expect(page.locator(".js-plotly-plot")).to_have_count(6)
    assert nasty in page.locator("p.lead").last.inner_text() and page.locator("img").count() == 0
    assert page.title().startswith("Houston, TX against San Francisco, CA")
