import re

import numpy as np
import pandas as pd
import pytest
from corpora import CITIES, from_profiles, load_all, random_labels, two_clubs

import lsprof
from lsprof import InputError, Profiler
from lsprof.profiling import explain_move, say_reason


@pytest.fixture(scope="module")
def clubs():
    return Profiler().fit(two_clubs(users=200, local=True))


@pytest.fixture(scope="module")
def on_demo(demo):
    return Profiler().fit(demo, cache=True)


def test_energy_leads_to_oil_in_houston_and_to_green_in_san_francisco(on_demo):
    houston, bay = (on_demo.predict(["Energy "], at=at, top=40).set_index("tag") for at in ("Houston", "SF"))
    assert houston.loc["oil", "rank"] <= 5 < bay["rank"].get("oil", 41)
    assert bay.loc["green", "rank"] <= 5 < houston["rank"].get("green", 41)
    for row in (houston.loc["oil"], bay.loc["green"]):
        assert row["score"] > 1.5 * row["global_score"]
    oil, here = houston.loc["oil"], lsprof.Locale(on_demo.corpus, "Houston")
    assert (oil["because"], oil["relation"]) == ("energy", "narrower")
    assert (oil["local_support"], oil["local_out_of"]) == (
        len(here.users_with("energy", "oil")),
        len(here.users_with("energy")),
    )


def test_the_global_score_is_what_no_place_gives(on_demo):
    here, anywhere = (on_demo.predict(["energy"], at=at, top=10).set_index("tag") for at in ("Houston", None))
    shared = here.index.intersection(anywhere.index)
    assert len(shared) > 3
    assert here.loc[shared, "global_score"].tolist() == pytest.approx(
        anywhere.loc[shared, "score"].tolist(), abs=1e-5
    )


def test_specificity_trades_likely_for_rare(on_demo):
    likely, telling = (on_demo.predict(["energy"], at="Houston", specificity=level) for level in (0, 1))
    users = pd.Series(on_demo.corpus.users_per_tag, on_demo.corpus.tags.names)
    assert users[telling["tag"]].mean() < users[likely["tag"]].mean()
    assert telling["score"].mean() < likely["score"].mean()


@pytest.mark.parametrize(
    ("tags", "at", "top"), [([], "Houston", 5), (["energy"], (-89, 0), 5), (["oil"], None, 300)]
)
def test_every_query_gets_its_rows(on_demo, tags, at, top):
    found = on_demo.predict(tags, at=at, top=top)
    assert found["rank"].tolist() == list(range(1, top + 1))
    assert found["score"].between(0, 1).all()
    assert found["score"].is_monotonic_decreasing


def test_an_unknown_tag_is_named_and_left_out(on_demo):
    with pytest.warns(UserWarning, match="Did you mean 'energy'"):
        found = on_demo.predict(["oil", "enrgy"], at="Houston")
    pd.testing.assert_frame_equal(found, on_demo.predict(["oil"], at="Houston"))


@pytest.mark.parametrize("model", ["boosted", "paper"])
def test_a_corpus_too_small_to_train_on_still_answers(model):
    corpus = from_profiles({"007": {"x": 1}, "b": {"x": 1, "y": 1}, "c": {"x": 1, "y": 1}, "d": {"z": 1}})
    with pytest.warns(UserWarning, match="Too few users"):
        profiler = Profiler(model).fit(corpus)
    assert profiler.predict(user="007").loc[0, ["user", "tag"]].tolist() == ["007", "y"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"top": 0}, "1 or more"),
        ({"specificity": 2}, "0 to 1"),
        ({"known": 90}, "above 0 and below 1"),
        ({"known": 1}, "give 0.9"),
        ({"min_score": 30}, "0.3 for a chance of 30%"),
        ({"user": "nobody"}, "No user"),
        ({"tags": {"a0": -1}}, "above 0"),
    ],
)
def test_bad_requests_are_refused(clubs, options, message):
    with pytest.raises(InputError, match=message):
        clubs.predict(**options)


def test_bulk_queries_equal_single_ones_and_nobody_is_dropped(clubs):
    rows = [
        ("007", "a0", *CITIES[1]),
        ("007", "a1", *CITIES[1]),
        ("n", "b0", *CITIES[0]),
        ("lost", "zzz", None, None),
    ]
    with pytest.warns(UserWarning, match="zzz|no position") as notes:
        found = clubs.predict_many(pd.DataFrame(rows, columns=["user", "tag", "lat", "lon"]), top=4)
    assert len(notes) == 2
    singles = {"007": (["a0", "a1"], CITIES[1]), "n": (["b0"], CITIES[0]), "lost": ([], None)}
    for user, (tags, at) in singles.items():
        assert (
            found.loc[found["user"] == user, "tag"].tolist() == clubs.predict(tags, at, top=4)["tag"].tolist()
        )


def test_a_profile_may_come_in_any_usual_container(clubs):
    expected, tags = clubs.predict(["a0", "a1"]), pd.Series(["a0", "a1"], name="tag")
    for given in (tags, tags.value_counts(), tags.to_frame(), tags.to_numpy(), {"a0": 1, "a1": 1}):
        pd.testing.assert_frame_equal(clubs.predict(given, top=5.0), expected)


@pytest.mark.parametrize("model", ["boosted", "paper", "cf-knn", "popularity"])
def test_a_stored_user_gets_the_same_rows_alone_and_among_all(model):
    labels = random_labels(3, users=60, tags=14).assign(country="")
    labels.loc[labels["user"].isin(["u1", "u2"]), ["lat", "lon", "country"]] = np.nan, np.nan, "US"
    profiler = Profiler(model).fit(load_all(labels))
    found = profiler.predict_many(top=3)
    assert found["user"].is_monotonic_increasing
    assert "u40" in set(found["user"])
    for user in ("u1", "u3", "u40"):
        alone = profiler.predict(user=user, top=3)
        pd.testing.assert_frame_equal(found[found["user"] == user].reset_index(drop=True), alone)


def test_a_query_known_only_by_its_state_is_asked_there(clubs):
    found = clubs.predict_many(pd.DataFrame({"user": ["q"], "tag": "a0", "state": "Texas", "country": "US"}))
    pd.testing.assert_frame_equal(found.assign(user="query"), clubs.predict("a0", "Texas"))


def test_a_stored_profile_counts_as_nearly_all_known_and_typed_tags_do_not(clubs):
    stored, profile = clubs.predict(user="u007"), clubs.corpus.profile("u007")
    pd.testing.assert_frame_equal(stored, clubs.predict(profile, user="u007", known=0.9))
    assert not stored.equals(clubs.predict(profile, user="u007"))


def test_excluded_and_unlikely_tags_are_left_out_and_change_no_score(on_demo):
    whole = on_demo.predict("energy", "Houston", 8)
    without = on_demo.predict("energy", "Houston", 7, exclude=whole["tag"][1].upper())
    assert (
        without[["tag", "score"]].to_numpy().tolist() == whole.drop(1)[["tag", "score"]].to_numpy().tolist()
    )
    pd.testing.assert_frame_equal(
        on_demo.predict("energy", "Houston", min_score=whole["score"][2]), whole[:3]
    )
    assert on_demo.predict("energy", "Houston", min_score=1).columns.equals(whole.columns)
    assert on_demo.predict_many(pd.DataFrame({"tag": ["energy"], "city": "Houston"}), min_score=1).empty
    with pytest.warns(UserWarning, match="excludes nothing"):
        on_demo.predict("energy", exclude="enrgy")


@pytest.mark.parametrize("at", ["Houston", "Texas", (31, -97), (-89, 0), "global"])
def test_every_count_in_a_reason_is_exact_and_leaves_the_user_out(on_demo, at):
    corpus = on_demo.corpus
    user = lsprof.Locale(corpus, "Houston").users_with("energy")["user"].iloc[-1]
    here, anywhere = (lsprof.Locale(corpus, place, without=user) for place in (at, None))
    found = on_demo.predict(user=user, at=at, top=40)
    assert 0 < found["because"].isna().sum() < len(found)
    for row in found.itertuples():
        seen = [] if pd.isna(row.because) else [row.because]
        counts = [len(each.users_with(*seen, *more)) for each in (anywhere, here) for more in ([row.tag], [])]
        assert [row.support, row.out_of, row.local_support, row.local_out_of] == counts
        assert row.evidence == ("here" if row.local_support else "elsewhere")
        assert seen or row.relation == f"common {row.evidence}"


def test_two_places_are_only_contrasted_by_counts_that_favour_the_first(on_demo):
    found, bay = on_demo.predict("energy", "Houston", 20), lsprof.Locale(on_demo.corpus, "SF")
    contrasts = dict(zip(found["tag"], explain_move(on_demo.fitted, found, bay.place), strict=True))
    assert f"({len(bay.users_with('energy', 'oil'))} of {len(bay.users_with('energy'))})" in contrasts["oil"]
    assert "" in contrasts.values()
    for sentence in filter(None, contrasts.values()):
        here, there = map(int, re.findall(r"(\d+)%", sentence))
        assert here > there
    assert "The evidence is from elsewhere" in say_reason(on_demo.predict("energy", (-89, 0)).iloc[0])


def test_a_common_seen_tag_can_be_the_reason_in_a_long_profile(on_demo):
    corpus = on_demo.corpus
    rare = corpus.tags.named(np.argsort(corpus.users_per_tag, kind="stable")[:10]).tolist()
    found = on_demo.predict([*rare, "oil"], "Dallas", top=40).set_index("tag")
    assert found.loc["energy", "because"] == "oil"
