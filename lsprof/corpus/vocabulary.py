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
from lsprof.corpus.spelling import fold, possible_singulars, singular, spaced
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
        more = ", …" if len(self) > 5 else ""
        return f"<Vocabulary of {len(self):,} tags: {quoted(self._names[:5])}{more}>"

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
    def _keyed(self) -> dict[str, int]:
        return {self.cleaning.key(name): column for column, name in enumerate(self._names)}

    @cached_property
    def _plurals(self) -> dict[str, str]:
        """Tags that may be plurals, by the key of what their singular would be."""
        return {
            self.cleaning.key(one): name for name in self._folded for one in possible_singulars(spaced(name))
        }

    def columns(self, text: str) -> list[int]:
        """The columns that a text stands for after the corpus's own cleaning.

        Parameters
        ----------
        text : str
            A tag in any spelling or, in a corpus of list names, the name of a list.

        Returns
        -------
        list of int
            In order, and empty if there is none. A list name gives its words and bigrams.
        """
        if self.cleaning.text == "tags":
            found = [self._find(text)]
        elif text in self._columns and " " not in text:
            found = [self._columns[text]]
        else:
            found = [*map(self._column_of_key, self.cleaning.keys(text, ())[0]), self._folded.get(fold(text))]
        return sorted({column for column in found if column is not None})

    def column(self, text: str) -> int:
        """The column of one tag.

        Parameters
        ----------
        text : str
            The tag, in any spelling that the import would have merged with it.

        Returns
        -------
        int

        Raises
        ------
        InputError
            If there is no such tag. The message says where it went, or what is near it.
        """
        column = self._find(text)
        if column is None:
            raise InputError(self.why_missing(text))
        return column

    def _find(self, text: str) -> int | None:
        """The closest spelling wins, since an older corpus may hold both "hip hop" and "hip-hop"."""
        if text in self._columns:
            return self._columns[text]
        if fold(text) in self._folded:
            return self._folded[fold(text)]
        if self.cleaning.whole(text) in self._keyed:
            return self._keyed[self.cleaning.whole(text)]
        keys, _ = self.cleaning.keys(text, self._keyed)
        return self._column_of_key(keys[0]) if len(keys) == 1 else None

    def _column_of_key(self, key: str) -> int | None:
        if key in self._keyed:
            return self._keyed[key]
        # A tag that occurs only as a plural is found by its singular.
        if (plural := self._plurals.get(key)) and self.cleaning.key(singular(spaced(plural))) == key:
            return self._folded[plural]
        # "winebars" is in no dictionary, but "wine bar" has a plural that is.
        for one in possible_singulars(key):
            if one in self._keyed and key.startswith(one):
                name = spaced(fold(self._names[self._keyed[one]]))
                if singular(name + key.removeprefix(one)) == name:
                    return self._keyed[one]
        return None

    def why_missing(self, text: str) -> str:
        """Where a tag went.

        Parameters
        ----------
        text : str
            A tag that `column` does not find.

        Returns
        -------
        str
            A sentence with the rule that dropped or split it, or else the kept tags that are near it.
        """
        keys, rule = self.cleaning.keys(text, self._keyed)
        if not keys and text.strip():
            return f"The tag {text!r} is dropped on import: {rule}."
        spellings = [self.cleaning.whole(text), self.cleaning.key(singular(spaced(fold(text))))]
        for key in spellings + keys if len(keys) == 1 else spellings:
            if key in self._reasons:
                return f"The tag {text!r} was dropped on import: {self._reasons[key]}."
        if parts := [self._names[column] for column in self.columns(text)]:
            return f"{text!r} is not one tag in this corpus. It has {quoted(parts)}."
        return f"No tag {text!r} in this corpus.{did_you_mean(fold(text), self._folded)}"

    @cached_property
    def _reasons(self) -> dict[str, str]:
        dropped = self.dropped
        return dict(
            zip(map(self.cleaning.key, dropped["tag"].tolist()), dropped["reason"].tolist(), strict=True)
        )
