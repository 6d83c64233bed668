"""Counts of users by side and stratum, for one tag against every commoner tag at a time.

Tags are the index's slots. A user's *class* is `2 * stratum + side`, or -1 for a user on neither side.
"""

import numpy as np

from lsprof.compiled import kernel
from lsprof.contrast.exact import BOTH, FIRST, P_BINS, SECOND, USERS, exact_test
from lsprof.corpus.index import CountIndex

MIN_USERS = 5


@kernel
def _survival(count: float, loss: float) -> float:
    """The chance that a tag applied `count` times is left, when each label is lost with chance `loss`."""
    return 1.0 if loss == 0 else 1 - (loss if count == 1 else loss**count)


@kernel
def count_tags(
    index: CountIndex, classes: np.ndarray, class_count: int, losses: np.ndarray, slots: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The users of these slots in each class, and each side's that are expected to survive thinning."""
    users, thinned = np.zeros((len(index.slot_of), class_count), np.int32), np.zeros((len(index.slot_of), 2))
    for slot in slots:
        for carrier in index.carriers[index.slot_start[slot] : index.slot_start[slot + 1]]:
            own = classes[carrier["user"]]
            if own >= 0:
                users[slot, own] += 1
                loss = losses[own % 2]
                thinned[slot, own % 2] += (
                    _survival(index.cells[carrier["own_cell"]]["count"], loss) if loss else 1
                )
    return users, thinned


@kernel
def _fill_table(
    both: np.ndarray, first: np.ndarray, second: np.ndarray, sizes: np.ndarray, table: np.ndarray
) -> None:
    for own in range(len(sizes)):
        cell = table[own // 2, own % 2]
        cell[BOTH], cell[FIRST], cell[SECOND], cell[USERS] = both[own], first[own], second[own], sizes[own]


@kernel
def count_pairs(
    index: CountIndex, classes: np.ndarray, class_count: int, losses: np.ndarray, pairs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`count_tags` for the users with both tags. Pairs are distinct, sorted, the rarer first."""
    both, thinned = np.zeros((len(pairs), class_count), np.int32), np.zeros((len(pairs), 2))
    row_of = np.full(len(index.slot_of), -1)
    start = 0
    while start < len(pairs):
        slot, end = pairs[start, 0], start
        while end < len(pairs) and pairs[end, 0] == slot:
            row_of[pairs[end, 1]] = end
            end += 1
        last = pairs[end - 1, 1]
        for carrier in index.carriers[index.slot_start[slot] : index.slot_start[slot + 1]]:
            own = classes[carrier["user"]]
            if own < 0:
                continue
            for position in range(carrier["first_cell"], carrier["own_cell"]):
                cell = index.cells[position]
                if cell["slot"] > last:
                    break
                row, loss = row_of[cell["slot"]], losses[own % 2]
                if row >= start:
                    both[row, own] += 1
                    kept = _survival(index.cells[carrier["own_cell"]]["count"], loss)
                    thinned[row, own % 2] += kept * _survival(cell["count"], loss)
        start = end
    return both, thinned


@kernel
def scan_pairs(
    index: CountIndex,
    classes: np.ndarray,
    sizes: np.ndarray,
    users: np.ndarray,
    factorials: np.ndarray,
    slots: np.ndarray,
    most_p: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Test each slot with every commoner one: the tally, and (slot, slot, p) wherever p <= `most_p`.

    Which pairs are tested depends only on totals that the test holds fixed, so the choice biases nothing.
    """
    both, pooled = np.zeros(users.shape, np.int32), np.zeros(len(users), np.int32)
    table, scratch = np.empty((len(sizes) // 2, 2, 4), np.int64), np.empty((3, len(factorials) + 1))
    tally, found = np.zeros(P_BINS), [(0.0, 0.0, 0.0)]  # a first row gives the list its type
    for slot in slots:
        for carrier in index.carriers[index.slot_start[slot] : index.slot_start[slot + 1]]:
            own = classes[carrier["user"]]
            if own >= 0:
                for position in range(carrier["first_cell"], carrier["own_cell"]):
                    other = index.cells[position]["slot"]
                    both[other, own] += 1
                    pooled[other] += 1
        for other in range(slot):
            if pooled[other] >= MIN_USERS:
                _fill_table(both[other], users[slot], users[other], sizes, table)
                p, _ = exact_test(table, factorials, scratch, tally)
                if p <= most_p:
                    found.append((float(slot), float(other), p))
            if pooled[other]:
                both[other] = pooled[other] = 0
    return tally, np.array(found)[1:]
