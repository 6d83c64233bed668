import io
import json

import pandas as pd
import pytest
from command_line import run


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "shops.csv"
    path.write_text("Shop;Sells;Town\n1;=1+1|tea|misc;Houston\n2;Tea|chai;Denver\n3;tea;Nowhereville\n")
    return [path, "--user-column", "shop", "--tag-column", "sells"]


def test_info_gives_json_to_a_pipe_and_notes_on_stderr(table):
    result = run("info", *table)
    found = json.loads(result.out)
    assert [found[key] for key in ("users", "tags", "labels")] == [2, 4, 5]
    assert found["dropped"] == {"rows": 1, "users": 1, "tags": 0}
    assert "Dropped 1 of 3 rows" in result.err


def test_the_csv_report_cannot_run_as_a_formula(table):
    output = run("info", *table, "--stop-words", "=1+1", "--format", "csv").out
    assert "'=1+1" in pd.read_csv(io.StringIO(output))["examples"].tolist()


def test_import_saves_once_and_prints_the_report(table, tmp_path):
    (tmp_path / "stop.txt").write_text("misc\n\n=1+1\n")
    arguments = [
        *table,
        "--stop-words",
        tmp_path / "stop.txt",
        "--aliases",
        "chai=tea",
        "--output",
        tmp_path / "c",
    ]
    report = run("import", *arguments).out
    assert "shops: 2 users, 1 tag, 3 labels" in report
    assert "'chai → tea'" in report
    assert run("info", tmp_path / "c", "--format", "text").out == report
    refused = run("import", *arguments, check=False)
    assert refused.code == 2 and "--overwrite" in refused.err
    run("import", *arguments, "--overwrite")
