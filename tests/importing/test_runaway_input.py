"""Files and options that once filled the disk, were read wrongly or ended in a traceback."""

import io
import json
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import openpyxl
import pandas as pd
import pytest
from profiles import line, notes, profiles

import lsprof
from lsprof import InputError
from lsprof.importing.options import OWN_FILE, Allowance
from lsprof.importing.workspace import workspace
from lsprof.progress import reporting_to

TABLE = pd.DataFrame({"user": ["a", "b"], "tag": ["oil", "gas"], "lat": 29.76, "lon": -95.37})
PROFILES = {"a": {"oil": 1}, "b": {"gas": 1}}


def workbook(values=(), formatted=()):
    book = openpyxl.Workbook()
    for row in [list(TABLE), *TABLE.to_numpy().tolist()]:
        book.active.append(row)
    for cell in values:
        book.active[cell] = "a remark"
    for cell in formatted:
        book.active[cell].number_format = "0.00"
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_formatted_empty_cells_take_no_room(read):
    content = workbook(formatted=["XFD1", "A1048576", "XFD1048576"])
    assert profiles(read(content, "a.xlsx", allowance=Allowance(0.001, 100, ""))) == PROFILES


def test_a_far_value_is_passed_over_or_refused_before_it_exhausts_memory(read):
    assert profiles(read(workbook(["F100000"]), "a.xlsx")) == PROFILES
    for cell in ("XFD1048576", "CV1048576"):
        with pytest.raises(InputError, match=r"'Sheet'.*very far from the others"):
            read(workbook([cell]), "a.xlsx")


def test_unfinished_and_hidden_parts_of_a_parquet_folder_are_not_data(tmp_path):
    folder = tmp_path / "_exports" / "data.parquet"
    for part in ("_temporary/0/part-1.parquet", ".trash/part-0.parquet", "_day=1/part-0.parquet"):
        (folder / part).parent.mkdir(parents=True)
        TABLE.to_parquet(folder / part)
    (folder / "_day=1" / "._part-0.parquet").write_bytes(b"\0\5\26\7")
    assert profiles(lsprof.load(folder)) == PROFILES


@pytest.mark.parametrize(
    ("name", "piece", "megabytes"),
    [("a.csv", "x", 3), ("a.csv", "x", 40), ("a.csv", "a,\n", 3), ("a.jsonl", "x", 40)],
)
def test_a_huge_cell_in_an_unused_column_is_no_obstacle(read, name, piece, megabytes):
    cell = piece * (megabytes * 10**6 // len(piece))
    content = f'user,tag,lat,lon,shape\na,oil,29.76,-95.37,"{cell}"\nb,gas,29.76,-95.37,\n'
    if name.endswith("jsonl"):
        content = "\n".join(map(json.dumps, TABLE.assign(shape=[cell, ""]).to_dict("records")))
    assert profiles(read(content, name)) == PROFILES


def test_a_row_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("lsprof.importing.delimited.MAX_ROW_BYTES", 2_000_000)
    for size in (3_000_000, 40_000_000):
        with pytest.raises(InputError, match="a row of more than"):
            read(f"user,tag,lat,lon,shape\na,oil,29.76,-95.37,{'x' * size}\n")


def test_a_count_past_the_limit_is_called_that():
    corpus = lsprof.load(TABLE.assign(count=[1, 2e12]))
    assert line(corpus, "rows", "outside the limits").examples == ["2000000000000"]
    assert "outside the limits" in notes(lsprof.load(TABLE.assign(tag=["oil:1|gas:2000000000000", "oil:1"])))


def test_numpy_values_and_single_strings_are_options(tmp_path):
    numbered = TABLE.set_axis(range(4), axis=1)
    roles = dict(zip(("user_column", "tag_column", "lat_column", "lon_column"), np.arange(4), strict=True))
    corpus = lsprof.load(
        numbered, **roles, min_users=np.int64(1), keep_non_english=np.True_, stop_words="gas"
    )
    assert profiles(lsprof.load(corpus.save(tmp_path / "saved"))) == {"a": {"oil": 1}}
    for wrong in ({"aliases": "ab"}, {"min_users": "2"}, {"min_users": np.nan}, {"user_column": ["a", "b"]}):
        with pytest.raises(InputError, match=", not "):
            lsprof.load(TABLE, **wrong)


def test_ctrl_c_ends_a_query_that_would_run_for_long(request):
    # A test run that was started in the background ignores the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    with pytest.raises(KeyboardInterrupt), workspace("a table", OWN_FILE) as work:
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        work.run("SELECT max(hash(a.range, b.range)) FROM range(100000) AS a, range(100000) AS b")
    assert not work.folder.exists()


def test_an_import_reports_its_progress():
    shares = []
    with reporting_to(lambda done, step: shares.append(done)):
        lsprof.load(TABLE)
    assert len(shares) > 2 and shares == sorted(shares)


def test_the_folder_of_a_killed_import_goes_with_the_next(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    program = (
        f"import os; from {workspace.__module__} import workspace\nwith workspace('', None): os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 9
    assert list(tmp_path.iterdir())
    lsprof.load(TABLE)
    assert not list(tmp_path.iterdir())
