"""A look at a source before it is read."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from lsprof.importing.files import open_source, source_name
from lsprof.importing.loading import is_imported
from lsprof.importing.options import Allowance, Options, checked
from lsprof.importing.roles import find_roles
from lsprof.importing.workspace import workspace


@dataclass(frozen=True)
class Preview:
    """The first rows of each table of a source, and the columns that would have each role."""

    tables: dict[str, pd.DataFrame]
    columns: dict[str, list[str]]
    tag_candidates: list[str] = field(default_factory=list)  # the likeliest first
    sheets: list[str] = field(default_factory=list)


def preview(source: Path, options: Options, allowance: Allowance, rows: int = 8) -> Preview:
    """A saved corpus has no tables to show."""
    if is_imported(source):
        return Preview({}, {})
    with workspace(source_name(source), allowance) as work:
        tables = open_source(work, source, checked(options))
        names = [tables[0].name] if len(tables) == 1 else ["users", "labels"]
        heads = [pd.DataFrame(work.head(table, list(table.texts), rows), dtype="str") for table in tables]
        roles = find_roles(work, tables, checked(options))
        candidates = roles.tag + [name for other in roles.other_tags for name in other.columns]
        return Preview(dict(zip(names, heads, strict=True)), roles.to_dict(), candidates, work.sheets)
