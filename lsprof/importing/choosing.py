"""Picking a table's columns, by the options, by their names and by a sample of their values."""

import re
import unicodedata
from collections.abc import Callable

from lsprof.arguments import as_list
from lsprof.corpus.report import quoted
from lsprof.errors import InputError, did_you_mean, option
from lsprof.importing.names import plain, usual_for
from lsprof.importing.options import Options
from lsprof.importing.workspace import Table, Workspace

_SAMPLED_ROWS = 2_000
_ENTITY = re.compile(r"\bQ\d+$")
_SHARED_ROLES = ("keep_column", "group_column")  # a column named for these may have another role too


def find_column(table: Table, name: str) -> str | None:
    """The column that a typed name means: exactly, or else apart from case, accents and punctuation."""
    if name in table.texts:
        return name
    for form in (lambda text: unicodedata.normalize("NFC", text).strip().casefold(), plain):
        for column in table.texts:
            if form(column) == form(name) != "":
                return column
    return None


def listing(table: Table) -> str:
    more = f" and {len(table.texts) - 30} more" if len(table.texts) > 30 else ""
    return f"Its columns are {quoted(list(table.texts)[:30])}{more}."


class Chooser:
    """Hands out the columns of one table, each once."""

    def __init__(self, work: Workspace, table: Table, options: Options) -> None:
        self.work, self.table, self.options = work, table, dict(options)
        self.sample = work.head(table, list(table.texts), _SAMPLED_ROWS)
        self._by_plain_name = {plain(name): name for name in table.texts}
        keys = [key for key in options if key.endswith("_column") and key not in _SHARED_ROLES]
        named = {find_column(table, name) for key in keys for name in as_list(self.options[key])}
        self.free = [name for name in table.texts if name not in named]

    def values(self, column: str | None) -> list[str]:
        return [value for value in self.sample.get(column or "", []) if value]

    def mostly(self, column: str, test: Callable[[str], object]) -> bool:
        values = self.values(column)
        values = values[:: 1 + len(values) // 200]
        return 2 * sum(bool(test(value)) for value in values) > len(values)

    def named(self, role: str) -> list[str]:
        found = []
        for name in as_list(self.options.get(f"{role}_column", [])):
            if column := find_column(self.table, name):
                found.append(column)
            elif name.casefold() != "none":
                hint = did_you_mean(name, self.table.texts) or f" {listing(self.table)}"
                raise InputError(f"No column {name!r} in {self.table.name}.{hint}")
        return list(dict.fromkeys(found))

    def earlier(self, role: str) -> list[str]:
        """The free columns that had this role in the corpus which the table belongs to."""
        found = (find_column(self.table, name) for name in self.work.decided["columns"].get(role, []))
        return [column for column in found if column and column in self.free]

    def take(self, role: str, candidates: list[str] | None = None, rivals_matter: bool = False) -> str | None:
        """The column named for a role, or else the likeliest free one."""
        if f"{role}_column" in self.options:
            return next(iter(self.named(role)), None)
        found = usual_for(role, self.free) if candidates is None else candidates
        found = [column for column in found if self.values(column)] or found
        if not found:
            return None
        if rivals_matter and (rivals := [name for name in found[1:] if not name.startswith(f"{found[0]}.")]):
            remedy = option(f"{role}_column")
            self.work.note(
                f"Took {found[0]!r} as the {role} column, not {quoted(rivals)}; {remedy} changes that."
            )
        self.free.remove(found[0])
        return found[0]

    def label_of(self, column: str | None) -> str | None:
        """Wikidata's query service pairs each `x` with an `xLabel`."""
        return column and self._by_plain_name.get(plain(column) + "label")

    def user(self) -> str | None:
        # In a result from Wikidata, the subject comes first.
        subjects = [name for name in self.free if self.label_of(name) and self.mostly(name, _ENTITY.search)]
        columns = [name for name in self.free if "." not in name or name.startswith("user.")]
        found = subjects[:1] or [name for name in usual_for("user", columns) if self.values(name)]
        found = [name for name in found if not self.values(name)[0].startswith("{")]
        return self.take("user", found, rivals_matter=True)

    def read_as_ids(self, column: str | None) -> None:
        """Undo what pandas does to whole ids once one is missing: 7.0 is still 7."""
        ids = self.values(column)
        is_whole = all(re.fullmatch(r"-?\d+(\.0)?", text) for text in ids)
        if column and is_whole and any(text.endswith(".0") for text in ids):
            self.table.texts[column] = rf"regexp_replace({self.table.texts[column]}, '\.0\s*$', '')"
