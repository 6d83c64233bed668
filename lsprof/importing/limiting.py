"""From raw tags to the vocabulary: cleaning, then the limits on users and labelers."""

import numpy as np
import pandas as pd
import pyarrow as pa

from lsprof.corpus.cleaning import Cleaning
from lsprof.corpus.merging import merge_labels
from lsprof.corpus.report import EXAMPLES
from lsprof.corpus.spelling import fold
from lsprof.errors import InputError
from lsprof.importing.options import MAX_TAGS, Options
from lsprof.importing.workspace import Workspace

FULL_SIZE = 2_000  # users, from which the paper's limits apply in full
PAPER_LIMITS = {"min_users": 10, "min_labelers": 5}
_MASK_BITS = 63


def clean_tags(work: Workspace, cleaning: Cleaning) -> list[str]:
    """The cleaned tags. Also makes `links` (those of each cell) and `totals` (those of each user)."""
    labels = dict(work.rows("SELECT tag, n FROM raw_tags"))
    cleaned = list(merge_labels(cleaning, labels, work.report).values())
    names = sorted({tag for tags in cleaned for tag in tags})
    ids = {name: at for at, name in enumerate(names)}
    terms = pa.array([[ids[tag] for tag in tags] for tags in cleaned], pa.list_(pa.int32()))
    work.db.register("cleaned", pa.table({"tag": pa.array(list(labels), pa.large_string()), "terms": terms}))
    work.store(
        "links", "SELECT cell, unnest(terms) AS term, n::FLOAT AS n FROM pieces JOIN cleaned USING (tag)"
    )
    work.run("""
        CREATE VIEW applied AS SELECT labels.user, term, labeler, labels.n::DOUBLE * links.n AS n
        FROM labels JOIN links USING (cell) WHERE row_fault IS NULL""")
    work.store("totals", "SELECT applied.user, term, sum(n)::FLOAT AS n FROM applied GROUP BY 1, 2")
    work.report.found |= {"raw_tags": len(labels), "tags": len(names)}
    return names


def _limits(work: Workspace, options: Options, has_labelers: bool) -> dict[str, int]:
    (users,) = work.row("SELECT count(DISTINCT totals.user) FROM totals")
    limits, shrunk = {}, []
    for option, full in list(PAPER_LIMITS.items())[: 1 + has_labelers]:
        given = options.get(option)
        limits[option] = (
            given if isinstance(given, int) else max(full * min(users, FULL_SIZE) // FULL_SIZE, 1)
        )
        if given is None and limits[option] < full:
            shrunk.append(f"--{option.replace('_', '-')} is {limits[option]}, not {full}")
    if shrunk:
        work.note(f"With fewer than {FULL_SIZE:,} users the vocabulary limits shrink: {'; '.join(shrunk)}.")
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
    work: Workspace, names: list[str], options: Options, has_labelers: bool
) -> tuple[np.ndarray, pd.DataFrame]:
    """The ids of the tags that stay, and the folded `tag` and the `reason` of each that does not."""
    limits = work.report.limits = _limits(work, options, has_labelers)
    least_users, least_labelers = limits["min_users"], limits.get("min_labelers", 1)
    users = _per_term(work, "SELECT term, count(*) AS n FROM totals GROUP BY 1", len(names))
    labelers = users
    if least_labelers > 1:
        labelers = _labelers_per_term(work, len(names), least_labelers, users >= least_users)
    rules = [
        ("", (users >= least_users) & (labelers >= least_labelers), None),
        ("only on rows that were dropped", users == 0, None),
        (f"fewer than {least_users:,} users (--min-users)", (users > 0) & (users < least_users), users),
        (
            f"fewer than {least_labelers:,} labelers (--min-labelers)",
            (users >= least_users) & (labelers < least_labelers),
            labelers,
        ),
    ]
    tags, reasons = [], []
    for rule, mask, counts in rules:
        ids = np.flatnonzero(mask)
        examples = [names[at] for at in ids[np.argsort(-users[ids], kind="stable")[:EXAMPLES]]]
        work.report.add("tags", "dropped" if rule else "kept", rule, len(ids), examples)
        if rule:
            tags += [fold(names[at]) for at in ids]
            reasons += [rule if counts is None else f"{rule}; it has {counts[at]:,}" for at in ids]
    kept = np.flatnonzero(rules[0][1])
    if len(kept) > MAX_TAGS:
        enough = np.sort(users[kept])[-MAX_TAGS - 1] + 1
        raise InputError(
            f"{len(kept):,} tags would stay, and the limit is {MAX_TAGS:,}. Pass --min-users {enough}."
        )
    return kept, pd.DataFrame({"tag": tags, "reason": reasons}, dtype="str")
