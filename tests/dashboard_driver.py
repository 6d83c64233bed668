"""Start the dashboard as a user would, and drive it in Chromium."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress

QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
PATIENCE = 180_000  # milliseconds; a first start compiles the kernels


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(*arguments, command=None, **options):
    """Yield the address and process of `lsprof dashboard`, or of a `command` with a `{port}` in it."""
    port = free_port()
    command = command or [
        sys.executable,
        "-m",
        "lsprof",
        "dashboard",
        *arguments,
        "--no-browser",
        "--port={port}",
    ]
    words = [str(word).replace("{port}", str(port)) for word in command]
    options.setdefault("env", os.environ)
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, **options)
    address, deadline = f"http://127.0.0.1:{port}", time.monotonic() + PATIENCE / 1000
    try:
        while True:
            assert process.poll() is None and time.monotonic() < deadline, "the dashboard did not start"
            with suppress(OSError), urllib.request.urlopen(f"{address}/_stcore/health", timeout=5):
                break
            time.sleep(0.05)
        yield address, process
    finally:
        process.kill()
        process.wait()


IS_DRAWN = """document.querySelector('.stApp')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('.lsprof-small')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
    && [...document.querySelectorAll('.stPlotlyChart')].every(chart => chart.querySelector('.main-svg'))"""


def settle(page):
    """Wait until the script has run and the page has stopped changing: charts redraw a little after it."""
    before = None
    while True:
        now = page.wait_for_function(f"() => {IS_DRAWN} && document.body.textContent", timeout=PATIENCE)
        if before == (before := now.json_value()):
            return
        page.wait_for_timeout(250)


def visit(page, address):
    page.goto(address)
    settle(page)
    return page


def chart_text(page, name):
    """The words drawn in the chart that `panels.chart` was given this name for."""
    return [text.strip() for text in page.locator(f".st-key-chart-{name} svg text").all_text_contents()]


def bar_lengths(page, name):
    return page.evaluate(f"document.querySelector('.st-key-chart-{name} .js-plotly-plot').data[0].x")


def choose(page, field, typed):
    """Type into the search box of a field of the view, and press Enter."""
    box = page.locator(f".st-key-widget-{field} input").first
    box.fill(typed)
    box.press("Enter")


def map_pixel(page, lat, lon):
    """Where a position is on the page, once the map can be clicked."""
    page.wait_for_function("document.querySelector('.stDeckGlJsonChart')?.tools?.towns")
    page.locator(".stDeckGlJsonChart").scroll_into_view_if_needed()
    return page.locator(".stDeckGlJsonChart").evaluate(
        """({ tools: { deck } }, spot) => {
            const { left, top } = deck.getCanvas().getBoundingClientRect();
            const [x, y] = deck.getViewports()[0].project(spot);
            return [left + x, top + y];
        }""",
        [lon, lat],
    )


def map_names(page):
    """The names that are drawn on the map."""
    map_pixel(page, 0, 0)
    return page.evaluate("document.querySelector('.stDeckGlJsonChart').tools.names.map(({ name }) => name)")


def hover_map(page, x, y):
    """Point at something on the map that has a tooltip, such as a cell, and return the tooltip."""
    tooltip, deadline = page.locator(".deck-tooltip").first, time.monotonic() + PATIENCE / 1000
    page.mouse.move(0, 0)
    tooltip.wait_for(state="hidden")
    while not tooltip.is_visible():
        assert time.monotonic() < deadline, "the map did not answer"
        page.mouse.move(x + 1, y)
        page.mouse.move(x, y)
        page.wait_for_timeout(150)
    return tooltip.inner_text()


def click_map(page, x, y):
    """Click the map, and wait for the URL to follow."""
    before = page.url
    page.wait_for_function(
        "document.querySelector('.stDeckGlJsonChart').tools.deck.props.layers.every(l => l.isLoaded)"
    )
    page.mouse.click(x, y)
    page.wait_for_url(lambda url: url != before)
