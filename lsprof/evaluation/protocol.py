"""Who is tested, where, and with which tags hidden."""

from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

import numpy as np

from lsprof.arguments import as_places
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError
from lsprof.folksonomy.locale import Locale
from lsprof.geo.distance import say_miles
from lsprof.geo.hubs import densest_places
from lsprof.geo.place import Place, PlaceLike
from lsprof.geo.search import find_place
from lsprof.profiling.examples import Split, hide_tags

FEWEST_USERS = 20


class Trial(NamedTuple):
    """The users of one place who are tested in one fold."""

    place: Place
    rows: np.ndarray
    split: Split


class Fold(NamedTuple):
    trials: list[Trial]

    def training_corpus(self, corpus: Corpus) -> Corpus:
        """The corpus without this fold's test users, of any place."""
        kept = np.ones(len(corpus.users), bool)
        kept[np.concatenate([trial.rows for trial in self.trials])] = False
        return corpus.select(kept)


@dataclass(frozen=True)
class Protocol:
    """The paper's cross-validation.

    Parameters
    ----------
    places : int or tuple of places
        How many of the densest places to use, or which.
    more_than : int
        Only users with more than this many tags are tested.
    folds : int
    most_users : int
        A place with more such users has a random sample of this size tested.
    seed : int
    """

    places: int | tuple[PlaceLike, ...] = 9
    more_than: int = 10
    folds: int = 4
    most_users: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        if isinstance(self.places, Integral):
            object.__setattr__(self, "places", int(self.places))
        else:
            object.__setattr__(self, "places", tuple(as_places(self.places)))
        count = self.places if isinstance(self.places, int) else len(self.places)
        for name, value, least in (
            ("places", count, 1),
            ("more_than", self.more_than, 1),
            ("folds", self.folds, 2),
            ("most_users", self.most_users, FEWEST_USERS),
        ):
            if value < least:
                raise InputError(f"The evaluation's {name} must be at least {least}, not {value}.")

    def test_users(self, corpus: Corpus, band: float) -> dict[Place, np.ndarray]:
        """Each place's eligible rows. One that lies in two given bands belongs to the first."""
        eligible = corpus.tags_per_user > self.more_than
        if isinstance(self.places, int):
            places: list[Place | None] = [
                *densest_places(corpus.points[:, eligible], band, self.places, FEWEST_USERS)
            ]
        else:
            places = [find_place(place) for place in self.places]
        if not places:
            raise InputError(self._why_none(corpus, band))
        users = {}
        for place in places:
            if place is None:
                raise InputError("'global' is not a place to test in; the global models are always included.")
            users[place] = np.flatnonzero(eligible & Locale(corpus, place, band=band).in_band)
            eligible[users[place]] = False
            if len(users[place]) < FEWEST_USERS:
                raise InputError(
                    f"{place} has {len(users[place])} users of its own with more than {self.more_than} "
                    f"tags within {say_miles(band)}, and needs {FEWEST_USERS}: "
                    "lower --more-than or widen --band."
                )
        return users

    def split(self, corpus: Corpus, band: float) -> list[Fold]:
        random = np.random.default_rng(self.seed)
        users = {
            place: random.permutation(rows)[: self.most_users]
            for place, rows in self.test_users(corpus, band).items()
        }
        return [
            Fold(
                [
                    hold_out(corpus, place, rows[fold :: self.folds], random)
                    for place, rows in users.items()
                    if fold < len(rows)
                ]
            )
            for fold in range(min(self.folds, max(map(len, users.values()))))
        ]

    def validation_fold(self, training: Corpus, fold: Fold, band: float) -> Fold:
        """Some of the eligible users whom `fold` left in its places, on whom to choose settings."""
        random, trials = np.random.default_rng([self.seed, 1]), []
        eligible = training.tags_per_user > self.more_than
        for place, tested, _ in fold.trials:
            rows = random.permutation(np.flatnonzero(eligible & Locale(training, place, band=band).in_band))
            trials.append(hold_out(training, place, rows[: min(len(tested), len(rows) // 2)], random))
        return Fold(trials)

    def largest_workable_threshold(self, corpus: Corpus, band: float, places: int = 1) -> int | None:
        """The largest `more_than`, up to this one's, at which so many places qualify."""
        for threshold in range(min(self.more_than, corpus.tags_per_user.max()), 0, -1):
            points = corpus.points[:, corpus.tags_per_user > threshold]
            if len(densest_places(points, band, places, FEWEST_USERS)) == places:
                return threshold
        return None

    def _why_none(self, corpus: Corpus, band: float) -> str:
        workable = self.largest_workable_threshold(corpus, band)
        remedy = f"try --more-than {workable}" if workable else "try a wider --band, or a larger corpus"
        users = f"{FEWEST_USERS} users with more than {self.more_than} tags"
        return f"No place has {users} within {say_miles(band)}: {remedy}."


def hold_out(corpus: Corpus, place: Place, rows: np.ndarray, random: np.random.Generator) -> Trial:
    return Trial(place, rows, hide_tags(corpus.counts[rows], random))
