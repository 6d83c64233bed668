"""How far every user is from the nearest member of an area.

A k-d tree of the members takes seconds to answer a million users who are far from all of them. Here the
users' cells are ordered along a space-filling curve and split again and again, and each run of cells hands
down only those members that could be the nearest to one of them. Far from the area that is soon a single one.
This is the filtering algorithm that is used for k-means.
"""

import numpy as np

from lsprof.compiled import kernel
from lsprof.geo.distance import EARTH_RADIUS_MILES
from lsprof.geo.grid import snap_to_grid

_BITS = 16
_FAN_OUT = 4


class CellTree:
    """Points moved to the centres of cells, by at most `tolerance` miles.

    Attributes
    ----------
    cell_of : ndarray
        Each point's cell. Those that are NaN share a last cell, which is infinitely far from everything.
    """

    def __init__(self, points: np.ndarray, tolerance: float) -> None:
        located = ~np.isnan(points[0])
        cells, centres = snap_to_grid(points[:, located], tolerance)
        order = np.argsort(_morton_codes(centres), kind="stable")
        self.cell_of = np.full(points.shape[1], len(order))
        self.cell_of[located] = np.argsort(order)[cells]
        self._centres = np.ascontiguousarray(centres.T[order])
        self._balls, self._level_starts = _bounding_balls(self._centres)

    def miles_to(self, rows: np.ndarray) -> np.ndarray:
        """Each cell's distance from the nearest of these points."""
        is_member = np.zeros(len(self._centres) + 1, bool)
        is_member[self.cell_of[rows]] = True
        miles = np.full(len(is_member), np.inf)
        if is_member[:-1].any():
            chords = _nearest_chords(self._centres, is_member[:-1], self._balls, self._level_starts)
            miles[:-1] = 2 * EARTH_RADIUS_MILES * np.arcsin(np.minimum(chords / 2, 1))
        return miles


def _morton_codes(points: np.ndarray) -> np.ndarray:
    steps = ((points + 1) / 2 * (2**_BITS - 1)).astype(np.int64)
    spread = sum(((np.arange(2**_BITS) >> bit) & 1) << (3 * bit) for bit in range(_BITS))
    return np.bitwise_or.reduce(np.take(spread, steps) << np.arange(3)[:, None])


def _bounding_balls(centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centre and radius of every run of 4, 16, 64... cells, and the row at which each length starts."""
    low, high, levels = centres, centres, [np.empty((0, 4))]
    while len(low) > 1:
        runs = np.arange(0, len(low), _FAN_OUT)
        low, high = np.minimum.reduceat(low, runs), np.maximum.reduceat(high, runs)
        levels.append(np.column_stack([(low + high) / 2, np.linalg.norm(high - low, axis=1) / 2]))
    return np.concatenate(levels), np.cumsum([0, *map(len, levels[:-1])])


@kernel
def _nearest_chords(
    centres: np.ndarray, is_member: np.ndarray, balls: np.ndarray, level_starts: np.ndarray
) -> np.ndarray:
    chords = np.zeros(len(centres))
    outsiders_before = np.concatenate((np.zeros(1, np.int64), np.cumsum(~is_member)))
    members = centres[is_member]
    top = len(level_starts) - 1
    # Row `level` holds the members that the run now open on the level above has handed down.
    candidates = np.empty((top + 1, len(members), 3))
    candidates[top] = members
    waiting = [(top, 0, len(members))]
    while waiting:
        level, run, count = waiting.pop()
        first = run * _FAN_OUT**level
        last = min(first + _FAN_OUT**level, len(centres))
        if first >= last or outsiders_before[first] == outsiders_before[last]:
            continue
        given = candidates[level, :count]
        if level <= 1 or count <= _FAN_OUT:
            for cell in range(first, last):
                if not is_member[cell]:
                    chords[cell] = np.sqrt(_closest(given, centres[cell])[1])
        else:
            kept = _keep_possible(given, balls[level_starts[level] + run], candidates[level - 1])
            for child in range(_FAN_OUT):
                waiting.append((level - 1, run * _FAN_OUT + child, kept))
    return chords


@kernel
def _closest(points: np.ndarray, to: np.ndarray) -> tuple[int, float]:
    """The row of the closest point, and its squared distance."""
    best, least = 0, np.inf
    for row in range(len(points)):
        squared = (
            (points[row, 0] - to[0]) ** 2 + (points[row, 1] - to[1]) ** 2 + (points[row, 2] - to[2]) ** 2
        )
        if squared < least:
            best, least = row, squared
    return best, least


@kernel
def _keep_possible(points: np.ndarray, ball: np.ndarray, kept: np.ndarray) -> int:
    """Copy the points that may beat the one closest to the ball's centre, somewhere in it, and count them."""
    best = _closest(points, ball)[0]
    count = 0
    for row in range(len(points)):
        x = points[best, 0] - points[row, 0]
        y = points[best, 1] - points[row, 1]
        z = points[best, 2] - points[row, 2]
        # Between unit vectors, the nearer has the larger dot product.
        lead = ball[0] * x + ball[1] * y + ball[2] * z
        if row == best or lead * abs(lead) < ball[3] ** 2 * (x * x + y * y + z * z):
            for axis in range(3):
                kept[count, axis] = points[row, axis]
            count += 1
    return count
