"""The one mapping between tags as people type them and columns of the count matrix."""

from collections.abc import Sequence

from lsprof.errors import InputError, did_you_mean


class Vocabulary(Sequence[str]):
    """The kept tags in sorted order, so that the lower column is the name that sorts first."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self._columns = {name: column for column, name in enumerate(self.names)}

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, column):  # type: ignore[no-untyped-def]
        return self.names[column]

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def columns(self, text: str) -> list[int]:
        """The columns that `text` stands for after the corpus's own cleaning; empty if there is none."""
        column = self._columns.get(text, self._columns.get(text.strip().casefold()))
        return [] if column is None else [column]

    def column(self, text: str) -> int:
        """The column of one tag, or an error that says where the tag went or what is near it."""
        found = self.columns(text)
        if len(found) != 1:
            raise InputError(self.why_missing(text))
        return found[0]

    def why_missing(self, text: str) -> str:
        return f"No tag {text!r} in this corpus.{did_you_mean(text, self.names)}"
