"""Exact counts of the users who have two tags: in a place's band, and anywhere."""

import numpy as np

from lsprof.compiled import kernel
from lsprof.profiling.boosted.carriers import CarrierIndex
from lsprof.profiling.boosted.sampling import Found, Zones, find_ring, first_north_of

# For counting a word's bits in parallel, which the compiler turns into one instruction.
_PAIRS, _NIBBLES, _BYTES, _ONES = (np.uint64(0x0101010101010101 * byte) for byte in (0x55, 0x33, 0x0F, 0x01))
_1, _2, _4, _56 = map(np.uint64, (1, 2, 4, 56))


@kernel
def _carriers_among(index: CarrierIndex, users: np.ndarray, tag: int) -> int:
    """How many of some users, who are in order, carry the tag."""
    count, bitmap = 0, index.bitmap_of[tag]
    if bitmap >= 0:
        for turn in range(len(users)):
            word = index.bitmaps[bitmap, np.uint32(users[turn] >> 6)]
            count += (word >> np.uint64(users[turn] & 63)) & _1 == _1
    elif len(users):
        cell, end, turn = first_north_of(index, tag, index.points[users[0], 2]), index.list_starts[tag + 1], 0
        while cell < end and turn < len(users):
            carrier, user = index.list_users[np.uint64(cell)], users[np.uint64(turn)]
            count += carrier == user
            cell += carrier <= user
            turn += carrier >= user
    return count


@kernel
def count_in_band(index: CarrierIndex, zones: Zones, requests: np.ndarray, found: Found) -> np.ndarray:
    """For each row of zone, list and tag: the band's users on the list who have the tag, and all of them.

    Rows with the same zone and list should be adjacent.
    """
    counts, users = np.zeros((len(requests), 2), np.int64), 0
    for number in range(len(requests)):
        zone, listed = requests[number, 0], requests[number, 1]
        if number == 0 or zone != requests[number - 1, 0] or listed != requests[number - 1, 1]:
            users = find_ring(index, zones, zone, listed, -1.0, zones.band, found)
        counts[number, 0] = _carriers_among(index, found[0][:users], requests[number, 2])
        counts[number, 1] = users
    return counts


@kernel
def count_anywhere(index: CarrierIndex, pairs: np.ndarray) -> np.ndarray:
    """For each row of a rarer tag and a commoner one: the users who have both."""
    counts = np.zeros(len(pairs), np.int64)
    for number in range(len(pairs)):
        rarer, commoner = pairs[number, 0], pairs[number, 1]
        first, second = index.bitmap_of[rarer], index.bitmap_of[commoner]
        if first < 0 or second < 0:
            carriers = index.list_users[index.list_starts[rarer] : index.list_starts[rarer + 1]]
            counts[number] = _carriers_among(index, carriers, commoner)
            continue
        total = np.uint64(0)
        for word in range(index.bitmaps.shape[1]):
            bits = index.bitmaps[first, word] & index.bitmaps[second, word]
            bits -= (bits >> _1) & _PAIRS
            bits = (bits & _NIBBLES) + ((bits >> _2) & _NIBBLES)
            total += (((bits + (bits >> _4)) & _BYTES) * _ONES) >> _56
        counts[number] = total
    return counts
