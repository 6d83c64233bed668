"""Users, their positions and their tag counts."""

import hashlib
import os
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lsprof.corpus.report import Report
from lsprof.corpus.sharing import OwnCopy, read_only
from lsprof.corpus.vocabulary import Vocabulary
from lsprof.errors import InputError
from lsprof.geo.distance import unit_vectors


@dataclass(frozen=True, eq=False)
class Labelers:
    """The labelers whose positions are known, and whom each of them labelled."""

    lat: np.ndarray
    lon: np.ndarray
    labelled: csr_array  # labelers by users, boolean


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Geo-tagged profiles, as `lsprof.load` and `lsprof.demo` return them. Treat it as read-only.

    Attributes
    ----------
    users : DataFrame
        `user`, `name`, `place` (text, empty where unknown), `lat` and `lon`, sorted by `user`.
        Every user has a position and at least one tag. Each access gives the caller's own copy.
    tags : Vocabulary
        The tags, sorted.
    counts : csr_array
        Users by tags, positive, with sorted indices.
    report : Report or None
        What became of every row and tag of the source.
    """

    users: OwnCopy = OwnCopy()  # noqa: RUF009
    tags: Vocabulary
    counts: csr_array
    name: str = "corpus"
    simulated: bool = False
    labelers: Labelers | None = None
    report: Report | None = None

    def __repr__(self) -> str:
        return f"<Corpus {self.title}: {len(self.users):,} users, {len(self.tags):,} tags>"

    @property
    def title(self) -> str:
        """The name to show, which never lets simulated data pass as real."""
        return f"{self.name} (simulated)" if self.simulated else self.name

    def summary(self) -> dict[str, Any]:
        """The numbers of `users`, `tags` and `labels` (the sum of all counts), and what was `dropped`."""
        labels = float(self.counts.data.sum(dtype=np.float64))
        return {
            "name": self.name,
            "simulated": self.simulated,
            "users": len(self.users),
            "tags": len(self.tags),
            "labels": int(labels) if labels.is_integer() else labels,
            "dropped": (self.report or Report()).dropped,
        }

    def save(self, folder: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Write the corpus for `lsprof.load` to reopen. Only `overwrite` replaces one that is there."""
        from lsprof.corpus.store import save  # the store builds corpora, so it imports this module

        return save(self, folder, overwrite)

    @cached_property
    def points(self) -> np.ndarray:
        """The users' positions as `unit_vectors`."""
        return unit_vectors(self.users["lat"].to_numpy(), self.users["lon"].to_numpy())

    @cached_property
    def tags_per_user(self) -> np.ndarray:
        return read_only(np.diff(self.counts.indptr))

    @cached_property
    def users_per_tag(self) -> np.ndarray:
        return read_only(np.bincount(self.counts.indices, minlength=len(self.tags)))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the tags, counts and positions: the key for anything computed from them."""
        digest = hashlib.sha256("\0".join(self.tags.names).encode())
        for values, dtype in (
            (self.counts.indptr, np.int64),
            (self.counts.indices, np.int32),
            (self.counts.data, np.float32),
            (self.users["lat"], np.float64),
            (self.users["lon"], np.float64),
        ):
            digest.update(np.ascontiguousarray(values, dtype).data)
        return digest.hexdigest()[:32]

    @cached_property
    def _ids(self) -> pd.Index:
        return pd.Index(self.users["user"])

    def row(self, user: str) -> int:
        """The row of a user, given by id or by a name that only one user has."""
        user = str(user)
        row = bisect_left(self._ids, user)
        if row < len(self._ids) and self._ids[row] == user:
            return row
        named = np.flatnonzero(self.users["name"] == user) if user else np.empty(0, int)
        if len(named) == 1:
            return int(named[0])
        near = self.search_users(user, limit=3)
        offers = ", ".join(f"{hit.user} ({hit.name})" if hit.name else hit.user for hit in near.itertuples())
        problem = (
            f"{len(named)} users are named {user!r}" if len(named) else f"No user {user!r} in this corpus"
        )
        raise InputError(f"{problem}." + (f" Try an id such as {offers}." if offers else ""))

    def search_users(self, text: str = "", limit: int = 50, among: np.ndarray | None = None) -> pd.DataFrame:
        """Users whose id or name contains `text`, the named and richly tagged first.

        `among` is a mask of the users to consider. The index of the result holds their rows.
        """
        rows = (
            self._rows_by_interest if among is None else self._rows_by_interest[among[self._rows_by_interest]]
        )
        if text:
            name, user = (self.users[c].str.contains(text, case=False, regex=False) for c in ("name", "user"))
            rows = rows[(name | user).to_numpy()[rows]]
        return self.users.iloc[rows[:limit]].assign(tags=self.tags_per_user[rows[:limit]])

    @cached_property
    def _rows_by_interest(self) -> np.ndarray:
        named = ((self.users["name"] != "") & (self.users["name"] != self.users["user"])).to_numpy()
        return np.lexsort((-self.tags_per_user, ~named))

    def profile(self, user: str) -> pd.DataFrame:
        """A user's tags and counts, the most applied first."""
        cells = self.counts[[self.row(user)]]
        frame = pd.DataFrame({"tag": [self.tags[column] for column in cells.indices], "count": cells.data})
        return frame.sort_values("count", ascending=False, kind="stable", ignore_index=True)

    def select(self, rows: np.ndarray) -> "Corpus":
        """The corpus of some users (a mask, or sorted rows), with every tag's column unchanged."""
        labelers = self.labelers and replace(self.labelers, labelled=self.labelers.labelled[:, rows])
        users = self.users.iloc[rows].reset_index(drop=True)
        return replace(self, users=users, counts=self.counts[rows], labelers=labelers)

    def shuffle_positions(self, seed: int = 0) -> "Corpus":
        """The same profiles at randomly exchanged positions: what chance alone looks like."""
        order = np.random.default_rng(seed).permutation(len(self.users))
        moved = {column: self.users[column].array.take(order) for column in ("place", "lat", "lon")}
        return replace(self, users=self.users.assign(**moved), name=f"{self.name}, shuffled")


def require_corpus(given: object) -> None:
    if not isinstance(given, Corpus):
        raise InputError(
            f"This needs a corpus, not a {type(given).__name__}: pass it through lsprof.load first."
        )
