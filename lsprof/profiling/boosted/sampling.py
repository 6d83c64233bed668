"""Which of a tag's carriers are consulted about a place, and exact counts of those in its band."""

import math
from typing import NamedTuple

import numpy as np

from lsprof.compiled import kernel
from lsprof.profiling.boosted.carriers import CarrierIndex

# Distances here are squared chords of the unit sphere, so this is the antipode's.
FURTHEST = 4.0
# A sample by lot varies in size; this many times the size wanted is never reached.
ROOM = 3


class Zones(NamedTuple):
    """Where queries are asked: at points, or in one region with each user's distance from it."""

    centres: np.ndarray  # a row for each distinct point
    distances: np.ndarray  # by user; empty where there are points
    band: float

    @property
    def nbytes(self) -> int:
        return self.distances.nbytes


@kernel
def _distance(index: CarrierIndex, zones: Zones, zone: int, user: int) -> float:
    if len(zones.distances):
        return zones.distances[user]
    x = index.points[user, 0] - zones.centres[zone, 0]
    y = index.points[user, 1] - zones.centres[zone, 1]
    z = index.points[user, 2] - zones.centres[zone, 2]
    return x * x + y * y + z * z


@kernel
def _first_north_of(index: CarrierIndex, tag: int, height: float) -> int:
    low, high = index.list_starts[tag], index.list_starts[tag + 1]
    while low < high:
        middle = (low + high) // 2
        if index.points[index.list_users[middle], 2] < height:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _find_ring(
    index: CarrierIndex, zones: Zones, zone: int, tag: int, inner: float, outer: float, found: np.ndarray
) -> int:
    """Put the carriers beyond `inner` and within `outer` in `found`, and return their number."""
    reach = math.inf if len(zones.distances) else math.sqrt(outer) * 1.000001
    first = _first_north_of(index, tag, zones.centres[zone, 2] - reach)
    end = _first_north_of(index, tag, zones.centres[zone, 2] + reach)
    count = np.uint64(0)
    for user in index.list_users[first:end]:
        distance = _distance(index, zones, zone, user)
        found[count] = user
        count += np.uint64((inner < distance) & (distance <= outer))
    return np.int64(count)


@kernel
def sample_carriers(
    index: CarrierIndex, zones: Zones, requests: np.ndarray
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
    found, end = np.empty(len(index.lots) + 1, np.uint32), 0
    for number in range(len(requests)):
        zone, tag, wanted = requests[number, 0], requests[number, 1], requests[number, 2]
        is_short = index.list_starts[tag + 1] - index.list_starts[tag] <= wanted
        limit, inner, outer = end + ROOM * wanted, -1.0, math.inf if is_short else zones.band
        enough = wanted // 4
        while inner < math.inf and wanted > enough:
            count, rate = _find_ring(index, zones, zone, tag, inner, outer, found), np.float32(1)
            if count > wanted:
                appeal = 0.0
                for user in found[:count]:
                    appeal += index.appeal[user]
                # As `carriers.sampling_rate`.
                rate = np.float32(2.0 ** (math.floor(4 * math.log2(wanted / appeal)) / 4))
            for user in found[:count]:
                chance = min(rate * index.appeal[user], np.float32(1))
                # The first digits of a lot have already chosen who stands for everyone.
                lot = index.lots[user] * 2**20 + index.list_shifts[tag]
                if lot - int(lot) < chance and end < limit:
                    users[end], stands_for[end] = user, 1 / chance
                    distances[end] = _distance(index, zones, zone, user)
                    end += 1
            wanted -= count
            inner, outer = outer, 4 * outer if outer < FURTHEST else math.inf
        starts[number + 1] = end
    return starts, users[:end], distances[:end], stands_for[:end]


@kernel
def count_in_band(index: CarrierIndex, zones: Zones, requests: np.ndarray) -> np.ndarray:
    """For each row of zone, tag and other tag: the band's users with both, and with the first.

    Rows with the same zone and first tag should be adjacent.
    """
    counts = np.zeros((len(requests), 2), np.int64)
    found = np.empty(len(index.lots) + 1, np.uint32)
    is_carrier, carriers = np.zeros(len(index.lots), np.uint8), 0
    for number in range(len(requests)):
        zone, tag, other = requests[number, 0], requests[number, 1], requests[number, 2]
        if number == 0 or zone != requests[number - 1, 0] or tag != requests[number - 1, 1]:
            for user in found[:carriers]:
                is_carrier[user] = 0
            carriers = _find_ring(index, zones, zone, tag, -1.0, zones.band, found)
            for user in found[:carriers]:
                is_carrier[user] = 1
        both = 0
        if carriers:
            first = _first_north_of(index, other, index.points[found[0], 2])
            end = _first_north_of(index, other, index.points[found[carriers - 1], 2] + 1e-12)
            for user in index.list_users[first:end]:
                both += is_carrier[user]
        counts[number, 0], counts[number, 1] = both, carriers
    return counts


@kernel
def count_tags(index: CarrierIndex, users: np.ndarray, counts: np.ndarray) -> None:
    """Add 1 to the count of every tag of each user."""
    for user in users:
        for cell in range(index.profile_starts[user], index.profile_starts[user + 1]):
            counts[index.profile_tags[np.uint64(cell)]] += 1
