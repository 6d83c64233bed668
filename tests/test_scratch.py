import subprocess
import sys

from lsprof.scratch import remove_abandoned, remove_own, scratch_folder

KILLED = """
import os, pathlib, sys
from lsprof.scratch import scratch_folder
with scratch_folder(pathlib.Path(sys.argv[1])) as folder:
    (folder / "secret.csv").write_text("user,tag")
    os._exit(9)
"""


def test_the_next_run_removes_what_a_killed_one_left_and_nothing_else(tmp_path):
    (tmp_path / ".lsprof-notes").mkdir()
    with scratch_folder(tmp_path) as busy:
        (busy / "draft.csv").touch()
        subprocess.run([sys.executable, "-c", KILLED, tmp_path])
        assert sorted(file.name for file in tmp_path.rglob("*.csv")) == ["draft.csv", "secret.csv"]
        remove_abandoned(tmp_path)
        assert [file.name for file in tmp_path.rglob("*.csv")] == ["draft.csv"]
    assert [file.name for file in tmp_path.iterdir()] == [".lsprof-notes"]


def test_a_shutdown_removes_folders_that_are_still_in_use(tmp_path):
    with scratch_folder(tmp_path):
        remove_own()
        assert list(tmp_path.iterdir()) == []
