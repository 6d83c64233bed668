"""Commands spare their inputs, fail loudly, stop when told to, and leave nothing behind."""

import csv
import io
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from command_line import run
from corpora import from_profiles, load_all, random_labels

import lsprof
from lsprof import tables
from lsprof.folksonomy.export import to_graphml

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, text=True, **{"stdout": subprocess.PIPE, **options})


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = random_labels(0)
    labels.to_csv("in.csv", index=False)
    labels.to_csv("thin.csv", index=False)
    os.link("in.csv", "same.csv")
    Path("words.txt").write_text("t1\n")
    Path("folder").mkdir()
    labels.to_parquet("folder/labels.parquet")
    load_all(labels).save("saved")
    return lambda: {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "atlas in.csv --output in.csv",
        "atlas in.csv --output same.csv",
        "atlas in.csv --stop-words words.txt --output words.txt",
        "atlas folder --output folder/labels.parquet",
        "atlas saved --output saved/manifest.json",
        "predict in.csv --tags t1 --model popularity --save ./in.csv",
        "predict in.csv --queries thin.csv --model popularity --save thin.csv",
        "import saved --min-users 12 --output saved",
    ],
)
def test_no_command_writes_over_what_it_reads(inputs, command):
    before = inputs()
    result = run(*command.split(), "--overwrite", check=False)
    assert result.code == 2 and "which this command reads" in result.err
    assert inputs() == before


@posix_only
@pytest.mark.parametrize("unbuffered", ["1", ""])
def test_output_that_is_cut_short_is_an_error(tmp_path, unbuffered):
    code = """
import resource
from lsprof.cli.output import write
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
write("x" * 1000)"""
    with (tmp_path / "out").open("w") as out:
        environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
        process = python(code, stdout=out, stderr=subprocess.PIPE, env=environment)
        assert "File too large" in process.communicate()[1] and process.returncode != 0


_WRITER = """
import sys, time
from pathlib import Path
from lsprof.files import replacing
with replacing(Path(sys.argv[1]), False) as draft:
    draft.write_text("draft")
    print("writing", flush=True)
    time.sleep(60)"""


def test_the_next_write_removes_a_killed_writer_s_folder_and_no_other(tmp_path):
    from lsprof.files import replacing

    def write(name):
        with replacing(tmp_path / name, False) as draft:
            draft.write_text("done")
        return len(list(tmp_path.glob(".lsprof-*")))

    (tmp_path / ".lsprof-notes").mkdir()
    with python(_WRITER, tmp_path / "first") as writer:
        writer.stdout.readline()
        while_it_lives = write("second")
        writer.kill()
    assert (while_it_lives, write("third")) == (2, 1)
    assert (tmp_path / ".lsprof-notes").exists()


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_long_job_shows_progress_and_a_signal_ends_it_tidily(tmp_path, number):
    random_labels(0, users=300, tags=900, density=0.1).to_csv(tmp_path / "wide.csv", index=False)
    words = ["atlas", tmp_path / "wide.csv", "--builder", "sc-exact", "--output", tmp_path / "out.parquet"]
    code = "from lsprof.cli import main, output; output._SECONDS_BETWEEN_LOG_LINES = 0.1; main.main()"
    words += [word for lat in range(50) for word in ("--at", f"{lat},0")]
    with python(code, *words, stderr=subprocess.PIPE) as command:
        assert any(line.startswith("Trees ") for line in command.stderr)
        command.send_signal(number)
        assert command.wait() == 128 + number
    lsprof.write_atlas(from_profiles({"a": {"x": 1}}), tmp_path / "next.parquet", "global")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["next.parquet", "wide.csv"]


def test_the_longest_kernel_can_be_stopped_part_of_the_way():
    from lsprof.progress import reporting_to

    def interrupt(done, what):
        raise KeyboardInterrupt(done)

    locale = lsprof.Locale(load_all(random_labels(0, users=300, tags=300, density=0.1)))
    with reporting_to(interrupt), pytest.raises(KeyboardInterrupt) as stop:
        locale.folksonomy("cosine", "sc-exact")
    assert stop.value.args[0] < 0.5


def test_a_kernel_is_compiled_again_when_one_that_it_calls_has_changed(tmp_path):
    package = tmp_path / "lsprof"
    package.mkdir()
    for source in Path(lsprof.__file__).parent.glob("*.py*"):
        shutil.copy(source, package)
    header = "from lsprof.compiled import kernel\n"
    (package / "caller.py").write_text(
        f"{header}from lsprof.callee import inner\n@kernel\ndef outer():\n    return inner()"
    )
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    for value in (1, 22):
        (package / "callee.py").write_text(f"{header}@kernel\ndef inner():\n    return {value}")
        process = python("from lsprof.caller import outer; print(outer())", cwd=tmp_path, env=environment)
        assert process.communicate()[0].strip() == str(value)
    assert len(list(package.rglob("*.nbi"))) == 2


def test_a_string_is_one_value(tmp_path):
    corpus = from_profiles({user: {"a": 1, "b": 1} for user in ("1", "2", "12")})
    assert lsprof.Locale(corpus, without="12").users_with("a")["user"].tolist() == ["1", "2"]
    (london,) = lsprof.write_atlas(corpus, tmp_path / "name.parquet", "London")
    assert london.name.startswith("London")
    assert len(lsprof.write_atlas(corpus, tmp_path / "pair.parquet", (51.5, -0.1))) == 1


def test_numpy_integers_are_integers(tmp_path):
    corpus = load_all(random_labels(0))
    assert len(lsprof.write_atlas(corpus, tmp_path / "atlas.parquet", np.int64(2))) == 2
    assert len(lsprof.Locale(corpus, band=np.int32(5)).neighbours("t1", top=np.int64(2))) == 2


def test_changing_a_tree_diff_changes_no_later_one(demo):
    result = lsprof.compare(demo, ["Houston", "San Francisco"])
    changes, agreement = result.tree_diff(1).changes, result.tree_diff(1).agreement
    changes["tag"], agreement["tags"] = "changed", -1
    assert "changed" not in set(result.tree_diff(1).changes["tag"])
    assert result.tree_diff(1).agreement["tags"].min() > 0


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    "text", ["x;=1+1;", 'x;"=1+1";', "a\r=1+1", "a\n @A1", "＝1+1", "a\t＋1", "\u00a0=1"]
)
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_expects(text, separator):
    written = tables.to_csv(pd.DataFrame({"rank": [1], "tag": [text]}))
    cells = [
        cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator) for cell in row
    ]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝＋"))]
    assert pd.read_csv(io.StringIO(written))["tag"].str.replace("'", "").tolist() == [text]


def test_graphml_holds_any_tag():
    corpus = from_profiles({user: {"a\ufffe": 1, "a\uffff": 1} for user in "uvw"})
    assert len(nx.parse_graphml(to_graphml(lsprof.Locale(corpus).folksonomy()))) == 2


def test_the_number_of_threads_is_a_number_or_auto(monkeypatch):
    corpus = load_all(random_labels(0))
    monkeypatch.setenv("LSPROF_THREADS", "auto")
    assert len(lsprof.Locale(corpus).folksonomy()) == len(corpus.tags)
    monkeypatch.setenv("LSPROF_THREADS", "many")
    with pytest.raises(lsprof.InputError, match="LSPROF_THREADS"):
        lsprof.Locale(corpus, "Houston").folksonomy()
