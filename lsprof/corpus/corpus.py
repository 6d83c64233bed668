"""Users, their positions and their tag counts."""

import os
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lsprof.corpus.parts import PROFILE_COLUMNS, ImportState, Labelers, complete_users, fingerprint_of
from lsprof.corpus.report import Report
from lsprof.corpus.saving import save_corpus
from lsprof.corpus.sharing import OwnCopy, read_only
from lsprof.corpus.user_search import UserSearch
from lsprof.corpus.vocabulary import Vocabulary
from lsprof.errors import InputError
from lsprof.geo import Areas, PlaceLike, Positions, Region, find_place, read_areas, regions_by, suggest_band
from lsprof.settings import Settings

__all__ = ["Corpus", "Labelers", "require_corpus"]


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Geo-tagged profiles, as `lsprof.load` and `lsprof.demo` return them. A corpus never changes.

    Attributes
    ----------
    users : DataFrame
        `user`, `name`, `place`, `lat`, `lon`, `country` (ISO alpha-2), `state`, `group`, then any kept
        columns, sorted by `user`. Text is empty where unknown, and `lat` and `lon` are NaN for a user who is
        known only by an area. Every user has a tag. Each access gives the caller's own copy.
    tags : Vocabulary
        The tags, sorted.
    counts : csr_array
        Users by tags, positive, with sorted indices. It is shared, so copy it before changing it.
    report : Report or None
        What became of every row and tag of the source.
    areas : Areas or None
        The caller's own polygons.
    """

    users: pd.DataFrame
    tags: Vocabulary
    counts: csr_array
    name: str = "corpus"
    simulated: bool = False
    labelers: Labelers | None = None
    report: Report | None = None
    areas: Areas | None = None
    import_state: ImportState | None = None

    if not TYPE_CHECKING:  # which would take the descriptor for a default
        users = OwnCopy()

    def __post_init__(self) -> None:
        object.__setattr__(self, "users", complete_users(self.users))

    def __repr__(self) -> str:
        return f"<Corpus {self.title}: {len(self.users):,} users, {len(self.tags):,} tags>"

    @property
    def title(self) -> str:
        """The name to show, which never lets simulated data pass as real."""
        return f"{self.name} (simulated)" if self.simulated else self.name

    @cached_property
    def positions(self) -> Positions:
        """Where the users are, in the form that regions take."""
        return Positions(self.users, self.areas)

    @property
    def points(self) -> np.ndarray:
        """The users' points as unit vectors, 3 by users; NaN for a user with no point."""
        return self.positions.points

    @cached_property
    def settings(self) -> Settings:
        """The settings that apply where none are given: a corpus of one city gets a narrower band."""
        return Settings(band=suggest_band(self.points))

    @cached_property
    def tags_per_user(self) -> np.ndarray:
        """Each user's number of distinct tags."""
        return read_only(np.diff(self.counts.indptr))

    @cached_property
    def users_per_tag(self) -> np.ndarray:
        """Each tag's number of users."""
        return read_only(np.bincount(self.counts.indices, minlength=len(self.tags)))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the tags, counts and positions: the key for anything computed from them."""
        return fingerprint_of(self.users, self.tags.names, self.counts)

    @cached_property
    def _search(self) -> UserSearch:
        return UserSearch(self.users, self.tags_per_user)

    def summary(self) -> dict[str, Any]:
        """The corpus's size.

        Returns
        -------
        dict
            `name`, `simulated`, `users`, `tags`, `labels` (the sum of all counts), and what was `dropped`.
        """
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
        """Write the corpus, whole or not at all, for `lsprof.load` to reopen.

        Parameters
        ----------
        folder : path
            A new or empty folder.
        overwrite : bool, default False
            Replace a corpus that is there.

        Returns
        -------
        Path
            The folder.
        """
        folder = Path(folder).expanduser()
        save_corpus(folder, overwrite, **{field.name: getattr(self, field.name) for field in fields(self)})
        return folder

    def add(self, source: str | os.PathLike[str] | pd.DataFrame, **options: Any) -> "Corpus":
        """The corpus that importing this one's rows and some more, all at once, would give.

        Parameters
        ----------
        source : path or DataFrame
            A table, as `lsprof.load` takes it. Users who are already known need no position.
        **options
            Those of `lsprof.load` that name columns or say how to read them. By default the table is read
            as the first was.

        Returns
        -------
        Corpus
            A new one, with any tags that now pass a limit and any spellings that now merge.

        Warns
        -----
        UserWarning
            If this corpus has not kept what it dropped, as one of format 1 has not.
        """
        from lsprof.importing.appending import add_rows  # reading is a later layer's job

        return add_rows(self, source, **options)

    def find_place(self, place: PlaceLike) -> Region | None:
        """The region that a place stands for, looked for among this corpus's own places first.

        Parameters
        ----------
        place : str, (lat, lon), Region or None
            Such as "Houston", "Texas", "barrio=Palermo" or "Norway+Sweden".

        Returns
        -------
        Region or None
            None is global.
        """
        return find_place(place, self.positions)

    def regions(self, by: str) -> list[Region]:
        """The regions into which the users fall.

        Parameters
        ----------
        by : str
            "country", "state", "area" or a kept column.

        Returns
        -------
        list of Region
            The one with most users first.
        """
        return regions_by(self.positions, by)

    def with_areas(self, source: str | os.PathLike[str], name_column: str | None = None) -> "Corpus":
        """This corpus with the caller's own polygons as further places.

        Parameters
        ----------
        source : path
            GeoJSON, a GeoPackage, a shapefile or KML.
        name_column : str, optional
            The property that names each area, where its own name does not show it.

        Returns
        -------
        Corpus
        """
        return replace(self, areas=read_areas(source, name_column))

    def row(self, user: str) -> int:
        """A user's row in `users` and `counts`.

        Parameters
        ----------
        user : str
            An id, or a name that only one user has.

        Returns
        -------
        int
        """
        return self._search.row(str(user))

    def search_users(self, text: str = "", limit: int = 50, among: np.ndarray | None = None) -> pd.DataFrame:
        """Users whose id or name matches, whatever the case, accents and order of the words.

        Parameters
        ----------
        text : str, optional
            By default every user matches.
        limit : int, default 50
            The most users to return.
        among : array of bool, optional
            The users to consider.

        Returns
        -------
        DataFrame
            Rows of `users` under their own index, with their numbers of `tags`. The closest matches come
            first, and then the named and richly tagged.
        """
        rows = self._search.rows(text)
        if among is not None:
            rows = rows[among[rows]]
        return self.users.iloc[rows[:limit]].assign(tags=self.tags_per_user[rows[:limit]])

    def profile(self, user: str) -> pd.DataFrame:
        """A user's tags.

        Parameters
        ----------
        user : str
            An id, or a name that only one user has.

        Returns
        -------
        DataFrame
            `tag` and `count`, the most applied first.
        """
        cells = self.counts[[self.row(user)]]
        frame = pd.DataFrame({"tag": [self.tags[column] for column in cells.indices], "count": cells.data})
        return frame.sort_values("count", ascending=False, kind="stable", ignore_index=True)

    def select(self, rows: np.ndarray) -> "Corpus":
        """The corpus of some users.

        Parameters
        ----------
        rows : array
            A mask, or sorted rows.

        Returns
        -------
        Corpus
            With every tag's column unchanged.
        """
        labelers = self.labelers and replace(self.labelers, labelled=self.labelers.labelled[:, rows])
        users = self.users.iloc[rows].reset_index(drop=True)
        return replace(self, users=users, counts=self.counts[rows], labelers=labelers, import_state=None)

    def shuffle_positions(self, seed: int = 0) -> "Corpus":
        """The same profiles at randomly exchanged positions: what chance alone looks like.

        Parameters
        ----------
        seed : int, default 0

        Returns
        -------
        Corpus
            A point moves together with its place, country, state and kept columns.
        """
        users = self.users
        order = np.random.default_rng(seed).permutation(len(users))
        for name in users.columns.difference(PROFILE_COLUMNS):
            users[name] = users[name].array.take(order)
        return replace(self, users=users, name=f"{self.name}, shuffled", import_state=None)


def require_corpus(given: object) -> None:
    if not isinstance(given, Corpus):
        raise InputError(
            f"This needs a corpus, not a {type(given).__name__}: pass it through lsprof.load first."
        )
