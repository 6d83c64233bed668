"""Other people's text on a page. Markdown would apply its markup and load its images, so none is used."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

import streamlit as st

STYLE = f"<style>{(files('lsprof.dashboard') / 'scripts' / 'page.css').read_text('utf-8')}</style>"


def _say(kind: str, template: str, stressed: tuple[object, ...], element: str = "div") -> None:
    html = (
        escape(template).format(*(f"<b>{escape(str(value))}</b>" for value in stressed))
        if stressed
        else escape(template)
    )
    st.html(f'<{element} class="lsprof-{kind}">{html}</{element}>')


def literal(words: str) -> str:
    """Other people's text, made fit to be part of a template."""
    return words.replace("{", "{{").replace("}", "}}")


def heading(words: str) -> None:
    _say("heading", words, (), "h2")


def lead(template: str, *stressed: object) -> None:
    """A page's main sentence. `stressed` values fill its `{}` in bold; the template must then be ours."""
    _say("lead", template, stressed)


def plain(template: str, *stressed: object) -> None:
    _say("plain", template, stressed)


def small(template: str, *stressed: object) -> None:
    _say("small", template, stressed)


def notice(words: str) -> None:
    st.html(f'<div class="lsprof-notice" role="alert">{escape(words)}</div>')


def chips(label: str, tags: Iterable[str], most: int = 40) -> None:
    """Tags in a row. Those past `most` are folded away behind their number."""
    each = [f'<span class="lsprof-chip">{escape(tag)}</span>' for tag in tags]
    shown, rest = "".join(each[:most]) or "none", each[most:]
    if rest:
        summary = f'<summary class="lsprof-small">and {len(rest):,} more</summary>'
        shown += f'<details class="lsprof-more">{summary}{"".join(rest)}</details>'
    st.html(f'<div><span class="lsprof-small">{escape(label)}</span> {shown}</div>')
