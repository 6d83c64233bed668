"""From raw tags to the vocabulary: cleaning, then the limits on users and labelers."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from lsprof.corpus.cleaning import Cleaning
from lsprof.corpus.merging import merge_labels
from lsprof.corpus.report import EXAMPLES
from lsprof.corpus.spelling import fold
from lsprof.errors import InputError, option
from lsprof.importing.options import MAX_TAGS, Options
from lsprof.importing.workspace import Workspace

FULL_SIZE = 2_000  # users, from which the paper's limits apply in full
PAPER_LIMITS = {"min_users": 10, "min_labelers": 5}
SHRUNK = f"With fewer than {FULL_SIZE:,} users the vocabulary limits shrink"
_MASK_BITS = 63


def clean_tags(work: Workspace, cleaning: Cleaning) -> list[str]:
    """The cleaned tags. Also makes `links` (those of each cell) and `totals` (those of each user)."""
    uses = dict(work.rows("SELECT tag, n FROM raw_tags"))
    names = link_cells(work, clean_labels(work, cleaning, uses))
    work.run("""
        CREATE VIEW applied AS SELECT labels.user, term, labeler, labels.n::DOUBLE * links.n AS n
        FROM labels JOIN links USING (cell) WHERE row_fault IS NULL""")
    total_applied(work)
    work.report.found |= {"raw_tags": len(uses), "tags": len(names)}
    return names


def clean_labels(work: Workspace, cleaning: Cleaning, uses: Mapping[str, int]) -> dict[str, list[str]]:
    """`merge_labels`, as the step of an import that runs from 60% to 75%."""
    return merge_labels(
        cleaning, uses, work.report, lambda done: work.begin(0.6 + 0.15 * done, "Cleaning tags")
    )


def link_cells(work: Workspace, cleaned: Mapping[str, list[str]], more: Iterable[str] = ()) -> list[str]:
    """Make `links`, given the tags of each raw tag. A `term` is a position in the tags returned."""
    names = sorted({tag for tags in cleaned.values() for tag in tags}.union(more))
    ids = {name: at for at, name in enumerate(names)}
    terms = pa.array([[ids[tag] for tag in tags] for tags in cleaned.values()], pa.list_(pa.int32()))
    work.db.register("cleaned", pa.table({"tag": pa.array(list(cleaned), pa.large_string()), "terms": terms}))
    work.store(
        "links", "SELECT cell, unnest(terms) AS term, n::FLOAT AS n FROM pieces JOIN cleaned USING (tag)"
    )
    return names


def total_applied(work: Workspace) -> None:
    work.store("totals", "SELECT applied.user, term, sum(n)::FLOAT AS n FROM applied GROUP BY 1, 2")


def may_rise(limits: Mapping[str, int], options: Mapping[str, object]) -> bool:
    """Whether more users would raise a limit, and so could drop a tag that is kept now."""
    return any(name not in options and limit < PAPER_LIMITS[name] for name, limit in limits.items())


def _limits(work: Workspace, options: Options, has_labelers: bool, users: int) -> dict[str, int]:
    limits, shrunk = {}, []
    for name in PAPER_LIMITS if has_labelers else ["min_users"]:
        given, full = options.get(name), PAPER_LIMITS[name]
        if isinstance(given, int):
            limits[name] = given
            continue
        limits[name] = max(full * min(users, FULL_SIZE) // FULL_SIZE, 1)
        if limits[name] < full:
            shrunk.append(f"{option(name, limits[name])}, not {full}")
    if shrunk:
        work.note(f"{SHRUNK}: {'; '.join(shrunk)}.")
    return limits


def _per_term(work: Workspace, sql: str, size: int) -> np.ndarray:
    found = work.run(sql).fetchnumpy()
    counts = np.zeros(size, np.int64)
    counts[found["term"]] = found["n"]
    return counts


def _labelers_per_term(work: Workspace, size: int, needed: int, wanted: np.ndarray) -> np.ndarray:
    """Exact below `needed`. A label whose labeler is blank counts as coming from a labeler of its own."""
    blank = "count(*) - count(labeler)"
    # Distinct hashes are a cheap lower bound that settles all but the rare tags.
    mask = f"bit_or(1::BIGINT << (hash(labeler) % {_MASK_BITS})::BIGINT) FILTER (labeler IS NOT NULL)"
    counts = _per_term(
        work, f"SELECT term, coalesce(bit_count({mask}), 0) + {blank} AS n FROM applied GROUP BY 1", size
    )
    doubtful = np.flatnonzero(wanted & (counts < needed))
    if len(doubtful):
        work.db.register("doubtful", pa.table({"term": doubtful}))
        exact = f"""
            SELECT term, count(DISTINCT labeler) + {blank} AS n FROM applied JOIN doubtful USING (term)
            GROUP BY 1"""
        counts[doubtful] = _per_term(work, exact, size)[doubtful]
    return counts


def limit_tags(
    work: Workspace,
    names: list[str],
    options: Options,
    has_labelers: bool,
    earlier: tuple[int, np.ndarray] | None = None,
) -> tuple[np.ndarray, pd.DataFrame]:
    """The terms that stay, and the folded `tag` and the `reason` of each that does not.

    When rows are added, `earlier` counts the users that `totals` lacks: in all, and for each settled term.
    """
    other_users, settled_users = earlier or (0, np.zeros(len(names), np.int64))
    (own_users,) = work.row("SELECT count(DISTINCT totals.user) FROM totals")
    limits = work.report.limits = _limits(work, options, has_labelers, own_users + other_users)
    least_users, least_labelers = limits["min_users"], limits.get("min_labelers", 1)
    users = settled_users + _per_term(work, "SELECT term, count(*) AS n FROM totals GROUP BY 1", len(names))
    unsettled = settled_users == 0
    unused = users == 0
    few_users = unsettled & ~unused & (users < least_users)
    few_labelers = unsettled & (users >= least_users)
    labelers = users
    if least_labelers > 1:
        labelers = _labelers_per_term(work, len(names), least_labelers, few_labelers)
    few_labelers &= labelers < least_labelers

    def book(fate: str, rule: str, terms: np.ndarray) -> None:
        commonest = terms[np.argsort(-users[terms], kind="stable")[:EXAMPLES]]
        work.report.add("tags", fate, rule, len(terms), [names[term] for term in commonest])

    kept = np.flatnonzero(~(unused | few_users | few_labelers))
    book("kept", "", kept)
    tags, reasons = [], []
    for rule, mask, counts in (
        ("only on rows that were dropped", unused, None),
        (f"fewer than {least_users:,} users ({option('min_users')})", few_users, users),
        (f"fewer than {least_labelers:,} labelers ({option('min_labelers')})", few_labelers, labelers),
    ):
        terms = np.flatnonzero(mask)
        book("dropped", rule, terms)
        tags += [fold(names[term]) for term in terms]
        reasons += [rule if counts is None else f"{rule}; it has {counts[term]:,}" for term in terms]
    if len(kept) > MAX_TAGS:
        enough = int(np.sort(users[kept])[-MAX_TAGS - 1]) + 1
        raise InputError(
            f"{len(kept):,} tags would stay, and the limit is {MAX_TAGS:,}. "
            f"Pass {option('min_users', enough)}."
        )
    return kept, pd.DataFrame({"tag": tags, "reason": reasons}, dtype="str")
