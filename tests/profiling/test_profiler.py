import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from corpora import CITIES, from_profiles, load_all, two_clubs
from sklearn.ensemble import HistGradientBoostingClassifier

import lsprof
from lsprof import InputError, Profiler
from lsprof.profiling import forest


@pytest.fixture(scope="module")
def clubs():
    return Profiler().fit(two_clubs(users=200, local=True))


@pytest.fixture(scope="module")
def on_demo(demo):
    return Profiler().fit(demo, cache=True)


def test_energy_leads_to_oil_in_houston_and_to_green_in_san_francisco(on_demo):
    houston, bay = (on_demo.predict(["Energy "], at=at, top=40).set_index("tag") for at in ("Houston", "SF"))
    assert houston.loc["oil", "rank"] <= 5 < houston.loc["oil", "global_rank"]
    assert bay.loc["green", "rank"] <= 5 < bay.loc["green", "global_rank"]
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
        anywhere.loc[shared, "score"].tolist(), abs=0.03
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
    with pytest.raises(lsprof.InputError, match=r"lsprof\.load first"):
        lsprof.Profiler().fit(tags.to_frame())


def test_all_stored_users_are_completed_at_home(clubs):
    found = clubs.predict_many(top=2)
    assert found["user"].tolist() == clubs.corpus.users["user"].repeat(2).tolist()
    assert found[found["user"] == "u007"]["tag"].tolist() == clubs.predict(user="u007", top=2)["tag"].tolist()


def test_the_flat_forest_equals_scikit_learn_s():
    features = np.random.default_rng(0).normal(size=(3000, 5)).astype(np.float32)
    booster = HistGradientBoostingClassifier(max_depth=forest.DEPTH, max_iter=10)
    booster.fit(features, features[:, 0] * features[:, 1] > features[:, 2])
    assert forest.probabilities(forest.flatten(booster), features) == pytest.approx(
        booster.predict_proba(features)[:, 1]
    )


@pytest.mark.parametrize("model", ["boosted", "paper", "popularity"])
def test_a_saved_profiler_predicts_the_same(model, clubs, tmp_path):
    profiler, path = Profiler(model, band=80).fit(clubs.corpus), tmp_path / "ranker"
    profiler.save(path)
    pd.testing.assert_frame_equal(
        Profiler.load(path, clubs.corpus).predict(user="u001"), profiler.predict(user="u001")
    )
    with pytest.raises(InputError, match="already exists"):
        profiler.save(path)
    with pytest.raises(InputError, match="other data"):
        Profiler.load(path, two_clubs(seed=1, users=20))


@pytest.mark.parametrize("damage", ["cut", "pickle", "newer", "bad index"])
def test_a_damaged_or_newer_file_is_refused(damage, clubs, tmp_path):
    path = tmp_path / "ranker.npz"
    clubs.save(path)
    arrays = dict(np.load(path))
    changes = {
        "pickle": {"leaves": np.array([print], object)},
        "newer": {"header": json.dumps(json.loads(str(arrays["header"])) | {"format_version": 99})},
        "bad index": {"splits": arrays["splits"] + 200},
    }
    np.savez(path, **arrays | changes.get(damage, {}))
    if damage == "cut":
        path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="newer lsprof" if damage == "newer" else "cannot be read"):
        Profiler.load(path, clubs.corpus)


def test_a_profiler_saved_in_format_1_still_predicts_the_same():
    folder = Path(__file__).parent / "format-1"
    profiler = Profiler.load(folder / "profiler.npz", load_all(folder / "labels.csv"))
    found, expected = profiler.predict_many(top=2).head(40), pd.read_csv(folder / "predictions.csv")
    assert found["tag"].tolist() == expected["tag"].tolist()
    assert found["score"].tolist() == pytest.approx(expected["score"].tolist(), abs=1e-3)
