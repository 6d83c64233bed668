import os
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from dashboard_driver import bar_lengths, chart_text, choose, click_map, map_pixel, running, settle, visit
from PIL import Image
from playwright.sync_api import expect

import lsprof

pytestmark = pytest.mark.browser


def parameters(page):
    return parse_qs(urlsplit(page.url).query)


def shown(page):
    return chart_text(page, "tree"), bar_lengths(page, "similarity"), bar_lengths(page, "predictions")


def wait_for(page, words):
    page.get_by_text(words).first.wait_for()
    settle(page)


def test_a_name_on_the_map_is_its_city_and_any_other_spot_is_itself(page, address, demo):
    views = [shown(visit(page, f"{address}/?tree=outline"))]
    assert "oilfrom energy" in chart_text(page, "predictions")
    x, y = map_pixel(page, 29.95, -90.08)
    # The end of the name is some 50 miles from its dot.
    for spot, heading in (((x + 25, y - 10), "New Orleans"), (map_pixel(page, 27.2, -92.9), "27.")):
        click_map(page, *spot)
        wait_for(page, f"The tree of tags: {heading}")
        views.append(shown(page))
        clicked = lsprof.find_place(parameters(page)["at"][0])
        assert views[-1][1][0] == pytest.approx(lsprof.Locale(demo, clicked).similarity("energy", "oil"))
        assert all(now != before for now, before in zip(views[-1], views[-2], strict=True))
    assert (clicked.lat, clicked.lon) == pytest.approx((27.2, -92.9), abs=0.05)

    page.go_back()
    wait_for(page, "The tree of tags: New Orleans")
    assert shown(page) == views[1]


def test_zooming_and_dragging_keep_the_place_and_the_scale_bar_is_true(page, address):
    visit(page, f"{address}/?at=Houston&units=km")
    x, y = map_pixel(page, 29, -95)
    before, bar = page.url, page.locator(".lsprof-scale")
    label = bar.inner_text()
    page.get_by_role("button", name="Zoom in").click()
    expect(bar).not_to_have_text(label)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y, steps=2)
    page.mouse.up()
    settle(page)
    assert page.url == before
    lat, kilometres = 29.76, float(bar.inner_text().removesuffix(" km"))
    across = map_pixel(page, lat, -94)[0] - map_pixel(page, lat, -95)[0]
    assert kilometres / bar.bounding_box()["width"] * across == pytest.approx(96.5, rel=0.03)


def test_typing_suggests_any_place_and_enter_takes_the_very_tag(page, address, demo):
    visit(page, address).locator(".st-key-widget-at input").fill("Bavar")
    page.get_by_role("option", name="Bavaria").first.click()
    wait_for(page, "The tree of tags: Bavaria")
    choose(page, "at", "portland, me")
    wait_for(page, "The tree of tags: Portland, ME")

    # A tag that is the start of a commoner one, which the box therefore offers first.
    users = dict(zip(demo.tags.names, demo.users_per_tag, strict=True))
    short = next(a for a in users for b in users if b.startswith(a) and users[b] > users[a] and a != "oil")
    choose(page, "partners", short)
    page.wait_for_url(lambda _: "with" in parameters(page))
    assert parameters(page)["with"] == ["oil", "green", short]


def test_the_download_is_the_tree_and_pictures_carry_their_captions(page, address, demo):
    # Every string that is drawn on a canvas is noted.
    page.add_init_script(
        """const pen = CanvasRenderingContext2D.prototype, fillText = pen.fillText;
        window.drawn = [];
        pen.fillText = function (...given) { drawn.push(given[0]); fillText.apply(this, given); };"""
    )
    visit(page, f"{address}/?at=Houston")
    map_pixel(page, 29, -95)
    cameras = {
        "What goes with energy": page.locator(".st-key-chart-similarity .modebar-btn"),
        "Where the users are": page.get_by_role("button", name="Picture"),
    }
    for title, camera in cameras.items():
        page.evaluate("drawn.length = 0")
        with page.expect_download() as download:
            camera.press("Enter")
        words = " ".join(page.evaluate("drawn"))
        for part in (title, "Houston, TX", "(within 50 miles)", "San Francisco", "demo (simulated)"):
            assert part in words
        assert download.value.suggested_filename.startswith("simulated-")
        colours = {colour[:3] for _, colour in Image.open(download.value.path()).getcolors(2**24)}
        assert (0x00, 0x72, 0xB2) in colours
    assert (0xD9, 0xE6, 0xEE) in colours and "Natural Earth" in words  # the sea

    page.locator(".st-key-table-tree button").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.suggested_filename == "simulated-tree.csv"
    tree = lsprof.Locale(demo, "Houston").folksonomy().to_frame()
    downloaded = pd.read_csv(download.value.path())
    pd.testing.assert_frame_equal(downloaded, tree.replace("", None), check_dtype=False)


def test_streamlit_run_takes_map_clicks_too(page):
    script = Path(__file__).parents[2] / "dashboard" / "app.py"
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        script,
        "--server.port={port}",
        "--server.headless=true",
    ]
    with running(command=command, env=os.environ) as (address, _):
        click_map(page, *map_pixel(visit(page, address), 29.95, -90.08))
        wait_for(page, "The tree of tags: New Orleans")
