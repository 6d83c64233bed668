"""Which corpus a visitor is looking at.

The served corpus and the demo have one session each for all visitors. An upload's session belongs to its
visitor alone, so that nothing from it can reach anyone else.
"""

from functools import cache

import lsprof
from lsprof.dashboard import url
from lsprof.dashboard.visitors import upload_session
from lsprof.session import CorpusSession

_served: list[CorpusSession] = []


def serve(corpus: lsprof.Corpus) -> None:
    """Make `corpus` the one that every visitor sees first."""
    _served[:] = [_demo_session() if _is_the_demo(corpus) else CorpusSession(corpus)]


def _is_the_demo(corpus: lsprof.Corpus) -> bool:
    # The name only spares other corpora the wait for the demo: every simulation of its size bears it.
    return corpus.simulated and corpus.name == "demo" and corpus.fingerprint == lsprof.demo().fingerprint


@cache
def _demo_session() -> CorpusSession:
    return CorpusSession(lsprof.demo())


def served_session() -> CorpusSession:
    return _served[0] if _served else _demo_session()


def source_titles() -> dict[str, str]:
    """The corpora that this visitor may choose, by their value of the view's `data`."""
    titles = {"served": served_session().corpus.title}
    if not _is_the_demo(served_session().corpus):
        titles["demo"] = "the built-in demo (simulated)"
    if upload := upload_session():
        titles["upload"] = f"{upload.corpus.title} (your upload)"
    return titles


def is_upload_gone() -> bool:
    return url.current().data == "upload" and upload_session() is None


def current_session() -> CorpusSession:
    source = url.current().data
    if source == "upload" and (upload := upload_session()):
        return upload
    return _demo_session() if source == "demo" else served_session()
