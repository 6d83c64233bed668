import pandas as pd
import pytest

from lsprof.importing.loading import read_queries


def rows(frame):
    return [tuple(None if pd.isna(cell) else cell for cell in row) for row in frame.iloc[:, :5].to_numpy()]


@pytest.fixture
def corpus(read):
    content = "who;about;lat;lon\n1;oil/gas;29.76;-95.37\n"
    return read(content, user_column="who", tag_column="about", split="/")


def test_queries_reuse_the_corpus_options_and_drop_nobody(corpus):
    table = pd.DataFrame({"who": ["007", "007", "b", "c"], "about": ["Oils/new", "new", None, "gas"]})
    with pytest.warns(UserWarning, match="not a readable point"):
        found = read_queries(table.assign(lat=[30, 30, 30, None], lon=-95), corpus)
    assert list(found) == ["user", "tag", "count", "lat", "lon", "country", "state", "stored_row"]
    assert rows(found) == [
        ("007", "Oils", 1, 30, -95),
        ("007", "new", 2, 30, -95),
        ("b", None, 1, 30, -95),
        ("c", "gas", 1, None, None),
    ]


def test_queries_may_have_columns_of_their_own_and_no_positions(corpus):
    with pytest.warns(UserWarning, match="Skipped 1 of the rows: no user id"):
        found = read_queries(pd.DataFrame({"user": ["a", None], "tag": ["oil", "gas"]}), corpus)
    assert rows(found) == [("a", "oil", 1, None, None)]


def test_only_real_ids_stand_for_stored_users(corpus):
    table = pd.DataFrame({"tags": ["oil", "gas"]}, index=[10, 3])
    with pytest.warns(UserWarning, match="each row is a user; user_column="):
        numbered = read_queries(table, corpus)
    assert (numbered["user"].tolist(), numbered["stored_row"].tolist()) == ([10, 3], [-1, -1])
    named = read_queries(table.assign(id=[20, 1]), corpus)
    assert (named["user"].tolist(), named["stored_row"].tolist()) == ([20, 1], [-1, 0])


def test_doubtful_and_unknown_towns_are_named(corpus):
    table = pd.DataFrame({"mail": list("aab"), "about": "oil", "city": ["Springfield"] * 2 + ["Housten"]})
    with pytest.warns(UserWarning) as notes:
        found = read_queries(table, corpus, user_column="mail")
    assert found["user"].tolist() == ["a", "b"]
    doubt, unknown = (str(note.message) for note in notes)
    assert "several towns" in doubt and "Springfield → " in doubt and "'Housten'" in unknown


@pytest.mark.filterwarnings("ignore:Queries")
def test_a_tag_of_the_corpus_is_not_split_in_a_query(read):
    corpus = read('user,tag,lat,lon\n1,"a, b",30,-95\n1,c,30,-95\n1,d,30,-95\n')
    assert read_queries(pd.DataFrame({"tags": ["a, b"]}), corpus)["tag"].tolist() == ["a, b"]
    assert read_queries(pd.DataFrame({"tags": ["c, d"]}), corpus)["tag"].tolist() == ["c", "d"]
