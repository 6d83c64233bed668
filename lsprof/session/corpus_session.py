"""One corpus, and what has been computed from it."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from threading import Thread
from typing import Any, TypeVar

from lsprof.charts import BLUE, forest_branch
from lsprof.contrast import similarity_intervals
from lsprof.corpus.corpus import Corpus
from lsprof.folksonomy.locale import Locale
from lsprof.geo import Region, dense_places, named_place
from lsprof.profiling.profiler import Profiler
from lsprof.session.examples import Example, opening_example, opening_user
from lsprof.session.first_start import note_first_start_done, train_in_another_process
from lsprof.session.geography import Geography
from lsprof.session.jobs import Jobs
from lsprof.settings import DEFAULT_BUILDER, Settings
from lsprof.sized_cache import SizedCache

Result = TypeVar("Result")

_MEGABYTE = 1_000_000
_ANY_HEIGHT = 500
_MAIN_PLACES = 30
_NAMES_KEPT = 2000


class CorpusSession:
    """Caches, bounded in bytes and safe to share between threads, for one corpus.

    Parameters
    ----------
    corpus : Corpus
    is_private : bool
        For one visitor's data: the caches are smaller, and nothing is written to the cache folder.

    Attributes
    ----------
    jobs : Jobs
        Its work in the background.
    geography : Geography
        What its maps show.
    """

    def __init__(self, corpus: Corpus, is_private: bool = False) -> None:
        self.corpus, self.is_private = corpus, is_private
        self.jobs, self.geography = Jobs(), Geography(corpus)
        self._training: Thread | None = None
        self._locales = SizedCache[Locale]((60 if is_private else 250) * _MEGABYTE)
        self._results = SizedCache[Any]((60 if is_private else 150) * _MEGABYTE)
        self._named = lru_cache(_NAMES_KEPT)(named_place)
        self._profilers = SizedCache[Profiler](500 * _MEGABYTE)
        # Slow to make and small, so kept apart from what a run of clicks would push out.
        self._lasting = SizedCache[Any](60 * _MEGABYTE)

    def remember(self, key: Hashable, make: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
        """`make(*arguments, **options)`, computed once for this key while there is room."""
        return self._results.get(key, make, *arguments, **options)

    def find_place(self, text: str) -> Region | None:
        """The region that any PLACE means in this corpus. Coordinates are named after a town near them."""
        return self._named(text, self.corpus.positions)

    def locale(self, region: Region | None, settings: Settings) -> Locale:
        """The corpus as seen from a region, with the trees that were built there before."""
        return self._locales.get((region, settings, settings.unit), Locale, self.corpus, region, settings)

    def profiler(self, settings: Settings, model: str = "boosted") -> Profiler:
        """A profiler, fitted the first time that this model and these settings are asked for."""
        if self._training:
            self._training.join()
        fit = Profiler(model, settings).fit
        return self._profilers.get((model, settings), fit, self.corpus, cache=not self.is_private)

    def example(self) -> Example:
        """What pages open on. It ignores the settings, so that a slider never changes the subject."""
        return self._lasting.get("example", opening_example, self.corpus, places=self.main_places())

    def example_user(self, locale: Locale | None = None) -> str:
        """The id of a user who suits the `example`: one of the locale's, if it has any."""
        example = self.example()
        if locale is None or locale.place is None or not locale.in_band.any():
            locale = self.locale(example.places[0], self.corpus.settings)
        return self.remember(
            ("user", locale.place, locale.settings.band), opening_user, locale, example.pairs
        )

    def main_places(self) -> list[Region]:
        """The corpus's own areas or else its densest places, those with the most users first."""
        if areas := [area for area, users in self.geography.areas.items() if users]:
            return areas[:_MAIN_PLACES]
        corpus = self.corpus
        return self._lasting.get("places", dense_places, corpus.positions, corpus.settings.band, _MAIN_PLACES)

    def start_training(self) -> None:
        """On the very first start, begin the default ranker in another process."""
        self._training = self._training or train_in_another_process(self.corpus)

    def warm_up(self) -> None:
        """Compute what a first view needs, in the order that it is drawn."""
        settings, example = self.corpus.settings, self.example()
        locale = self.locale(example.places[0], settings)
        self.geography.dots(locale.place, settings)
        forest_branch(locale, None, "mconf", DEFAULT_BUILDER, _ANY_HEIGHT, BLUE)
        similarity_intervals([locale], example.pairs)
        self.profiler(settings).predict(user=self.example_user(), at=locale.place)
        note_first_start_done()

    def close(self) -> None:
        """Cancel its jobs, which would otherwise keep the corpus in memory."""
        self.jobs.cancel_all()
