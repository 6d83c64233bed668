"""Batch work on a real dask cluster, on loopback."""

import os
import signal

import pandas as pd
import pytest
from corpora import CITIES, two_clubs

import lsprof
from lsprof.profiling import bulk

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(**options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def corpus():
    return two_clubs(users=90, local=True)


def test_evaluate_and_tune_equal_one_process(client, corpus):
    options = {"more_than": 5, "folds": 2}
    here, there = (
        lsprof.evaluate(corpus, scheduler=at, **options) for at in (None, client.scheduler.address)
    )
    pd.testing.assert_frame_equal(here.to_frame(), there.to_frame())
    here, there = (
        lsprof.tune(corpus, scheduler=at, bands=[50], **options) for at in (None, client.scheduler.address)
    )
    pd.testing.assert_frame_equal(here.curve, there.curve)


def test_bulk_predictions_equal_one_process(client, corpus, monkeypatch):
    monkeypatch.setattr(bulk, "_QUERIES_PER_JOB", 20)
    profiler = lsprof.Profiler().fit(corpus)
    pd.testing.assert_frame_equal(
        profiler.predict_many(), profiler.predict_many(scheduler=client.scheduler.address)
    )


def test_an_atlas_is_the_same_when_a_worker_is_killed_midway(client, corpus, tmp_path):
    places, victims = (
        [(CITIES[0][0], -125 + step / 4) for step in range(120)],
        [min(client.run(os.getpid).values())],
    )

    def kill_one(done, what):
        if done > 0 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    lsprof.write_atlas(corpus, tmp_path / "here", places)
    lsprof.write_atlas(
        corpus, tmp_path / "there", places, scheduler=client.scheduler.address, progress=kill_one
    )
    assert not victims
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "here"), pd.read_parquet(tmp_path / "there"))
