"""Profile and the experts panel, without a browser."""

import pandas as pd
import pytest
from corpora import CITIES, load_all, random_labels
from page_driver import figure, open_page, run, sentences, view_of
from streamlit.testing.v1 import AppTest

from lsprof.dashboard.corpora import served_session


@pytest.fixture(scope="module")
def corpus():
    lone = pd.DataFrame([("lone", "t1", *CITIES[0], 1)], columns=["user", "tag", "lat", "lon", "count"])
    return load_all(pd.concat([random_labels(0, users=120, tags=16), lone]).assign(place="Own Town"))


def scores(app):
    return figure(app, "predictions")["data"][0]["x"]


def test_a_stored_user_is_at_their_own_position_and_the_share_known_can_be_chosen(corpus):
    app = open_page(corpus, "profile", "user=u7")
    profiler = served_session().profiler(corpus.settings)
    assert scores(app) == pytest.approx(profiler.predict(user="u7", top=8)["score"].tolist())
    assert "Own Town" in sentences(app, "heading")
    assert not any("Tree" in sentence for sentence in sentences(app))
    app = run(app.selectbox(key="widget-known").set_value(0.5))
    assert view_of(app).known == 0.5
    assert scores(app) == pytest.approx(profiler.predict(user="u7", top=8, known=0.5)["score"].tolist())


def test_a_user_with_one_tag_cannot_be_quizzed_and_is_told_why(corpus):
    app = open_page(corpus, "profile", "user=lone&from=quiz&reveal=True")
    assert "only one tag" in sentences(app, "notice")[0]
    assert "right" not in sentences(app, "lead")[0]
    app = open_page(corpus, "profile", "user=u7&from=quiz&reveal=True")
    assert "of 8 predicted tags are right" in sentences(app, "lead")[0]


@pytest.mark.parametrize("query", ["from=tags&seen=", "model=paper&home=global", "home=Texas&move=global"])
def test_other_views_draw(corpus, query):
    assert sentences(open_page(corpus, "profile", query), "lead")


def draw_experts():
    from lsprof.dashboard import experts_panel, navigation, panels
    from lsprof.dashboard.corpora import current_session

    session = current_session()
    navigation.current_page()
    panels.start_page()
    experts_panel.draw(session, "t1", session.find_place("Houston"), session.corpus.settings)


def test_each_expert_links_to_their_profile(corpus):
    manager = open_page(corpus, "profile")._bidi_component_manager
    app = AppTest.from_function(draw_experts, default_timeout=60)
    app._bidi_component_manager = manager
    links = [link.proto for link in run(app).get("page_link")]
    expected = served_session().profiler(corpus.settings).experts("t1", "Houston", top=10)
    assert [(link.page, link.query_string) for link in links] == [
        ("profile", f"user={u}") for u in expected["user"]
    ]
    assert set(expected["why"]) <= set(sentences(app, "small"))
