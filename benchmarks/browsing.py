"""The dashboard in Chromium, which shares the machine's cores with the server and draws without a GPU."""

import random
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from subprocess import DEVNULL
from typing import Any
from urllib.parse import parse_qs, urlsplit

import psutil
from playwright.sync_api import sync_playwright

import lsprof

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import dashboard_driver as driver

VISITORS, VISIT_SECONDS = 8, 300

Rows = Iterator[tuple[str, str]]


@contextmanager
def browser_page() -> Iterator[Any]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=driver.QUIET_BROWSER
        )
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(driver.PATIENCE)
        yield page


def until_painted(page: Any, act: Callable[[], object], chart: str | None = None) -> float:
    """Seconds from `act` until the script has ended, `chart` has new data, and a frame has been painted."""
    data = f"JSON.stringify(document.querySelector('.st-key-chart-{chart} .js-plotly-plot')?.data)"
    before = page.evaluate(data)
    start = time.perf_counter()
    act()
    page.wait_for_function(
        f"before => {driver.IS_DRAWN} && (!{int(bool(chart))} || {data} !== before)", arg=before
    )
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return time.perf_counter() - start


def click_somewhere(page: Any, chance: random.Random) -> float:
    box = page.locator(".stDeckGlJsonChart canvas").first.bounding_box()
    while True:
        x, y = (
            box["x"] + box["width"] * chance.uniform(0.05, 0.85),
            box["y"] + box["height"] * chance.uniform(0.05, 0.85),
        )
        if driver.hover_map(page, x, y) != parse_qs(urlsplit(page.url).query).get("at", ["Houston, TX"])[0]:
            return until_painted(page, lambda: page.mouse.click(x, y), "predictions")  # noqa: B023


def label(data: str | Path) -> str:
    return "demo" if data == "demo" else "paper"


def clicks(data: str | Path) -> Rows:
    with browser_page() as page:
        with driver.running(data, stderr=DEVNULL) as (address, _):
            driver.visit(page, address)
        start = time.perf_counter()
        with driver.running(data, stderr=DEVNULL) as (address, _):
            until_painted(page, lambda: page.goto(address))
            yield f"{label(data)}: second start to a painted page", f"{time.perf_counter() - start:.1f} s"
            chance = random.Random(0)
            times = [click_somewhere(page, chance) for _ in range(13)][1:]
            yield (
                f"{label(data)}: map click to all painted",
                f"{median(times):.2f} s, at worst {max(times):.2f} s",
            )
            driver.visit(page, address)
            changes = {
                "tag": ("tree", ["rockets", "finance", "music", "sports", "coffee"]),
                "with": ("similarity", ["solar", "finance", "music", "wind"]),
                "user": ("predictions", lsprof.load(data).users["user"][100:105]),
            }
            for name, (chart, values) in changes.items():
                times = []
                for value in values:
                    box = page.locator(f".st-key-widget-{name} input").first
                    box.fill(value)
                    page.wait_for_timeout(500)
                    times.append(until_painted(page, lambda: box.press("Enter"), chart))  # noqa: B023
                    driver.settle(page)
                page.keyboard.press("Escape")
                yield f"{label(data)}: changing '{name}'", f"{median(times):.2f} s"


def pages(data: str | Path) -> Rows:
    with driver.running(data, stderr=DEVNULL) as (address, _), browser_page() as page:
        driver.visit(page, address)
        for path in ("compare", "tag-map", "profile", "evaluate", "data"):
            took = until_painted(page, lambda: page.goto(f"{address}/{path}"))  # noqa: B023
            yield f"{label(data)}: first load of /{path}", f"{took:.1f} s"


def memory(data: Path) -> Rows:
    with driver.running(data, stderr=DEVNULL) as (address, server), browser_page() as page:
        driver.visit(page, address)
        chance, peak = random.Random(1), 0
        for _ in range(200):
            click_somewhere(page, chance)
            peak = max(peak, _peak_bytes(server.pid))
        yield "peak memory after 200 clicks", f"{peak / 1e9:.2f} GB"


def _peak_bytes(pid: int) -> int:
    status = Path(f"/proc/{pid}/status")
    if not status.exists():
        return int(psutil.Process(pid).memory_info().rss)
    return 1024 * int(status.read_text().split("VmHWM:")[1].split()[0])


def visitors(data: Path) -> Rows:
    """Browsers that click at once. Every bar that they were shown is then checked against the library."""

    def visit(number: int) -> list[tuple[str, float, float]]:
        chance, seen = random.Random(number), []
        with browser_page() as page:
            driver.visit(page, f"{address}/?tag=energy&with=oil")
            while time.monotonic() < deadline:
                took = click_somewhere(page, chance)
                driver.settle(page)
                assert not page.locator("[data-testid=stException]").count()
                at = parse_qs(urlsplit(page.url).query)["at"][0]
                seen.append((at, driver.bar_lengths(page, "similarity")[0], took))
        return seen

    with driver.running(data, stderr=DEVNULL) as (address, server), ThreadPoolExecutor(VISITORS) as pool:
        with browser_page() as page:
            driver.visit(page, address)
        deadline, sizes = time.monotonic() + VISIT_SECONDS, []
        visits = [pool.submit(visit, number) for number in range(VISITORS)]
        while time.monotonic() < deadline:
            time.sleep(VISIT_SECONDS / 5)
            sizes.append(psutil.Process(server.pid).memory_info().rss / 1e9)
        seen = [click for each in visits for click in each.result()]
    corpus = lsprof.load(data)
    wrong = sum(
        abs(lsprof.Locale(corpus, at).similarity("energy", "oil") - bar) > 1e-9 for at, bar, _ in seen
    )
    waited = median(took for *_, took in seen)
    yield (
        f"{VISITORS} browsers for {VISIT_SECONDS} s",
        f"{len(seen)} clicks, {wrong} wrong, median {waited:.1f} s",
    )
    yield "the server's memory, minute by minute", ", ".join(f"{size:.2f}" for size in sizes) + " GB"
