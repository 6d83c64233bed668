"""Data flows one way, so imports do too."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# A package may import its own modules and those of earlier layers. Lone modules, like `errors`, come first.
LAYERS = [
    {"geo"},
    {"corpus"},
    {"simulation"},
    {"importing"},
    {"folksonomy"},
    {"contrast", "profiling"},
    {"evaluation"},
    {"charts"},
    {"session"},
    {"dashboard"},
    {"cli"},
    {"__main__"},
]
LEVELS = {name: level for level, names in enumerate(LAYERS, start=1) for name in names}
ONLY_IN = {
    "streamlit": "dashboard",
    "pydeck": "dashboard",
    "typer": "cli",
    "rich": "cli",
    "duckdb": "importing",
}
SOURCES = sorted([*ROOT.glob("lsprof/**/*.py"), *ROOT.glob("dashboard/**/*.py")])


def package_of(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return parts[1] if parts[0] == "lsprof" else parts[0]


def faults(package, source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                top, inner, *_ = f"{prefix}{alias.name}.".split(".")
                goes_up = (
                    top == "lsprof" and inner != package and LEVELS.get(inner, -1) >= LEVELS.get(package, 0)
                )
                if goes_up or ONLY_IN.get(top, package) != package:
                    yield f"imports {prefix}{alias.name}"
        elif isinstance(node, ast.Name) and node.id == "print" and package != "cli":
            yield "prints"


def test_imports_run_one_way():
    assert {package_of(path) for path in SOURCES} >= set(LEVELS) - {"session"}
    found = [(path, fault) for path in SOURCES for fault in faults(package_of(path), path.read_text("utf-8"))]
    assert found == []


@pytest.mark.parametrize(
    ("package", "source"),
    [
        ("geo", "from lsprof.corpus.corpus import Corpus"),
        ("contrast", "def f():\n    from lsprof import profiling"),
        ("errors", "import lsprof.geo"),
        ("charts", "import streamlit as st"),
        ("evaluation", "print(1)"),
    ],
)
def test_a_fault_would_be_seen(package, source):
    assert list(faults(package, source))


def test_every_package_has_a_layer_and_is_in_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {".".join(path.parent.relative_to(ROOT).parts).removeprefix("lsprof.") for path in SOURCES}
    assert {name.removeprefix("lsprof.") for name in listed} == folders | {"data"}
    assert {folder.split(".")[0] for folder in folders} - {"lsprof"} <= set(LEVELS)


def test_help_loads_no_heavy_library():
    code = "import sys, lsprof.cli.main; print(sorted({'numpy', 'pandas', 'streamlit'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
