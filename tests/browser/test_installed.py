"""The built wheel, installed read-only away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from dashboard_driver import chart_text, map_names, running, visit

pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[2]
NOT_SOURCE = shutil.ignore_patterns(".venv", ".git", ".*_cache", "__pycache__", "*.egg-info", "build")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `lsprof` program of a new environment, which borrows only the dependencies from this one."""
    folder = tmp_path_factory.mktemp("installed")
    source, python = shutil.copytree(ROOT, folder / "source", ignore=NOT_SOURCE), folder / "env/bin/python"

    def run(*words):
        subprocess.run([sys.executable, "-m", *words], check=True, cwd=folder)

    run("build", "--outdir", "dist", source)  # the wheel is built from the source archive
    shutil.rmtree(source)
    run("venv", "--without-pip", "env")
    run("pip", "--python", python, "install", "--no-deps", *folder.glob("dist/*.whl"))
    (packages,) = folder.glob("env/lib/*/site-packages")
    # Python does not read the .pth files of a folder named like this, so the checkout stays out of reach.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run(["chmod", "-R", "a-w", packages], check=True)
    yield python.with_name("lsprof")
    subprocess.run(["chmod", "-R", "u+w", packages], check=True)


def test_the_wheel_predicts_and_paints_its_map(installed, page, tmp_path):
    command = [installed, "predict", "demo", "--tags", "energy", "--at", "Houston"]
    assert "oil" in subprocess.check_output(command, cwd=tmp_path, text=True)
    answers = {}
    page.on("response", lambda response: answers.update({response.url.split("/", 3)[-1]: response.status}))
    command = [installed, "dashboard", "--no-browser", "--port={port}"]
    with running(command=command, cwd=tmp_path) as (address, _):
        assert {"Houston, TX", "Dallas"} <= set(map_names(visit(page, f"{address}/?tree=outline")))
        assert answers["lsprof/shapes/land.json"] == 200
        assert any("oil" in words for words in chart_text(page, "tree"))
