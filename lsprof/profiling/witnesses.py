"""The users whom the boosted model consults at a place: for each tag, its nearest carriers.

The caps bound the cost of a query whatever the corpus's size. 500 carriers give a share to about two points.
"""

from typing import NamedTuple

import numpy as np

from lsprof.compiled import kernel
from lsprof.corpus.index import LOOK_AHEAD, CountIndex, prefetch_cells
from lsprof.intrinsics import prefetch

MOST_PER_TAG = 500
MOST_NEARBY = 30_000

# Ways to count a user: by zone weight, the same for rich profiles only, and by a weight that reaches further.
ANY, RICH, REGIONAL = 0, 1, 2


class Witnesses(NamedTuple):
    weights: np.ndarray  # by user; 0 for those who are not consulted
    starts: np.ndarray  # by slot
    users: np.ndarray  # slot by slot, the heaviest first
    popularity: np.ndarray  # by slot, and last for all users, in each way to count
    rich: int  # the tags that make a profile rich

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self[:-1])


def preference(sizes: np.ndarray, rich: int, seed: int) -> np.ndarray:
    """The order in which equally heavy users are consulted: rich profiles first, and otherwise at random."""
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    return shuffled[np.argsort(sizes[shuffled] < rich, kind="stable")]


def gather(index: CountIndex, users: np.ndarray, weights: np.ndarray, rich: int) -> Witnesses:
    """The witnesses among `users`, who come heaviest first with their `weights`."""
    by_user = np.zeros(len(index.user_start) - 1, np.float32)
    by_user[users] = weights
    # One more than is used, so that a user who is left out has a replacement.
    room = np.concatenate([[0], np.cumsum(np.minimum(np.diff(index.slot_start), MOST_PER_TAG + 1))])
    starts, carriers, popularity = _list_carriers(index, users, by_user, room, rich)
    return Witnesses(by_user, starts, carriers, popularity, rich)


@kernel
def cells_of(index: CountIndex, user: int) -> np.ndarray:
    return index.cells[index.user_start[user] : index.user_start[user + 1]]


@kernel
def ways_to_count(weight: np.float32, tags: int, rich: int) -> tuple[np.float32, np.float32, np.float32]:
    if_rich = weight * np.float32(tags >= rich)
    return weight, if_rich, np.sqrt(weight) * np.float32(1 if tags >= rich else 0.3)


@kernel
def prefetch_user(index: CountIndex, weights: np.ndarray, users: np.ndarray, turn: int) -> None:
    """Start loading the data of the users who come shortly after `users[turn]`."""
    later, sooner = (
        users[min(turn + LOOK_AHEAD, len(users) - 1)],
        users[min(turn + LOOK_AHEAD // 2, len(users) - 1)],
    )
    prefetch(index.user_start, later)
    prefetch(weights, later)
    prefetch_cells(index.cells, index.user_start[sooner], index.user_start[sooner + 1])


@kernel
def _list_carriers(
    index: CountIndex, order: np.ndarray, weights: np.ndarray, room: np.ndarray, rich: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    users, ends, popularity = np.empty(room[-1], np.uint32), room[:-1].copy(), np.zeros((len(room), 3))
    for turn, user in enumerate(order):
        prefetch_user(index, weights, order, turn)
        cells = cells_of(index, user)
        counted = ways_to_count(weights[user], len(cells), rich)
        for way in range(3):
            popularity[-1, way] += counted[way]
        for cell in cells:
            slot = cell["slot"]
            for way in range(3):
                popularity[slot, way] += counted[way]
            if ends[slot] < room[slot + 1]:
                users[ends[slot]] = user
                ends[slot] += 1
    starts = np.zeros(len(room), np.int64)
    for slot in range(len(ends)):
        starts[slot + 1] = starts[slot] + ends[slot] - room[slot]
        for offset in range(ends[slot] - room[slot]):
            users[starts[slot] + offset] = users[room[slot] + offset]
    return starts, users[: starts[-1]].copy(), popularity
