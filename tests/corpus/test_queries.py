import pandas as pd
import pytest

from lsprof.corpus.loading import read_queries


def rows(frame):
    return [tuple(None if pd.isna(cell) else cell for cell in row) for row in frame.itertuples(index=False)]


@pytest.fixture
def corpus(read):
    content = "who;about;lat;lon\n1;oil/gas;29.76;-95.37\n"
    return read(content, user_column="who", tag_column="about", split="/")


def test_queries_reuse_the_corpus_options_and_drop_nobody(corpus):
    table = pd.DataFrame({"who": ["007", "007", "b", "c"], "about": ["Oils/new", "new", None, "gas"]})
    found = read_queries(table.assign(lat=[30, 30, 30, None], lon=-95), corpus)
    assert list(found) == ["user", "tag", "count", "lat", "lon"]
    assert rows(found) == [
        ("007", "Oils", 1, 30, -95),
        ("007", "new", 2, 30, -95),
        ("b", None, 1, 30, -95),
        ("c", "gas", 1, None, None),
    ]


def test_queries_may_have_columns_of_their_own_and_no_positions(corpus):
    with pytest.warns(UserWarning, match="1 of the queries' rows: no user id"):
        found = read_queries(pd.DataFrame({"user": ["a", None], "tag": ["oil", "gas"]}), corpus)
    assert rows(found) == [("a", "oil", 1, None, None)]


def test_a_tag_of_the_corpus_is_not_split_in_a_query(read):
    corpus = read('user,tag,lat,lon\n1,"a, b",30,-95\n1,c,30,-95\n1,d,30,-95\n')
    assert read_queries(pd.DataFrame({"tags": ["a, b"]}), corpus)["tag"].tolist() == ["a, b"]
    assert read_queries(pd.DataFrame({"tags": ["c, d"]}), corpus)["tag"].tolist() == ["c", "d"]
