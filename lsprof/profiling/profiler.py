"""Predict the tags that a profile lacks, and the users that a tag lacks."""

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lsprof.arguments import whole_number
from lsprof.batch import Progress
from lsprof.errors import InputError
from lsprof.geo import PlaceLike, home_of
from lsprof.profiling import bulk
from lsprof.profiling.boosted import BoostedModel
from lsprof.profiling.estimator import Estimator
from lsprof.profiling.experts import find_experts
from lsprof.profiling.model import NOT_STORED, Queries
from lsprof.profiling.ranking import STORED_KNOWN, checked_share, make_request, rank, to_frame
from lsprof.profiling.seen import seen_matrix, tag_counts


class Profiler(Estimator):
    """Completes profiles at any place, after one `fit`.

    Parameters
    ----------
    model : {"boosted", "paper", "cf-knn", "popularity"}
        The default's scores are probabilities; "paper" is the published method.
    settings : Settings, optional
        By default, the corpus's own.
    seed : int
    **changes
        Any of `band`, `alpha`, `decay` and `shrink`, over `settings`; and a model's own options, such as the
        `measure` and `builder` of the paper's.

    Examples
    --------
    >>> import lsprof
    >>> profiler = lsprof.Profiler().fit("demo", cache=True)
    >>> "oil" in profiler.predict(["energy"], at="Houston", top=5)["tag"].tolist()
    True
    """

    def predict(
        self,
        tags: Iterable[str] | Mapping[str, float] | None = None,
        at: PlaceLike = None,
        top: int = 5,
        *,
        user: str | None = None,
        known: float | None = None,
        exclude: Iterable[str] | None = None,
        min_score: float | None = None,
        specificity: float = 0.0,
    ) -> pd.DataFrame:
        """The `top` tags that one profile most likely lacks, each with its reason.

        Parameters
        ----------
        tags : list of str, {tag: count}, or a table with `tag` and `count`
            The seen tags. Unknown ones are skipped with a warning.
        at : place, optional
            By default a stored user's own position, and otherwise no place. "global" always means no place.
        top : int
        user : str, optional
            A stored user, whose own labels then do not count as evidence. Without `tags`, the whole
            profile is seen.
        known : float, optional
            About what share of the true profile the seen tags are, between 0 and 1. By default 0.9 for a
            stored profile, and judged from their number for `tags`.
        exclude : list of str, optional
            Tags never to predict.
        min_score : float, optional
            Leave out tags that score less, even if the list is then empty.
        specificity : float
            From 0, the likeliest tags, to 1, those likeliest beside how common they are.

        Returns
        -------
        DataFrame
            `user`, `rank`, `tag`, `score`, and the model's reasons.
        """
        corpus, request = self.corpus, make_request(self.fitted, top, specificity, exclude, min_score)
        row = NOT_STORED if user is None else corpus.row(user)
        name = "query" if user is None else corpus.users["user"].iloc[row]
        place = home_of(corpus.positions, row) if at is None and user is not None else corpus.find_place(at)
        is_stored = tags is None and user is not None
        share = checked_share(known, STORED_KNOWN if is_stored else math.nan, self.fitted)
        if is_stored:
            seen = corpus.counts[row : row + 1]
        else:
            counts = tag_counts(tags)
            owners = np.zeros(len(counts), int)
            seen, unknown = seen_matrix(corpus.tags, owners, list(counts), list(counts.values()), 1)
            for tag in unknown:
                warnings.warn(f"{corpus.tags.why_missing(tag)} It was left out of the query.", stacklevel=2)
        found = rank(self.fitted, place, Queries(seen, np.array([row]), np.array([share])), request)
        return to_frame(corpus, pd.array([name], "str"), found)

    def predict_many(self, queries: Any = None, top: int = 5, **options: Any) -> pd.DataFrame:
        """`predict` for many profiles, each at its own position.

        Parameters
        ----------
        queries : path or DataFrame, optional
            A table like the corpus's own. By default, every stored user. A query whose id is a stored
            user's does not use that user's labels.
        top : int
        **options
            Those of `predict_batches`, such as `known` and `exclude`.

        Returns
        -------
        DataFrame
            The rows that `predict` gives for each query, in the order of the queries.
        """
        return pd.concat(self.predict_batches(queries, top, **options), ignore_index=True)

    def predict_batches(
        self,
        queries: Any = None,
        top: int = 5,
        *,
        known: float | None = None,
        exclude: Iterable[str] | None = None,
        min_score: float | None = None,
        specificity: float = 0.0,
        scheduler: str | None = None,
        progress: Progress | None = None,
        **columns: Any,
    ) -> Iterator[pd.DataFrame]:
        """The rows of `predict_many` in pieces, for results that are too large to hold.

        Parameters
        ----------
        queries, top
            As in `predict_many`.
        known, exclude, min_score, specificity
            As in `predict`.
        scheduler : str, optional
            The address of a dask.distributed scheduler to run on.
        progress : callable, optional
            Called with the share done and a few words.
        **columns
            The options of `lsprof.load` that name columns, such as `user_column`.

        Returns
        -------
        iterator of DataFrame
            Each is made when it is asked for.
        """
        request = make_request(self.fitted, top, specificity, exclude, min_score)
        share = checked_share(known, STORED_KNOWN if queries is None else math.nan, self.fitted)
        if queries is None:
            batch = bulk.stored_users(self.corpus, share)
        else:
            batch = bulk.read_batch(self.corpus, queries, share, columns)
        if not len(batch.ids):
            return iter([self.predict().head(0)])
        return bulk.predict(self.fitted, batch, request, scheduler, progress)

    def experts(
        self,
        tag: str,
        at: PlaceLike = None,
        top: int = 20,
        *,
        known: float | None = None,
        carries: bool | None = None,
    ) -> pd.DataFrame:
        """The users of a place who are known for a tag, and those who lack it but probably should have it.

        Parameters
        ----------
        tag : str
        at : place, optional
            Only its members are listed. By default, anyone is.
        top : int
            The number of rows. Half go to carriers and half to others, where there are enough of both.
        known : float, optional
            About what share of each true profile is stored; 0.9 by default.
        carries : bool, optional
            List only the carriers, or only the others.

        Returns
        -------
        DataFrame
            `rank`, `user`, `name`, `carries`, `score`, `count`, `fit`, `place`, the reasons, and `why` in
            words. `fit` is the chance that the rest of the profile gives the tag, at the user's own
            position. Carriers come first, by `count` and then `fit`, and score 1. Others score their `fit`.
        """
        model, corpus = self.fitted, self.corpus
        if not isinstance(model, BoostedModel):
            raise InputError("Experts are ranked by their chances, which only the default model gives.")
        column, region, top = corpus.tags.column(tag), corpus.find_place(at), whole_number("top", top)
        return find_experts(model, column, region, top, checked_share(known, STORED_KNOWN), carries)
