"""Finding users by id, or by a name as people type it."""

from bisect import bisect_left
from functools import cached_property

import numpy as np
import pandas as pd
from anyascii import anyascii

from lsprof.errors import InputError

_OFFERS = 3


def _searchable(texts: pd.Series) -> pd.Series:
    """Texts as lower-case ASCII words with a space either side of each."""
    accented = ~texts.str.isascii()
    if accented.any():
        texts = texts.mask(accented, texts[accented].map(anyascii))
    words = texts.str.lower().str.replace("'", "").str.replace(r"[^a-z0-9]+", " ", regex=True)
    return " " + words.str.strip() + " "


class UserSearch:
    """The ids and names of a users table, which is sorted by id."""

    def __init__(self, users: pd.DataFrame, tags_per_user: np.ndarray) -> None:
        self._ids, self._names = users["user"], users["name"]
        self._tags_per_user = tags_per_user

    @cached_property
    def _by_interest(self) -> np.ndarray:
        named = ((self._names != "") & (self._names != self._ids)).to_numpy()
        return np.lexsort((-self._tags_per_user, ~named))

    @cached_property
    def _searchable_names(self) -> pd.Series:
        return _searchable(self._names)

    def row(self, user: str) -> int:
        ids = self._ids.array
        row = bisect_left(ids, user)
        if row < len(ids) and ids[row] == user:
            return row
        named = np.flatnonzero(self._names == user) if user else np.empty(0, int)
        if len(named) == 1:
            return int(named[0])
        problem = f"No user {user!r} in this corpus."
        if len(named):
            problem = f"{len(named)} users are named {user!r}."
        if offers := ", ".join(map(self._describe, self.rows(user)[:_OFFERS])):
            problem += f" Try an id such as {offers}."
        raise InputError(problem)

    def _describe(self, row: int) -> str:
        user, name = self._ids.iloc[row], self._names.iloc[row]
        return f"{user} ({name})" if name else user

    def rows(self, text: str) -> np.ndarray:
        """The rows that match: whole names or ids, then whole words, then parts; the richly tagged first."""
        text = text.strip()
        if not text:
            return self._by_interest
        words = _searchable(pd.Series([text], dtype="str")).iloc[0].split()
        in_id = self._ids.str.contains(text, case=False, regex=False).to_numpy()
        in_name = (
            _has_all(self._searchable_names, words) if words else self._names.str.contains(text, regex=False)
        )
        rows = self._by_interest[(in_id | np.asarray(in_name))[self._by_interest]]

        names = self._searchable_names.iloc[rows]
        whole_words = _has_all(names, [f" {word} " for word in words])
        whole_name = whole_words & (names.str.count(" ") == len(words) + 1).to_numpy()
        as_typed = ((self._ids.iloc[rows] == text) | (self._names.iloc[rows] == text)).to_numpy()
        return rows[np.lexsort((~whole_words, ~whole_name, ~as_typed))]


def _has_all(texts: pd.Series, parts: list[str]) -> np.ndarray:
    found = np.ones(len(texts), bool)
    for part in parts:
        found &= texts.str.contains(part, regex=False).to_numpy()
    return found
