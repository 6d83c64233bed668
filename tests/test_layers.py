"""Data flows one way, so imports do too."""

import ast
import inspect
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import lsprof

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
    assert {package_of(path) for path in SOURCES} >= set(LEVELS)
    found = [(path, fault) for path in SOURCES for fault in faults(package_of(path), path.read_text("utf-8"))]
    # `Corpus.add` takes a table as `load` does, so that one method reaches up, when it is called.
    assert found == [(ROOT / "lsprof/corpus/corpus.py", "imports lsprof.importing.appending.add_rows")]


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                module = ROOT.joinpath(*node.module.split("."), alias.name)
                is_module = module.is_dir() or module.with_suffix(".py").exists()
                yield f"{node.module}.{alias.name}" if is_module else node.module


def test_the_dashboard_needs_at_most_a_dozen_engine_modules():
    modules = {name for path in SOURCES if package_of(path) == "dashboard" for name in imported_modules(path)}
    engine = {
        name for name in modules if name.startswith("lsprof") and not name.startswith("lsprof.dashboard")
    }
    assert 0 < len(engine) <= 12, sorted(engine)


def test_no_modules_import_each_other_in_a_circle_within_the_corpus():
    paths = [path for path in SOURCES if package_of(path) == "corpus"]
    TopologicalSorter({f"lsprof.corpus.{path.stem}": set(imported_modules(path)) for path in paths}).prepare()


def public_calls():
    """What `lsprof` and its charts export, and those of their methods that the manual names."""
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    for call in (getattr(owner, name) for owner in (lsprof, lsprof.charts) for name in owner.__all__):
        if callable(call):
            yield call
        for name, method in inspect.getmembers(call, inspect.isroutine) if inspect.isclass(call) else ():
            if name in vars(call) and re.search(rf"\.{name}\(|`{name}[`(]", manual):
                yield from [method] if inspect.isfunction(method) or inspect.ismethod(method) else []


@pytest.mark.parametrize("call", list(public_calls()), ids=lambda call: call.__qualname__)
def test_every_public_call_documents_its_parameters_and_result(call):
    text = inspect.getdoc(call)
    if inspect.isclass(call):
        assert issubclass(call, Exception) or re.search(r"^(Parameters|Attributes)\n---", text, re.MULTILINE)
        return
    described = " ".join(
        re.findall(r"^(\S.*?)(?: : .*)?$", text.partition("Parameters\n---")[2], re.MULTILINE)
    )
    named = [each for each in inspect.signature(call).parameters.values() if each.kind != each.VAR_KEYWORD]
    assert {each.name for each in named} - {"self"} <= set(re.findall(r"\w+", described))
    assert re.search("(Returns|Yields)\n---", text) or inspect.signature(call).return_annotation is None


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
