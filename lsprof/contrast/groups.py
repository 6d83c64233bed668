"""Which users speak for each place in a comparison."""

from collections.abc import Sequence

import numpy as np

from lsprof.corpus.corpus import Corpus
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.place import Place

ELSEWHERE = "everywhere else"


def assign_users(corpus: Corpus, places: Sequence[Place | None], band: float) -> np.ndarray:
    """Each user's position in `places`, or -1. None stands for all who are in no place's band.

    A user in several bands goes to the nearest place, so that no one is evidence on both sides.
    """
    group = np.full(len(corpus.users), places.index(None) if None in places else -1, np.int8)
    nearest = np.full(len(group), np.nextafter(band, np.inf))
    for position, place in enumerate(places):
        if place is not None:
            miles = miles_between(corpus.points, unit_vectors(place.lat, place.lon))
            group[miles < nearest] = position
            nearest = np.minimum(nearest, miles)
    return group


def users_per_tag(corpus: Corpus, users: np.ndarray) -> np.ndarray:
    """How many of the users in a mask carry each tag."""
    if 2 * np.count_nonzero(users) > len(users):
        return corpus.users_per_tag - users_per_tag(corpus, ~users)
    return np.bincount(corpus.counts[users].indices, minlength=len(corpus.tags))
