import io
import json

import pandas as pd
import pytest

from lsprof import InputError


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "shops.csv"
    path.write_text("Shop;Sells;Town\n1;=1+1|tea|misc;Houston\n2;Tea|chai;Denver\n3;tea;Nowhereville\n")
    return [path, "--user-column", "shop", "--tag-column", "sells"]


def test_info_gives_json_to_a_pipe_and_notes_on_stderr(lsprof_command, table):
    result = lsprof_command("info", *table)
    found = json.loads(result.stdout)
    assert [found[key] for key in ("users", "tags", "labels")] == [2, 4, 5]
    assert found["dropped"] == {"rows": 1, "users": 1, "tags": 0}
    assert "Dropped 1 of 3 rows" in result.stderr


def test_the_csv_report_cannot_run_as_a_formula(lsprof_command, table):
    output = lsprof_command("info", *table, "--stop-words", "=1+1", "--format", "csv").stdout
    assert "'=1+1" in pd.read_csv(io.StringIO(output))["examples"].tolist()


def test_import_saves_once_and_prints_the_report(lsprof_command, table, tmp_path):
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
    report = lsprof_command("import", *arguments).stdout
    assert "shops: 2 users, 1 tag, 3 labels" in report
    assert "'chai → tea'" in report
    assert lsprof_command("info", tmp_path / "c", "--format", "text").stdout == report
    with pytest.raises(InputError, match="--overwrite"):
        lsprof_command("import", *arguments)
    lsprof_command("import", *arguments, "--overwrite")
