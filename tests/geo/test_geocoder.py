import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lsprof import InputError, find_place

ADDRESS = "7 Mill Lane"


@pytest.fixture
def service(request):
    """A stand-in on loopback. Each test has its own path, and so its own throttle and cache."""

    class Geocoder(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append((self.path, self.headers["User-Agent"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                server.reply if isinstance(server.reply, bytes) else json.dumps(server.reply).encode()
            )

    server = HTTPServer(("127.0.0.1", 0), Geocoder)
    server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/{id(request.node)}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_only_unknown_names_go_to_a_geocoder_and_only_if_one_is_named(service, monkeypatch):
    service.reply = [{"lat": "1.5", "lon": "2.5", "display_name": "Mill Lane"}]
    with pytest.raises(InputError):
        find_place(ADDRESS)
    monkeypatch.setenv("LSPROF_GEOCODER", service.url)
    found = [find_place(name) for name in ("Houston", ADDRESS, ADDRESS)]
    assert (found[1].lat, found[1].lon) == (1.5, 2.5)
    assert "OpenStreetMap" in found[1].name
    assert [("Mill" in path, agent) for path, agent in service.asked] == [(True, "lsprof")]


@pytest.mark.parametrize(
    "reply",
    [
        {"type": "FeatureCollection", "features": []},
        [{"display_name": "Mill Lane"}],
        [{"display_name": "Mill Lane", "lat": "1.5"}],
        [{"display_name": "Mill Lane", "lat": "north", "lon": "west"}],
        [{"display_name": "Mill Lane", "lat": "91", "lon": "0"}],
        [{"display_name": "Mill Lane", "lat": [1], "lon": [2]}],
        [{"lat": "1.5", "lon": "2.5"}],
        [[1.5, 2.5]],
        "busy",
        7,
        b"<html>Sign in</html>",
    ],
)
def test_a_reply_of_the_wrong_shape_is_blamed_on_the_service(service, monkeypatch, reply):
    service.reply = reply
    monkeypatch.setenv("LSPROF_GEOCODER", service.url)
    with pytest.raises(InputError, match=r"geocoding service at http://127\.0\.0\.1"):
        find_place(ADDRESS)


def test_a_geocoder_that_is_no_address_is_refused(monkeypatch):
    monkeypatch.setenv("LSPROF_GEOCODER", "yes")
    with pytest.raises(InputError, match="LSPROF_GEOCODER"):
        find_place(ADDRESS)
