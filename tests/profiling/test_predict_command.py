import io
import json

import numpy as np
import pandas as pd
import pytest
from command_line import run
from corpora import two_clubs

from lsprof import Profiler
from lsprof.profiling import bpr


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return two_clubs(users=60, local=True).save(tmp_path_factory.mktemp("clubs") / "corpus")


def test_save_never_replaces_the_corpus_or_the_queries(tmp_path):
    text = "user,tag,lat,lon\na,x,1,1\na,y,1,1\nb,x,1,1\n"
    data, queries = tmp_path / "in.csv", tmp_path / "queries.csv"
    for file in (data, queries):
        file.write_text(text)
    for file in (data, queries):
        words = ("--queries", queries, "--model", "popularity", "--save", file, "--overwrite")
        assert run("predict", data, *words, check=False).code == 2
        assert file.read_text() == text


def test_a_loaded_profiler_reports_its_own_band(saved, tmp_path):
    query, file = ("predict", saved, "--tags", "a0", "--at", "Houston"), tmp_path / "ranker.npz"
    run(*query, "--model", "popularity", "--band", 7, "--save", file)
    assert "within 7 miles" in run(*query, "--load", file).err


@pytest.mark.parametrize("output_format", ["csv", "json"])
def test_bulk_rows_are_printed_before_all_are_made(saved, output_format, monkeypatch):
    words = ("predict", saved, "--all", "--model", "popularity", "--format", output_format)
    read = json.loads if output_format == "json" else lambda text: pd.read_csv(io.StringIO(text)).to_dict()
    whole = read(run(*words).out)
    monkeypatch.setattr("lsprof.profiling.bulk._ROWS_PER_JOB", 50)
    assert read(run(*words).out) == whole

    def fail_after_one(*arguments, **options):
        yield next(make_batches(*arguments, **options))
        raise SystemExit(1)

    make_batches = Profiler.predict_batches
    monkeypatch.setattr(Profiler, "predict_batches", fail_after_one)
    printed = run(*words, check=False).out
    assert "u009" in printed
    assert "u010" not in printed


def test_a_numpy_seed_can_be_saved(tmp_path):
    corpus = two_clubs(users=20)
    Profiler("popularity", seed=np.int64(3)).fit(corpus).save(tmp_path / "ranker")
    assert Profiler.load(tmp_path / "ranker", corpus).seed == 3


def test_a_factorisation_returns_from_its_kernel_often_enough_to_be_stopped(monkeypatch):
    work = []
    monkeypatch.setattr(bpr, "_USERS_AT_ONCE", 8)
    monkeypatch.setattr(bpr, "_descend", lambda *given: work.append(len(given[2]) * given[-2]))
    bpr.LocationAwareBPR().fit(two_clubs(users=20))
    assert (max(work), sum(work)) == (8, 20 * bpr.ITERATIONS)
