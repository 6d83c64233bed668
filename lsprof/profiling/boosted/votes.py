"""What a query's neighbours carry: a shortlist of tags, and weighted sums for each."""

import math
from typing import Any, NamedTuple

import numpy as np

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
_PAIR_WIDTH = len(PAIR_SUMS)
_LOOK_AHEAD, _TAGS_IN_A_CACHE_LINE = 8, 16
# A clue has the rarity in its lowest bits, in units of 1 / _RARITY_SCALE.
_RARITY_SCALE, _COUNT_SHIFT, _TURN_SHIFT = 2**16, 36, 54
# Votes that weigh less than this in all are too faint to fill the shortlist.
_PROMISE_PRIOR = 0.01
# Beside votes, a tag's share of all users only orders the tags that have none.
_GLOBAL_PROMISE = 0.2
# Plain literals would widen every sum that they meet to 64 bits.
_ZERO: Any = np.float32(0)
_ONE: Any = np.float32(1)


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
    full_length: np.float32  # from this length on, a profile counts as full


class Marks(NamedTuple):
    """Arrays by tag, which each query fills and leaves clean."""

    # For a seen tag: its rarity, a 1, and a bit for its turn, packed so that one addition sums all three.
    clue: np.ndarray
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
    fullness, excess = min(length / expected, _ONE), max(length / (expected + _ONE + _ONE), _ONE)
    fullness, restraint = fullness * fullness, _ONE / excess
    likeness, unseen = _ONE - missed / rarity, length - shared
    squared = likeness * likeness
    mild = squared / np.sqrt(length)
    broad = fullness * squared * squared * restraint
    sharpness = np.float32(0.8) / np.sqrt(max(seen / np.float32(4), _ONE))
    sharp = fullness * np.exp(-sharpness * missed) * restraint * restraint
    superset = fullness * np.float32(shared == seen)
    differences = max(seen - shared + unseen, _ONE)
    closeness = squared / (differences * differences)
    twin = np.float32(unseen > 0) * closeness * closeness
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
    starts, tags, clues, last = index.profile_starts, index.profile_tags, marks.clue, len(users) - 1
    for number in range(len(users)):
        prefetch(starts, users[min(number + 2 * _LOOK_AHEAD, last)])
        ahead = starts[users[min(number + _LOOK_AHEAD, last)]]
        prefetch(tags, ahead)
        prefetch(tags, ahead + _TAGS_IN_A_CACHE_LINE)
        user = users[number]
        first, end, clue = starts[user], starts[user + 1], 0
        for cell in range(first, end if turn >= 0 else first):
            clue += clues[tags[np.uint64(cell)]]
        shared = np.float32((clue & (2**_TURN_SHIFT - 1)) >> _COUNT_SHIFT)
        counted, length = np.float32(user != own_user), np.float32(end - first)
        near, far = zone_weights[number, 0] * counted, zone_weights[number, 1] * counted
        fullness = min(length / full_length, _ONE)
        fullness *= fullness
        for column in range(_WIDTH):
            weights[number, column] = 0
        add_scaled(weights, number * _STRIDE, (near, near * fullness, far * fullness), _ONE)
        # A neighbour votes once, in the shortest list that holds them, which is the least thinned.
        if turn >= 0 and (clue >> _TURN_SHIFT) & ((1 << turn) - 1) == 0:
            missed = rarity - np.float32(clue & (2**_COUNT_SHIFT - 1)) / np.float32(_RARITY_SCALE)
            votes = _votes(near, far, length, shared, max(missed, _ZERO), seen, rarity, expected)
            add_scaled(weights, number * _STRIDE + _PAIR_WIDTH, votes, _ONE)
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
def _row(weights: np.ndarray, at: int) -> tuple:
    """A row's SUMS as a tuple, which unlike a slice costs nothing to make."""
    pairs = weights[at, 0], weights[at, 1], weights[at, 2]
    votes = weights[at, 3], weights[at, 4], weights[at, 5], weights[at, 6], weights[at, 7]
    return (*pairs, *votes, weights[at, 8], weights[at, 9], weights[at, 10], weights[at, 11])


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
        terms = _row(weights, number)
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
    least_promise = np.empty(everyone, np.float32)
    for tag in range(everyone):
        least_promise[tag] = tiebreak * np.float32(index.list_starts[tag + 1] - index.list_starts[tag])
    bounds = np.zeros((2, len(questions.list_tags) + 1, 2), np.int64)
    for query in range(len(shortlists)):
        seen = range(questions.seen_starts[query], questions.seen_starts[query + 1])
        lists = range(questions.list_starts[query], questions.list_starts[query + 1])
        own, rarity = questions.own_users[query], _ZERO
        for cell in seen:
            clue = round(questions.rarities[cell] * _RARITY_SCALE) + 2**_COUNT_SHIFT
            marks.clue[questions.seen_tags[cell]] = clue
            rarity += questions.rarities[cell]
        for entry in range(lists.start, lists.stop - 1):
            marks.clue[questions.list_tags[entry]] += 1 << (_TURN_SHIFT + entry - lists.start)
        about = own, np.float32(len(seen)), rarity, questions.lengths[query], questions.full_length

        for tag in range(everyone):
            marks.promise[tag] = least_promise[tag]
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
            marks.promise[tag], marks.clue[tag] = -1, 0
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
        clue=np.zeros(tags, np.int64),
        promise=np.zeros(tags, np.float32),
        row=np.zeros(tags, np.uint32),
    )
    return marks, np.empty(neighbours, np.uint32), np.empty((neighbours, _STRIDE), np.float32)
