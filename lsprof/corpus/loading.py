"""From a file, a folder or a DataFrame to a Corpus."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lsprof.corpus.corpus import Corpus, Labelers
from lsprof.corpus.store import is_saved, reopen
from lsprof.corpus.vocabulary import Vocabulary
from lsprof.errors import InputError

Source = str | os.PathLike[str] | pd.DataFrame


def _table(source: Source) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        frame = source
    elif (path := Path(source)).is_dir():
        users, labels = (_table(next(path.glob(f"{stem}.*"))) for stem in ("users", "labels"))
        frame = users.drop(columns="count").merge(labels.drop(columns=["name", "place", "lat", "lon"]), "left")
    elif not path.exists():
        raise InputError(f"No file or folder {str(path)!r}.")
    else:
        text = dict.fromkeys(("user", "tag", "name", "labeler"), "str")
        frame = pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path, dtype=text)
    absent = {"count": 1, "name": "", "place": "", "lat": np.nan, "lon": np.nan}
    return frame.assign(**{k: v for k, v in absent.items() if k not in frame}).astype({"user": "str"})


def load(source: Source, min_users: int | None = None, min_labelers: int | None = None, **_: Any) -> Corpus:
    """Read a corpus."""
    if isinstance(source, str) and source == "demo":
        from lsprof.corpus.simulation import demo

        return demo()
    path = None if isinstance(source, pd.DataFrame) else Path(source)
    if path and is_saved(path):
        return reopen(path)
    rows = _table(source).dropna(subset=["tag", "lat", "lon"])
    rows["tag"] = rows["tag"].astype("str").str.strip().str.casefold()
    share = min(rows["user"].nunique() / 2000, 1)
    by_tag = rows.groupby("tag")
    keep = by_tag["user"].transform("nunique") >= (min_users or max(1, round(10 * share)))
    if "labeler" in rows:
        keep &= by_tag["labeler"].transform("nunique") >= (min_labelers or max(1, round(5 * share)))
    rows = rows[keep]
    row, _ids = pd.factorize(rows["user"], sort=True)
    column, names = pd.factorize(rows["tag"], sort=True)
    counts = csr_array((rows["count"].to_numpy(np.float32), (row.astype("i4"), column.astype("i4"))))
    users = rows.groupby("user", as_index=False)[["name", "place", "lat", "lon"]].first().fillna("")
    labelers = None
    if "labeler_lat" in rows and (known := rows["labeler_lat"].notna().to_numpy()).any():
        who = pd.factorize(rows["labeler"][known], sort=True)[0]
        at = rows[known].groupby("labeler")[["labeler_lat", "labeler_lon"]].first().to_numpy()
        labelled = csr_array((np.ones(len(who), bool), (who, row[known])), shape=(len(at), len(users)))
        labelers = Labelers(at[:, 0], at[:, 1], labelled)
    simulated = bool(path and (path / "simulation.json").exists())
    return Corpus(users, Vocabulary(list(names)), counts, path.stem if path else "table", simulated, labelers)


def read_queries(source: Source, corpus: Corpus) -> pd.DataFrame:
    """Partly known profiles: `user, tag, count, lat, lon`."""
    by_pair = _table(source).groupby(["user", "tag"], as_index=False, dropna=False)
    return by_pair.agg({"count": "sum", "lat": "first", "lon": "first"})
