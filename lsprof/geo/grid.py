"""Points gathered into cells. The cells are cubes, which have no seam at the date line or the poles."""

import numpy as np
import pandas as pd

from lsprof.geo.distance import chord_length

# Half a cube's diagonal is 0.866 of its side.
_SIDE_PER_REACH = 1.15


def _cubes(points: np.ndarray, miles: float) -> tuple[np.ndarray, np.ndarray]:
    """Each point's cube of at most this side, numbered from 0, and the cubes' centres."""
    steps = min(int(2 / chord_length(miles)) + 1, 2**20)
    corners = np.minimum((points + 1) / 2 * steps, steps - 1).astype(np.int64)
    cells, used = pd.factorize(np.ravel_multi_index(tuple(corners), (steps,) * 3), sort=True)
    return cells, (np.stack(np.unravel_index(used, (steps,) * 3)) + 0.5) / steps * 2 - 1


def grid_cells(points: np.ndarray, miles: float) -> tuple[np.ndarray, np.ndarray]:
    """Group points into cells about this wide: each point's cell, and each cell's mean as a unit vector."""
    cells = _cubes(points, miles)[0]
    sums = np.stack([np.bincount(cells, axis) for axis in points])
    return cells, sums / np.linalg.norm(sums, axis=0)


def snap_to_grid(points: np.ndarray, most_miles: float) -> tuple[np.ndarray, np.ndarray]:
    """Like `grid_cells`, but with fixed centres at most so far away, which the other points do not move."""
    cells, centres = _cubes(points, most_miles * _SIDE_PER_REACH)
    return cells, centres / np.linalg.norm(centres, axis=0)
