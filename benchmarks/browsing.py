"""The dashboard's starts, clicks and answers to several visitors, on simulated corpora.

python benchmarks/browsing.py [--python OTHER/bin/python] [--paper SAVED_CORPUS]

It measures from outside, so `--python` can name an installation of another release. Chromium shares the
machine's cores with the server and draws without a GPU; the visitors have no browser.
"""

import argparse
import json
import os
import random
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

import lsprof

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import dashboard_driver as driver

VISITORS, ROUNDS, CLICKS = 8, 5, 9
CLICK_PATIENCE = 4000  # milliseconds for the URL to follow
PREDICTIONS = "JSON.stringify(document.querySelector('.st-key-chart-predictions .js-plotly-plot')?.data)"

Data = str | Path
Rows = Iterator[tuple[str, str]]


def label(data: Data) -> str:
    return "demo" if data == "demo" else "paper"


def serving(data: Data, python: str, **variables: str) -> Any:
    command = [python, "-m", "lsprof", "dashboard", data, "--no-browser", "--port={port}"]
    # Away from the checkout, which `python -m` would otherwise prefer to the installation.
    return driver.running(
        command=command, stderr=DEVNULL, env=os.environ | variables, cwd=Path(python).parent
    )


@contextmanager
def browser_page() -> Iterator[Any]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=driver.QUIET_BROWSER
        )
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(driver.PATIENCE)
        yield page


def until_painted(page: Any, act: Callable[[], object], changing: str = "Math.random()") -> float:
    """Seconds from `act` until the script has ended, `changing` has changed, and a frame has been painted."""
    before, start = page.evaluate(changing), time.perf_counter()
    act()
    page.wait_for_function(f"before => {driver.IS_DRAWN} && {changing} !== before", arg=before)
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return time.perf_counter() - start


def starts(python: str = sys.executable) -> Rows:
    """From the command to a full Explore page on the demo: with nothing compiled, and twice more."""
    with TemporaryDirectory() as empty, browser_page() as page:
        times = []
        for _ in range(3):
            page.goto("about:blank")
            start = time.perf_counter()
            with serving("demo", python, NUMBA_CACHE_DIR=empty, LSPROF_CACHE=empty) as (address, _):
                page.goto(address)
                page.locator(".stDeckGlJsonChart canvas").first.wait_for()
                to_map = time.perf_counter() - start
                page.wait_for_function(f"() => {driver.IS_DRAWN} && {PREDICTIONS}")
                times.append((to_map, time.perf_counter() - start))
    (to_map, first), second = times[0], min(times[1][1], times[2][1])
    yield "the very first start, to a map", f"{to_map:.1f} s"
    yield "the very first start, to a full page", f"{first:.1f} s, {first / second:.1f} times the second"
    yield "the second start, the better of two", f"{second:.1f} s"


def clicks(data: Data, python: str = sys.executable) -> Rows:
    def click() -> None:
        before = page.url
        page.mouse.click(x, y)
        page.wait_for_url(lambda url: url != before, timeout=CLICK_PATIENCE)

    with serving(data, python) as (address, _), browser_page() as page:
        driver.visit(page, f"{address}/?at=Houston%2C+TX")
        box, chance = page.locator(".stDeckGlJsonChart canvas").first.bounding_box(), random.Random(0)
        times = []
        for _ in range(CLICKS + 1):
            x = box["x"] + box["width"] * chance.uniform(0.2, 0.8)
            y = box["y"] + box["height"] * chance.uniform(0.15, 0.8)
            page.mouse.move(x, y)
            page.wait_for_timeout(1500)  # as a person pauses, so that no click pays for the one before
            # A click on the place that is already shown changes nothing, and is not counted.
            with suppress(PlaywrightTimeout):
                times.append(until_painted(page, click, PREDICTIONS))
    times = times[1:]
    figures = f"{median(times):.2f} s, at worst {max(times):.2f} s, of {len(times)}"
    yield f"{label(data)}: map click to all painted", figures


def pages(data: Data, python: str = sys.executable) -> Rows:
    with serving(data, python) as (address, _), browser_page() as page:
        driver.visit(page, address)
        for path in ("compare", "tag-map", "profile", "evaluate", "data"):
            took = until_painted(page, lambda: page.goto(f"{address}/{path}"))  # noqa: B023
            yield f"{label(data)}: first load of /{path}", f"{took:.1f} s"


class Visitor:
    """A session without a browser, whose click asks for Explore at a new place in the United States."""

    def __init__(self, socket: Any, seed: int) -> None:
        self._socket, self._chance = socket, random.Random(seed)
        self.shown: dict[str, float] = {}

    def click(self) -> float:
        """Seconds until the server has sent the whole page. The first similarity bar goes to `shown`."""
        at = f"{self._chance.uniform(30, 42):.2f}, {self._chance.uniform(-120, -80):.2f}"
        request = BackMsg()
        request.rerun_script.query_string = urlencode({"at": at, "tag": "energy", "with": "oil"})
        start = time.perf_counter()
        self._socket.send(request.SerializeToString())
        while (reply := ForwardMsg.FromString(self._socket.recv())).WhichOneof("type") != "script_finished":
            element = reply.delta.new_element
            assert element.WhichOneof("type") != "exception"
            if element.plotly_chart.id.endswith("chart-similarity"):
                self.shown[at] = json.loads(element.plotly_chart.spec)["data"][0]["x"][0]
        assert at in self.shown
        return time.perf_counter() - start


@contextmanager
def visiting(address: str, count: int) -> Iterator[list[Visitor]]:
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    with ExitStack() as stack:
        options: dict[str, Any] = {"subprotocols": ["streamlit"], "max_size": None, "proxy": None}
        yield [Visitor(stack.enter_context(connect(stream, **options)), seed) for seed in range(count)]


def visitors(data: Data, python: str = sys.executable) -> Rows:
    """One visitor's median answer against that of eight. Every bar shown is checked against the library."""
    with serving(data, python) as (address, _), visiting(address, VISITORS) as crowd:
        for visitor in crowd:
            visitor.click()
        alone = median(crowd[0].click() for _ in range(2 * ROUNDS))
        with ThreadPoolExecutor(VISITORS) as pool:
            at_once = median(took for _ in range(ROUNDS) for took in pool.map(Visitor.click, crowd))
            runs = pool.map(lambda visitor: [visitor.click() for _ in range(ROUNDS)], crowd)
            unpaused = median(took for run in runs for took in run)
    corpus, shown = lsprof.load(data), [bar for visitor in crowd for bar in visitor.shown.items()]
    wrong = sum(abs(lsprof.Locale(corpus, at).similarity("energy", "oil") - bar) > 1e-9 for at, bar in shown)
    yield f"{label(data)}: the server's answer to one visitor", f"{alone:.2f} s"
    for name, took in (("click at once", at_once), ("never pause", unpaused)):
        yield f"{label(data)}: to {VISITORS} who {name}", f"{took:.2f} s, {took / alone:.1f} times"
    yield f"{label(data)}: answers that differ from the library's", f"{wrong} of {len(shown)}"


def memory(data: Data, python: str = sys.executable) -> Rows:
    """On Linux."""
    with serving(data, python) as (address, server), visiting(address, 1) as (visitor,):
        for _ in range(200):
            visitor.click()
        kilobytes = int(Path(f"/proc/{server.pid}/status").read_text().split("VmHWM:")[1].split()[0])
    yield "peak memory after 200 clicks", f"{kilobytes * 1024 / 1e9:.2f} GB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="the interpreter whose lsprof is served")
    parser.add_argument("--paper", type=Path, help="a saved simulation of the paper's size, to measure too")
    given = parser.parse_args()
    corpora: list[Data] = ["demo", *([given.paper.resolve()] if given.paper else [])]
    parts = [
        starts(given.python),
        *(part(data, given.python) for data in corpora for part in (clicks, visitors)),
    ]
    for name, figure in (row for part in parts for row in part):
        print(f"{name:58} {figure}", flush=True)
