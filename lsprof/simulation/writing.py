"""A simulation as the files that an analyst would bring."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError
from lsprof.progress import report
from lsprof.scratch import remove_abandoned, scratch_folder
from lsprof.simulation.list_names import draw_styles, list_names

USERS_AT_ONCE = 100_000


def require_free(folder: Path) -> None:
    remove_abandoned(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists and is not an empty folder. Name a new one.")


def write_simulation(corpus: Corpus, applied_by: np.ndarray, record: dict[str, Any], folder: Path) -> Path:
    """`record` becomes simulation.json; its `seed` and `raw_lists` say how the labels are written."""
    require_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    # Files appear only once all are whole, and the one that marks them as simulated comes first.
    with scratch_folder(folder) as scratch:
        truth, users, labels = (
            Path(scratch, n) for n in ("simulation.json", "users.parquet", "labels.parquet")
        )
        truth.write_text(json.dumps(record, indent=1, ensure_ascii=False), encoding="utf-8")
        corpus.users[["user", "name", "place", "lat", "lon"]].to_parquet(users, index=False)
        tables = _label_tables(corpus, applied_by, record["seed"], record["raw_lists"])
        first = next(tables)
        with pq.ParquetWriter(labels, first.schema) as writer:
            for table in chain([first], tables):
                writer.write_table(table)
        for file in (truth, users, labels):
            file.rename(folder / file.name)
    return folder


def _label_tables(corpus: Corpus, applied_by: np.ndarray, seed: int, raw_lists: bool) -> Iterator[pa.Table]:
    """A row a label, for some users at a time."""
    labelers = corpus.labelers
    assert labelers is not None
    rng = np.random.default_rng(seed)
    texts = pa.array(list_names(corpus.tags.names) if raw_lists else corpus.tags.names)
    user_ids = pa.array(corpus.users["user"])
    labeler_ids = pa.array([f"l{number}" for number in range(len(labelers.lat))])
    written = 0
    for start in range(0, len(corpus.users), USERS_AT_ONCE):
        cells = corpus.counts[start : start + USERS_AT_ONCE].tocoo()
        repeats = cells.data.astype(np.int64)
        columns = np.repeat(cells.col, repeats)
        labeler = applied_by[written : written + len(columns)]
        written += len(columns)
        report(start / len(corpus.users), "Writing labels")
        yield pa.table(
            {
                "user": user_ids.take(start + np.repeat(cells.row, repeats)),
                "list_name" if raw_lists else "tag": texts.take(
                    draw_styles(columns, rng) if raw_lists else columns
                ),
                "labeler": labeler_ids.take(labeler),
                "labeler_lat": labelers.lat[labeler],
                "labeler_lon": labelers.lon[labeler],
            }
        )
