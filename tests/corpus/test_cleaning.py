import pandas as pd
import pytest
from profiles import line, notes, profiles

import lsprof
from lsprof import InputError
from lsprof.corpus.cleaning import Cleaning
from lsprof.importing import limiting, pipeline


def load(labels, column="tag", **options):
    """One user with all these labels."""
    return lsprof.load(pd.DataFrame({"user": "u", column: labels, "lat": 29.76, "lon": -95.37}), **options)


def test_spellings_of_one_tag_merge_under_the_commonest():
    labels = [
        "Hot Dog",
        "hot dog",
        "hot dog",
        "hot  dogs",
        "ＨＯＴ\xa0DOG",
        "iOS",
        "Café",
        "cafe\u0301",
        "CafÃ©",
    ]
    assert profiles(load(labels)) == {"u": {"hot dog": 5, "iOS": 1, "café": 3}}


def test_only_true_plurals_merge():
    labels = ["news", "new", "blues", "blue", "texas", "texa", "physics", "physic", "80s", "80", "analysts"]
    assert load(labels).tags.names == sorted(labels)
    assert load(["cities", "city", "oldie", *["oldies"] * 6]).tags.names == ["city", "oldies"]
    assert load(["arts", "art"], protected=["arts"]).tags.names == ["art", "arts"]


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("FoodDrink", ["food", "drink", "food drink"]),
        ("tech-news", ["tech", "news", "tech news"]),
        ("NBAPlayers", ["nba", "player", "nba player"]),
        ("My list of Texas foodies", ["texas", "foodie", "texas foodie"]),
        ("AI", ["ai"]),
        ("C++ / C# devs", ["c++", "c#", "dev", "c# dev"]),
        ("iOSDev", ["ios", "dev", "ios dev"]),
        ("new york", ["new york"]),
        ("NewYork_Chefs", ["new york", "chef", "new york chef"]),
        ("Food & Drink", ["food", "drink"]),
        ("R&B DJs 2", ["r&b", "dj", "r&b dj"]),
        ("Women's health", ["woman", "health", "woman health"]),
        ("US media", ["us", "media", "us media"]),
        ("web research", ["web", "research", "web research"]),
        ("my favorites", []),
        ("Periodistas y medios de comunicación", []),
        ("Новости", []),
    ],
)
def test_list_names(name, tags):
    assert Cleaning("lists").keys(name, ())[0] == tags


def test_a_list_name_column_gets_the_papers_pipeline():
    labels = ["TechNews", "my stuff", "Noticias de España"]
    corpus = load(labels, "list_name")
    assert corpus.tags.names == ["news", "tech", "tech news"]
    assert line(corpus, "raw tags", "not English").examples == ["Noticias de España"]
    assert "españa" in load(labels, "list_name", keep_non_english=True).tags
    assert load(labels, "list_name", text="tags").tags.names == sorted(labels)


def test_the_analysts_own_words():
    words = {"stop_words": ["Fans"], "aliases": {"NYC": "new york", "ny": "nyc"}, "protected": ["The Who"]}
    assert load(["NY fans", "TheWho"], "list", **words).tags.names == ["new york", "the who"]
    assert profiles(load(["fans", "NY", "nyc", "New York"], **words)) == {"u": {"New York": 3}}


def test_a_tag_is_found_however_it_is_typed_even_after_saving(tmp_path):
    tags = lsprof.load(
        load(["Restaurant", "drums", "NYC"], aliases={"nyc": "New York"}).save(tmp_path / "a")
    ).tags
    assert [tags[tags.column(text)] for text in (" RESTAURANTS", "drum", "nyc")] == [
        "Restaurant",
        "drums",
        "New York",
    ]
    tags = lsprof.load(load(["TechBlogs"], "list").save(tmp_path / "b")).tags
    assert [tags[column] for column in tags.columns("my tech-blogs")] == ["blog", "tech", "tech blog"]
    assert tags[tags.column("Tech Blogs")] == "tech blog"


def crowd(users):
    """Everyone has "common"; "nine" and "ten" have so many users; "clique" has four labelers."""
    rows = [(user, "common", user) for user in range(users)]
    rows += [(user, tag, user) for tag, size in (("nine", 9), ("ten", 10)) for user in range(size)]
    rows += [(user, tag, user % size) for tag, size in (("clique", 4), ("five", 5)) for user in range(20)]
    return pd.DataFrame(rows, columns=["user", "tag", "labeler"]).assign(lat=29.76, lon=-95.37)


def test_the_papers_limits_apply_and_a_dropped_tag_says_where_it_went(tmp_path):
    corpus = lsprof.load(lsprof.load(crowd(2000)).save(tmp_path / "saved"))
    assert corpus.tags.names == ["common", "five", "ten"]
    with pytest.raises(InputError, match=r"'Nines' was dropped.*fewer than 10 users.*it has 9"):
        corpus.tags.column("Nines")
    with pytest.raises(InputError, match=r"fewer than 5 labelers.*it has 4"):
        corpus.tags.column("clique")
    with pytest.raises(InputError, match="Did you mean 'common'"):
        corpus.tags.column("comon")


def test_the_limits_shrink_with_a_small_file_unless_they_are_named():
    corpus = lsprof.load(crowd(50))
    assert len(corpus.tags) == 5
    assert "min_users=1, not 10" in notes(corpus)
    assert lsprof.load(crowd(50), min_users=11, min_labelers=5).tags.names == ["common", "five"]
    with pytest.raises(InputError, match="fewer than 51 users"):
        lsprof.load(crowd(50), min_users=51)


def test_too_many_tags_are_refused_with_the_remedy(monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_TAGS_PER_USER", 4)
    with pytest.raises(InputError, match="User '0' has 5 tags"):
        lsprof.load(crowd(50))
    monkeypatch.setattr(limiting, "MAX_TAGS", 3)
    with pytest.raises(InputError, match="min_users=11"):
        lsprof.load(crowd(50))
