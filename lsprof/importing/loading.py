"""From a file, a folder or a DataFrame to a Corpus."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, Unpack

import numpy as np
import pandas as pd

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.folder import MANIFEST, is_saved
from lsprof.corpus.report import Report
from lsprof.corpus.spelling import fold
from lsprof.corpus.store import reopen
from lsprof.corpus.vocabulary import Vocabulary
from lsprof.errors import InputError, option
from lsprof.importing import archives
from lsprof.importing.options import OWN_FILE, Allowance, Options, checked
from lsprof.scratch import scratch_folder

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame


class LostRowsWarning(UserWarning):
    """Over a fifth of a source's rows were dropped."""


def load(
    source: Source,
    *,
    areas: str | os.PathLike[str] | None = None,
    area_name_column: str | None = None,
    allowance: Allowance = OWN_FILE,
    **options: Unpack[Options],
) -> Corpus:
    """Read a corpus. Its `report` accounts for every row and tag.

    Parameters
    ----------
    source : path, DataFrame or "demo"
        A table (CSV, TSV, Parquet, a workbook, JSON; text may be gzipped), a map file (GeoJSON, GeoPackage,
        shapefile, KML), a folder with `users.*` and `labels.*`, a saved corpus, or a zip of any of these.
        "demo" is simulated.
    areas : path, optional
        A map file of your own polygons, whose names then serve as places.
    area_name_column : str, optional
        The property that names those polygons, where that is not plain.
    user_column, name_column, count_column, labeler_column : str, optional
        The column with that role, where its name does not show it; "none" for no column.
    tag_column : str or list of str, optional
    lat_column, lon_column, position_column : str, optional
        Two columns of coordinates, or one that holds both.
    place_column : str or list of str, optional
        The town, the state, the country or several of them, for users without coordinates.
    keep_column : str or list of str, optional
        More columns whose values are to be places, as in "barrio=Palermo".
    group_column : str, optional
        What users are not independent within, such as a host or a chain; "none" for no column.
    encoding, sheet : str, optional
        A text file's encoding; a workbook's sheet or a map file's layer.
    split : str, optional
        What separates the tags in a cell, or "none".
    text : {"tags", "lists"}, optional
        Keep each value whole, or cut list names into words and bigrams as the paper does.
    stop_words, protected : list of str, optional
        More words to drop; words to leave as they are.
    aliases : dict, optional
        Tags to rename, and so to merge.
    keep_non_english : bool, default False
        Keep list names in other languages.
    min_users, min_labelers : int, optional
        What a tag needs in order to stay: 10 and 5, or less below 2,000 users.
    allowance : Allowance, optional
        How large the unpacked table may be.

    Returns
    -------
    Corpus

    Warns
    -----
    LostRowsWarning
        If over a fifth of the rows were dropped.

    Examples
    --------
    >>> table = pd.DataFrame({"tags": ["oil|energy", "Energy"], "city": ["Houston", "Denver"]})
    >>> load(table).tags.names
    ['energy', 'oil']
    """
    options = checked(options)
    if area_name_column is not None and areas is None:
        raise InputError(
            f"{option('area_name_column')} describes the file of {option('areas')}, and there is none."
        )
    if is_imported(source):
        corpus = _narrow(_reopen(source, allowance), options)
    else:
        # DuckDB is imported only now, so that a saved corpus opens without it.
        from lsprof.importing.pipeline import read_corpus

        corpus = read_corpus(locate(source), options, allowance)
        for warning in corpus.report.warnings if corpus.report else ():
            warnings.warn(warning, LostRowsWarning, stacklevel=2)
    return corpus if areas is None else corpus.with_areas(areas, area_name_column)


def is_imported(source: Source) -> bool:
    """Whether a source is the demo or a saved corpus, perhaps zipped, and not a table still to be read."""
    if isinstance(source, str) and source == "demo":
        return True
    path = locate(source)
    return isinstance(path, Path) and (is_saved(path) or (archives.is_archive(path) and _holds_corpus(path)))


def _holds_corpus(archive: Path) -> bool:
    return archives.holds(archive, MANIFEST) and archives.holds(archive, "counts-*.parquet")


def _reopen(source: Source, allowance: Allowance) -> Corpus:
    if isinstance(source, str) and source == "demo":
        from lsprof.simulation import demo

        return demo()
    path = Path(locate(source))
    if path.is_dir():
        return reopen(path)
    from lsprof.importing.typed import check_size

    with scratch_folder() as scratch:
        folder = archives.unpack(path, scratch, allowance)
        check_size(path.name, list(folder.glob("*.parquet")), allowance)
        try:
            return reopen(folder)
        except InputError as error:
            raise InputError(str(error).replace(str(folder), path.name)) from error


def read_queries(
    source: Source, corpus: Corpus, *, allowance: Allowance = OWN_FILE, **options: Unpack[Options]
) -> pd.DataFrame:
    """Read partly known profiles from a table like the one that `corpus` came from.

    Parameters
    ----------
    source : path or DataFrame
    corpus : Corpus
        Its cleaning applies, and its columns and separators where the table has them too.
    allowance : Allowance, optional
    **options
        Those of `load` that name columns or say how to read them.

    Returns
    -------
    DataFrame
        `user, tag, count, lat, lon, country, state`, a row for each user and tag as typed. No user is
        dropped: one without tags has a row with a missing tag, and one without a point has NaN coordinates.
        `stored_row` is the row of the corpus's user with that id, or -1.
    """
    from lsprof.importing.queries import read_profiles

    given = checked(options)
    for name in given:
        if not name.endswith("_column") and name not in ("split", "sheet", "encoding"):
            raise InputError(f"Queries are cleaned as the corpus was, so {name} cannot apply to them.")
    return read_profiles(locate(source), corpus, allowance, given)


def locate(source: Source) -> Path | pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if not isinstance(source, str | os.PathLike) or source == "":
        raise InputError("The data must be a path, a pandas DataFrame or 'demo'.")
    path = Path(source).expanduser()
    if not path.exists():
        remedy = " Download the file first." if "://" in str(source) else ""
        raise InputError(f"No file or folder {str(source)!r}.{remedy}")
    return path.parent if path.name == MANIFEST and is_saved(path.parent) else path


def _narrow(corpus: Corpus, options: Options) -> Corpus:
    """Apply to a finished corpus the one option that still can apply: a higher `min_users`."""
    report = corpus.report or Report()
    if set(map(fold, options.get("keep_column", ()))) <= set(map(fold, corpus.users)):
        options.pop("keep_column", None)
    if late := [
        name for name, value in options.items() if name != "min_users" and value != report.options.get(name)
    ]:
        raise InputError(
            f"{corpus.title} is already read, so {option(late[0])} cannot apply. Give it on import."
        )
    least = options.get("min_users")
    if least is None:
        return corpus
    kept = corpus.users_per_tag >= least
    if least < report.limits.get("min_users", 1) and len(corpus.tags.dropped):
        raise InputError(
            f"{corpus.title} was saved without the tags of fewer than {report.limits['min_users']} users. "
            f"Import its source again with {option('min_users', least)}."
        )
    if kept.all():
        return corpus
    if not kept.any():
        raise InputError(f"No tag has {least:,} users; the commonest has {corpus.users_per_tag.max():,}.")
    names = np.array(corpus.tags.names, object)
    rule = f"fewer than {least:,} users ({option('min_users')})"
    dropped = pd.DataFrame({"tag": list(map(fold, names[~kept])), "reason": rule})
    tags = Vocabulary(list(names[kept]), corpus.tags.cleaning, pd.concat([corpus.tags.dropped, dropped]))
    counts = corpus.counts[:, np.flatnonzero(kept)]
    tagged = np.diff(counts.indptr) > 0
    report = Report(options={**report.options, **options}, limits={**report.limits, "min_users": least})
    report.add("users", "kept", "", int(tagged.sum()))
    report.add("users", "dropped", "every tag was dropped", int((~tagged).sum()))
    report.add("tags", "kept", "", len(tags))
    report.add("tags", "dropped", rule, len(dropped), list(names[~kept]))
    return replace(corpus, tags=tags, counts=counts, report=report).select(tagged)
