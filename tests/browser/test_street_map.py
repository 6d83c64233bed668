"""The operator's street map, from a stand-in on this machine."""

import io
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from corpora import two_clubs
from dashboard_driver import running, visit
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


class Tiles(BaseHTTPRequestHandler):
    def do_GET(self):
        tile = io.BytesIO()
        Image.new("RGB", (256, 256), "white").save(tile, "PNG")
        self.send_response(200)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        self.wfile.write(tile.getvalue())

    def log_message(self, *_):
        pass


def test_tiles_are_fetched_and_credited(page, tmp_path):
    data = two_clubs(users=60).save(tmp_path / "corpus")
    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        tiles = f"http://127.0.0.1:{server.server_port}"
        options = ["--map-style", tiles + "/{z}/{x}/{y}.png", "--map-credit", "<i>A stand-in</i>"]
        with running(data, *options) as (address, _):
            with page.expect_response(lambda response: response.url.startswith(tiles) and response.ok):
                visit(page, f"{address}/data")
            expect(page.locator(".mapboxgl-ctrl-attrib")).to_contain_text("<i>A stand-in</i>")
            expect(page.locator(".mapboxgl-ctrl-attrib-inner")).to_be_visible()
        server.shutdown()
