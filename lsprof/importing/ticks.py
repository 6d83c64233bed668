"""A column for each tag, in which a cell only says yes or no."""

import os
import re

from lsprof.corpus.report import quoted
from lsprof.importing.choosing import Chooser
from lsprof.importing.names import MISSING
from lsprof.importing.workspace import literal

TICKED = "ticked columns"
_YES = tuple("y yes true t 1 1.0 x ✓ ✔ ✔️ ☑ ✅ checked on ja j wahr oui vrai si sí sì sim да".split())  # noqa: SIM905
_NO = (*"n no false f 0 0.0 – ☐ ✗ ❌ unchecked off nein falsch non faux não нет".split(), *MISSING)  # noqa: SIM905
_STRAY_SHARE = 0.05  # of cells such as "maybe"


def ticked_columns(chooser: Chooser, columns: list[str]) -> list[str]:
    """Those of the columns that hold yes and no, or their own title as survey tools write it."""

    def is_ticked(name: str) -> bool:
        cells = chooser.values(name)
        answers = {*_YES, *_NO, name.lower()}
        return sum(cell.lower() not in answers for cell in cells) <= _STRAY_SHARE * len(cells)

    found = list(filter(is_ticked, columns))
    filled = [name for name in found if chooser.values(name)]
    # A rare tag's column may be blank in the whole sample, but blank columns alone are no ticks.
    return found if len(filled) >= min(2, len(columns)) else []


def join_ticks(chooser: Chooser, columns: list[str]) -> None:
    """Give the table the column `TICKED`: a JSON list of the titles that each row has ticked."""
    table = chooser.table
    shared = os.path.commonprefix(columns)  # noqa: RUF071
    prefix = re.sub(r"[^\W_]*$", "", shared) if len(columns) > 2 and shared not in columns else ""
    titles, strays = [], []
    for name in columns:
        title = name.removeprefix(prefix).removesuffix("]" if prefix.endswith("[") else "")
        cell, yes = f"lower({table.key(name)})", ", ".join(map(literal, (*_YES, name.lower())))
        titles.append(f"if({cell} IN ({yes}), {literal(title)}, NULL)")
        strays.append(f"if({cell} NOT IN ({yes}) AND {cell} NOT IN {_NO}, {cell}, NULL)")
    table.texts[TICKED] = (
        f"to_json(list_filter([{', '.join(titles)}], lambda title: title IS NOT NULL))::VARCHAR"
    )
    count, examples = chooser.work.row(f"""
        SELECT count(cell), min(DISTINCT cell, 3)
        FROM (SELECT unnest([{", ".join(strays)}]) AS cell FROM {table.view})""")
    unread = f" {count:,} cells that say neither ({quoted(examples)}) count as no." if count else ""
    chooser.work.note(f"Read {quoted(columns[:3])} as yes or no, with each title as the tag.{unread}")
