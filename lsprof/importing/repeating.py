"""Opening a table as a corpus's own source was opened, for added rows and for queries."""

from pathlib import Path
from typing import Any

import pandas as pd

from lsprof.importing.choosing import find_column
from lsprof.importing.files import open_source
from lsprof.importing.options import Options, checked
from lsprof.importing.text import ENCODINGS
from lsprof.importing.workspace import Table, Workspace


def open_as_before(
    work: Workspace, source: Path | pd.DataFrame, earlier: dict[str, Any], given: Options
) -> tuple[list[Table], Options]:
    """A source's tables, and those of the `earlier` reading options that fit them."""
    encodings = (*ENCODINGS[:2], earlier["encoding"]) if "encoding" in earlier else ENCODINGS
    named = {name: value for name, value in earlier.items() if name.endswith("_column")}
    tables = open_source(work, source, checked(named) | given, encodings)

    def fits(column: str) -> bool:
        return column.casefold() == "none" or any(find_column(table, column) for table in tables)

    fitting = {"split": earlier.get("split")}
    for name, value in named.items():
        fitting[name] = list(filter(fits, value)) if isinstance(value, list) else fits(value) and value
    return tables, checked(fitting)
