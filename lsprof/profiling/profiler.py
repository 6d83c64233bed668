"""Predict the tags that a profile lacks."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from lsprof.arguments import whole_number
from lsprof.batch import Progress
from lsprof.corpus.corpus import Corpus, require_corpus
from lsprof.errors import InputError, require_choice
from lsprof.geo.place import PlaceLike
from lsprof.geo.search import find_place
from lsprof.profiling import bulk, saved
from lsprof.profiling.baselines import LocalPopularity, NeighbourModel
from lsprof.profiling.boosted import BoostedModel
from lsprof.profiling.model import NOT_STORED, RECENT_PLACES_BYTES, Model, Queries
from lsprof.profiling.paper import PaperModel
from lsprof.profiling.ranking import Request, rank, to_frame
from lsprof.profiling.seen import seen_matrix, tag_counts
from lsprof.settings import Settings

MODELS: dict[str, type[Model]] = {
    "boosted": BoostedModel,
    "paper": PaperModel,
    "cf-knn": NeighbourModel,
    "popularity": LocalPopularity,
}


class Profiler:
    """Completes profiles at any place, after one `fit`.

    Parameters
    ----------
    model : {"boosted", "paper", "cf-knn", "popularity"}
        The default's scores are probabilities; "paper" is the published method.
    settings : Settings, optional
    seed : int
    **changes
        Any of `band`, `alpha`, `decay` and `shrink`, over `settings`.

    Examples
    --------
    >>> import lsprof
    >>> profiler = lsprof.Profiler().fit(lsprof.demo())
    >>> "oil" in profiler.predict(["energy"], at="Houston", top=5)["tag"].tolist()
    True
    """

    def __init__(
        self,
        model: str = "boosted",
        settings: Settings | None = None,
        *,
        seed: int = 0,
        **changes: float | str,
    ) -> None:
        require_choice("model", model, MODELS)
        self.model, self.seed = model, whole_number("seed", seed, 0)
        self.settings = replace(settings or Settings(), **changes)  # type: ignore[arg-type]
        self._fitted: Model | None = None

    def __repr__(self) -> str:
        state = "not fitted" if self._fitted is None else f"fitted on {self.corpus.title}"
        return f"<Profiler {self.model}, {state}>"

    @property
    def fitted(self) -> Model:
        if self._fitted is None:
            raise InputError("This profiler has no corpus yet: call fit(corpus) first.")
        return self._fitted

    @property
    def corpus(self) -> Corpus:
        return self.fitted.corpus

    @property
    def nbytes(self) -> int:
        """The most memory that it holds beside the corpus: mainly what it keeps of recent places."""
        return RECENT_PLACES_BYTES + 40 * len(self.corpus.users)

    def fit(self, corpus: Corpus, cache: bool = False) -> Self:
        """Train the ranker. With `cache`, its weights are kept in the cache folder and reused next time."""
        require_corpus(corpus)
        model = MODELS[self.model](self.settings, self.seed)
        self._fitted = (
            saved.fit_through_cache(self._header(corpus), model, corpus) if cache else model.fit(corpus)
        )
        return self

    def predict(
        self,
        tags: Iterable[str] | Mapping[str, float] | None = None,
        at: PlaceLike = None,
        top: int = 5,
        *,
        user: str | None = None,
        specificity: float = 0.0,
    ) -> pd.DataFrame:
        """The `top` tags that one profile most likely lacks, each with its reason.

        Parameters
        ----------
        tags : list of str, {tag: count}, or a table with `tag` and `count`
            The seen tags. Unknown ones are skipped with a warning.
        at : place, optional
            By default a stored user's home, and otherwise no place. "global" always means no place.
        top : int
        user : str, optional
            A stored user, whose own labels then do not count as evidence. Without `tags`, the whole
            profile is seen.
        specificity : float
            From 0, the likeliest tags, to 1, those likeliest beside how common they are.

        Returns
        -------
        DataFrame
            `user`, `rank`, `tag`, `score`, and the model's reasons.
        """
        corpus, request = self.corpus, Request(top, specificity).checked(self.fitted)
        row, name = NOT_STORED, "query"
        if user is not None:
            row = corpus.row(user)
            name = corpus.users["user"].iloc[row]
            at = (corpus.users["lat"].iloc[row], corpus.users["lon"].iloc[row]) if at is None else at
        if tags is None and user is not None:
            seen = corpus.counts[row : row + 1]
        else:
            counts = tag_counts(tags)
            seen, unknown = seen_matrix(
                corpus.tags, np.zeros(len(counts), int), list(counts), list(counts.values()), 1
            )
            for tag in unknown:
                warnings.warn(f"{corpus.tags.why_missing(tag)} It was left out of the query.", stacklevel=2)
        found = rank(self.fitted, find_place(at), Queries(seen, np.array([row])), request)
        return to_frame(corpus, pd.array([name], "str"), found)

    def predict_many(
        self,
        queries: Any = None,
        top: int = 5,
        *,
        specificity: float = 0.0,
        scheduler: str | None = None,
        progress: Progress | None = None,
        **columns: Any,
    ) -> pd.DataFrame:
        """`predict` for many profiles, each at its own position, moved by at most a fifth of the band.

        `queries` is a file or DataFrame like the corpus's own. None means every stored user. A query whose
        id is a stored user's does not use that user's labels. `scheduler` is a dask.distributed address.
        `columns` are `lsprof.load`'s options that name columns, such as `user_column`.
        """
        options = {"specificity": specificity, "scheduler": scheduler, "progress": progress}
        return pd.concat(self.predict_batches(queries, top, **options, **columns), ignore_index=True)

    def predict_batches(
        self,
        queries: Any = None,
        top: int = 5,
        *,
        specificity: float = 0.0,
        scheduler: str | None = None,
        progress: Progress | None = None,
        **columns: Any,
    ) -> Iterator[pd.DataFrame]:
        """The rows of `predict_many`, as tables of bounded size that are made as they are asked for."""
        request = Request(top, specificity).checked(self.fitted)
        batch = (
            bulk.stored_users(self.corpus)
            if queries is None
            else bulk.read_batch(self.corpus, queries, columns)
        )
        return bulk.predict(self.fitted, batch, request, scheduler, progress)

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write the settings and the ranker, as plain arrays. The corpus is not included."""
        saved.write(Path(path), self._header(self.corpus), self.fitted.learned, overwrite)

    @classmethod
    def load(cls, path: str | Path, corpus: Corpus) -> Self:
        """A saved profiler, on the corpus that it was fitted to. No code in the file is run."""
        header, learned = saved.read(Path(path))
        if header.fingerprint != corpus.fingerprint:
            raise InputError(f"{path} was fitted on other data than {corpus.title}: fit it again.")
        profiler = cls(header.model, header.settings, seed=header.seed)
        profiler._fitted = MODELS[header.model](header.settings, header.seed).restore(corpus, learned)
        return profiler

    def _header(self, corpus: Corpus) -> saved.Header:
        return saved.Header(self.model, self.settings, self.seed, corpus.fingerprint)
