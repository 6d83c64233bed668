"""A seeded walk through the pages, beside a list that does what a browser's history should."""

import random
from urllib.parse import parse_qs, urlsplit

import pytest
from dashboard_driver import choose, settle, visit
from playwright.sync_api import expect

from lsprof.dashboard.navigation import PAGES
from lsprof.dashboard.view import View

pytestmark = pytest.mark.browser

STEPS = 24
TEXTS = {
    "at": ["Denver, CO", "Texas", "Chicago, IL", "Boston, MA"],
    "pin": ["Seattle, WA", "Miami, FL"],
    "tag": ["rockets", "finance", "music"],
    "partners": ["solar", "wind", "coffee"],
    "move": ["Denver, CO", "California"],
}
ON_SCREEN = """() => [...document.querySelectorAll('.lsprof-heading, .lsprof-lead, [class*=st-key-box-]')]
    .map((each) => each.textContent + (each.querySelector('input')?.value ?? ''))"""


def view_at(url):
    return View.from_query(parse_qs(urlsplit(url).query, keep_blank_values=True))[0]


def change_something(page, chance):
    """Enter a new value in a box of the page. False if it has none."""
    boxes = {field: page.locator(f".st-key-box-{field}") for field in TEXTS}
    fresh = [
        (field, text)
        for field, box in boxes.items()
        if box.count()
        for text in TEXTS[field]
        if text not in box.text_content() + box.locator("input").input_value()
        and box.locator("[data-tag]").count() < 3
    ]
    if not fresh:
        return False
    (field, text), before = chance.choice(fresh), page.url
    choose(page, field, text)
    page.wait_for_url(lambda url: url != before)
    assert text in getattr(view_at(page.url), field)
    return True


def change_page(page, chance):
    title = chance.choice([title for title in PAGES.values() if not page.title().startswith(title)])
    before = view_at(page.url)
    page.locator(".st-key-menu").get_by_role("link", name=title).click()
    expect(page).to_have_title(f"{title} · lsprof", timeout=60_000)
    assert view_at(page.url) == before
    return True


def test_a_walk_always_shows_the_view_that_its_url_and_history_say(page, address):
    chance, position = random.Random(0), 0
    visit(page, f"{address}/compare?at=Houston&at=San+Francisco&at=Austin")
    history, taken = [(page.url, page.evaluate(ON_SCREEN))], set()
    for _ in range(STEPS):
        steps = ["change", "change", "page", "page", "reload", *["back"] * 3 * (position > 0)]
        step = chance.choice([*steps, *["forward"] * 4 * (position < len(history) - 1)])
        taken.add(step)
        if step in ("change", "page"):
            if (change_something if step == "change" else change_page)(page, chance):
                settle(page)
                position += 1
                history[position:] = [(page.url, page.evaluate(ON_SCREEN))]
            continue
        position += {"back": -1, "forward": 1, "reload": 0}[step]
        {"back": page.go_back, "forward": page.go_forward, "reload": page.reload}[step]()
        url, seen = history[position]
        page.wait_for_function(f"seen => JSON.stringify(({ON_SCREEN})()) === JSON.stringify(seen)", arg=seen)
        settle(page)
        assert page.url == url
    assert taken == {"change", "page", "back", "forward", "reload"}
