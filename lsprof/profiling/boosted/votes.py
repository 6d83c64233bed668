"""What a query's neighbours carry: a shortlist of tags, and weighted sums for each."""

import math
from typing import NamedTuple

import numpy as np
from numba.np.unsafe.ndarray import to_fixed_tuple

from lsprof.compiled import kernel
from lsprof.intrinsics import add_scaled, prefetch
from lsprof.profiling.boosted.carriers import CarrierIndex

# The weights of a neighbour. "Regional" ones use the root of the zone weight, to reach further.
# These count a carrier of one seen tag, whatever else the query has: every one, or mainly full profiles.
PAIR_SUMS = ("any", "full", "regional")
# These count a neighbour once, by likeness to the whole query. `_votes` defines them.
VOTE_SUMS = (
    *("mild", "broad", "sharp", "superset", "twin"),
    *("regional broad", "regional sharp", "regional superset", "regional twin"),
)
SUMS = (*PAIR_SUMS, *VOTE_SUMS)
_WIDTH = len(SUMS)
# After the shortlist's rows come the summed weights of the neighbours, and of all their unseen tags.
USERS, UNSEEN_TAGS = -2, -1
_STRIDE = _WIDTH + 1
_LOOK_AHEAD = 8
_NO_TURN = np.uint8(255)
# Votes that weigh less than this in all are too faint to fill the shortlist.
_PROMISE_PRIOR = 0.01
# Beside votes, a tag's share of all users only orders the tags that have none.
_GLOBAL_PROMISE = 0.2
_ZERO, _ONE = np.float32(0), np.float32(1)


class Neighbours(NamedTuple):
    """Samples of carriers, one after another."""

    starts: np.ndarray
    users: np.ndarray
    weights: np.ndarray  # a row for each: the zone weight, and its root, times how many the user stands for


class Questions(NamedTuple):
    """A batch of queries. Each consults some seen tags' carriers, the rarest first, and then everyone."""

    seen_starts: np.ndarray
    seen_tags: np.ndarray
    rarities: np.ndarray  # by seen tag: how telling it is that a neighbour shares it
    own_users: np.ndarray  # by query: the user who is no evidence, or -1
    lengths: np.ndarray  # by query: the expected length of the whole profile
    wanted_tags: np.ndarray  # by query: a tag that must be a candidate, or -1
    list_starts: np.ndarray
    list_tags: np.ndarray
    list_samples: np.ndarray  # by side and list: its sample among that side's neighbours, or -1
    full_length: float  # from this length on, a profile counts as full


class Marks(NamedTuple):
    """Arrays by tag, which each query fills and leaves clean."""

    rarity: np.ndarray  # 0 unless seen
    turn: np.ndarray  # its place among the consulted lists
    promise: np.ndarray
    row: np.ndarray  # its place on the shortlist, from 1


@kernel
def _votes(
    near: float,
    far: float,
    length: int,
    shared: int,
    missed: float,
    seen: int,
    rarity: float,
    expected: float,
) -> tuple:
    """The votes of one with `length` tags, who has `shared` of `seen` and lacks `missed` of `rarity`."""
    # A thin profile says little by lacking a tag, and one far longer than the query's matches anything.
    fullness, excess = min(length / expected, _ONE) ** 2, max(length / (expected + np.float32(2)), _ONE)
    likeness, unseen = _ONE - missed / rarity, length - shared
    mild = likeness**2 / np.float32(math.sqrt(length))
    broad = fullness * likeness**4 / excess
    sharpness = np.float32(0.8 / math.sqrt(max(seen / 4, 1)))
    sharp = fullness * np.float32(math.exp(-sharpness * missed)) / excess**2
    superset = fullness * np.float32(shared == seen)
    differences = np.float32(max(seen - shared + unseen, 1))
    twin = np.float32(unseen > 0) * likeness**4 / (differences * differences) ** 2
    local = (near * mild, near * broad, near * sharp, near * superset, near * twin)
    return (*local, far * broad, far * sharp, far * superset, far * twin)


@kernel
def _weigh_sample(
    index: CarrierIndex,
    users: np.ndarray,
    zone_weights: np.ndarray,
    marks: Marks,
    turn: int,
    query: tuple[int, int, float, float, float],
    weights: np.ndarray,
) -> None:
    """Fill a row of SUMS for each user, and then their number of unseen tags. `turn` is -1 for everyone."""
    own_user, seen, rarity, expected, full_length = query
    for number in range(len(users)):
        prefetch(index.profile_starts, users[min(number + 2 * _LOOK_AHEAD, len(users) - 1)])
        prefetch(index.profile_tags, index.profile_starts[users[min(number + _LOOK_AHEAD, len(users) - 1)]])
        user = users[number]
        first, end = index.profile_starts[user], index.profile_starts[user + 1]
        counted, length = np.float32(user != own_user), np.float32(end - first)
        near, far = zone_weights[number, 0] * counted, zone_weights[number, 1] * counted
        fullness = min(length / full_length, _ONE) ** 2
        shared, shared_rarity, earliest = _ZERO, _ZERO, _NO_TURN
        for cell in range(first, end if turn >= 0 else first):
            tag = index.profile_tags[np.uint64(cell)]
            shared_rarity += marks.rarity[tag]
            shared += np.float32(marks.rarity[tag] > 0)
            earliest = min(earliest, marks.turn[tag])
        for column in range(_WIDTH):
            weights[number, column] = 0
        add_scaled(weights, number * _STRIDE, (near, near * fullness, far * fullness), _ONE)
        # A neighbour votes once, in the shortest list that holds them, which is the least thinned.
        if earliest == turn:
            missed = max(rarity - shared_rarity, _ZERO)
            votes = _votes(near, far, length, shared, missed, seen, rarity, expected)
            add_scaled(weights, number * _STRIDE + len(PAIR_SUMS), votes, _ONE)
        weights[number, _WIDTH] = length - shared


@kernel
def _add_promise(index: CarrierIndex, users: np.ndarray, weights: np.ndarray, promise: np.ndarray) -> None:
    """Add to each tag its share of these neighbours' weight, for each of the SUMS."""
    scales = np.empty(_WIDTH, np.float32)
    for column in range(_WIDTH):
        scales[column] = _PROMISE_PRIOR
    for number in range(len(users)):
        for column in range(_WIDTH):
            scales[column] += weights[number, column]
    for column in range(_WIDTH):
        scales[column] = 1 / scales[column]
    for number in range(len(users)):
        say = _ZERO
        for column in range(_WIDTH):
            say += weights[number, column] * scales[column]
        for cell in range(index.profile_starts[users[number]], index.profile_starts[users[number] + 1]):
            promise[index.profile_tags[np.uint64(cell)]] += say


@kernel
def _pick_best(promise: np.ndarray, shortlist: np.ndarray) -> None:
    best = np.empty(len(shortlist), np.float32)
    for position in range(len(best)):
        shortlist[position], best[position] = -1, -1
    least = best[-1]
    for tag in range(len(promise)):
        if promise[tag] > least:
            position = len(best) - 1
            while position and best[position - 1] < promise[tag]:
                shortlist[position], best[position] = shortlist[position - 1], best[position - 1]
                position -= 1
            shortlist[position], best[position] = tag, promise[tag]
            least = best[-1]


@kernel
def _sum_sample(
    index: CarrierIndex, users: np.ndarray, weights: np.ndarray, rows: np.ndarray, sums: np.ndarray
) -> None:
    """Add each user's weights to the rows of their shortlisted tags, and to the two rows of totals."""
    hits = np.empty(len(sums), np.uint32)
    for number in range(len(users)):
        found = np.uint64(0)
        for cell in range(index.profile_starts[users[number]], index.profile_starts[users[number] + 1]):
            hits[found] = rows[index.profile_tags[np.uint64(cell)]]
            found += np.uint64(hits[found] > 0)
        terms = to_fixed_tuple(weights[number], _WIDTH)
        for hit in range(found):
            add_scaled(sums, (hits[hit] - 1) * _WIDTH, terms, _ONE)
        add_scaled(sums, (len(sums) + USERS) * _WIDTH, terms, _ONE)
        add_scaled(sums, (len(sums) + UNSEEN_TAGS) * _WIDTH, terms, weights[number, _WIDTH])


@kernel
def tally(
    index: CarrierIndex,
    sides: tuple[Neighbours, Neighbours],
    questions: Questions,
    space: tuple[Marks, np.ndarray, np.ndarray],
    shortlists: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Fill each query's shortlist, padded with -1, and `sums` by side, list, candidate and SUMS."""
    marks, users, weights = space
    everyone, tiebreak = len(marks.row), np.float32(_GLOBAL_PROMISE / len(index.lots))
    bounds = np.zeros((2, len(questions.list_tags) + 1, 2), np.int64)
    for query in range(len(shortlists)):
        seen = range(questions.seen_starts[query], questions.seen_starts[query + 1])
        lists = range(questions.list_starts[query], questions.list_starts[query + 1])
        own, rarity = questions.own_users[query], _ZERO
        for cell in seen:
            marks.rarity[questions.seen_tags[cell]] = questions.rarities[cell]
            rarity += questions.rarities[cell]
        for entry in range(lists.start, lists.stop - 1):
            marks.turn[questions.list_tags[entry]] = entry - lists.start
        about = own, np.float32(len(seen)), rarity, questions.lengths[query], questions.full_length

        for tag in range(everyone):
            marks.promise[tag] = tiebreak * np.float32(index.list_starts[tag + 1] - index.list_starts[tag])
        for cell in range(index.profile_starts[max(own, 0)], index.profile_starts[own + 1]):
            marks.promise[index.profile_tags[cell]] -= tiebreak
        end = 0
        for side in range(2):
            neighbours, side_start = sides[side], end
            for entry in lists:
                sample, start = questions.list_samples[side, entry], end
                if sample >= 0:
                    first, last = neighbours.starts[sample], neighbours.starts[sample + 1]
                    for number in range(first, last):
                        users[end] = neighbours.users[number]
                        end += 1
                    turn = -1 if questions.list_tags[entry] == everyone else entry - lists.start
                    zone_weights = neighbours.weights[first:last]
                    _weigh_sample(
                        index, users[start:end], zone_weights, marks, turn, about, weights[start:end]
                    )
                bounds[side, entry, 0], bounds[side, entry, 1] = start, end
            _add_promise(index, users[side_start:end], weights[side_start:end], marks.promise)

        if questions.wanted_tags[query] >= 0:
            marks.promise[questions.wanted_tags[query]] = math.inf
        for cell in seen:
            tag = questions.seen_tags[cell]
            marks.promise[tag], marks.rarity[tag], marks.turn[tag] = -1, 0, _NO_TURN
        shortlist = shortlists[query]
        _pick_best(marks.promise, shortlist)
        for position in range(min(len(shortlist), everyone - len(seen))):
            marks.row[shortlist[position]] = position + 1
        for side in range(2):
            for entry in lists:
                start, end = bounds[side, entry, 0], bounds[side, entry, 1]
                _sum_sample(index, users[start:end], weights[start:end], marks.row, sums[side, entry])
        for tag in shortlist:
            marks.row[tag] = 0


def workspace(tags: int, neighbours: int) -> tuple[Marks, np.ndarray, np.ndarray]:
    """The scratch arrays of `tally`, for queries that have at most so many neighbours each."""
    marks = Marks(
        rarity=np.zeros(tags, np.float32),
        turn=np.full(tags, _NO_TURN),
        promise=np.zeros(tags, np.float32),
        row=np.zeros(tags, np.uint32),
    )
    return marks, np.empty(neighbours, np.uint32), np.empty((neighbours, _STRIDE), np.float32)
