"""The one mapping between tags as people type them and columns of the count matrix."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from lsprof.arguments import as_list
from lsprof.corpus.cleaning import Cleaning
from lsprof.corpus.report import quoted
from lsprof.corpus.sharing import OwnCopy
from lsprof.corpus.spelling import fold, possible_singulars, singular
from lsprof.errors import InputError, did_you_mean


class Vocabulary(Sequence[str]):
    """The kept tags in sorted order, so that the lower column is the name that sorts first.

    Attributes
    ----------
    cleaning : Cleaning
        The rules that made the tags.
    dropped : DataFrame
        The folded `tag` and the `reason` of each tag that a vocabulary limit removed.
    """

    dropped = OwnCopy()

    def __init__(
        self, names: Sequence[str], cleaning: Cleaning | None = None, dropped: pd.DataFrame | None = None
    ) -> None:
        self._names = as_list(names)
        self.cleaning = cleaning or Cleaning()
        self.dropped = pd.DataFrame({"tag": [], "reason": []}, dtype="str") if dropped is None else dropped
        self._columns = {name: column for column, name in enumerate(self._names)}

    @property
    def names(self) -> list[str]:
        """The tags, as the caller's own list."""
        return list(self._names)

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} tags: {quoted(self._names[:5])}{', …' * (len(self) > 5)}>"

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, column):  # type: ignore[no-untyped-def]
        return self._names[column]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def named(self, columns: np.ndarray) -> ExtensionArray:
        """The names of some columns as pandas text, with a missing value for -1."""
        return self._array.take(columns, allow_fill=True)

    @cached_property
    def _array(self) -> ExtensionArray:
        return pd.array(self._names, "str")

    @cached_property
    def _folded(self) -> dict[str, int]:
        return {fold(name): column for column, name in enumerate(self._names)}

    @cached_property
    def _plurals(self) -> dict[str, str]:
        """Tags that occur only as plurals, by what their singular might be."""
        return {one: key for key in self._folded for one in possible_singulars(key)}

    def columns(self, text: str) -> list[int]:
        """The columns that `text` stands for after the corpus's own cleaning; empty if there is none.

        With `text="lists"` these are its words and bigrams, as for any list name in the corpus.
        """
        if text in self._columns and (self.cleaning.text == "tags" or " " not in text):
            return [self._columns[text]]
        keys = self.cleaning.keys(text, self._folded)[0]
        found = [self._find(key) for key in keys] + [self._folded.get(fold(text))]
        if self.cleaning.text == "tags" and found[-1] is not None:
            return [found[-1]]
        return sorted({column for column in found if column is not None})

    def _find(self, key: str) -> int | None:
        if key not in self._folded and key in self._plurals and singular(self._plurals[key]) == key:
            key = self._plurals[key]
        return self._folded.get(key)

    def column(self, text: str) -> int:
        """The column of one tag, or an error that says where the tag went or what is near it."""
        column = self._columns.get(text)
        if column is None:
            column = self._folded.get(fold(text), self._folded.get(self.cleaning.whole(text)))
        if column is None and len(keys := self.cleaning.keys(text, self._folded)[0]) == 1:
            column = self._find(keys[0])
        if column is None:
            raise InputError(self.why_missing(text))
        return column

    def why_missing(self, text: str) -> str:
        """Where a tag went: the rule that dropped or split it, or else the kept tags that are near it."""
        keys, rule = self.cleaning.keys(text, self._folded)
        if not keys and text.strip():
            return f"The tag {text!r} is dropped on import: {rule}."
        spellings = {self.cleaning.whole(text), singular(fold(text)), *(keys if len(keys) == 1 else ())}
        reasons = self.dropped["reason"][self.dropped["tag"].isin(spellings)]
        if len(reasons):
            return f"The tag {text!r} was dropped on import: {reasons.iloc[0]}."
        if parts := [self._names[column] for column in self.columns(text)]:
            return f"{text!r} is not one tag in this corpus. It has {quoted(parts)}."
        return f"No tag {text!r} in this corpus.{did_you_mean(fold(text), self._folded)}"
