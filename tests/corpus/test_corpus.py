import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lsprof
from lsprof import InputError

NAMES = ["Beyoncé", "Beyonce Tribute Band", "Björk", "Albert Einstein", "Alfred Einsteiner", "Søren O'Neill"]


@pytest.fixture(scope="module")
def people():
    tags = ["a", "a|b|c", "a", "a", "a|b|c", "a"]
    ids = [f"Q{number}" for number in range(len(NAMES))]
    table = pd.DataFrame({"user": ids, "name": NAMES, "tags": tags, "lat": 29.76, "lon": -95.37})
    return lsprof.load(table)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Beyonce", ["Beyoncé", "Beyonce Tribute Band"]),
        ("bjork", ["Björk"]),
        ("einstein albert", ["Albert Einstein"]),
        ("Einstein", ["Albert Einstein", "Alfred Einsteiner"]),
        ("soren oneill", ["Søren O'Neill"]),
        ("q2", ["Björk"]),
        ("(", []),
    ],
)
def test_users_are_found_as_people_type_them_the_closest_first(people, typed, found):
    assert people.search_users(typed)["name"].tolist() == found


def test_an_unknown_user_gets_offers(people):
    assert people.row("Björk") == people.row("Q2") == 2
    with pytest.raises(InputError, match=r"No user 'Bjork'.*Q2 \(Björk\)"):
        people.row("Bjork")


def test_a_shuffle_moves_a_whole_place_and_leaves_the_group_with_the_profile(demo):
    corpus = demo.select(np.arange(500))
    users = corpus.users.assign(
        group=lambda table: table["user"], ward=lambda table: table["lat"].astype("str")
    )
    shuffled = replace(corpus, users=users).shuffle_positions().users
    places = ["place", "lat", "lon", "country", "state", "ward"]
    assert sorted(shuffled[places].to_numpy().tolist()) == sorted(users[places].to_numpy().tolist())
    assert (shuffled["lat"] != users["lat"]).mean() > 0.9
    assert shuffled[["user", "name", "group"]].equals(users[["user", "name", "group"]])


def test_the_demo_keeps_the_fingerprint_that_released_profilers_hold(demo):
    assert demo.fingerprint == "b7e0e3df7b4229b28cfd353a05f25228"


def test_the_fingerprint_tells_apart_the_areas_of_users_with_no_point(people):
    nowhere = people.users.assign(lat=np.nan, lon=np.nan, state="")
    prints = [replace(people, users=nowhere.assign(country=code)).fingerprint for code in ("DE", "FR", "DE")]
    assert prints[0] == prints[2] != prints[1]


def test_a_saved_corpus_keeps_its_areas(people, tmp_path):
    ring = [[-96, 29], [-95, 29], [-95, 30], [-96, 30], [-96, 29]]
    area = {
        "type": "Feature",
        "properties": {"name": "Bayou"},
        "geometry": {"type": "Polygon", "coordinates": [ring]},
    }
    (tmp_path / "areas.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [area]}))
    again = lsprof.load(people.with_areas(tmp_path / "areas.geojson").save(tmp_path / "saved"))
    assert [region.name for region in again.regions("area")] == ["Bayou"]
    assert again.find_place("Bayou").members(again.positions, again.settings).all()
