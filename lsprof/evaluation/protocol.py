"""Who is tested, where, and with which tags hidden."""

from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from lsprof.arguments import as_places, whole_number
from lsprof.corpus.corpus import Corpus
from lsprof.errors import InputError, option
from lsprof.evaluation.folds import Fold, Trial
from lsprof.evaluation.own_split import own_folds
from lsprof.geo import PlaceLike, Region, dense_places
from lsprof.profiling.examples import SEEN_SHARE, hide_tags
from lsprof.profiling.ranking import checked_share
from lsprof.settings import Settings
from lsprof.units import say_distance

FEWEST_USERS = 20


@dataclass(frozen=True)
class Protocol:
    """The paper's cross-validation, or one on your own split.

    Parameters
    ----------
    places : int or places
        How many of the densest places to use, or which.
    more_than : int
        Only users with more than this many tags are tested.
    folds : int
    most_users : int
        A place with more such users has a random sample of this size tested.
    seed : int
    known : float, optional
        The share of each test profile that is seen, which the models are told. By default a quarter.
    holdout : DataFrame, or a CSV or Parquet file, optional
        Your own test users, in a column `user`, in place of those that the first, second and fourth option
        choose. Each is asked at their own position. A column `tag` lists the tags to hide, and the rest of
        the profile is seen. A column `fold` says which users leave the training data together.
    """

    places: int | tuple[PlaceLike, ...] = 9
    more_than: int = 10
    folds: int = 4
    most_users: int = 1000
    seed: int = 0
    known: float | None = None
    holdout: Any = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        for name, least in (("more_than", 0), ("folds", 2), ("most_users", FEWEST_USERS), ("seed", 0)):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), least))
        is_count = isinstance(self.places, Real)
        places = whole_number("places", self.places) if is_count else tuple(as_places(self.places))
        object.__setattr__(self, "places", places)
        if not places:
            raise InputError(f"{option('places')} must name at least one place.")
        if self.known is not None:
            object.__setattr__(self, "known", checked_share(self.known))
        for name in ("places", "more_than", "most_users"):
            if self.holdout is not None and getattr(self, name) != getattr(Protocol, name):
                raise InputError(
                    f"{option('holdout')} already says who is tested, so {option(name)} cannot apply."
                )

    def test_users(self, corpus: Corpus, settings: Settings) -> dict[Region, np.ndarray]:
        """Each place's eligible rows. One that lies in two given places belongs to the first."""
        eligible = corpus.tags_per_user > self.more_than
        places: list[Region | None]
        if isinstance(self.places, int):
            places = [*dense_places(corpus.positions, settings.band, self.places, FEWEST_USERS, eligible)]
        else:
            places = [corpus.find_place(place) for place in self.places]
        if not places:
            raise InputError(self._why_none(corpus, settings))
        users = {}
        for place in dict.fromkeys(places):
            if place is None:
                raise InputError("'global' is not a place to test in; the global models are always included.")
            users[place] = np.flatnonzero(eligible & place.members(corpus.positions, settings))
            eligible[users[place]] = False
            if len(users[place]) < FEWEST_USERS:
                raise InputError(
                    f"{place} has {len(users[place])} users of its own with more than {self.more_than} "
                    f"tags {place.describe(settings)}, and needs {FEWEST_USERS}: "
                    f"lower {option('more_than')}, or take a wider place."
                )
        return users

    def make_folds(self, corpus: Corpus, settings: Settings) -> list[Fold]:
        """Every test user once, with their seen and hidden tags."""
        if self.holdout is not None:
            return own_folds(corpus, self.holdout, self.known, self.folds, self.seed)
        random = np.random.default_rng(self.seed)
        users = {
            place: random.permutation(rows)[: self.most_users]
            for place, rows in self.test_users(corpus, settings).items()
        }
        folds = []
        for fold in range(min(self.folds, max(map(len, users.values())))):
            parts = {place: rows[fold :: self.folds] for place, rows in users.items() if fold < len(rows)}
            folds.append(Fold([self.hold_out(corpus, *part, random) for part in parts.items()]))
        return folds

    def hold_out(
        self, corpus: Corpus, place: Region | None, rows: np.ndarray, random: np.random.Generator
    ) -> Trial:
        """Some users, with a random part of their tags hidden."""
        known = self.known or SEEN_SHARE
        return Trial(place, rows, hide_tags(corpus.counts[rows], random, known), known)

    def largest_workable_threshold(self, corpus: Corpus, band: float, places: int = 1) -> int | None:
        """The largest `more_than`, up to this one's, at which so many places qualify."""
        for threshold in range(min(self.more_than, corpus.tags_per_user.max()), 0, -1):
            eligible = corpus.tags_per_user > threshold
            if len(dense_places(corpus.positions, band, places, FEWEST_USERS, eligible)) == places:
                return threshold
        return None

    def _why_none(self, corpus: Corpus, settings: Settings) -> str:
        workable = self.largest_workable_threshold(corpus, settings.band)
        remedy = (
            option("more_than", workable) if workable else f"a wider {option('band')}, or a larger corpus"
        )
        users = f"{FEWEST_USERS} users with more than {self.more_than} tags"
        return f"No place has {users} within {say_distance(settings.band, settings.unit)}: try {remedy}."
