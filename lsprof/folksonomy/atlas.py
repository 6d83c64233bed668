"""The trees of many places, in one Parquet file."""

from collections.abc import Sequence
from numbers import Integral
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from lsprof.arguments import as_places
from lsprof.batch import Progress, run_jobs
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError
from lsprof.files import replacing
from lsprof.folksonomy.locale import Locale
from lsprof.geo.hubs import densest_places
from lsprof.geo.place import Place, PlaceLike
from lsprof.geo.search import find_place
from lsprof.settings import Settings


def write_atlas(
    corpus: Corpus,
    path: str | Path,
    places: int | PlaceLike | Sequence[PlaceLike] = 25,
    settings: Settings | None = None,
    *,
    measure: str = "mconf",
    builder: str = "sc",
    overwrite: bool = False,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[Place | None]:
    """Write the tree of each place (or of so many of the densest), and return the places.

    The columns are `corpus`, `place`, `lat`, `lon` and those of `Folksonomy.to_frame`. Trees are written as
    they arrive, so memory does not grow with the number of places.
    """
    settings = settings or Settings()
    if isinstance(places, Integral):
        places = densest_places(corpus.points, settings.band, max(int(places), 0))
    found = list(dict.fromkeys(map(find_place, as_places(places))))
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


def _tree_table(shared: tuple[Corpus, Settings, str, str], place: Place | None) -> pa.Table:
    corpus, settings, measure, builder = shared
    locale = Locale(corpus, place, settings)
    tree = locale.folksonomy(measure, builder).to_frame()
    lat, lon = (place.lat, place.lon) if place else (float("nan"), float("nan"))
    about = {"corpus": corpus.title, "place": locale.name, "lat": lat, "lon": lon}
    return pa.Table.from_pandas(tree.assign(**about)[[*about, *tree]], preserve_index=False)
