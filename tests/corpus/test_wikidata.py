"""The download's real queries, run by Oxigraph on loopback over a small graph in Wikidata's RDF format."""

import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

import pyoxigraph
import pytest
from command_line import run
from profiles import positions, profiles

import lsprof
from lsprof import InputError
from lsprof.importing.sources import wikidata_queries as queries
from lsprof.importing.sources.sparql import QueryService
from lsprof.importing.sources.wikidata import fetch_people

TRACE = b"java.util.concurrent.TimeoutException"
EXPECTED = {f"Q{number}": {"singer": 1, f"genre {number % 2}": 1} for number in range(100, 104)}
PLACE_QUERIES = 4
TAG_QUERY = PLACE_QUERIES + 2
GRAPH = """
@prefix p: <http://www.wikidata.org/prop/> . @prefix psv: <http://www.wikidata.org/prop/statement/value/> .
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix wikibase: <http://wikiba.se/ontology#> .
wd:Q50 rdfs:label "singer"@en, "chanteur"@fr, "vox"@mul .
wd:Q60 rdfs:label "genre 0"@mul . wd:Q61 rdfs:label "genre 1"@en . wd:Q62 rdfs:label "nur deutsch"@de .
wd:Q100 rdfs:label "Item 100"@en, "Objet 100"@fr . wd:Q101 rdfs:label "Item 101"@mul .
wd:Q30 wdt:P31 wd:Q726 ; wdt:P19 wd:Q1 ; wikibase:sitelinks 1 ; wdt:P106 wd:Q50 .
"""
# Only Q1 and Q7 count. The others are too far, in the box's corner, on the Moon, and superseded.
PLACES = [
    ("Q1", 36.16, -86.78, "Q2", "BestRank"),
    ("Q3", 36.16, -87.5, "Q2", "BestRank"),
    ("Q4", 36.33, -86.58, "Q2", "BestRank"),
    ("Q5", 36.16, -86.78, "Q405", "BestRank"),
    ("Q6", 36.16, -86.78, "Q2", "Statement"),
    ("Q7", -16.43, -179.99, "Q2", "BestRank"),
]


def person(item, birthplace, links, genre):
    return f"""wd:{item} wdt:P31 wd:Q5 ; wdt:P19 wd:{birthplace} ; wikibase:sitelinks {links} ;
        wdt:P106 wd:Q50, [], <http://www.wikidata.org/.well-known/genid/0a1b> ;
        wdt:P136 wd:{genre} ; wdt:P101 wd:Q62 ; wdt:P140 wd:Q61 ."""


def graph():
    lines = [GRAPH]
    for item, lat, lon, globe, rank in PLACES:
        point = f"wikibase:geoLatitude {lat}e0 ; wikibase:geoLongitude {lon}e0 ; wikibase:geoGlobe wd:{globe}"
        lines.append(f"wd:{item} wdt:P1082 30000.0 ; p:P625 [ a wikibase:{rank} ; psv:P625 [ {point} ] ] .")
        if item != "Q1":
            lines.append(person(f"{item}00", item, 99, "Q60"))
    lines += [person(f"Q{number}", "Q1", number - 92, f"Q6{number % 2}") for number in range(100, 104)]
    store = pyoxigraph.Store()
    store.load("\n".join(lines), pyoxigraph.RdfFormat.TURTLE)
    return store


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        query = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["query"][0]
        self.server.queries.append(query)
        try:
            reply = (
                200,
                {},
                self.server.store.query(query).serialize(format=pyoxigraph.QueryResultsFormat.JSON),
            )
        except (SyntaxError, RuntimeError) as error:
            reply = 400, {}, str(error).encode()
        if not re.match(r"\S+/\S+ \(\S+@\S+\)", self.headers["User-Agent"]):
            reply = 403, {}, b"Please set a user-agent"
        status, headers, body = self.server.faults.pop(len(self.server.queries), reply)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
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
        server.store = graph()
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
    assert corpus.users["name"].tolist() == ["Item 100", "Item 101", "Q102", "Q103"]
    with pytest.raises(InputError, match="new or empty folder"):
        fetch_people(["nashville"], tmp_path, server.service)


def test_it_waits_for_as_long_as_it_is_told_or_else_a_minute(server, tmp_path):
    past = {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}
    server.faults = {1: (429, {"Retry-After": "7"}, b""), 2: (429, {}, b""), 3: (503, past, b"")}
    fetch_people(["nashville"], tmp_path, server.service)
    assert server.pauses == [7, 60, 1]


def test_the_limit_keeps_the_people_with_the_most_articles(server, tmp_path):
    fetch_people("nashville", tmp_path, server.service, limit=2)
    assert set(profiles(lsprof.load(tmp_path))) == {"Q102", "Q103"}


def test_the_box_of_places_crosses_the_date_line(server):
    rows = server.service.ask(queries.places(lsprof.Place("Taveuni", -16.4, 179.95), 12, range(1000, 10**6)))
    assert [row["place"].rpartition("/")[2] for row in rows] == ["Q7"]


@pytest.mark.parametrize(
    "timeout",
    [
        (500, {}, TRACE),
        (504, {}, b""),
        (429, {}, b'{"exception": "Operation timed out. Last operation: Join"}'),
        (200, {}, b'{"results": ' + TRACE),
        (200, {}, b'{"results": {"bindings": [{"tag_en": {"value": "caf\xc3'),
        (200, {"Content-Length": 900}, b'{"results": '),
        (500, {"Content-Length": 900}, TRACE),
    ],
)
def test_a_query_that_times_out_or_is_cut_off_is_asked_in_halves(server, tmp_path, timeout):
    server.faults = {TAG_QUERY: timeout}
    assert fetch_people(["nashville"], tmp_path, server.service) == {"Nashville, TN": 4}
    assert [len(re.findall(r"wd:Q\d\d", query)) for query in server.queries[TAG_QUERY - 1 :]] == [5, 2, 3]
    assert server.pauses == []


def test_a_range_of_populations_is_halved_too_but_not_for_ever(server, tmp_path):
    server.faults = dict.fromkeys(range(1, 100), (504, {}, b""))
    with pytest.raises(InputError, match="timed out"):
        fetch_people(["nashville"], tmp_path, server.service)
    assert len(server.queries) == 9
    server.faults = {11: (504, {}, b"")}
    assert fetch_people(["nashville"], tmp_path, server.service) == {"Nashville, TN": 4}


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (400, b'{"exception": "Not supported: this", "query": "SELECT"}'),
        (
            400,
            b"SPARQL-QUERY: " + b"SELECT " * 99 + b"\nMalformedQueryException: Not supported: this\n\tat org",
        ),
        (403, b"<html><style>p {}</style><p>Not supported:\n\x1b this</p></html>"),
    ],
)
def test_a_refusal_is_passed_on_with_its_explanation(server, tmp_path, status, body):
    server.faults = {1: (status, {}, body)}
    with pytest.raises(InputError, match=rf"HTTP {status}\): “(\w+: )?Not supported: this”"):
        fetch_people(["nashville"], tmp_path, server.service)


@pytest.mark.parametrize("stop", [(429, {"Retry-After": "86400"}, b""), (403, {}, b""), (200, {}, b"<html>")])
def test_a_download_that_broke_off_resumes(server, tmp_path, stop):
    server.faults = {TAG_QUERY: stop}
    with pytest.raises(InputError, match="resume"):
        fetch_people(["nashville"], tmp_path, server.service)
    assert fetch_people(["nashville"], tmp_path, server.service) == {"Nashville, TN": 4}
    assert server.queries[TAG_QUERY:] == [server.queries[TAG_QUERY - 1]]


def test_bad_arguments_are_refused_before_any_query(server, tmp_path):
    with pytest.raises(InputError, match="contact="):
        QueryService("me", server.address)
    with pytest.raises(InputError, match="No town 'Nowhereville'"):
        fetch_people(["nashville", "Nowhereville"], tmp_path, server.service)
    assert server.queries == []


def test_the_command(server, tmp_path):
    arguments = ["--city", "Nashville", "--limit", "3", "--contact", "someone@example.org"]
    result = run("fetch", "wikidata", *arguments, "--endpoint", server.address, "--output", tmp_path)
    assert "3 people from Nashville, TN" in result.err
