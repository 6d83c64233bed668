"""Which columns become tags, areas and groups, and the warning when many rows are lost."""

import json
import random

import pandas as pd
import pytest
from command_line import run
from profiles import line, notes, profiles

import lsprof
from lsprof import InputError
from lsprof.importing.loading import LostRowsWarning, read_queries

ROWS = 60
WORDS = ["oil", "gas", "solar", "wind", "coal", "tidal", "hydro", "nuclear", "biomass", "peat"]
PEOPLE = [f"{first} {last}" for first in ("Ada", "Ben", "Cy") for last in ("Ames", "Bell", "Cole")]


def lists(words, separator=", ", seed=0):
    generator = random.Random(seed)
    return [separator.join(generator.sample(words, generator.randint(1, 4))) for _ in range(ROWS)]


def cycle(values):
    return [values[row % len(values)] for row in range(ROWS)]


PERSONAL = {
    "who": cycle(PEOPLE),
    "team": lists(PEOPLE),
    "lead": cycle([", ".join(name.upper().split()[::-1]) for name in PEOPLE]),
    "reach": lists([f"{word}@example.org" for word in WORDS], ";"),
    "list": cycle([f"+44 20 7946 000{digit}" for digit in range(9)]),
    "about": [f"We opened in the spring of year {row}, and have not closed since." for row in range(ROWS)],
}


def load(columns, **options):
    table = pd.DataFrame({"lat": 52.5, "lon": 13.4} | columns)
    return lsprof.load(table, **options)


@pytest.mark.parametrize(
    ("columns", "chosen"),
    [
        ({"stuff": lists(WORDS)}, ["stuff"]),
        ({"category": cycle(["shop", "shop", "cafe"]), "stuff": lists(WORDS)}, ["stuff"]),
        ({"keywords": ["oil"] + [None] * (ROWS - 1), "Key skills": lists(WORDS)}, ["Key skills"]),
        ({"tags": cycle(["oil", "gas"]), "stuff": lists(WORDS)}, ["tags"]),
        ({"genre": cycle(WORDS), "open": cycle("YN"), "verified": cycle("YYN")}, ["genre"]),
        (
            {
                "text": [f"Nice day #{word} #fun" for word in cycle(WORDS)],
                "verified": True,
                "is_retweet": False,
            },
            ["text"],
        ),
        ({"Skill 1": cycle(WORDS), "Skill 2": cycle(WORDS[:7])}, ["Skill 1", "Skill 2"]),
    ],
    ids=lambda value: " ".join(value),
)
def test_tags_are_chosen_by_title_and_contents(columns, chosen):
    assert load(PERSONAL | columns).report.columns["tag"] == chosen


def test_names_phones_and_addresses_never_become_tags_by_a_guess():
    with pytest.raises(InputError, match="Cannot tell which column"):
        load(PERSONAL)
    assert load({"tags": [{"name": "Ada", "phone": "1", "cuisine": "a;b"}]}).tags.names == [
        "cuisine=a",
        "cuisine=b",
    ]


def test_equally_likely_columns_are_offered_with_samples():
    with pytest.raises(InputError, match=r"could be in '\w+' \(such as '\w.*\) or '\w+' \(such as"):
        load({"used": lists(WORDS), "wanted": lists(WORDS, seed=1)})


@pytest.mark.parametrize(("yes", "no"), [(True, False), (1.0, None), ("x", ""), ("Yes", "No"), (None, "")])
def test_a_column_for_each_tag(yes, no):
    ticks = {"oil": [1, 0, 1], "gas": [1, 1, 0], "wind": [0, 0, 0]}
    titles = {tag: tag if yes is None else f"Which do you sell? [{tag}]" for tag in ticks}
    columns = {titles[tag]: [(yes or tag) if tick else no for tick in ticks[tag]] for tag in ticks}
    assert profiles(load(columns)) == {"1": {"oil": 1, "gas": 1}, "2": {"gas": 1}, "3": {"oil": 1}}


def test_a_tag_that_is_first_ticked_far_down_is_found_and_odd_answers_are_reported():
    columns = {"oil": ["x"] * 2100, "gas": ["x", None] * 1050, "peat": [None] * 2098 + ["maybe", "x"]}
    corpus = load(columns, min_users=1)
    assert profiles(corpus)["2100"] == {"oil": 1, "peat": 1}
    assert "1 cells that say neither ('maybe')" in notes(corpus)


@pytest.mark.filterwarnings("ignore:Queries")
def test_a_query_is_read_from_the_columns_that_the_corpus_had():
    corpus = load({"stuff": lists(WORDS)})
    found = read_queries(pd.DataFrame({"stuff": ["oil"], "country": ["Kenya"]}), corpus)
    assert found[["tag", "country"]].to_numpy().tolist() == [["oil", "KE"]]


def test_phrases_are_not_cut_at_spaces_and_captions_give_only_their_hashtags():
    assert load({"tags": ["indie rock", "hard rock", "indie pop"]}).tags.names == [
        "hard rock",
        "indie pop",
        "indie rock",
    ]
    captions = ["Lunch! #food, #café.", "No tags today", "At last #food"]
    assert load({"text": captions}, tag_column="text").tags.names == ["café", "food"]


@pytest.mark.parametrize(
    "columns",
    [
        {"east": [-95.401], "score": [0.123], "north": [29.701]},
        {"GeoLat": [29.701], "geolng": [-95.401]},
        {"hours": ["09.00 17.00"], "spot": ["29.70, -95.40"]},
        {"link": ["https://maps.example.org/@29.701,-95.401,15z"]},
        {"site": ["1 Main St\n(29.701, -95.401)"]},
    ],
    ids=" ".join,
)
def test_coordinates_in_any_column_beat_a_town(columns):
    users = lsprof.load(pd.DataFrame({"tag": "oil", "city": "Houston"} | columns)).users
    assert users[["lat", "lon"]].round(2).to_numpy().tolist() == [[29.7, -95.4]]


def test_a_state_or_country_is_the_rows_or_else_the_points():
    kansas_city, perth = (39.1, -94.58), (-31.95, 115.86)
    rows = [
        (*kansas_city, "KS", None),
        (*kansas_city, None, None),
        (*perth, "WA", None),
        (None, None, "TX", "US"),
    ]
    users = lsprof.load(
        pd.DataFrame(rows, columns=["lat", "lon", "state", "country"]).assign(tag="oil")
    ).users
    assert (users["country"] + " " + users["state"]).tolist() == [
        *("US Kansas", "US Missouri", "AU Western Australia", "US Texas")
    ]
    assert users["lat"].isna().tolist() == [False, False, False, True]


def test_columns_that_name_areas_are_kept_and_place_a_user_without_a_point():
    columns = {"tag": "oil", "lat": [52.5, None, None], "District name": ["Mitte", "Pankow", "N/A"]}
    corpus = load(
        columns | {"market_cap": "1", "Name": list("abc"), "ward": 7.0},
        keep_column=["Name"],
        user_column="none",
    )
    assert list(corpus.users)[7:] == ["group", "Name (column)", "District name", "ward"]
    assert corpus.users[["District name", "ward"]].to_numpy().tolist() == [
        ["Mitte", "7"],
        ["Pankow", "7"],
        ["", "7"],
    ]
    assert line(load(columns), "positions", "with no point").count == 1
    assert len(load(columns, keep_column="none").users) == 1


def test_encoding_damage_does_not_part_an_area():
    assert set(load({"tag": "oil", "barrio": ["Nuñez", "NuÃ±ez"]}).users["barrio"]) == {"Nuñez"}


def test_a_region_alone_is_not_taken_for_a_province():
    corpus = lsprof.load(pd.DataFrame({"tag": "oil", "region": ["North", "West"]}))
    assert corpus.users[["country", "region"]].to_numpy().tolist() == [["", "North"], ["", "West"]]


def test_groups_are_recognised_only_where_there_are_many():
    hosts = cycle([*range(30), None])
    assert load({"tag": "oil", "host_id": hosts}, user_column="none").users["group"].nunique() == 31
    owners = {"tag": "oil", "owner": cycle(["public", "private"])}
    assert set(load(owners).users["group"]) == {""}
    assert set(load(owners, group_column="owner").users["group"]) == {"public", "private"}
    assert set(load({"tag": "oil", "host_id": hosts}, group_column="none").users["group"]) == {""}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (
            {"lat": [52.5, 52.5, 52.5, "far"]},
            r"1 of 4 rows \(25%\).*not a readable point.*'far.*place_column=",
        ),
        ({"tag": ["a", "a", "a", None]}, "no tag.*read from 'tag'; tag_column="),
        ({"count": [1, 1, 1, 0]}, "above 0.*count_column='none'"),
    ],
)
def test_losing_over_a_fifth_of_the_rows_is_a_warning(columns, message):
    with pytest.warns(LostRowsWarning, match=message) as caught:
        corpus = load({"tag": "a"} | columns)
    assert corpus.report.warnings == [str(caught[0].message)]


@pytest.mark.filterwarnings("error")
def test_losing_a_fifth_is_not():
    assert load({"tag": ["a"] * 4 + [None]}).report.warnings == []


def test_rare_tags_are_a_loss_only_where_their_users_go():
    tags = ["oil", "a", "oil", "b"]
    assert load({"user": [1, 1, 2, 2], "tag": tags}, min_users=2).report.warnings == []
    with pytest.warns(LostRowsWarning, match=r"fewer than 2 users \(min_users="):
        load({"tag": tags}, min_users=2)


def test_commands_warn_once_and_keep_the_column_that_a_place_names(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,tags,lat,lon,side\n1,a;b,52.5,13.4,east\n2,c;d,52.5,13.3,west\n3,,52.5,13.3,west\n")
    result = run("tree", path, "--at", "side=east")
    assert result.err.count("rows (33%) were dropped") == result.err.count("WARNING") == 1
    assert "--tag-column" in result.err
    assert {"a", "b"} <= set(result.out.split())


def test_each_branch_of_a_chain_is_one_user_however_many_rows_it_has():
    rows = [("Slice", lat, tag) for lat in (30.1, 31.1) for tag in ("pizza", "pasta")]
    table = pd.DataFrame([*rows, ("Wok", 30.1, "noodles")], columns=["name", "lat", "tag"]).assign(lon=-95.4)
    corpus = lsprof.load(table)
    assert profiles(corpus) == {
        "Slice at 30.1, -95.4": {"pizza": 1, "pasta": 1},
        "Slice at 31.1, -95.4": {"pizza": 1, "pasta": 1},
        "Wok at 30.1, -95.4": {"noodles": 1},
    }
    assert profiles(corpus.add(table.tail(1)))["Wok at 30.1, -95.4"] == {"noodles": 2}
    assert len(lsprof.load(table.rename(columns={"name": "title"})).users) == 5


def test_geojson_from_overpass_has_the_tags_of_its_json(tmp_path):
    point = {"type": "Point", "coordinates": [4.07, 48.29]}
    places = [{"@id": "node/1", "amenity": "cafe", "cuisine": "crepe"}, {"@id": "node/2", "shop": "bakery"}]
    features = [{"type": "Feature", "properties": place, "geometry": point} for place in places]
    path = tmp_path / "export.geojson"
    path.write_text(
        json.dumps({"type": "FeatureCollection", "generator": "overpass-turbo", "features": features})
    )
    assert profiles(lsprof.load(path)) == {"node/1": {"cafe": 1, "crepe": 1}, "node/2": {"bakery": 1}}
