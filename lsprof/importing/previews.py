"""A look at a source before it is read."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lsprof.importing.files import open_source, source_name
from lsprof.importing.options import Allowance, Options, checked
from lsprof.importing.roles import find_roles
from lsprof.importing.workspace import workspace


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
