"""From queries at a place to the users whom each consults, and their zone weights."""

from typing import NamedTuple

import numpy as np

from lsprof.corpus.corpus import Corpus
from lsprof.geo import Place, Region
from lsprof.geo.distance import EARTH_RADIUS_MILES, chord_length, unit_vectors
from lsprof.geo.zone import zone_weights
from lsprof.profiling.boosted.carriers import SOME_USERS, CarrierIndex
from lsprof.profiling.boosted.sampling import FURTHEST, Zones, room_to_search, sample_carriers
from lsprof.profiling.boosted.votes import Neighbours
from lsprof.profiling.model import Points
from lsprof.settings import Settings

# How many carriers of each seen tag are sampled on each side, by the number of tags consulted.
# The cost of a query is then bounded, whatever the corpus's size.
SAMPLE_SIZES = np.array([0, 400, 400, 250, 250, 250, 250, 250, 250])
MOST_CONSULTED = len(SAMPLE_SIZES) - 1
SAMPLE_OF_EVERYONE = 600
# In a corpus this large the regressions are precise, and every neighbour read is a wait for memory.
_LARGE_CORPUS, _SHARE_IF_LARGE, _CONSULTED_IF_LARGE = 200_000, 0.4, 5

_SIZES = np.unique(SAMPLE_SIZES[1:])
_NO_DISTANCES = np.zeros(0)


class Lists(NamedTuple):
    """The lists that a batch consults: for each query those of its rarest tags, and then that of everyone."""

    starts: np.ndarray  # by query
    query: np.ndarray
    cells: np.ndarray  # the tag's position among the batch's seen tags, or -1 for everyone
    tags: np.ndarray
    sizes: np.ndarray


def choose_lists(
    starts: np.ndarray, seen_tags: np.ndarray, carriers: np.ndarray, tags: int, users: int
) -> Lists:
    """`starts` and `seen_tags` are the queries' sparse rows, and `carriers` each seen tag's users."""
    lengths = np.diff(starts)
    consulted = np.minimum(lengths, _CONSULTED_IF_LARGE if users > _LARGE_CORPUS else MOST_CONSULTED)
    list_starts = np.concatenate([[0], np.cumsum(consulted + 1)])
    query = np.repeat(np.arange(len(lengths)), consulted + 1)
    turn = np.arange(len(query)) - list_starts[query]
    is_tag = turn < consulted[query]
    rarest_first = np.lexsort((carriers, np.repeat(np.arange(len(lengths)), lengths)))
    cells = np.append(rarest_first, -1)[np.where(is_tag, starts[query] + turn, -1)]
    list_tags = np.append(seen_tags, tags + SOME_USERS).astype(np.int64)[cells]
    sizes = np.where(is_tag, SAMPLE_SIZES[consulted[query]], SAMPLE_OF_EVERYONE)
    return Lists(list_starts, query, cells, list_tags, sizes)


def circles(place: Place | Points, settings: Settings, queries: int) -> tuple[Zones, np.ndarray]:
    """The distinct points of some queries, and each query's number among them."""
    spots, zone_of = np.unique(np.broadcast_to(place.lat + 1j * place.lon, queries), return_inverse=True)
    centres = np.ascontiguousarray(unit_vectors(spots.real, spots.imag).T)
    return Zones(centres, _NO_DISTANCES, chord_length(settings.band) ** 2), zone_of


def area(region: Region, corpus: Corpus, rows: np.ndarray, settings: Settings) -> Zones:
    """Any other region, as the distance of each user. `rows` are the index's users in the corpus."""
    miles, band = region.miles(corpus.positions, settings)[rows], chord_length(settings.band) ** 2
    chords = 2 * np.sin(np.minimum(miles / EARTH_RADIUS_MILES, np.pi) / 2)
    outside = np.where(np.isinf(miles), np.inf, np.maximum(chords**2, np.nextafter(band, np.inf)))
    distances = np.where(region.members(corpus.positions, settings)[rows], 0, outside)
    return Zones(np.zeros((1, 3)), distances, band)


class Sampler:
    """Samples of carriers: near any place, and, made once, without regard to place."""

    def __init__(self, index: CarrierIndex) -> None:
        self.index = index
        tags = len(index.list_shifts) - 2
        requests = np.stack(np.meshgrid(0, np.arange(tags), _SIZES, indexing="ij"), -1).reshape(-1, 3)
        self.overall = self._sample(Zones(np.zeros((1, 3)), _NO_DISTANCES, np.inf), requests, Settings())

    def anywhere(self, lists: Lists) -> np.ndarray:
        """Each list's sample in `overall`. Everyone has none, as the corpus's totals say what is common."""
        return np.where(lists.cells < 0, -1, lists.tags * len(_SIZES) + np.searchsorted(_SIZES, lists.sizes))

    def near(
        self, lists: Lists, zones: Zones, zone_of: np.ndarray, settings: Settings
    ) -> tuple[Neighbours, np.ndarray]:
        """The samples, which queries at one point share, and each list's."""
        requests, samples = distinct_rows(zone_of[lists.query], lists.tags, lists.sizes)
        return self._sample(zones, requests, settings), samples

    def _sample(self, zones: Zones, requests: np.ndarray, settings: Settings) -> Neighbours:
        if len(self.index.lots) > _LARGE_CORPUS:
            requests[:, 2] = requests[:, 2] * _SHARE_IF_LARGE
        starts, users, distances, stands_for = sample_carriers(
            self.index, zones, requests, room_to_search(self.index)
        )
        weights = np.stack([stands_for, stands_for], axis=1)
        beyond = np.flatnonzero(distances > zones.band)
        falling = zone_weights(_miles(distances[beyond]), settings)
        weights[beyond, 0] *= falling
        weights[beyond, 1] *= np.sqrt(falling)
        return Neighbours(starts, users.copy(), weights)


def distinct_rows(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of some columns of whole numbers, sorted, and each row's place among them."""
    shape = [int(column.max(initial=0)) + 1 for column in columns]
    keys, places = np.unique(np.ravel_multi_index(columns, shape), return_inverse=True)
    return np.ascontiguousarray(np.stack(np.unravel_index(keys, shape), axis=1)), places


def _miles(squared_chords: np.ndarray) -> np.ndarray:
    angles = 2 * np.arcsin(np.sqrt(np.minimum(squared_chords, FURTHEST), dtype=np.float32) / 2)
    return np.where(squared_chords > FURTHEST + 1e-9, np.inf, EARTH_RADIUS_MILES * angles)
