"""Which corpus a visitor is looking at, and what has been computed from it.

A desk belongs to one corpus. The served corpus and the demo have one each for all visitors; an upload's desk
belongs to its visitor alone, so that nothing from it can reach anyone else.
"""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypeVar

import streamlit as st

import lsprof
from lsprof.batch import Progress
from lsprof.contrast.examples import Example, opening_example
from lsprof.corpus.corpus import Corpus
from lsprof.dashboard.background import Job
from lsprof.folksonomy.locale import Locale
from lsprof.geo.density import Density
from lsprof.geo.hubs import densest_places, telling_band
from lsprof.geo.place import Place
from lsprof.profiling.examples import telling_user
from lsprof.profiling.profiler import Profiler
from lsprof.recent import Recent
from lsprof.settings import Settings

Result = TypeVar("Result")

_MAIN_PLACES = 30


class Desk:
    def __init__(self, corpus: Corpus, is_private: bool = False) -> None:
        self.corpus, self.is_private = corpus, is_private
        self._locales = Recent[Locale](60_000_000 if is_private else 250_000_000)
        self._results = Recent[Any](60_000_000 if is_private else 150_000_000)
        # Slow to make and small, so kept apart from what a run of clicks would push out.
        self._lasting = Recent[Any](60_000_000)
        self._jobs = Recent[Job](12 * Job.nbytes)
        self._profilers = Recent[Profiler](500_000_000)

    def remember(self, key: Hashable, make: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
        """`make(*arguments, **options)`, computed once for this corpus and key while there is room."""
        return self._results.get((self.corpus.fingerprint, key), make, *arguments, **options)

    def locale(self, place: Place | None, settings: Settings) -> Locale:
        return self._locales.get(
            (self.corpus.fingerprint, place, settings), Locale, self.corpus, place, settings
        )

    def profiler(self, settings: Settings, model: str = "boosted") -> Profiler:
        fit = Profiler(model, settings).fit
        return self._profilers.get((model, settings), fit, self.corpus, cache=not self.is_private)

    def job(self, key: Hashable, work: Callable[[Progress], Any]) -> Job:
        """The background job under this key, started now if no visitor has asked for it yet."""
        return self._jobs.get(key, Job, work)

    def defaults(self) -> Settings:
        """The usual settings, but with a narrower band for a corpus that lies within one."""
        return Settings(self._lasting.get("band", telling_band, self.corpus.points, Settings.band))

    def example(self) -> Example:
        """What pages open on. It ignores the settings, so that a slider never changes the subject."""
        return self._lasting.get("example", opening_example, self.corpus, self.defaults())

    def example_user(self) -> str:
        example = self.example()
        return self._lasting.get(
            "user", lambda: telling_user(self.locale(example.places[0], self.defaults()), example.pairs)
        )

    def main_places(self) -> list[Place]:
        return self._lasting.get(
            "places", densest_places, self.corpus.points, self.defaults().band, _MAIN_PLACES
        )

    def density(self) -> Density:
        return self._lasting.get("density", Density, self.corpus.points)


_served: list[Desk] = []


def serve(corpus: Corpus) -> None:
    """Make `corpus` the one that every visitor sees first."""
    _served[:] = [_demo_desk() if _is_the_demo(corpus) else Desk(corpus)]


def _is_the_demo(corpus: Corpus) -> bool:
    # The name only spares other corpora the wait for the demo: every simulation of its size bears it.
    return corpus.simulated and corpus.name == "demo" and corpus.fingerprint == lsprof.demo().fingerprint


@cache
def _demo_desk() -> Desk:
    return Desk(lsprof.demo())


def served_desk() -> Desk:
    return _served[0] if _served else _demo_desk()


def keep_upload(corpus: Corpus) -> None:
    """Make `corpus` this visitor's upload, in place of any earlier one. `data=upload` in the URL shows it."""
    st.session_state["upload"] = Desk(corpus, is_private=True)


def source_titles() -> dict[str, str]:
    """The corpora that this visitor may choose, by their value of `data` in the URL."""
    titles = {"served": served_desk().corpus.title}
    if not _is_the_demo(served_desk().corpus):
        titles["demo"] = "the built-in demo (simulated)"
    if "upload" in st.session_state:
        titles["upload"] = f"{st.session_state['upload'].corpus.title} (your upload)"
    return titles


def current_desk() -> Desk:
    source = st.query_params.get("data")
    if source == "upload" and "upload" in st.session_state:
        return st.session_state["upload"]
    return _demo_desk() if source == "demo" else served_desk()
