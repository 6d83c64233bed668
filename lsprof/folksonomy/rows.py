"""Similarities one tag at a time.

Local and global sums are gathered in the same walk over a tag's carriers, so shrinkage needs no stored
global matrix, and leaving users out is only a matter of giving them weight 0.
"""

from typing import NamedTuple

import numpy as np

from lsprof.compiled import kernel, run_in_threads
from lsprof.corpus.index import LOOK_AHEAD, CountIndex, prefetch_cells
from lsprof.folksonomy.measures import (
    MCONF,
    PMI,
    count_term,
    formula,
    mconf_scale,
    shrunk,
    snap,
    transformed_mass,
    user_factors,
)
from lsprof.intrinsics import add_scaled, prefetch

LOCAL, GLOBAL = 0, 1
_MASS, _TRANSFORMED, _USERS = 0, 2, 4
_SLOTS_SCANNED_PER_TERM = 3


class Weighing(NamedTuple):
    """One measure at one place: all that the kernels need beside the index."""

    code: int
    shrink: float
    floor: float  # the similarity of two tags that no user shares
    scales: tuple[float, float]  # local, global
    factors: np.ndarray  # users by (local, global)
    terms: np.ndarray  # slots by (mass twice, transformed mass twice, weighted users)


class TagTotals(NamedTuple):
    """Weighted sums for each slot, local and global."""

    users: np.ndarray
    frequencies: np.ndarray


class RowSpace(NamedTuple):
    """Scratch arrays for one tag's similarities, which each use leaves ready for the next."""

    sums: np.ndarray  # slots by (local, global)
    is_listed: np.ndarray
    met: np.ndarray
    values: np.ndarray


@kernel
def row_space(index: CountIndex) -> RowSpace:
    size = len(index.slot_of)
    return RowSpace(
        np.zeros((size, 2)), np.zeros(size, np.bool_), np.empty(size + 1, np.uint32), np.empty(size)
    )


def tag_totals(index: CountIndex, weights: np.ndarray) -> TagTotals:
    return TagTotals(*run_in_threads(lambda code: sum_by_tag(index, weights, code), (PMI, MCONF)))


def weigh(index: CountIndex, weights: np.ndarray, totals: TagTotals, code: int, shrink: float) -> Weighing:
    """Prepare a measure for `weights`, which has a row for each user: local weight, global weight."""
    factors = user_factors(code, weights, np.diff(index.user_start)[:, None], len(index.slot_of))
    if code == PMI:
        # Summed in the kernels' order, so that a pair which everyone carries has a share of exactly 1.
        masses, scales = totals.users, np.cumsum(weights, axis=0)[-1]
    else:
        masses = totals.frequencies if code == MCONF else sum_by_tag(index, factors, code)
        scales = np.full(2, mconf_scale(totals.frequencies[:, GLOBAL]))
    terms = np.column_stack([masses, _transform(code, masses, scales), totals.users[:, LOCAL]])
    floor = snap(formula(code, 0.0, 1.0, 0.0, 0.0, 1.0))
    return Weighing(code, shrink, floor, (float(scales[LOCAL]), float(scales[GLOBAL])), factors, terms)


@kernel
def _transform(code: int, masses: np.ndarray, scales: np.ndarray) -> np.ndarray:
    transformed = np.empty_like(masses)
    for slot, side in np.ndindex(masses.shape):
        transformed[slot, side] = transformed_mass(code, masses[slot, side], scales[side])
    return transformed


@kernel
def sum_by_tag(index: CountIndex, factors: np.ndarray, code: int) -> np.ndarray:
    masses, cells, starts = np.zeros((len(index.slot_of), 2)), index.cells, index.user_start
    for user in range(len(factors)):
        both = factors[user, LOCAL], factors[user, GLOBAL]
        for position in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
            cell = cells[position]
            add_scaled(masses, 2 * cell["slot"], both, count_term(code, cell["count"], cell["count"]))
    return masses


@kernel
def add_joint_sums(index: CountIndex, weighing: Weighing, slot: int, whole: bool, sums: np.ndarray) -> int:
    """Add a tag's joint sums with every commoner tag or, if `whole`, with every tag. Returns their terms."""
    carriers, cells, starts, factors = index.carriers, index.cells, index.user_start, weighing.factors
    last, code, terms = np.uint64(len(carriers) - 1), weighing.code, 0
    for position in range(np.uint64(index.slot_start[slot]), np.uint64(index.slot_start[slot + 1])):
        coming = carriers[min(position + np.uint64(LOOK_AHEAD), last)]
        prefetch_cells(cells, coming["first_cell"], coming["own_cell"])
        prefetch(factors, 2 * coming["user"])
        carrier = carriers[position]
        user, own = carrier["user"], cells[carrier["own_cell"]]["count"]
        both = factors[user, LOCAL], factors[user, GLOBAL]
        end = np.uint64(starts[user + 1] if whole else carrier["own_cell"])
        terms += np.int64(end) - carrier["first_cell"]
        if code == PMI or (code == MCONF and own == index.least_count):
            # The usual case: the term is the same whatever the other count, which need not be read.
            term = count_term(code, own, own)
            for other in range(np.uint64(carrier["first_cell"]), end):
                add_scaled(sums, 2 * cells[other]["slot"], both, term)
        else:
            for other in range(np.uint64(carrier["first_cell"]), end):
                add_scaled(sums, 2 * cells[other]["slot"], both, count_term(code, cells[other]["count"], own))
    return terms


@kernel
def take_similarities(
    index: CountIndex, weighing: Weighing, slot: int, whole: bool, terms: int, space: RowSpace
) -> np.ndarray:
    """After `add_joint_sums`: the tags that it met, whose similarities go to `space.values`."""
    sums, is_listed, met, values = space
    reached, count = len(sums) if whole else slot, np.uint64(0)
    # Walking a rare tag's users again is quicker than looking through the vocabulary.
    is_rare = terms * _SLOTS_SCANNED_PER_TERM < reached
    if is_rare:
        for carrier in index.carriers[index.slot_start[slot] : index.slot_start[slot + 1]]:
            end = index.user_start[carrier["user"] + 1] if whole else carrier["own_cell"]
            for cell in range(np.uint64(carrier["first_cell"]), np.uint64(end)):
                met[count] = other = index.cells[cell]["slot"]
                count += np.uint64((sums[other, GLOBAL] > 0) & ~is_listed[other])
                is_listed[other] = sums[other, GLOBAL] > 0
    else:
        for position in range(np.uint64(reached)):
            met[count] = position
            count += np.uint64(sums[position, GLOBAL] > 0)
    others = met[:count]
    shrunk_similarities(weighing, slot, sums, others, values)
    if is_rare:
        for other in others:
            sums[other, LOCAL], sums[other, GLOBAL], is_listed[other] = 0, 0, False
    else:
        sums[:reached].reshape(-1).fill(0)
    return others


@kernel
def shrunk_similarities(
    weighing: Weighing, slot: int, sums: np.ndarray, others: np.ndarray, values: np.ndarray
) -> None:
    """Fill `values` with the similarity of `slot` to each of `others`, from their joint sums."""
    code, shrink, _, (local_scale, global_scale), _, terms = weighing
    local_mass, global_mass, local_term, global_term, users = terms[slot]
    for position in range(len(others)):
        other = others[position]
        lesser = min(local_mass, terms[other, _MASS + LOCAL])
        local = formula(code, sums[other, LOCAL], lesser, local_term, terms[other, _TRANSFORMED], local_scale)
        if shrink > 0:
            lesser, term = min(global_mass, terms[other, _MASS + GLOBAL]), terms[other, _TRANSFORMED + GLOBAL]
            overall = formula(code, sums[other, GLOBAL], lesser, global_term, term, global_scale)
            local = shrunk(local, overall, min(users, terms[other, _USERS]), shrink)
        values[position] = snap(local)


def similarity_row(index: CountIndex, weighing: Weighing, column: int) -> np.ndarray:
    """One tag's similarity to every tag, by vocabulary column."""
    slot, sums, values = (
        index.slot_of[column],
        np.zeros((len(index.slot_of), 2)),
        np.empty(len(index.slot_of)),
    )
    add_joint_sums(index, weighing, slot, True, sums)
    shrunk_similarities(weighing, slot, sums, index.slot_of.astype(np.uint32), values)
    return values


@kernel
def sum_by_edge(index: CountIndex, factors: np.ndarray, code: int, partners: np.ndarray) -> np.ndarray:
    """Each slot's joint sum with its partner (-1 for none), for both columns of `factors`."""
    sums, cells, starts = np.zeros((len(partners), 2)), index.cells, index.user_start
    counts = np.zeros(len(partners) + 1)
    for user in range(len(factors)):
        both = factors[user, 0], factors[user, 1]
        own = range(np.uint64(starts[user]), np.uint64(starts[user + 1]))
        for position in own:
            counts[cells[position]["slot"]] = cells[position]["count"]
        for position in own:
            slot = cells[position]["slot"]
            other = counts[partners[slot]]
            add_scaled(sums, 2 * slot, both, count_term(code, counts[slot], other) * (other > 0))
        for position in own:
            counts[cells[position]["slot"]] = 0
    return sums
