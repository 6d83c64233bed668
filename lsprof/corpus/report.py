"""The import report: what became of every row, user and tag."""

from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

EXAMPLES = 5
_EXAMPLE_LENGTH = 80
_FOUND = {
    "rows": "rows",
    "rows_with_position": "with a valid position",
    "rows_with_tag": "with a tag",
    "rows_with_both": "with both",
    "raw_tags": "distinct raw tags",
}


@dataclass(frozen=True)
class Line:
    """So many things of one kind had this fate, by this rule."""

    kind: str  # rows, users, raw tags, tags or positions
    fate: str  # kept, merged, dropped, assumed or noted
    rule: str
    count: int
    examples: list[str]

    def __post_init__(self) -> None:
        object.__setattr__(self, "examples", [shorten(text) for text in self.examples[:EXAMPLES]])

    def describe(self) -> str:
        """The line in words, to follow its count: "rows dropped: no tag"."""
        words = "users" if self.kind == "positions" else self.kind
        if self.count == 1:
            words = words.removesuffix("s")
        if self.kind != "positions":
            words += f" {self.fate}"
        return f"{words}: {self.rule}" if self.rule else words


def counted(count: float, things: str) -> str:
    return f"{count:,.0f} {things.removesuffix('s') if count == 1 else things}"


def shorten(text: str) -> str:
    return text if len(text) <= _EXAMPLE_LENGTH else text[: _EXAMPLE_LENGTH - 1] + "…"


@dataclass(repr=False)
class Report:
    """How a corpus was read. `print(corpus.report)` shows it.

    Attributes
    ----------
    found : dict
        What the table held before any cleaning: `rows`, `rows_with_position`, `rows_with_tag`,
        `rows_with_both`, `raw_tags`, `users`, and `tags` (cleaned, but not yet limited).
    lines : list of Line
        The lines of each kind add up to that kind's figure in `found`. Those of the kind "positions"
        are remarks, and count users.
    columns : dict
        The columns that had each role.
    notes : list of str
        What was assumed, with the option that changes it.
    options : dict
        The reading options that were given.
    limits : dict
        The vocabulary limits that applied.
    warnings : list of str
        What must not be missed, such as the loss of over a fifth of the rows.
    """

    found: dict[str, int] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    limits: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def add(self, kind: str, fate: str, rule: str, count: int, examples: list[str] | None = None) -> None:
        """Book some things as a `Line`, unless there are none.

        Parameters
        ----------
        kind, fate, rule : str
            What they are, what became of them, and why.
        count : int
        examples : list of str, optional
        """
        if count:
            self.lines.append(Line(kind, fate, rule, int(count), examples or []))

    def total(self, kind: str, fate: str | None = None) -> int:
        """How many things of a `kind` there were, or how many had one `fate`."""
        return sum(line.count for line in self.lines if line.kind == kind and fate in (None, line.fate))

    @property
    def dropped(self) -> dict[str, int]:
        """The numbers of `rows`, `users` and `tags` that were dropped."""
        return {kind: self.total(kind, "dropped") for kind in ("rows", "users", "tags")}

    def remarks(self) -> list[str]:
        """The warnings, then what was assumed and dropped, in a sentence each."""
        remarks = self.warnings + self.notes
        for line in self.lines:
            if (line.kind, line.fate) == ("positions", "assumed"):
                remarks.append(f"For {line.count:,} of the users, {line.rule} ({quoted(line.examples[:2])}).")
        losses = [
            f"{count:,} of {self.total(kind):,} {kind}" for kind, count in self.dropped.items() if count
        ]
        if losses:
            remarks.append(f"Dropped {', '.join(losses)}; the import report (`lsprof info`) says why.")
        return remarks

    def to_frame(self) -> pd.DataFrame:
        """The report as a table.

        Returns
        -------
        DataFrame
            `kind, fate, rule, count, examples`, with a row for each line.
        """
        frame = pd.DataFrame(map(asdict, self.lines), columns=list(Line.__annotations__))
        return frame.assign(examples=frame["examples"].map("; ".join))

    def to_dict(self) -> dict[str, Any]:
        """The report as plain JSON values."""
        return asdict(self)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Report":
        """The report that `to_dict` gave."""
        return cls(**{**saved, "lines": [Line(**line) for line in saved["lines"]]})

    def __repr__(self) -> str:
        text = []
        for warning in self.warnings:
            text += [f"WARNING: {warning}", ""]
        if self.columns:
            text += ["Columns", *(f"{role:>12}  {quoted(names)}" for role, names in self.columns.items())]
            text += ["", "Found", *(f"{self.found[key]:>12,}  {label}" for key, label in _FOUND.items())]
        for kind in dict.fromkeys(line.kind for line in self.lines):
            text += ["", kind.capitalize()]
            for line in self.lines:
                if line.kind == kind:
                    examples = f" ({quoted(line.examples)})" if line.examples else ""
                    text.append(f"{line.count:>12,}  {line.describe()}{examples}")
        if self.notes:
            text += ["", "Notes", *(f"  {note}" for note in self.notes)]
        return "\n".join(text)


def quoted(texts: list[str]) -> str:
    """Other people's text in a sentence: in quotes, with control characters spelt out."""
    return ", ".join(repr(shorten(text)) for text in texts)
