"""A profiler's life: its parameters, as scikit-learn expects them, and fitting, updating and saving."""

import warnings
from copy import copy
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Self

from lsprof.arguments import whole_number
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError, option
from lsprof.importing.loading import load
from lsprof.profiling import saved
from lsprof.profiling.model import RECENT_PLACES_BYTES, Model
from lsprof.profiling.registry import DEFAULT_MODEL, model_class
from lsprof.settings import Settings

_SETTINGS = [each.name for each in fields(Settings)]


class Estimator:
    """What `Profiler` does besides predicting. Its parameters are described there."""

    def __init__(
        self, model: str = DEFAULT_MODEL, settings: Settings | None = None, *, seed: int = 0, **changes: Any
    ) -> None:
        self._given: dict[str, Any] = {}
        self.set_params(model=model, settings=settings, seed=seed, **changes)

    def __repr__(self) -> str:
        state = "not fitted" if self._fitted is None else f"fitted on {self.corpus.title}"
        return f"<Profiler {self.model}, {state}>"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, for scikit-learn's `clone`.

        Parameters
        ----------
        deep : bool
            Has no effect.

        Returns
        -------
        dict
        """
        return dict(self._given)

    def set_params(self, **changes: Any) -> Self:
        """Change some of the constructor's arguments. The profiler must then be fitted again.

        Parameters
        ----------
        **changes

        Returns
        -------
        Profiler
        """
        given = self._given | changes
        unfitted = _make_model(given, Settings())
        self._given, self.model, self.seed, self.settings = (
            given,
            given["model"],
            unfitted.seed,
            _settings(given),
        )
        self._fitted: Model | None = None
        return self

    @property
    def fitted(self) -> Model:
        """The model behind it."""
        if self._fitted is None:
            raise InputError("This profiler has no corpus yet: call fit(corpus) first.")
        return self._fitted

    @property
    def corpus(self) -> Corpus:
        """The corpus that is its evidence."""
        return self.fitted.corpus

    @property
    def nbytes(self) -> int:
        """The most memory that it holds beside the corpus: mainly what it keeps of recent places."""
        return RECENT_PLACES_BYTES + 40 * len(self.corpus.users)

    def fit(self, corpus: Any, cache: bool = False, **options: Any) -> Self:
        """Train the ranker, and take the corpus as the evidence.

        Parameters
        ----------
        corpus : Corpus, or anything that `lsprof.load` takes
        cache : bool
            Keep the ranker in the cache folder, and reuse it next time.
        **options
            Those of `lsprof.load`.

        Returns
        -------
        Profiler
            Itself.
        """
        corpus = _as_corpus(corpus, options)
        model, self.settings = (
            _make_model(self._given, corpus.settings),
            _settings(self._given, corpus.settings),
        )
        self._fitted = (
            saved.fit_through_cache(self._header(corpus), model, corpus) if cache else model.fit(corpus)
        )
        return self

    def update(self, corpus: Any, **options: Any) -> Self:
        """Take new evidence, and keep the ranker and the settings. New users and tags count at once.

        Parameters
        ----------
        corpus : Corpus, or anything that `lsprof.load` takes
            All the data, such as `profiler.corpus.add(rows)`, and not only what is new.
        **options
            Those of `lsprof.load`.

        Returns
        -------
        Profiler
            Itself.
        """
        model, corpus = self.fitted, _as_corpus(corpus, options)
        if not self._header(model.corpus, fingerprint=False).matches(corpus):
            raise InputError(
                f"{corpus.title} lacks most of what this profiler was fitted on. "
                "Pass profiler.corpus.add(rows) to add rows, or call fit for other data."
            )
        # A corpus that was too small to train on may have grown out of that.
        self._fitted = (
            copy(model).restore(corpus, model.learned) if model.is_trained else copy(model).fit(corpus)
        )
        return self

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write the settings and the ranker, as plain arrays. The corpus is not included.

        Parameters
        ----------
        path : str or Path
        overwrite : bool
            Replace a file that is there.
        """
        saved.write(Path(path), self._header(self.corpus), self.fitted.learned, overwrite)

    @classmethod
    def load(cls, path: str | Path, corpus: Any) -> Self:
        """Open a saved profiler. No code in the file is run.

        Parameters
        ----------
        path : str or Path
        corpus : Corpus, or anything that `lsprof.load` takes
            The corpus that it was fitted on, which may have grown since.

        Returns
        -------
        Profiler
        """
        (header, learned), corpus = saved.read(Path(path)), _as_corpus(corpus, {})
        if not header.matches(corpus):
            raise InputError(f"{path} was fitted on other data than {corpus.title}: fit it again.")
        profiler = cls(header.model, header.settings, seed=header.seed, **header.options)
        if learned is None:
            warnings.warn(
                f"{path} is from an earlier lsprof, so its ranker is trained again with its settings. "
                "Save it again to keep the new one.",
                stacklevel=2,
            )
            return profiler.fit(corpus)
        model = _make_model(profiler._given, header.settings).restore(corpus, learned)
        profiler._fitted = model if model.is_trained else model.fit(corpus)
        return profiler

    def _header(self, corpus: Corpus, fingerprint: bool = True) -> saved.Header:
        digest, sample = corpus.fingerprint if fingerprint else "", saved.sample_labels(corpus)
        return saved.Header(self.model, self.settings, self.seed, digest, _options(self._given), sample)


def _as_corpus(source: Any, options: dict[str, Any]) -> Corpus:
    if not isinstance(source, Corpus):
        return load(source, **options)
    if options:
        raise InputError(f"{source.title} is already read, so {option(next(iter(options)))} cannot apply.")
    return source


def _settings(given: dict[str, Any], default: Settings | None = None) -> Settings:
    changes = {name: given[name] for name in _SETTINGS if name in given}
    return replace(given["settings"] or default or Settings(), **changes)


def _options(given: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value for name, value in given.items() if name not in ("model", "settings", "seed", *_SETTINGS)
    }


def _make_model(given: dict[str, Any], default: Settings) -> Model:
    kind, options = model_class(given["model"]), _options(given)
    for name in options.keys() - {each.name for each in fields(kind)}:
        raise InputError(f"{option(name)} does not apply to the {given['model']} model.")
    return kind(_settings(given, default), whole_number("seed", given["seed"], 0), **options)
