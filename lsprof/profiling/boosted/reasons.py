"""Why a tag is predicted: the seen tag that points to it, and exact counts of the users behind that."""

import numpy as np

from lsprof.profiling.boosted.carriers import ALL_USERS
from lsprof.profiling.boosted.counting import count_anywhere, count_in_band
from lsprof.profiling.boosted.evidence import Evidence
from lsprof.profiling.boosted.features import Shares
from lsprof.profiling.boosted.neighbours import distinct_rows
from lsprof.profiling.boosted.sampling import room_to_search
from lsprof.profiling.boosted.shortlist import Shortlist, Sums, Where
from lsprof.profiling.model import NO_TAG, NOT_STORED, Candidates

_STANDARD_ERRORS = 1.5
# With no count behind it, a smaller coefficient than this is taken for noise.
_LEAST_COEFFICIENT = 0.01


def seen_tag_behind(batch: Shortlist, shares: Shares) -> np.ndarray:
    """For each candidate, the seen tag that most surely raises it, here or anywhere; NO_TAG if none does."""
    excess = _sure_excess(batch.overall, batch.by_list(shares.full_popularity))
    if batch.local is not None:
        usual_here = batch.of_everyone(batch.local).share("full", shares.full_popularity, 1)
        excess = np.maximum(excess, _sure_excess(batch.local, batch.by_list(usual_here)))
    # A tag can go with the candidate only through other seen tags. The regression allows for those, and
    # also speaks for the seen tags whose carriers were not consulted.
    seen, is_tag = batch.queries.seen, batch.lists.cells >= 0
    owner, cells = np.repeat(np.arange(len(batch.lengths)), batch.lengths), batch.lists.cells[is_tag]
    coefficients = batch.evidence.regressions["heavy"].coefficients(seen.indices, batch.columns[owner])
    strength, bound = coefficients - _LEAST_COEFFICIENT, coefficients[cells]
    strength[cells] = np.where(bound == 0, excess[is_tag], np.minimum(excess[is_tag], bound))

    because, has_tags = np.full(batch.columns.shape, NO_TAG), batch.lengths > 0
    if seen.nnz:
        starts = seen.indptr[:-1][has_tags]
        greatest = np.maximum.reduceat(strength, starts).repeat(batch.lengths[has_tags], axis=0)
        is_best = (strength > 0) & (strength == greatest)
        because[has_tags] = np.maximum.reduceat(np.where(is_best, seen.indices[:, None], NO_TAG), starts)
    return because


def _sure_excess(sums: Sums, usual: np.ndarray) -> np.ndarray:
    """How much commoner a candidate is among a seen tag's carriers, less what chance could give."""
    share = sums.share("full", usual, 2)
    return share - usual - _STANDARD_ERRORS * np.sqrt(usual * np.abs(1 - usual) / (sums.total("full") + 2))


def count_support(
    evidence: Evidence, where: Where | None, rows: np.ndarray, because: np.ndarray, columns: np.ndarray
) -> dict[str, np.ndarray]:
    """Of all the other users with the tag `because`, or with any if that is NO_TAG: how many have the column.

    `because` and `columns` have a row for each query, and `rows` is each query's own user.
    """
    shape, tags = columns.shape, len(evidence.users_per_tag)
    query = np.arange(shape[0]).repeat(shape[1])
    seen, columns = because.ravel(), np.maximum(columns, 0).ravel()
    owns = np.column_stack([evidence.own_profiles(rows).toarray(), rows != NOT_STORED])
    own = np.column_stack([owns[query, seen] & owns[query, columns], owns[query, seen]])

    carriers = np.append(evidence.users_per_tag, len(evidence.rows))
    # With no seen tag, a column is counted against itself.
    first = np.where(seen == NO_TAG, columns, seen)
    is_rarer = carriers[first] < carriers[columns]
    pairs, places = distinct_rows(np.where(is_rarer, first, columns), np.where(is_rarer, columns, first))
    overall = np.column_stack([count_anywhere(evidence.index, pairs)[places], carriers[seen]]) - own

    local = overall
    if where is not None:
        (zones, zone_of), users = where, evidence.user_of_row[rows]
        lists = np.where(seen == NO_TAG, tags + ALL_USERS, seen)
        requests, places = distinct_rows(zone_of[query], lists, columns)
        if len(zones.distances):
            distances = zones.distances[users]
        else:
            distances = ((evidence.index.points[users] - zones.centres[zone_of]) ** 2).sum(axis=1)
        is_in_band = (distances <= zones.band)[query, None]
        local = (
            count_in_band(evidence.index, zones, requests, room_to_search(evidence.index))[places]
            - own * is_in_band
        )
    names = ("support", "out_of", "local_support", "local_out_of")
    return {name: counts.reshape(shape) for name, counts in zip(names, (*overall.T, *local.T), strict=True)}


def with_counts(
    evidence: Evidence, where: Where | None, rows: np.ndarray, best: Candidates
) -> dict[str, np.ndarray]:
    """Every reason for the tags that were chosen, in the order of the result's columns."""
    cheap = dict(best.reasons)
    because = cheap.pop("because")
    counts = count_support(evidence, where, rows, because, best.columns)
    is_local = counts["local_support"] > 0
    is_broader = evidence.users_per_tag[best.columns] > evidence.users_per_tag[because]
    without_tag = np.where(is_local, "common here", "common elsewhere")
    relation = np.where(because == NO_TAG, without_tag, np.where(is_broader, "broader", "narrower"))
    source = np.where(is_local, "here", "elsewhere")
    return {"because": because, "relation": relation, **counts, **cheap, "evidence": source}
