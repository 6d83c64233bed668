import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from profiles import profiles

import lsprof
from lsprof import InputError
from lsprof.corpus import matrices

TABLE = pd.DataFrame(
    {
        "user": ["b", "a", "a", "b", "c"],
        "tag": ["oil", "oil", "gas", "oil", "rare"],
        "count": [1, 2.5, 1, 1, 1],
        "labeler": ["x", "x", "y", "nowhere", "y"],
        "labeler_lat": [10, 10, 20, None, 20],
        "labeler_lon": [11, 11, 21, None, 21],
    }
).assign(lat=29.76, lon=-95.37)


@pytest.fixture(scope="module")
def corpus():
    return lsprof.load(TABLE)


@pytest.fixture
def saved(corpus, tmp_path):
    return corpus.save(tmp_path / "saved")


def test_labelers_with_positions_are_kept_with_whom_they_labelled(corpus):
    assert (corpus.labelers.lat.tolist(), corpus.labelers.lon.tolist()) == ([10, 20], [11, 21])
    assert corpus.labelers.labelled.toarray().tolist() == [[True, True, False], [True, False, True]]


def test_a_saved_corpus_comes_back_whole(corpus, saved):
    again = lsprof.load(saved)
    assert (again.fingerprint, again.report, again.name) == (corpus.fingerprint, corpus.report, corpus.name)
    assert again.users.equals(corpus.users)
    assert (again.labelers.labelled != corpus.labelers.labelled).nnz == 0
    assert (again.counts.indices.dtype, again.counts.dtype) == ("int32", "float32")


def test_a_corpus_saved_in_format_1_opens_whole():
    corpus = lsprof.load(Path(__file__).with_name("format-1"))
    assert profiles(corpus) == {"a": {"gas": 1, "oil": 2.5}, "b": {"oil": 2}, "c": {"gas": 1}}
    assert corpus.users.iloc[0].tolist() == ["a", "Café", "Houston, TX", 29.76, -95.37, "US", "Texas", ""]
    assert corpus.labelers.labelled.toarray().tolist() == [[True, True, False], [True, False, True]]
    assert corpus.tags[corpus.tags.column("Petroleum")] == "oil"
    assert "fewer than 2 users" in corpus.tags.why_missing("rare")
    assert corpus.summary()["dropped"] == {"rows": 1, "users": 0, "tags": 1}


def test_rows_may_straddle_batches_and_simulated_data_stays_marked(demo, tmp_path, monkeypatch):
    monkeypatch.setattr(matrices, "_CELLS_AT_ONCE", 9973)
    again = lsprof.load(demo.save(tmp_path / "demo"))
    assert (again.fingerprint, again.simulated) == (demo.fingerprint, True)
    assert (again.labelers.labelled != demo.labelers.labelled).nnz == 0


def test_nothing_is_replaced_unasked(corpus, saved, tmp_path):
    other = lsprof.load(TABLE.head(2))
    with pytest.raises(InputError, match="overwrite=True"):
        other.save(saved)
    with pytest.raises(InputError, match="not a saved corpus"):
        other.save(tmp_path, overwrite=True)
    other.save(saved, overwrite=True)
    assert lsprof.load(saved).fingerprint == other.fingerprint
    assert len(list(saved.glob("counts-*"))) == 1


def test_a_full_disk_leaves_the_old_corpus(corpus, saved, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = sorted(saved.iterdir())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        corpus.shuffle_positions().select([0]).save(saved, overwrite=True)
    assert sorted(saved.iterdir()) == before
    assert lsprof.load(saved).fingerprint == corpus.fingerprint


DIES_BEFORE_THE_MANIFEST = """
import os, pathlib, sys, lsprof
replace = pathlib.Path.replace
pathlib.Path.replace = lambda old, new: os._exit(9) if old.name == "manifest.json" else replace(old, new)
lsprof.load(sys.argv[1]).select([0]).save(sys.argv[1], overwrite=True)
"""


def test_a_kill_at_the_last_moment_leaves_the_old_corpus(corpus, saved):
    assert subprocess.run([sys.executable, "-c", DIES_BEFORE_THE_MANIFEST, saved]).returncode == 9
    assert lsprof.load(saved).fingerprint == corpus.fingerprint
    corpus.save(saved, overwrite=True)
    assert not any(file.is_dir() for file in saved.iterdir())
    assert len(list(saved.glob("counts-*"))) == 1


def flip_a_byte(folder):
    file = next(folder.glob("counts-*"))
    file.write_bytes(file.read_bytes().replace(b"PAR1", b"PAR2", 1))


def date_forward(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"version": 3}))


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (flip_a_byte, "does not match its checksum"),
        (date_forward, "format version 3"),
        (lambda folder: next(folder.glob("users-*")).unlink(), "users-.* is missing"),
        (lambda folder: (folder / "manifest.json").unlink(), "manifest.json is missing"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "manifest.json is not complete"),
    ],
)
def test_a_damaged_or_newer_corpus_is_refused_with_the_reason(saved, damage, reason):
    damage(saved)
    with pytest.raises(InputError, match=reason):
        lsprof.load(saved)


def test_only_a_higher_user_limit_applies_to_a_saved_corpus(saved):
    narrowed = lsprof.load(saved, min_users=2)
    assert profiles(narrowed) == {"a": {"oil": 2.5}, "b": {"oil": 2}}
    assert narrowed.summary()["dropped"] == {"rows": 0, "users": 1, "tags": 2}
    assert "fewer than 2 users" in narrowed.tags.why_missing("gas")
    with pytest.raises(InputError, match="split= cannot apply"):
        lsprof.load(saved, split=";")
