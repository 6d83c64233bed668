"""Which of a tag's carriers are consulted about a place."""

import math
from typing import NamedTuple

import numpy as np

from lsprof.compiled import kernel
from lsprof.profiling.boosted.carriers import CarrierIndex

# Distances here are squared chords of the unit sphere, so this is the antipode's.
FURTHEST = 4.0
# A sample by lot varies in size; this many times the size wanted is never reached.
ROOM = 3

Found = tuple[np.ndarray, np.ndarray]  # room for every user, and for their distances


class Zones(NamedTuple):
    """Where queries are asked: at points, or in one region with each user's distance from it."""

    centres: np.ndarray  # a row for each distinct point
    distances: np.ndarray  # by user; empty where there are points
    band: float

    @property
    def nbytes(self) -> int:
        return self.distances.nbytes


@kernel
def first_north_of(index: CarrierIndex, tag: int, height: float) -> int:
    low, high = index.list_starts[tag], index.list_starts[tag + 1]
    while low < high:
        middle = (low + high) // 2
        if index.points[index.list_users[middle], 2] < height:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def find_ring(
    index: CarrierIndex, zones: Zones, zone: int, tag: int, inner: float, outer: float, found: Found
) -> int:
    """Put the carriers beyond `inner` and within `outer` in `found`, and return their number."""
    (users, distances), points, of_area = found, index.points, zones.distances
    x, y, z = zones.centres[zone, 0], zones.centres[zone, 1], zones.centres[zone, 2]
    reach = math.inf if len(of_area) else math.sqrt(outer) * 1.000001
    count = np.uint64(0)
    for cell in range(first_north_of(index, tag, z - reach), first_north_of(index, tag, z + reach)):
        user = index.list_users[np.uint64(cell)]
        if len(of_area):
            distance = of_area[user]
        else:
            distance = (points[user, 0] - x) ** 2 + (points[user, 1] - y) ** 2 + (points[user, 2] - z) ** 2
        users[count], distances[count] = user, distance
        count += np.uint64((inner < distance) & (distance <= outer))
    return int(np.int64(count))


@kernel
def sample_carriers(
    index: CarrierIndex, zones: Zones, requests: np.ndarray, found: Found
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each row of zone, tag and size wanted: that tag's nearest carriers.

    The band is taken first, and then rings that double in radius. The first to hold too many is sampled.
    Returns where each request's users start, the users, their distances, and how many each stands for.
    """
    starts, room = np.zeros(len(requests) + 1, np.int64), 0
    for number in range(len(requests)):
        tag = requests[number, 1]
        room += min(ROOM * requests[number, 2], index.list_starts[tag + 1] - index.list_starts[tag])
    users, distances, stands_for = np.empty(room, np.uint32), np.empty(room), np.empty(room, np.float32)
    (ring, ring_distances), end = found, 0
    for number in range(len(requests)):
        zone, tag, wanted = requests[number, 0], requests[number, 1], requests[number, 2]
        is_short = index.list_starts[tag + 1] - index.list_starts[tag] <= wanted
        limit, inner, outer = end + ROOM * wanted, -1.0, math.inf if is_short else zones.band
        enough = wanted // 4
        while inner < math.inf and wanted > enough:
            count, rate = find_ring(index, zones, zone, tag, inner, outer, found), np.float32(1)
            if count > wanted:
                appeal = 0.0
                for turn in range(count):
                    appeal += index.appeal[ring[turn]]
                # As `carriers.sampling_rate`.
                rate = np.float32(2.0 ** (math.floor(4 * math.log2(wanted / appeal)) / 4))
            for turn in range(count):
                user = ring[turn]
                chance = min(rate * index.appeal[user], np.float32(1))
                # The first digits of a lot have already chosen who stands for everyone.
                lot = index.lots[user] * 2**20 + index.list_shifts[tag]
                if lot - int(lot) < chance and end < limit:
                    users[end], stands_for[end] = user, 1 / chance
                    distances[end] = ring_distances[turn]
                    end += 1
            wanted -= count
            inner, outer = outer, 4 * outer if outer < FURTHEST else math.inf
        starts[number + 1] = end
    return starts, users[:end], distances[:end], stands_for[:end]


def room_to_search(index: CarrierIndex) -> Found:
    return np.empty(len(index.lots) + 1, np.uint32), np.empty(len(index.lots) + 1)
