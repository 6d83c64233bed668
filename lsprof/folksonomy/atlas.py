"""The trees of many places, in one Parquet file."""

from collections.abc import Sequence
from numbers import Integral
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from lsprof.arguments import as_places
from lsprof.batch import run_jobs
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError
from lsprof.files import replacing
from lsprof.folksonomy.locale import Locale
from lsprof.geo import PlaceLike, Region, dense_places
from lsprof.progress import Progress
from lsprof.settings import DEFAULT_BUILDER, Settings


def write_atlas(
    corpus: Corpus,
    path: str | Path,
    places: int | PlaceLike | Sequence[PlaceLike] = 25,
    settings: Settings | None = None,
    *,
    measure: str = "mconf",
    builder: str = DEFAULT_BUILDER,
    overwrite: bool = False,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[Region | None]:
    """Write the trees of many places to Parquet as they arrive, so that memory does not grow with them.

    Parameters
    ----------
    corpus : Corpus
    path : path
        The file gets the columns `corpus`, `place`, `lat`, `lon` and those of `Folksonomy.to_frame`.
    places : int, place or list of places
        A number means so many of the densest.
    settings : Settings, optional
    measure, builder : str
        As for `Locale.folksonomy`.
    overwrite : bool
        Replace a file that is there.
    scheduler : str, optional
        The address of a dask scheduler to run on.
    progress : callable, optional
        Called with the share done and the name of the step.

    Returns
    -------
    list of Region
        The places, with None for the global model.
    """
    settings = settings or corpus.settings
    if isinstance(places, Integral):
        places = dense_places(corpus.positions, settings.band, max(int(places), 0))
    found = list(dict.fromkeys(map(corpus.find_place, as_places(places))))
    if not found:
        raise InputError("An atlas needs at least one place.")
    with replacing(Path(path), overwrite) as draft:
        tables = run_jobs(
            _tree_table, (corpus, settings, measure, builder), found, scheduler, progress, "Trees"
        )
        first = next(tables)
        with pq.ParquetWriter(draft, first.schema, compression="zstd") as writer:
            writer.write_table(first)
            for table in tables:
                writer.write_table(table)
    return found


def _tree_table(shared: tuple[Corpus, Settings, str, str], place: Region | None) -> pa.Table:
    corpus, settings, measure, builder = shared
    locale = Locale(corpus, place, settings)
    tree = locale.folksonomy(measure, builder).to_frame()
    lat, lon = (place and place.centre(corpus.positions)) or (float("nan"), float("nan"))
    about = {"corpus": corpus.title, "place": locale.name, "lat": lat, "lon": lon}
    return pa.Table.from_pandas(tree.assign(**about)[[*about, *tree]], preserve_index=False)
