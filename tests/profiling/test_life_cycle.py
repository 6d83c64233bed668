"""Fitting, cloning, updating, saving and loading."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from corpora import CITIES, load_all, random_labels, two_clubs
from sklearn.base import clone

from lsprof import InputError, Profiler, Settings

LABELS = random_labels(0, users=200, tags=20)
FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "ranker.npz"
    Profiler(band="80km").fit(LABELS, min_users=1).save(path)
    return path


def grown():
    rows = [(f"new{n}", tag, *CITIES[0], 1) for n in range(12) for tag in ("t0", "t1", "fresh")]
    return load_all(pd.concat([LABELS, pd.DataFrame(rows, columns=LABELS.columns)]))


def test_a_clone_has_the_same_parameters_and_is_not_fitted():
    original = Profiler("popularity", Settings(alpha=1), seed=np.int64(3), band="8km").fit(LABELS)
    copy = clone(original)
    assert (copy.get_params(), copy.settings) == (original.get_params(), Settings("8km", 1))
    assert "not fitted" in repr(copy)
    assert copy.set_params(band=9).fit(LABELS).fitted.settings == Settings(9, 1)


def test_an_update_keeps_the_ranker_and_takes_new_users_and_tags(saved):
    profiler, bigger = Profiler.load(saved, load_all(LABELS)), grown()
    ranker = profiler.fitted.learned
    assert profiler.update(bigger) is profiler
    assert profiler.fitted.learned is ranker
    found = profiler.predict(["t0", "t1"], CITIES[0], 20).set_index("tag")
    assert found.loc["fresh", "local_support"] == 12
    pd.testing.assert_frame_equal(
        Profiler.load(saved, bigger).predict(user="new3"), profiler.predict(user="new3")
    )


def test_other_data_is_refused(saved):
    other = two_clubs(users=20)
    with pytest.raises(InputError, match="other data"):
        Profiler.load(saved, other)
    with pytest.raises(InputError, match=r"corpus\.add"):
        Profiler.load(saved, load_all(LABELS)).update(LABELS[-20:], min_users=1)


def test_a_profiler_that_had_too_little_to_train_on_trains_once_it_has_enough():
    with pytest.warns(UserWarning, match="Too few users"):
        profiler = Profiler().fit(LABELS[:40], min_users=1)
    assert profiler.update(LABELS, min_users=1).fitted.is_trained


def test_one_more_user_changes_few_lists(demo):
    def lists():
        return profiler.predict_many(queries, known=0.9).groupby("user")["tag"].agg(tuple)

    cells = demo.counts[::50].tocoo()
    queries = (
        demo.users[["lat", "lon"]]
        .iloc[::50]
        .iloc[cells.row]
        .assign(user=cells.row, tag=demo.tags.named(cells.col))
    )
    profiler = Profiler().fit(demo, cache=True).update(demo.select(np.arange(1, len(demo.users))))
    before = lists()
    profiler.update(demo)
    assert (lists() != before).mean() <= 0.03


@pytest.mark.parametrize("model", ["boosted", "paper", "popularity"])
def test_a_saved_profiler_predicts_the_same(model, tmp_path):
    profiler, path = Profiler(model, band=80).fit(LABELS), tmp_path / "ranker"
    profiler.save(path)
    pd.testing.assert_frame_equal(Profiler.load(path, LABELS).predict(user="u1"), profiler.predict(user="u1"))
    with pytest.raises(InputError, match="already exists"):
        profiler.save(path)


@pytest.mark.parametrize("damage", ["cut", "pickle", "newer", "wrong shape", "no lengths"])
def test_a_damaged_or_newer_file_is_refused(damage, saved, tmp_path):
    path, arrays = tmp_path / "ranker.npz", dict(np.load(saved))
    changes = {
        "pickle": {"local outer": np.array([print], object)},
        "newer": {"header": json.dumps(json.loads(str(arrays["header"])) | {"format_version": 99})},
        "wrong shape": {"local inner": arrays["global inner"]},
        "no lengths": {"users by length": np.zeros(3, int)},
    }
    np.savez(path, **arrays | changes.get(damage, {}))
    if damage == "cut":
        path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="newer lsprof" if damage == "newer" else "cannot be read"):
        Profiler.load(path, load_all(LABELS))


def test_a_default_profiler_of_format_1_is_trained_again_with_its_settings(tmp_path):
    corpus, arrays = load_all(FORMAT_1 / "labels.csv"), dict(np.load(FORMAT_1 / "profiler.npz"))
    header = str(arrays["header"]).replace('"band": 50.0', '"band": 70.0').replace('"seed": 0', '"seed": 4')
    np.savez(tmp_path / "old.npz", **arrays | {"header": header})
    with pytest.warns(UserWarning, match="trained again"):
        profiler = Profiler.load(tmp_path / "old.npz", corpus)
    pd.testing.assert_frame_equal(
        profiler.predict_many(), Profiler(band=70, seed=4).fit(corpus).predict_many()
    )


def test_the_paper_s_model_of_format_1_still_predicts_the_same():
    profiler = Profiler.load(FORMAT_1 / "paper.npz", load_all(FORMAT_1 / "labels.csv"))
    expected = pd.read_csv(FORMAT_1 / "predictions.csv")
    found = pd.concat(profiler.predict(user=user, top=2) for user in expected["user"].unique())
    assert found["tag"].tolist() == expected["tag"].tolist()
    assert found["score"].tolist() == pytest.approx(expected["score"].tolist(), abs=1e-6)
