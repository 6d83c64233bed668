import numpy as np
import pandas as pd
import pytest
from corpora import load_all, two_clubs

import lsprof
from lsprof.session import CorpusSession, enclosing, first_start, is_first_start


def test_the_ranker_of_a_very_first_start_is_trained_by_another_process(monkeypatch, tmp_path):
    monkeypatch.setenv("LSPROF_CACHE", str(tmp_path))
    monkeypatch.setenv("LSPROF_THREADS", "2")
    session = CorpusSession(lsprof.simulate(users=1500).corpus)
    first_start.train_in_another_process(session.corpus).join()
    (ranker,) = tmp_path.glob("rankers/*")
    written = ranker.stat().st_mtime_ns
    assert is_first_start()
    session.warm_up()
    assert [file.stat().st_mtime_ns for file in tmp_path.glob("rankers/*")] == [written]
    assert not is_first_start() and first_start.train_in_another_process(session.corpus) is None


def test_shuffled_positions_open_on_no_difference():
    # Without a difference, the tag is the commonest of the first place.
    session = CorpusSession(two_clubs(users=300, local=True).shuffle_positions())
    places, tag, _ = session.example()
    locale = session.locale(places[0], session.corpus.settings)
    assert tag == session.corpus.tags[locale.weighted_users.argmax()]


def test_each_place_opens_on_a_user_of_its_own():
    session = CorpusSession(two_clubs(users=60))
    for place in session.main_places():
        locale = session.locale(place, session.corpus.settings)
        assert locale.in_band[session.corpus.row(session.example_user(locale))]


@pytest.fixture(scope="module")
def city():
    """Four districts side by side, kinds of shop that are everywhere, and one stray on another continent."""
    random = np.random.default_rng(0)
    lat, lon = -34.6 + random.uniform(-0.05, 0.05, 400), -58.45 + random.uniform(-0.06, 0.06, 400)
    district = np.char.add(np.where(lat > -34.6, "North", "South"), np.where(lon > -58.45, "east", "west"))
    table = pd.DataFrame({"tags": "a|b", "lat": lat, "lon": lon, "zone": district})
    table["kind"] = random.choice(["bar", "cafe"], 400)
    table.loc[0, ["lat", "lon", "zone"]] = 48.85, 2.35, ""
    return CorpusSession(lsprof.load(table, keep_column=["kind", "zone"]))


def test_a_city_is_fitted_and_drawn_by_its_districts(city):
    assert city.geography.bounds == pytest.approx((-58.51, -34.65, -58.39, -34.55), abs=0.005)
    assert {area.name for area in city.geography.areas} == {
        "Northeast",
        "Northwest",
        "Southeast",
        "Southwest",
    }
    assert city.example().places[0] in city.geography.areas


def test_bounds_cross_the_date_line_where_that_is_shorter():
    assert enclosing([(170, 0, 175, 1), (-178, -5, -170, 0)]) == (170, -5, 190, 1)
    assert enclosing([(-10, 0, 5, 1), (0, 0, 2, 3)]) == (-10, 0, 5, 3)
    fiji = load_all(pd.DataFrame({"tag": "a", "lat": -17.0, "lon": [178.0, -179.0] * 20}))
    assert CorpusSession(fiji).geography.bounds == (178, -17, 181, -17)
