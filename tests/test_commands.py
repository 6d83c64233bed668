import io
import json
import subprocess
import sys

import networkx as nx
import pandas as pd
import pytest
from command_line import run
from corpora import random_labels

import lsprof
from lsprof import tables


@pytest.fixture
def table(tmp_path):
    labels = random_labels(0, users=120).replace({"tag": {"t1": "=1+1", "t2": "a, b"}, "user": {"u7": "007"}})
    labels.to_parquet(tmp_path / "labels.parquet")
    return tmp_path / "labels.parquet"


def test_a_tree_is_the_same_in_every_format(table):
    expected = lsprof.Locale(lsprof.load(table), "Houston", band=80).folksonomy("cosine", "ms").to_frame()
    words = (
        "tree",
        table,
        "--at",
        "Houston",
        "--band",
        80,
        "--measure",
        "cosine",
        "--builder",
        "ms",
        "--format",
    )
    pd.testing.assert_frame_equal(pd.DataFrame(json.loads(run(*words, "json").out)), expected)
    from_csv = pd.read_csv(io.StringIO(run(*words, "csv").out))
    assert from_csv["tag"].tolist() == expected["tag"].replace("=1+1", "'=1+1").tolist()
    assert from_csv["parent"].isna().tolist() == expected["parent"].isna().tolist()
    assert set(nx.parse_graphml(run(*words, "graphml").out)) == set(expected["tag"])
    assert run(*words, "skos").out.count("a skos:Concept ;") == len(expected)
    assert len(run(*words, "text").out.splitlines()) == len(expected) + 1


def test_similar_gives_a_pair_in_each_place_and_says_that_the_demo_is_simulated(demo):
    result = run("similar", "demo", "energy", "oil", "--at", "Houston", "--at", "global", "--format", "json")
    expected = [lsprof.Locale(demo, at).similarity("energy", "oil") for at in ("Houston", None)]
    assert [row["similarity"] for row in json.loads(result.out)] == pytest.approx(expected)
    assert "simulated" in result.err


def test_predict_takes_a_user_typed_tags_a_file_or_everyone(table, tmp_path):
    def rows(*words):
        return pd.DataFrame(json.loads(run("predict", table, *words, "--top", 2, "--format", "json").out))

    by_user = rows("--user", "007", "--save", tmp_path / "ranker")
    assert by_user.columns[:4].tolist() == ["user", "rank", "tag", "score"]
    assert by_user["user"].tolist() == ["007"] * 2
    pd.testing.assert_frame_equal(rows("--user", "007", "--load", tmp_path / "ranker"), by_user)
    assert not {"a, b", "t0"} & set(rows("--tags", 't0, "a, b"', "--at", "Houston")["tag"])
    (tmp_path / "queries.csv").write_text("user;tag;city\nnew;t0;Houston\n")
    assert rows("--queries", tmp_path / "queries.csv")["user"].tolist() == ["new"] * 2
    (tmp_path / "odd.csv").write_text("mail,knows,city\nz,t0,Houston\nz,t10,Houston\na,t10,Austin\n")
    assert "--query-tag-column" in run("predict", table, "--queries", tmp_path / "odd.csv", check=False).err
    columns = ["--query-user-column", "mail", "--query-tag-column", "knows"]
    assert rows("--queries", tmp_path / "odd.csv", *columns)["user"].tolist() == list("zzaa")
    pd.testing.assert_frame_equal(rows("--tags", "t0", "--tags", "t10"), rows("--tags", "t0,t10"))
    assert (
        "one --at" in run("predict", table, "--tags", "t0", "--at", "nyc", "--at", "Paris", check=False).err
    )
    assert rows("--all")["user"].nunique() == len(lsprof.load(table).users)


def test_evaluate_and_tune_print_their_verdicts(table):
    options = (table, "--more-than", 1, "--folds", 2, "--band", 200)
    report = json.loads(run("evaluate", *options, "--format", "json").out)
    assert report["verdict"] in run("evaluate", *options).out
    assert {row["model"] for row in report["models"]} >= {"boosted", "paper"}
    assert run("tune", *options, "--try-band", 50, "--format", "csv").out.startswith("band,alpha,P@5")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tree", "demo", "--at", "Huston"], "Did you mean 'Houston'"),
        (["tree", "demo", "--at", "91,0"], "Latitude 91"),
        (["tree", "demo", "--band", "-5"], "band must be"),
        (["tree", "missing.csv"], "No file"),
        (["similar", "demo", "enrgy"], "Did you mean 'energy'"),
        (["predict", "demo"], "exactly one of"),
        (["predict", "demo", "--tags", "enrgy"], "Did you mean 'energy'"),
        (["predict", "demo", "--user", "nobody at all"], "No user"),
        (["evaluate", "demo", "--at", "0,-150"], "needs 20"),
        (["atlas", "demo", "--output", "no/such/folder.parquet"], "folder that exists"),
    ],
)
def test_bad_input_gets_one_sentence_and_exit_code_2(words, message):
    result = run(*words, check=False)
    assert (result.code, result.out) == (2, "")
    assert message in result.err.splitlines()[-1]


def test_tree_and_predict_run_on_every_real_corpus(shared):
    for folder in sorted((shared / "data").iterdir()):
        tree = json.loads(run("tree", folder, "--at", "New York", "--format", "json").out)
        words = ("predict", folder, "--tags", tree[1]["tag"], "--at", "New York", "--format", "json")
        assert len(json.loads(run(*words).out)) == 5


def test_help_loads_no_heavy_library():
    code = "import sys, lsprof.cli.main; print(*{'numpy', 'pandas', 'numba', 'streamlit'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "\n"
    )


def test_csv_disarms_formulas_but_not_numbers_and_text_disarms_terminal_codes():
    frame = pd.DataFrame({"tag": ["=1+1", " @x", "-2+3", "-33.9, 18.4", "\x1b[2J"], "value": [-1.0] * 5})
    assert pd.read_csv(io.StringIO(tables.to_csv(frame))).to_dict("list") == {
        "tag": ["'=1+1", "' @x", "'-2+3", "-33.9, 18.4", "\x1b[2J"],
        "value": [-1] * 5,
    }
    assert "\x1b" not in tables.to_text(frame)
