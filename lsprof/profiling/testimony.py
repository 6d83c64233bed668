"""What the witnesses say about one query: a shortlist of tags, and weighted sums for each."""

import math
from typing import NamedTuple

import numpy as np

from lsprof.compiled import kernel
from lsprof.corpus.index import CountIndex
from lsprof.folksonomy.rows import GLOBAL, LOCAL
from lsprof.intrinsics import add_scaled
from lsprof.profiling.witnesses import ANY, MOST_PER_TAG, Witnesses, cells_of, prefetch_user, ways_to_count

# Ways to weigh a whole user by likeness to the query, from mild to "carries every seen tag":
# four by zone weight, then four by a weight that reaches further.
VOTES = 8
# Beyond the witnesses' three ways to count a pair: by the lesser count, as mconf does, and in-band only.
LESSER_COUNT, IN_BAND = 3, 4
MOST_SEEN = 24

_WAYS = IN_BAND + 1
_CARRIERS_PER_QUERY = 1500


class Testimony(NamedTuple):
    """Sums on each side (local, global) for each shortlisted tag and, in an extra last entry, for any tag."""

    slots: np.ndarray  # the shortlist, padded with -1
    popularity: np.ndarray  # side, tag, way to count
    votes: np.ndarray  # side, tag, kind of vote
    pairs: np.ndarray  # side, seen tag, tag, way to count
    seen_popularity: np.ndarray  # side, seen tag


class Workspace(NamedTuple):
    """Scratch arrays that one query leaves clean for the next."""

    votes: np.ndarray
    clues: np.ndarray  # by slot: how telling it is that a user shares this seen tag
    positions: np.ndarray  # by slot: its place on the shortlist, from 1
    called: np.ndarray  # by user


@kernel
def workspace(index: CountIndex) -> Workspace:
    size = len(index.slot_of)
    votes, clues = np.zeros((2, size + 1, VOTES), np.float32), np.zeros(size, np.float32)
    return Workspace(votes, clues, np.zeros(size, np.uint32), np.zeros(len(index.user_start), np.bool_))


@kernel
def _carriers(witnesses: Witnesses, slot: int, own_row: int, seen_tags: int) -> np.ndarray:
    most = min(MOST_PER_TAG, _CARRIERS_PER_QUERY // seen_tags)
    users = witnesses.users[witnesses.starts[slot] : witnesses.starts[slot + 1]][: most + 1]
    return users[users != own_row][:most]


@kernel
def _popularity(index: CountIndex, witnesses: Witnesses, slots: np.ndarray, own_row: int) -> np.ndarray:
    sums = witnesses.popularity[np.append(slots, -1)]
    if own_row >= 0:
        own = cells_of(index, own_row)["slot"]
        for way, counted in enumerate(ways_to_count(witnesses.weights[own_row], len(own), witnesses.rich)):
            for position in range(len(sums)):
                if position == len(slots) or slots[position] in own:
                    sums[position, way] = max(sums[position, way] - counted, 0)
    return sums


@kernel
def _call(witnesses: Witnesses, slots: np.ndarray, own_row: int, called: np.ndarray) -> np.ndarray:
    """The carriers of any of the slots, each once."""
    users, count = np.empty(_CARRIERS_PER_QUERY + 1, np.uint32), 0
    for slot in slots:
        for user in _carriers(witnesses, slot, own_row, len(slots)):
            users[count] = user
            count += not called[user]
            called[user] = True
    called[users[:count]] = False
    return users[:count]


@kernel
def _vote(
    index: CountIndex,
    witnesses: Witnesses,
    users: np.ndarray,
    clues: np.ndarray,
    seen: np.ndarray,
    votes: np.ndarray,
) -> None:
    """Let users vote for their own tags, each with a weight that grows with the seen tags that they share."""
    all_clues, sharpness = clues[seen].sum(), 0.8 / math.sqrt(max(len(seen) / 4, 1))
    shortest = max(witnesses.rich, 4 * len(seen) - 1)
    for turn, user in enumerate(users):
        prefetch_user(index, witnesses.weights, users, turn)
        cells, shared = cells_of(index, user), np.float32(0)
        for cell in cells:
            shared += clues[cell["slot"]]
        # A thin profile says little by lacking a tag, and one far longer than the query's matches anything.
        fullness, excess = min(len(cells) / shortest, 1.0) ** 2, max(len(cells) / (4 * len(seen) + 2), 1.0)
        weight, missed = witnesses.weights[user], all_clues - shared
        regional = math.sqrt(weight) * fullness
        broad, sharp = math.exp(-4 * missed / all_clues) / excess, math.exp(-sharpness * missed) / excess**2
        mild, whole = (shared / all_clues) ** 2 / math.sqrt(len(cells)), fullness * (missed < 0.01)
        vote = (weight * mild, weight * fullness * broad, weight * fullness * sharp, weight * whole)
        wider = (regional * broad, regional * sharp, regional * fullness * sharp, math.sqrt(weight) * whole)
        for cell in cells:
            add_scaled(votes, VOTES * cell["slot"], vote + wider, 1)
        add_scaled(votes, votes.size - VOTES, vote + wider, 1)


@kernel
def _shortlist(votes: np.ndarray, popularity: np.ndarray, seen: np.ndarray, length: int) -> np.ndarray:
    """The unseen slots with the largest share of the votes; popularity orders those with none."""
    scales = 1 / (votes[:, -1] + np.array([1e-3, 1e-3, 1e-3, 1] * 2, np.float32))
    promise = (popularity[:-1] * (0.2 / max(popularity[-1], 1e-30))).astype(np.float32)
    for slot in range(len(promise)):
        local, overall = np.float32(0), np.float32(0)
        for kind in range(VOTES):
            local += votes[LOCAL, slot, kind] * scales[LOCAL, kind]
            overall += votes[GLOBAL, slot, kind] * scales[GLOBAL, kind]
        promise[slot] += local + overall
    promise[seen] = -1
    slots, best = np.full(length, -1), np.full(length, -1, np.float32)
    for slot in range(len(promise)):
        if promise[slot] > best[-1]:
            position = length - 1
            while position and best[position - 1] < promise[slot]:
                slots[position], best[position] = slots[position - 1], best[position - 1]
                position -= 1
            slots[position], best[position] = slot, promise[slot]
    return slots


@kernel
def _count_pairs(
    index: CountIndex,
    witnesses: Witnesses,
    users: np.ndarray,
    slot: int,
    positions: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Sum over the carriers of one seen tag. `sums[0]` takes the tags that are not shortlisted."""
    rows, last = np.empty(len(sums) + 1, np.uint32), np.uint32(len(sums) - 1)
    counts = np.empty(len(sums) + 1, np.float32)
    for user in users:
        cells, weight = cells_of(index, user), witnesses.weights[user]
        own, found = np.float32(0), np.uint64(0)
        for cell in cells:
            rows[found], counts[found] = positions[cell["slot"]], cell["count"]
            own = counts[found] if cell["slot"] == slot else own
            found += np.uint64(rows[found] > 0)
        rows[found], counts[found] = last, own
        counted = ways_to_count(weight, len(cells), witnesses.rich)
        for entry in range(found + np.uint64(1)):
            terms = (*counted, weight * min(own, counts[entry]), np.float32(weight >= 1))
            add_scaled(sums, _WAYS * rows[entry], terms, 1)


@kernel
def hear(
    index: CountIndex,
    sides: tuple[Witnesses, Witnesses],
    seen: np.ndarray,
    own_row: int,
    length: int,
    space: Workspace,
) -> Testimony:
    """Consult the carriers of the first MOST_SEEN seen slots, bar the query's own row."""
    asked, carried = seen[:MOST_SEEN], _popularity(index, sides[GLOBAL], seen, own_row)[:, ANY]
    space.clues[seen] = np.log((carried[-1] + 2) / (carried[:-1] + 1)) + 0.02
    space.votes[:] = 0
    for side, witnesses in enumerate(sides):
        _vote(
            index,
            witnesses,
            _call(witnesses, asked, own_row, space.called),
            space.clues,
            seen,
            space.votes[side],
        )
    space.clues[seen] = 0
    common = sides[LOCAL].popularity[:, ANY].copy()
    if own_row >= 0:
        own = cells_of(index, own_row)["slot"].astype(np.int64)
        common[np.append(own, -1)] = _popularity(index, sides[LOCAL], own, own_row)[:, ANY]
    slots = _shortlist(space.votes, common, seen, length)
    listed = slots[slots >= 0]
    space.positions[listed] = np.arange(1, len(listed) + 1)
    popularity, votes = np.empty((2, length + 1, 3)), np.empty((2, length + 1, VOTES))
    pairs, seen_popularity = (
        np.zeros((2, len(asked), length + 2, _WAYS), np.float32),
        np.empty((2, len(asked))),
    )
    for side, witnesses in enumerate(sides):
        popularity[side] = _popularity(index, witnesses, slots, own_row)
        seen_popularity[side] = _popularity(index, witnesses, asked, own_row)[:-1, ANY]
        votes[side] = space.votes[side][np.append(slots, -1)]
        for number, slot in enumerate(asked):
            users = _carriers(witnesses, slot, own_row, len(asked))
            _count_pairs(index, witnesses, users, slot, space.positions, pairs[side, number])
    space.positions[listed] = 0
    return Testimony(slots, popularity, votes, pairs[:, :, 1:], seen_popularity)
