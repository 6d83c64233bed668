"""The download, against a stand-in that follows the query service's documented behaviour."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

import pytest
from command_line import run
from profiles import positions, profiles

import lsprof
from lsprof import InputError
from lsprof.corpus.sources.sparql import QueryService
from lsprof.corpus.sources.wikidata import fetch_people

ENTITY = "http://www.wikidata.org/entity/"
TRACE = b"java.util.concurrent.TimeoutException"
EXPECTED = {f"Q{number}": {"singer": 1, f"genre {number % 2}": 1} for number in range(100, 104)}


def answer(query):
    if "wikibase:around" in query:
        return [{"place": ENTITY + "Q1", "point": "Point(-86.78 36.16)"}]
    if "wdt:P19" in query:
        return [{"person": ENTITY + person, "place": ENTITY + "Q1", "links": "9"} for person in EXPECTED]
    return [
        {"person": ENTITY + person, "personLabel": f"Item {person}", "tagLabel": tag}
        for person in re.findall(r"wd:(Q1\d\d)", query)
        for tag in (*EXPECTED[person], "Q999")
    ]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        query = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["query"][0]
        self.server.queries.append(query)
        rows = [
            {name: {"type": "literal", "value": value} for name, value in row.items()}
            for row in answer(query)
        ]
        reply = 200, {}, json.dumps({"head": {}, "results": {"bindings": rows}}).encode()
        if not re.match(r"\S+/\S+ \(\S+@\S+\)", self.headers["User-Agent"]):
            reply = 403, {}, b"Please set a user-agent"
        status, headers, body = self.server.faults.pop(len(self.server.queries), reply)
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """`faults` replaces the reply to the query with a given number."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.queries, server.faults, server.pauses = [], {}, []
        server.address = f"http://127.0.0.1:{server.server_port}/sparql"
        server.service = QueryService("someone@example.org", server.address, server.pauses.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_download_is_a_corpus_and_is_never_overwritten(server, tmp_path):
    assert fetch_people(["nashville"], tmp_path, server.service) == {"Nashville, TN": 4}
    corpus = lsprof.load(tmp_path)
    assert profiles(corpus) == EXPECTED
    assert set(positions(corpus).values()) == {(36.16, -86.78)}
    with pytest.raises(InputError, match="new or empty folder"):
        fetch_people(["nashville"], tmp_path, server.service)


def test_it_waits_for_as_long_as_it_is_told_or_else_a_minute(server, tmp_path):
    past = {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}
    server.faults = {1: (429, {"Retry-After": "7"}, b""), 2: (429, {}, b""), 3: (503, past, b"")}
    fetch_people(["nashville"], tmp_path, server.service)
    assert server.pauses == [7, 60, 1]


@pytest.mark.parametrize("timeout", [(500, {}, TRACE), (200, {}, b'{"results": ' + TRACE), (504, {}, b"")])
def test_a_query_that_times_out_is_asked_in_halves(server, tmp_path, timeout):
    server.faults = {3: timeout}
    assert fetch_people(["nashville"], tmp_path, server.service) == {"Nashville, TN": 4}
    assert [query.count("wd:Q1") for query in server.queries[2:]] == [4, 2, 2]


@pytest.mark.parametrize("stop", [(429, {"Retry-After": "86400"}, b""), (403, {}, b""), (200, {}, b"<html>")])
def test_a_download_that_broke_off_resumes(server, tmp_path, stop):
    server.faults = {3: stop}
    with pytest.raises(InputError, match="resume"):
        fetch_people(["nashville"], tmp_path, server.service)
    assert fetch_people(["nashville"], tmp_path, server.service) == {"Nashville, TN": 4}
    assert server.queries[3:] == [server.queries[2]]


def test_bad_arguments_are_refused_before_any_query(server, tmp_path):
    with pytest.raises(InputError, match="--contact"):
        QueryService("me", server.address)
    with pytest.raises(InputError, match="No town 'Nowhereville'"):
        fetch_people(["nashville", "Nowhereville"], tmp_path, server.service)
    assert server.queries == []


def test_the_command(server, tmp_path):
    arguments = ["--city", "Nashville", "--limit", "3", "--contact", "someone@example.org"]
    result = run("fetch", "wikidata", *arguments, "--endpoint", server.address, "--output", tmp_path)
    assert "3 people from Nashville, TN" in result.err
