"""Other people's text on a page. Markdown would apply its markup and load its images, so none is used."""

from collections.abc import Iterable
from html import escape

import streamlit as st

STYLE = """<style>
.stMainBlockContainer { padding: 4.2rem clamp(1rem, 2vw, 2rem) 1rem; max-width: 110rem; }
.lsprof-heading { font-size: 1.12rem; font-weight: 600; margin: 0; padding: 0; overflow-wrap: anywhere; }
.lsprof-lead { font-size: 1.15rem; overflow-wrap: anywhere; }
.lsprof-plain { overflow-wrap: anywhere; }
.lsprof-small { font-size: 0.87rem; opacity: 0.78; overflow-wrap: anywhere; }
.lsprof-notice { padding: 0.5rem 0.8rem; border-radius: 0.5rem; background: #e69f0026;
  overflow-wrap: anywhere; }
.lsprof-chip { display: inline-block; margin: 0 0.25rem 0.25rem 0; padding: 0 0.5rem; border-radius: 0.7rem;
  background: #8a8f9833; font-size: 0.87rem; }
.st-key-widget-with [aria-label="Clear all"], .st-key-widget-pin [aria-label="Clear all"] { display: none; }
[class*="st-key-map-"] [data-testid="stElementToolbar"] { display: none; }
@media (max-width: 1100px) { .stColumn:not(.stColumn *) { min-width: min(100%, 21rem); } }
</style>"""


def _say(kind: str, template: str, stressed: tuple[object, ...], element: str = "div") -> None:
    html = (
        escape(template).format(*(f"<b>{escape(str(value))}</b>" for value in stressed))
        if stressed
        else escape(template)
    )
    st.html(f'<{element} class="lsprof-{kind}">{html}</{element}>')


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
    tags = list(tags)
    shown = "".join(f'<span class="lsprof-chip">{escape(tag)}</span>' for tag in tags[:most])
    rest = f" and {len(tags) - most:,} more" if len(tags) > most else "" if tags else "none"
    st.html(
        f'<div><span class="lsprof-small">{escape(label)}</span> {shown}'
        f'<span class="lsprof-small">{rest}</span></div>'
    )
