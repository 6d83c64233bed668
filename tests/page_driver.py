"""Run the dashboard's pages without a browser."""

import html
import json
import re
from urllib.parse import parse_qs

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from lsprof.dashboard import corpora
from lsprof.dashboard.view import View

SCRIPT = "from lsprof.dashboard.shell import show_page\nshow_page()"


def open_page(corpus, path="explore", query=""):
    """A new visitor's `AppTest` at a URL such as "tag-map", "tag=oil&at=Houston". It has run once."""
    if not corpora._served or corpora.served_session().corpus is not corpus:
        corpora.serve(corpus)
    app = AppTest.from_string(SCRIPT, default_timeout=180)
    app._bidi_component_manager = BidiComponentManager()  # spares a search of every installed package
    return go_to(app, path, query)


def go_to(app, path, query=""):
    # AppTest can only switch to pages that are files.
    app._page_hash = calc_hash(path)
    app.query_params = parse_qs(query, keep_blank_values=True)
    return run(app)


def run(app):
    """Run an app, or a widget that was just changed, and fail if the page raised an exception."""
    app = app.run()
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace])
    return app


def follow(app, title):
    """Click the link with this label."""
    link = next(link.proto for link in app.get("page_link") if link.proto.label == title)
    return go_to(app, link.page or "explore", link.query_string)


def view_of(app):
    query = {name: [value] if isinstance(value, str) else value for name, value in app.query_params.items()}
    return View.from_query(query)[0]


def sentences(app, kind=""):
    """The page's own text, or that of one kind: "heading", "lead", "notice", "plain" or "small"."""
    bodies = (element.proto.body for element in app.get("html"))
    return [html.unescape(re.sub("<[^>]*>", "", body)) for body in bodies if f'class="lsprof-{kind}' in body]


def figure(app, name):
    """The plotly JSON of the chart that `panels.chart` was given this name for."""
    (chart,) = (each for each in app.get("plotly_chart") if each.proto.id.endswith(f"-chart-{name}"))
    return json.loads(chart.proto.spec)


def deck(app):
    """The deck.gl JSON of the page's map, with its layers by id."""
    found = json.loads(app.get("deck_gl_json_chart")[0].proto.json)
    tools = next(
        each.proto for each in app.get("bidi_component") if each.proto.component_name == "lsprof_map"
    )
    layers = [*found["layers"], *json.loads(tools.json)["names"]]
    return found | {"layers": {layer["id"]: layer for layer in layers}}
