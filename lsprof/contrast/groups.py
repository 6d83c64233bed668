"""Which users count for each place in a comparison."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lsprof.arguments import as_places
from lsprof.corpus.corpus import Corpus
from lsprof.corpus.units import find_units
from lsprof.errors import InputError, option
from lsprof.geo import PlaceLike, Region, nearest_place
from lsprof.settings import Settings

ELSEWHERE = "everywhere else"
Places = Iterable[PlaceLike] | PlaceLike


@dataclass(frozen=True, eq=False)
class Sample:
    """Places that share no user, and the users who count in each. None is everywhere else."""

    corpus: Corpus
    settings: Settings
    regions: list[Region | None]
    by: str | None
    group: np.ndarray  # each user's position in `regions`, or -1
    same_group: int = 0  # users set aside because another of their group counts
    twins: int = 0  # users set aside for having the tags, and the name or point, of one who counts
    copies: int = 0  # users set aside as copies
    counts_repeats: bool = False

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A different name for each place."""
        uses = Counter(region.name for region in self.regions if region)
        return tuple(
            ELSEWHERE if region is None else region.name if uses[region.name] == 1 else region.key
            for region in self.regions
        )

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.group + 1, minlength=len(self.regions) + 1)[1:]

    @property
    def users(self) -> dict[str, int]:
        return dict(zip(self.names, self.sizes.tolist(), strict=True))

    @property
    def set_aside(self) -> int:
        return self.same_group + self.twins + self.copies

    def position(self, place: PlaceLike) -> int:
        """Where a place is in `regions`, given its name here or any other way of naming it."""
        if isinstance(place, str) and place in self.names:
            return self.names.index(place)
        if (region := self.corpus.find_place(place)) not in self.regions:
            raise InputError(f"{region or 'global'} is not one of the places that were compared.")
        return self.regions.index(region)


def draw_sample(
    corpus: Corpus, places: Places, by: str | None, settings: Settings, count_repeats: bool = False
) -> Sample:
    """The sample of the places that are named, each of which must have users, or of all those of one kind."""
    by = by or None
    named = [] if places is None else as_places(places)
    if named and by is not None:
        raise InputError(f"Either name the places or give {option('by')}, not both.")
    regions: list[Region | None] = [*corpus.regions(by)] if by else _find_regions(corpus, named)
    group = corpus.positions.assign(regions, settings)
    if len(regions) == 1 or (by is not None and group.max() <= 0):  # regions of a kind come largest first
        regions.append(None)
        group[group < 0] = len(regions) - 1
    _require_users(Sample(corpus, settings, regions, by, group))
    if count_repeats:
        return Sample(corpus, settings, regions, by, group, counts_repeats=True)
    units = find_units(corpus, group)
    same_group, twins, copies = (int(users.sum()) for users in (units.same_group, units.twins, units.copies))
    return Sample(
        corpus, settings, regions, by, np.where(units.counted, group, -1), same_group, twins, copies
    )


def _require_users(sample: Sample) -> None:
    """A place that is named must have users. One of a kind, such as a polygon, need not."""
    regions, settings = sample.regions, sample.settings
    if regions == [None]:
        raise InputError(f"No user of this corpus has a {sample.by}.")
    for region in (regions[position] for position in np.flatnonzero(sample.sizes == 0)):
        if region is None:
            only = regions[0] if len(regions) == 2 else None
            inside = where(only, settings) if only else "in these places"
            raise InputError(f"Every user is {inside}, so there is nowhere else to compare with.")
        if sample.by is None:
            raise InputError(_why_empty(sample.corpus, region, settings))


def _find_regions(corpus: Corpus, places: list[PlaceLike]) -> list[Region | None]:
    regions = [corpus.find_place(place) for place in places]
    if not any(regions):
        raise InputError(
            f"Name the places to compare, or one to compare with everywhere else, or give {option('by')}."
        )
    for region, uses in Counter(regions).items():
        if uses > 1:
            raise InputError(
                f"{region.name if region else 'global'} is named twice: compare different places."
            )
    return regions


def empty_places(corpus: Corpus, regions: Sequence[Region], settings: Settings) -> dict[Region, str]:
    """Those of these places for which no user would count, each with the reason."""
    taken = set(np.unique(corpus.positions.assign(regions, settings)))
    return {
        region: _why_empty(corpus, region, settings) for at, region in enumerate(regions) if at not in taken
    }


def _why_empty(corpus: Corpus, region: Region, settings: Settings) -> str:
    if region.members(corpus.positions, settings).any():
        return f"Every user {where(region, settings)} counts for a nearer or smaller place: leave one out."
    nearest = nearest_place(corpus.positions, region, settings)
    offer = f" The nearest place with data is {nearest.name}." if nearest else ""
    return f"No user is {where(region, settings)}.{offer}"


def where(region: Region, settings: Settings) -> str:
    """Such as "in Texas" or "within 50 miles of Houston, TX"."""
    described = region.describe(settings)
    return described if region.name in described else f"{described} of {region.name}"


def users_per_tag(corpus: Corpus, users: np.ndarray) -> np.ndarray:
    """How many of the users in a mask carry each tag."""
    if 2 * np.count_nonzero(users) > len(users):
        return corpus.users_per_tag - users_per_tag(corpus, ~users)
    return np.bincount(corpus.counts[users].indices, minlength=len(corpus.tags))


def count_by_class(counts: csr_array, classes: np.ndarray, count: int) -> csr_array:
    """Classes by tags: how many of the users in each carry the tag. Class -1 is left out."""
    users = np.flatnonzero(classes >= 0).astype(np.int32)
    ones = np.ones(len(users), np.int32)
    members = csr_array((ones, (classes[users].astype(np.int32), users)), (count, len(classes)))
    return members @ csr_array((np.ones(counts.nnz, np.int32), counts.indices, counts.indptr), counts.shape)
