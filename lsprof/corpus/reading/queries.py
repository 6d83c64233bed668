"""Tables that are read but not made into a corpus: profiles to complete, and previews."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.options import Allowance, Options, checked
from lsprof.corpus.reading.choosing import find_column
from lsprof.corpus.reading.files import ENCODINGS, open_source, source_name
from lsprof.corpus.reading.roles import find_roles
from lsprof.corpus.reading.staging import NO_POSITION, NO_TAG, ROW_FAULTS, Layout, stage
from lsprof.corpus.reading.workspace import Table, workspace
from lsprof.corpus.report import quoted


def _fitting(earlier: dict[str, list[str] | str], tables: list[Table]) -> Options:
    """Those of a corpus's reading options whose columns these tables have too."""
    fitting = {}
    for option, value in earlier.items():
        names = value if isinstance(value, list) else [value]
        if option.endswith("_column"):
            present = [name for name in names if any(find_column(table, name) for table in tables)]
            fitting[option] = present if isinstance(value, list) else next(iter(present), None)
    return checked(fitting | {"split": earlier.get("split")})


def read_profiles(source: Path | pd.DataFrame, corpus: Corpus, allowance: Allowance) -> pd.DataFrame:
    earlier = corpus.report.options if corpus.report else {}
    encodings = (*ENCODINGS[:2], earlier["encoding"]) if "encoding" in earlier else ENCODINGS
    with workspace(source_name(source), allowance) as work:
        tables = open_source(
            work, source, checked({k: v for k, v in earlier.items() if "_column" in k}), encodings
        )
        options = _fitting(earlier, tables)
        stage(work, Layout(tables[0], tables[-1], find_roles(work, tables, options)), options, corpus.tags)
        for fault, count, examples in work.rows(f"""
            SELECT row_fault, count(*), min(example, 3) FROM labels
            WHERE row_fault NOT IN ({NO_TAG}, {NO_POSITION}) GROUP BY 1 ORDER BY 1"""):
            message = (
                f"Skipped {count:,} of the queries' rows: {ROW_FAULTS[fault - 1]} ({quoted(examples or [])})."
            )
            warnings.warn(message, stacklevel=3)
        frame = work.db.execute(f"""
            SELECT key AS user, tag, coalesce(n, 1) AS count, lat, lon FROM people LEFT JOIN (
                SELECT labels.user AS id, tag, sum(labels.n::DOUBLE * pieces.n) AS n
                FROM labels JOIN pieces USING (cell)
                WHERE coalesce(row_fault, {NO_POSITION}) = {NO_POSITION} GROUP BY 1, 2) USING (id)
            ORDER BY id, tag""").df()
    return frame.astype({"user": "str", "tag": "str"})


@dataclass(frozen=True)
class Preview:
    """The first rows of each table of a source, and the columns that would have each role."""

    tables: dict[str, pd.DataFrame]
    columns: dict[str, list[str]]


def preview(source: Path, options: Options, allowance: Allowance, rows: int = 8) -> Preview:
    with workspace(source_name(source), allowance) as work:
        tables = open_source(work, source, checked(options))
        names = [tables[0].name] if len(tables) == 1 else ["users", "labels"]
        heads = [pd.DataFrame(work.head(table, list(table.texts), rows), dtype="str") for table in tables]
        return Preview(
            dict(zip(names, heads, strict=True)), find_roles(work, tables, checked(options)).to_dict()
        )
