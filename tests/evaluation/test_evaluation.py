from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from corpora import two_clubs
from scipy import stats
from scipy.sparse import csr_array

import lsprof
from lsprof.corpus.corpus import Labelers
from lsprof.evaluation.labelling import labelling_by_distance
from lsprof.evaluation.metrics import METRICS, measure, over_places
from lsprof.evaluation.protocol import Protocol
from lsprof.evaluation.running import Study, score
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.profiling.examples import hide_tags
from lsprof.profiling.model import Candidates
from lsprof.profiling.registry import MODELS, model_class


@pytest.fixture(scope="module")
def planted():
    """The city decides a user's tags; many users have no local tag among their seen ones."""
    corpus = two_clubs(users=400, local=True)
    return corpus, lsprof.evaluate(corpus, more_than=5, folds=2, full=True)


def test_metrics_of_a_worked_example_with_a_short_list():
    candidates = Candidates(np.array([[2, 0, 1, -1]]), np.array([[0.5, 0.9, 0.1, -np.inf]]))
    found = measure(candidates, csr_array([[4, 0, 1, 7]]), np.array([1, 1, 3.0, 1]))
    assert found.loc[0, list(METRICS)].tolist() == pytest.approx([1, 2 / 5, 4, 1, 7 / 5, 2 / 3, 3 / 5])


def test_the_paired_test_equals_scipy_s_and_places_count_equally():
    def by_place(places, values):
        return pd.Series(
            values, pd.MultiIndex.from_arrays([places, range(len(values))], names=["place", "user"])
        )

    values = np.random.default_rng(0).normal(0.3, 1, 30)
    found, expected = over_places(by_place(["a"] * 30, values)), stats.ttest_1samp(values, 0)
    assert (found.low, found.high, found.p_value) == pytest.approx(
        (*expected.confidence_interval(), expected.pvalue)
    )
    assert over_places(by_place(list("aaaabb"), [0, 0, 0, 0, 1, 1])).mean == 0.5


def test_a_quarter_of_each_profile_is_seen_and_the_rest_hidden():
    profiles = csr_array(np.tril(np.arange(1, 13)))
    seen, hidden = hide_tags(profiles, np.random.default_rng(0))
    assert np.diff(seen.indptr).tolist() == [1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3]
    assert ((seen + hidden) != profiles).nnz == 0


def test_every_eligible_user_is_tested_once_and_never_trained_on():
    corpus = two_clubs(users=120)
    folds = Protocol().make_folds(corpus, corpus.settings)
    tested = [np.concatenate([trial.rows for trial in fold.trials]) for fold in folds]
    assert sorted(np.concatenate(tested)) == np.flatnonzero(corpus.tags_per_user > 10).tolist()
    for fold, rows in zip(folds, tested, strict=True):
        assert not fold.training_corpus(corpus).users["user"].isin(corpus.users["user"].iloc[rows]).any()


def test_a_corpus_with_no_place_to_test_is_refused_with_the_remedy():
    with pytest.raises(lsprof.InputError, match=r"try more_than=\d"):
        lsprof.evaluate(two_clubs(users=60), more_than=12)


@pytest.mark.parametrize("kind", [*map(model_class, MODELS)])
def test_changing_a_test_user_s_hidden_tags_changes_none_of_their_predictions(kind):
    corpus = two_clubs(users=100)
    study = Study(corpus, Protocol(more_than=5).make_folds(corpus, corpus.settings))
    trial, counts = study.folds[0].trials[0], study.corpus.counts.tolil()
    seen, hidden = (part.toarray() for part in trial.split)
    other_hidden = 9.0 * (seen + hidden == 0)
    counts[trial.rows] = seen + other_hidden
    fold = study.folds[0]._replace(
        trials=[
            trial._replace(split=trial.split._replace(hidden=csr_array(other_hidden))),
            *study.folds[0].trials[1:],
        ]
    )
    changed = Study(replace(corpus, counts=counts.tocsr()), [fold])
    before, after = (score(each.fit(kind(), 0), each.corpus, each.folds[0]) for each in (study, changed))
    np.testing.assert_array_equal(np.stack(before["columns"]), np.stack(after["columns"]))
    np.testing.assert_array_equal(np.stack(before["scores"]), np.stack(after["scores"]))
    assert before["P@5"].mean() != after["P@5"].mean()


def test_the_full_run_gives_the_paper_s_tables(planted):
    found = planted[1]
    assert {"boosted", "paper", "CF-KNN", "LBPR", "LABPR", "local popularity"} < set(found.models()["model"])
    assert (len(found.rankings()), len(found.variants()), len(found.by_place())) == (5, 8, 2)
    overall = found.to_frame().query("model == 'boosted' and place == 'overall' and metric == 'P@5'")
    assert overall["value"].item() == pytest.approx(found.by_place()["boosted"].mean())
    assert found.calibration_error < 0.05


def test_location_helps_where_it_was_planted_and_not_once_positions_are_shuffled(demo):
    options = {"places": 6, "folds": 2, "most_users": 600}
    corpus = demo.select(np.arange(0, len(demo.users), 2))
    assert lsprof.evaluate(corpus, **options).verdict.startswith("Location helps on demo (simulated)")
    assert lsprof.evaluate(corpus.shuffle_positions(), **options).verdict.startswith("Location does not help")


def test_tuning_finds_a_planted_radius_and_otherwise_ignores_location(planted):
    options = {"model": "popularity", "bands": (50, 5000), "alphas": (2,), "more_than": 5}
    found = lsprof.tune(planted[0], **options)
    assert (found.best.band, found.best.alpha, len(found.curve)) == (50, 2, 3)
    assert lsprof.tune(planted[0].shuffle_positions(), **options).best.alpha == 0


@pytest.mark.parametrize("power", [0, 1])
def test_figure_2_recovers_a_planted_decay_however_users_are_spread(power):
    random, corpus = np.random.default_rng(0), two_clubs(users=1000)
    lat, lon = random.normal((40, -95), (3, 12), (2000, 2)).T
    corpus = replace(corpus, users=corpus.users.assign(lat=lat[:1000], lon=lon[:1000]))
    miles = miles_between(unit_vectors(lat[1000:], lon[1000:])[:, :, None], corpus.points[:, None])
    labelled = random.random(miles.shape) < 0.2 * np.maximum(miles / 50, 1) ** -power
    found = labelling_by_distance(
        replace(corpus, labelers=Labelers(lat[1000:], lon[1000:], csr_array(labelled))), 50
    )
    assert found.power == pytest.approx(power, abs=0.05)


def test_a_string_is_one_place_or_band_and_a_numpy_integer_is_a_count():
    corpus = two_clubs(users=100)
    assert [place.name for place in Protocol("Houston", 5).test_users(corpus, corpus.settings)] == [
        "Houston, TX"
    ]
    assert len(Protocol(np.int64(2), np.int32(5)).test_users(corpus, corpus.settings)) == 2
    found = lsprof.tune(corpus, model="popularity", bands="25", alphas=np.int64(2), more_than=5)
    assert found.curve["band"].dropna().tolist() == [25]
