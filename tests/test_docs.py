"""Every example in the manual and in the docstrings runs.

A page's `python` and `sh` blocks run in order in one empty folder. `console` blocks install or serve, which
the browser tests do; here their `lsprof` commands only have their options checked.
"""

import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest
from command_line import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_DOCTESTS = [path for path in sorted(ROOT.glob("lsprof/**/*.py")) if ">>>" in path.read_text("utf-8")]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run_examples(examples):
    names = {}
    for language, text in examples:
        if language == "python":
            exec(text, names)
        elif language == "sh":
            for line in text.splitlines():
                command, _, target = line.partition(" > ")
                program, *words = shlex.split(command, comments=True)
                assert program == "lsprof"
                result = run(*words)
                assert result.out or result.err
                if target:
                    Path(target).write_text(result.out, "utf-8")
        else:
            assert language in ("console", "text", "nginx")
            for command in re.findall(r"^\$ (?:\S*[/\\])?lsprof (.*)", text, re.MULTILINE):
                run(*shlex.split(command, comments=True), "--help")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(block for block in blocks(page) if "shared/" not in block[1])


def test_examples_on_real_corpora(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shared").symlink_to(shared)
    examples = [block for page in PAGES for block in blocks(page) if "shared/" in block[1]]
    assert examples
    run_examples(examples)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", words).replace(" ", "-") for words in headings]


@pytest.mark.parametrize("path", WITH_DOCTESTS, ids=lambda path: path.stem)
def test_docstrings(path):
    failed, tried = doctest.testmod(import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)))
    assert tried and not failed
