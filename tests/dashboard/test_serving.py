import sys
from http.client import HTTPConnection

import pytest
from dashboard_driver import running
from starlette.requests import Request

import lsprof
from lsprof.dashboard import basemap, corpora

# The dashboard, with Streamlit's look-ups of its own address replaced by a line in a file.
WITH_STUBS = """
import sys
from streamlit import net_util
from lsprof.cli.main import main

def record(log=sys.argv.pop(1)):
    with open(log, "a") as file:
        file.write("asked")

net_util.get_internal_ip = net_util.get_external_ip = record
main()
"""


def handshake(address, host, origin):
    """The status that a browser at `origin` gets for a session, through a proxy that sends `host`."""
    headers = {
        "Host": host,
        "Origin": origin,
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    }
    connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
    connection.request("GET", "/_stcore/stream", headers=headers)
    status = connection.getresponse().status
    connection.close()
    return status


@pytest.mark.parametrize(
    ("allowed", "rewritten"), [("https://maps.example.org:8443", 101), ("*", 403)], ids=["a name", "any name"]
)
def test_a_proxy_may_rewrite_the_host_and_nobody_outside_is_asked(tmp_path, allowed, rewritten):
    log, data = tmp_path / "log", lsprof.simulate(users=200).corpus.save(tmp_path / "corpus")
    options = ["--no-browser", "--port={port}", "--allow-host", allowed]
    with running(command=[sys.executable, "-c", WITH_STUBS, log, "dashboard", data, *options]) as (
        address,
        _,
    ):
        ours = "https://maps.example.org"
        assert handshake(address, "maps.example.org", ours) == 101
        assert handshake(address, "127.0.0.1:8501", ours) == rewritten
        assert handshake(address, "upstream", ours) == rewritten
        assert handshake(address, "127.0.0.1:8501", "https://other.example.org") == 403
        assert handshake(address, "127.0.0.1:8501", "null") == 403
    assert not log.exists()


def test_a_simulation_named_demo_is_served_as_itself(monkeypatch):
    monkeypatch.setattr(corpora, "_served", [])
    corpus = lsprof.simulate(users=300, seed=1).corpus
    corpora.serve(corpus)
    assert corpus.name == "demo"
    assert corpora.served_session().corpus is corpus
    assert corpora.served_session().corpus.fingerprint != lsprof.demo().fingerprint


def test_the_map_names_another_host_only_when_the_operator_does(monkeypatch):
    def style():
        return basemap.style(Request({"type": "http", "path_params": {"theme": "dark"}})).body.decode()

    monkeypatch.setattr(basemap, "_street_map", {})
    assert "//" not in basemap.style_address("dark") + style()
    basemap.use_street_map(basemap.OPENSTREETMAP)
    assert basemap.OPENSTREETMAP in style() and "© OpenStreetMap contributors" in style()
    basemap.use_street_map("http://127.0.0.1:9/style.json")
    assert basemap.style_address("dark") == "http://127.0.0.1:9/style.json"
    with pytest.raises(lsprof.InputError, match="http or https"):
        basemap.use_street_map("style.json")
