import os
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from dashboard_driver import bar_lengths, chart_text, choose, click_map, map_pixel, running, settle, visit

import lsprof
from lsprof.dashboard.views.explore import view_around

pytestmark = pytest.mark.browser

HOUSTON = lsprof.find_place("Houston")


def parameters(page):
    return {name: values[-1] for name, values in parse_qs(urlsplit(page.url).query).items()}


def shown(page):
    return chart_text(page, "tree"), bar_lengths(page, "similarity"), bar_lengths(page, "predictions")


def wait_for(page, words):
    page.get_by_text(words).first.wait_for()
    settle(page)


def test_two_map_clicks_change_the_tree_the_bars_and_the_predictions(page, address, demo):
    views = [shown(visit(page, address))]
    assert "oilfrom energy" in chart_text(page, "predictions")
    for lat, lon, heading in ((29.95, -90.08, "New Orleans"), (32.2, -100.9, "32.")):
        click_map(page, *map_pixel(page, view_around(HOUSTON, 50), lat, lon))
        wait_for(page, f"The tree of tags: {heading}")
        views.append(shown(page))
        clicked = lsprof.find_place(parameters(page)["at"])
        assert (clicked.lat, clicked.lon) == pytest.approx((lat, lon), abs=0.4)
        assert views[-1][1][0] == pytest.approx(lsprof.Locale(demo, clicked).similarity("energy", "oil"))
        assert all(now != before for now, before in zip(views[-1], views[-2], strict=True))

    page.go_back()
    wait_for(page, "The tree of tags: New Orleans")
    assert shown(page) == views[1]
    assert shown(visit(page, page.url)) == views[1]


def test_the_keyboard_reaches_a_place_and_a_tag_and_the_download_is_the_tree(page, address, demo):
    choose(visit(page, address), "at", "portland, me")
    wait_for(page, "The tree of tags: Portland, ME")
    choose(page, "tag", "rockets")
    wait_for(page, "What goes with rockets")
    tree = lsprof.Locale(demo, "Portland, ME").folksonomy()

    label = page.locator(".st-key-chart-tree svg text", has_text=tree.parent("rockets")).first.bounding_box()
    page.mouse.move(label["x"] + 20, label["y"] + 6)
    page.locator(".st-key-chart-tree .hovertext").wait_for()
    page.mouse.click(label["x"] + 20, label["y"] + 6)
    wait_for(page, f"What goes with {tree.parent('rockets')}")

    page.locator(".st-key-table-tree button").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.suggested_filename == "simulated-tree.csv"
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), tree.to_frame())


def test_the_pacific_offers_the_nearest_place_and_nonsense_gets_sentences(page, address):
    visit(page, f"{address}/?at=20,-150&band=abc&alpha=99&tag=enrgy&user=%3Cb%3E&measure=x&skip=-1&pin=91,0")
    notices = " ".join(page.locator(".lsprof-notice").all_inner_texts())
    for cause in (
        "Nobody is within 50 miles",
        "'abc'",
        "alpha",
        "Did you mean 'energy'",
        "'<b>'",
        "Latitude 91",
    ):
        assert cause in notices
    page.get_by_role("button", name="Go to the nearest place with data").click()
    wait_for(page, "of the weight")


def test_profile_reveals_hits_and_moves_a_user(page, address):
    visit(page, f"{address}/profile?from=tags&seen=energy&home=Houston&move=San+Francisco")
    assert "green" in page.locator(".lsprof-lead").inner_text()
    assert "Tree here: energy → oil" in page.inner_text("body")
    visit(page, f"{address}/profile?from=quiz")
    page.get_by_text("Reveal", exact=True).click()
    wait_for(page, "predicted tags are right")
    marks = [words[0] for words in chart_text(page, "predictions") if words[:1] in ("✓", "✗")]
    assert f"{marks.count('✓')} of {len(marks)}" in page.locator(".lsprof-lead").inner_text()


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
        click_map(page, *map_pixel(visit(page, address), view_around(HOUSTON, 50), 29.95, -90.08))
        wait_for(page, "The tree of tags: New Orleans")
