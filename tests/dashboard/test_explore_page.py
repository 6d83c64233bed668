import numpy as np
import pandas as pd
import pytest
from corpora import load_all
from page_driver import deck, figure, follow, go_to, open_page, run, sentences, view_of
from streamlit.testing.v1 import AppTest

import lsprof
from lsprof.dashboard import maps
from lsprof.session import CorpusSession

PEOPLE = ["Beyoncé", "Björk", "Albert Einstein", "Albert Einstein Jr", "Alberta Stein"]
TOWNS = {"Houston": (29.76, -95.37), "Dallas": (32.78, -96.8), "Berlin": (52.52, 13.4)}


@pytest.fixture(scope="module")
def corpus():
    random, rows = np.random.default_rng(0), []
    for user in range(150):
        town = list(TOWNS)[user % 3]
        tags = {"novelist", *random.choice(["novel", "poet", "singer", "actor"], 2)}
        tags |= {"techno"} if town == "Berlin" else set()
        name = PEOPLE[user] if user < len(PEOPLE) else f"Person {user}"
        rows += [(f"u{user}", name, tag, *TOWNS[town]) for tag in tags]
    return load_all(pd.DataFrame(rows, columns=["user", "name", "tag", "lat", "lon"]))


def box(app, field):
    return next(each for each in [*app.selectbox, *app.multiselect] if each.key == f"widget-{field}")


def enter(app, field, text):
    """Type text that is none of the options."""
    widget = box(app, field)
    widget.options.append(text)
    return run(widget.set_value([*widget.value, text] if widget.type == "multiselect" else text))


def test_every_link_of_the_menu_carries_the_whole_view(corpus):
    app = open_page(
        corpus, "explore", "at=Houston&at=Dallas&at=Berlin&with=poet&pin=Berlin&from=quiz&units=km"
    )
    view = view_of(app)
    for title in ("Tag map", "Compare", "Data", "Explore"):
        assert view_of(follow(app, title)) == view
    assert view_of(enter(app, "at", "Texas")).at == ("Texas", "Dallas", "Berlin")


@pytest.mark.parametrize("field", ["at", "pin", "tag", "partners", "user"])
def test_an_unknown_name_gets_a_notice_and_changes_nothing(corpus, field):
    app = open_page(corpus, "explore", "at=Dallas&tag=poet&with=actor&user=u7&pin=Berlin")
    view, headings, shown = view_of(app), sentences(app, "heading"), box(app, field).value
    enter(app, field, "Zzyzxq")
    assert ["Zzyzxq" in notice for notice in sentences(app, "notice")] == [True]
    assert (view_of(app), sentences(app, "heading"), box(app, field).value) == (view, headings, shown)


@pytest.mark.parametrize(("typed", "user"), [("Beyonce", "u0"), ("bjork", "u1"), ("einstein albert", "u2")])
def test_a_person_is_found_without_accents_and_in_any_order(corpus, typed, user):
    assert view_of(enter(open_page(corpus), "user", typed)).user == user


def test_an_area_is_drawn_named_and_described(corpus):
    app = open_page(corpus, "explore", "at=Germany&pin=Texas")
    shown = deck(app)
    assert {name["name"] for name in shown["layers"]["places-areas"]["data"]} == {"Germany", "Texas"}
    assert shown["initialViewState"]["latitude"] == pytest.approx(51, abs=1.5)
    said = sentences(app, "plain")
    assert any(line.startswith("50 users in Germany") for line in said)
    assert any("techno" in line for line in said)


def test_kilometres_are_kept_in_the_url_and_change_no_result(corpus):
    app = open_page(corpus, "explore", "at=Houston")
    bars = figure(app, "similarity")["data"][0]["x"]
    run(app.radio(key="widget-units").set_value("km"))
    assert view_of(app).units == "km" and figure(app, "similarity")["data"][0]["x"] == bars
    assert any(" km" in line for line in sentences(app, "plain"))
    run(app.select_slider(key="widget-band").set_value(lsprof.Settings("25km").band))
    assert view_of(app).band == "25km"
    assert "within 25 km" in figure(app, "similarity")["layout"]["meta"]["place"]


def test_folded_tags_are_on_the_page():
    app = AppTest.from_string("from lsprof.dashboard import text\ntext.chips('Seen', 'abcde', most=2)").run()
    shown, folded = app.get("html")[0].proto.body.split("<details")
    assert shown.count("lsprof-chip") == 2 and folded.count("lsprof-chip") == 3 and "and 3 more" in folded


def test_a_link_to_an_upload_that_is_gone_leads_on(corpus):
    app = open_page(corpus, "explore", "data=upload&at=Nowhere")
    assert "upload" in sentences(app, "notice")[0] and not sentences(app, "heading")
    run(app.button[0].click())
    assert app.query_params == {} and sentences(app, "heading")


@pytest.mark.parametrize("located", [0, 60], ids=["no points", "some points"])
def test_users_without_a_point_are_explored_by_their_country(located):
    rows = [
        (f"u{n}", f"{['wine', 'beer', 'tea'][n % 3]}|t{n % 5}", ["France", "Germany", "Japan"][n % 3])
        for n in range(120)
    ]
    table = pd.DataFrame(rows, columns=["user", "tags", "country"])
    table["city"] = [["Paris", "Berlin", "Tokyo"][n % 3] if n < located else "" for n in range(120)]
    app = open_page(load_all(table))
    assert not sentences(app, "notice")
    go_to(app, "explore", "at=Germany")
    assert any(line.startswith("40 users in Germany") for line in sentences(app, "plain"))
    assert sentences(go_to(app, "evaluate"), "lead")


def test_a_view_of_both_sides_of_the_pacific_crosses_it(demo):
    places = [lsprof.find_place(name) for name in ("Tokyo", "San Francisco", "Honolulu")]
    west, _, east, _ = maps.around(CorpusSession(demo), places, lsprof.Settings())
    assert (west, east) == pytest.approx((139, 238.5), abs=1)


def test_the_pacific_offers_the_nearest_place_and_a_bad_link_gets_sentences(corpus):
    query = "at=20,-150&band=abc&alpha=99&tag=novelst&user=%3Czq%3E&measure=x&skip=-1&pin=91,0"
    app = open_page(corpus, "explore", query)
    notices = " ".join(sentences(app, "notice"))
    for cause in ("Nobody is within 50 miles", "'abc'", "alpha", "'novelist'", "'<zq>'", "Latitude 91"):
        assert cause in notices
    run(next(button for button in app.button if "nearest" in button.label).click())
    assert any("of the weight" in line for line in sentences(app, "plain"))


def test_a_namesake_is_mentioned_when_it_is_typed(corpus):
    app = enter(open_page(corpus), "at", "Georgia")
    assert any(line.startswith("Took 'Georgia' as") for line in sentences(app, "small"))


def test_a_quiz_is_the_same_after_another_page_and_its_count_is_that_of_its_marks(corpus):
    app = open_page(corpus, "profile", "from=quiz&user=u2&draw=3")
    run(app.toggle(key="widget-reveal").set_value(True))
    (verdict,) = sentences(app, "lead")
    labels = figure(app, "predictions")["layout"]["yaxis"]["ticktext"]
    assert verdict.startswith(f"{sum('✓' in label for label in labels)} of {len(labels)}")
    assert sentences(follow(follow(app, "Data"), "Profile"), "lead") == [verdict]
