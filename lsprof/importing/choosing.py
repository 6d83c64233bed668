"""Picking a table's columns, by the options, by their names and by a sample of their values."""

import re
import unicodedata
from collections.abc import Callable

from lsprof.corpus.report import quoted
from lsprof.errors import InputError, did_you_mean, option
from lsprof.importing.names import USUAL, hinting_at, plain, usual_for, words
from lsprof.importing.options import Options
from lsprof.importing.workspace import Table, Workspace

_SAMPLED_ROWS = 2_000
_MAYBE_POINT = re.compile(
    r"(?i)point\W*\d|\"(lat\w*|coordinates)\"|'lat\w*'|\d[.,°]\d.*[,; ]\s*[-−]?\d+[.,°]\d"
)
_CERTAIN_POINT = re.compile(r"(?i)(srid=\d+;)?point\s*\(.*|[(\[]?-?\d+\.\d{3,}, ?-?\d+\.\d{3,}[)\]]?")
_ENTITY = re.compile(r"\bQ\d+$")
_SHAPE = re.compile(r"(?i)polygon|linestring")
_DEGREES = re.compile(r"[-−(NSEW]? ?\d[\d.,°'\"′″ ]*[-)NSEW]?")


def find_column(table: Table, name: str) -> str | None:
    """The column that a typed name means: exactly, or else apart from case, accents and punctuation."""
    for form in (str, lambda text: unicodedata.normalize("NFC", text).strip().casefold(), plain):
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
        named = [name for key in options if key.endswith("_column") for name in self._typed(key)]
        self.free = [name for name in table.texts if name not in {find_column(table, n) for n in named}]

    def _typed(self, key: str) -> list[str]:
        value = self.options.get(key, [])
        return value if isinstance(value, list) else [str(value)]

    def values(self, column: str | None) -> list[str]:
        return [value for value in self.sample.get(column or "", []) if value]

    def named(self, role: str) -> list[str]:
        found = []
        for name in self._typed(f"{role}_column"):
            if column := find_column(self.table, name):
                found.append(column)
            elif name.casefold() != "none":
                hint = did_you_mean(name, self.table.texts) or f" {listing(self.table)}"
                raise InputError(f"No column {name!r} in {self.table.name}.{hint}")
        return list(dict.fromkeys(found))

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
        return column and self._by_plain_name.get(plain(column) + "label")

    def user(self) -> str | None:
        # Wikidata's query service pairs each `x` with an `xLabel`, and puts the subject first.
        subjects = [name for name in self.free if self.label_of(name) and self.mostly(name, _ENTITY.search)]
        columns = [name for name in self.free if "." not in name or name.startswith("user.")]
        found = subjects[:1] or [name for name in usual_for("user", columns) if self.values(name)]
        found = [name for name in found if not self.values(name)[:1] or self.values(name)[0][0] != "{"]
        return self.take("user", found, rivals_matter=True)

    def axis(self, role: str) -> str | None:
        """`Latitude`, or failing that `venue_lat` or `decimalLatitude`."""
        axes = {
            name: {axis for axis in ("lat", "lon") if set(words(name)) & set(USUAL[axis])}
            for name in self.free
        }
        loose = [
            name
            for name in self.free
            if axes[name] == {role} and self.mostly(name, _DEGREES.fullmatch)
            if not set(words(name)) & set(USUAL["labeler"])
        ]
        return self.take(role, usual_for(role, self.free) or sorted(loose), rivals_matter=True)

    def mostly(self, column: str, test: Callable[[str], object]) -> bool:
        values = self.values(column)
        return 2 * sum(bool(test(value)) for value in values) > len(values)

    def position(self) -> str | None:
        found = [name for name in usual_for("position", self.free) if self.mostly(name, _MAYBE_POINT.search)]
        found = found or [name for name in self.free if self.mostly(name, _CERTAIN_POINT.fullmatch)]
        found.sort(key=lambda name: (self.mostly(name, _SHAPE.search), name != "geometry"))
        return self.take("position", found, rivals_matter=True)

    def city(self) -> str | None:
        def is_structured(value: str) -> bool:
            return value.startswith("{") or bool(_MAYBE_POINT.search(value))

        found = [name for name in usual_for("city", self.free) if not self.mostly(name, is_structured)]
        return self.take("city", found or self.guesses("city", "place"))

    def guesses(self, role: str, keyword: str) -> list[str]:
        """The first column of text whose title only hints at the role. Taking it is said."""
        found = [name for name in hinting_at(role, self.free) if not self.mostly(name, _DEGREES.fullmatch)]
        if found and f"{keyword}_column" not in self.options:
            self.work.note(
                f"Took {found[0]!r} as the {role} column; {option(f'{keyword}_column')} changes that."
            )
        return found[:1]
