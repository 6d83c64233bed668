"""Folds from the caller's own table of test users, and perhaps of their hidden tags."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.report import quoted
from lsprof.errors import InputError, option
from lsprof.evaluation.folds import Fold, Trial
from lsprof.profiling.examples import SEEN_SHARE, Split, hide_tags
from lsprof.profiling.seen import seen_matrix


def own_folds(corpus: Corpus, source: Any, known: float | None, folds: int, seed: int) -> list[Fold]:
    """See `holdout` in `Protocol`."""
    table, random = _read(source), np.random.default_rng(seed)
    table["row"] = pd.Index(corpus.users["user"]).get_indexer(table["user"])
    _warn_of("users that the corpus lacks", table["user"][table["row"] < 0].unique().tolist())
    table = table[table["row"] >= 0]
    rows, numbers = np.unique(table["row"].to_numpy(), return_inverse=True)
    if "tag" in table:
        split = _hide_listed(corpus, table, rows, numbers)
    else:
        known = known or SEEN_SHARE
        split = hide_tags(corpus.counts[rows], random, known)
    if len(rows) < 2 or not split.hidden.nnz:
        raise InputError(
            f"{option('holdout')} must name two or more of the corpus's users, with a tag to hide."
        )
    # Each user's own share would give away how many tags they hide.
    known = known or float(np.clip(split.seen.nnz / (split.seen.nnz + split.hidden.nnz), 0.01, 0.99))

    if "fold" in table:
        by_user = table.groupby(numbers)["fold"]
        if (by_user.nunique(dropna=False) > 1).any():
            raise InputError(f"In {option('holdout')}, each user must be in one fold.")
        fold_of = pd.factorize(by_user.first(), sort=True, use_na_sentinel=False)[0]
    else:
        fold_of = random.permutation(len(rows)) % folds
    parts = [np.flatnonzero(fold_of == fold) for fold in np.unique(fold_of)]
    if len(parts[0]) == len(corpus.users):
        raise InputError(f"{option('holdout')} puts every user in one fold, which leaves nobody to train on.")
    return [Fold([Trial(None, rows[p], Split(split.seen[p], split.hidden[p]), known)]) for p in parts]


def _read(source: Any) -> pd.DataFrame:
    if isinstance(source, str | Path):
        source = read_table(source)
    table = source if isinstance(source, pd.DataFrame) else pd.DataFrame({"user": list(source)})
    table = table.rename(columns=lambda name: str(name).strip().lower())
    if "user" not in table:
        raise InputError(f"{option('holdout')} needs a column 'user', but has {quoted(list(table))}.")
    return table.assign(user=table["user"].astype("str"))


def read_table(path: str | Path) -> pd.DataFrame:
    try:
        if Path(path).suffix == ".parquet":
            return pd.read_parquet(path)
        return pd.read_csv(path, dtype="str", keep_default_na=False, encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise InputError(f"{option('holdout')} must be a UTF-8 CSV or a Parquet file: {error}") from None


def _hide_listed(corpus: Corpus, table: pd.DataFrame, rows: np.ndarray, numbers: np.ndarray) -> Split:
    """The listed tags are hidden, whether the corpus holds them or they were kept out of it."""
    profiles = corpus.counts[rows]
    listed, unknown = seen_matrix(corpus.tags, numbers, table["tag"].tolist(), np.ones(len(table)), len(rows))
    _warn_of("tags that the corpus lacks, which no model could predict", unknown)
    hidden = (profiles * listed.astype(bool)).maximum(listed.astype(bool))
    return Split(csr_array(profiles - profiles * listed.astype(bool)), csr_array(hidden))


def _warn_of(what: str, cases: list[str]) -> None:
    if cases:
        warnings.warn(
            f"Left out of the split, as {what}: {len(cases):,} ({quoted(cases[:5])}).", stacklevel=2
        )
