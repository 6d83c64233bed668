"""Start the dashboard as a user would, and drive it in Chromium."""

import math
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


def choose(page, name, typed):
    """Type into the select box that is bound to URL parameter `name`, and press Enter."""
    box = page.locator(f".st-key-widget-{name} input").first
    box.fill(typed)
    box.press("Enter")


def map_pixel(page, view, lat, lon):
    """Where a position is on the page, on a map that shows this `maps.view_of`."""

    def project(lat, lon):
        return lon / 360, -math.asinh(math.tan(math.radians(lat))) / (2 * math.pi)

    box, scale = page.locator(".stDeckGlJsonChart canvas").first.bounding_box(), 512 * 2 ** view["zoom"]
    (x, y), (centre_x, centre_y) = project(lat, lon), project(view["latitude"], view["longitude"])
    return box["x"] + box["width"] / 2 + (x - centre_x) * scale, box["y"] + box["height"] / 2 + (
        y - centre_y
    ) * scale


def hover_map(page, x, y):
    """Point at the map until it answers there, and return its tooltip."""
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
    hover_map(page, x, y)
    page.mouse.click(x, y)
    page.wait_for_url(lambda url: url != before, timeout=PATIENCE)
