import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import lsprof

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and files, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("the real corpora (../shared) are not beside this checkout")
    return SHARED


@pytest.fixture(scope="session")
def demo():
    return lsprof.demo()


@pytest.fixture(scope="session")
def wikidata(shared):
    return lsprof.load(shared / "data" / "wikidata_people")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """One cache folder for the whole run, so that tests neither read nor fill the user's."""
    base = tmp_path_factory.getbasetemp()
    os.environ["LSPROF_CACHE"] = str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit's AppTest leaves its script as `__main__`, which a cluster's workers would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def read(tmp_path):
    """Load a file with the given text or bytes."""

    def read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return lsprof.load(path, **options)

    return read
