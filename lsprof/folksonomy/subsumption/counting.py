"""The kernels that count, for each tag, the users who carry each other tag too."""

import numpy as np

from lsprof.compiled import kernel
from lsprof.corpus.index import LOOK_AHEAD, CountIndex, prefetch_cells
from lsprof.intrinsics import add_scaled, prefetch

# The columns of `users`, which has a row for each user that the carriers name.
WEIGHT, IN_BAND, LOG_LENGTH, END_CELL = range(4)
LEAST_USERS = 2
# Users with thousands of tags would otherwise pair every tag with every other.
MOST_PAIRS, RAISE = 500, 1.25


@kernel
def carriers_among(index: CountIndex, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`slot_start` and `carriers` for some users alone, who are renumbered by their position in `rows`."""
    cells, starts = index.cells, index.user_start
    free = np.zeros(len(index.slot_start), np.int64)
    for position, user in enumerate(rows):
        prefetch(cells, starts[rows[min(position + LOOK_AHEAD, len(rows) - 1)]])
        for cell in range(starts[user], starts[user + 1]):
            free[cells[cell]["slot"] + 1] += 1
    slot_start = np.empty_like(free)
    for slot in range(len(free)):
        slot_start[slot] = free[slot] = free[slot] + (free[slot - 1] if slot else 0)
    carriers = np.empty(slot_start[-1], index.carriers.dtype)
    for position, user in enumerate(rows):
        prefetch(cells, starts[rows[min(position + LOOK_AHEAD, len(rows) - 1)]])
        for cell in range(starts[user], starts[user + 1]):
            slot = cells[cell]["slot"]
            carrier = carriers[free[slot]]
            carrier["user"], carrier["first_cell"], carrier["own_cell"] = position, starts[user], cell
            free[slot] += 1
    return slot_start, carriers


@kernel
def sum_by_tag(index: CountIndex, users: np.ndarray) -> np.ndarray:
    """For each slot: its users' weight, squared weight, weighted log length, and number in the band."""
    sums = np.zeros((len(index.slot_of), 4))
    for slot in range(len(sums)):
        for position in range(index.slot_start[slot], index.slot_start[slot + 1]):
            user = index.carriers[position]["user"]
            weight = users[user, WEIGHT]
            sums[slot, 0] += weight
            sums[slot, 1] += weight * weight
            sums[slot, 2] += weight * users[user, LOG_LENGTH]
            sums[slot, 3] += users[user, IN_BAND]
    return sums


@kernel
def sum_by_pair(
    index: CountIndex, users: np.ndarray, slots: np.ndarray, totals: np.ndarray, least_share: np.ndarray
) -> np.ndarray:
    """A row for each pair with its slot's `least_share`, which is raised in place where too many have it.

    The columns are the slot, the other slot, the joint weight, and the users in the band who carry both.
    """
    carriers, cells = index.carriers, index.cells
    sums, met = np.zeros((len(index.slot_of), 2)), np.empty(len(index.slot_of) + 1, np.uint32)
    last, found = np.uint64(len(carriers) - 1), []
    for slot in slots:
        count = np.uint64(0)
        for position in range(np.uint64(index.slot_start[slot]), np.uint64(index.slot_start[slot + 1])):
            coming = carriers[min(position + np.uint64(LOOK_AHEAD), last)]
            prefetch_cells(cells, coming["first_cell"], coming["own_cell"])
            prefetch(users, users.shape[1] * coming["user"])
            user = carriers[position]["user"]
            both = users[user, WEIGHT], users[user, IN_BAND]
            for cell in range(np.uint64(carriers[position]["first_cell"]), np.uint64(users[user, END_CELL])):
                met[count] = other = cells[cell]["slot"]
                count += np.uint64(sums[other, WEIGHT] == 0)
                add_scaled(sums, 2 * other, both, 1.0)
        while True:
            least, kept = max(least_share[slot] * totals[slot], LEAST_USERS), 0
            for other in met[:count]:
                kept += sums[other, WEIGHT] >= least
            if kept <= MOST_PAIRS:
                break
            least_share[slot] *= RAISE
        for other in met[:count]:
            if sums[other, WEIGHT] >= least and other != slot:
                found.append((float(slot), float(other), sums[other, WEIGHT], sums[other, IN_BAND]))
            sums[other, WEIGHT] = sums[other, IN_BAND] = 0
    table = np.empty((len(found), 4))
    for row, pair in enumerate(found):
        table[row, 0], table[row, 1], table[row, 2], table[row, 3] = pair
    return table
