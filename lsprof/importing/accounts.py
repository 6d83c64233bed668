"""The fate of every row and user, for the report."""

from lsprof.corpus.report import EXAMPLES, Line, Report, quoted
from lsprof.errors import InputError, option
from lsprof.importing.people import report_positions
from lsprof.importing.roles import Roles
from lsprof.importing.staging import NO_POSITION, NO_TAG, ROW_FAULTS, Layout
from lsprof.importing.tag_columns import offer
from lsprof.importing.workspace import Workspace

ALL_DROPPED = "every tag was dropped"
_LOUD_SHARE = 0.2
KINDS = ("rows", "users", "positions", "raw tags", "tags")


def account(work: Workspace, layout: Layout) -> None:
    """Fill in the report, given `kept_tags` and `kept_users`."""
    account_for_rows(work, layout)
    _account_for_users(work)
    report_positions(work)
    if work.row("SELECT max(tags) FROM kept_users")[0] == 1:
        work.note(
            f"Every user has just one tag from {quoted(layout.roles.tag[:3])}, so no tags go together; "
            f"{option('tag_column')} adds other columns, and {option('split')} cuts cells."
        )
    warn_of_losses(work.report, layout.roles)
    work.report.columns = layout.roles.to_dict()
    work.report.lines.sort(key=lambda line: KINDS.index(line.kind))


def account_for_rows(work: Workspace, layout: Layout) -> None:
    report = work.report
    work.store("kept_cells", "SELECT DISTINCT cell FROM links SEMI JOIN kept_tags USING (term)")
    rows, kept, usable, *found = work.row("""
        SELECT count(*), count(kept_cells.cell) FILTER (row_fault IS NULL),
            count(*) FILTER (row_fault IS NULL), count(*) FILTER (placed),
            count(labels.cell), count(labels.cell) FILTER (placed)
        FROM labels LEFT JOIN kept_cells ON labels.cell = kept_cells.cell""")
    if layout.users is layout.labels:  # a row then has a position of its own, or not
        valid = "fault IS NULL" + (" AND NOT by_name" if layout.roles.has_coordinates else "")
        found = list(
            work.row(f"SELECT sum(n) FILTER ({valid}), sum(tagged), sum(tagged) FILTER ({valid}) FROM sites")
        )
    names = ("rows", "rows_with_position", "rows_with_tag", "rows_with_both")
    report.found = {
        name: count or 0 for name, count in zip(names, (rows, *found), strict=True)
    } | report.found
    report.add("rows", "kept", "", kept)
    for fault, count, examples in work.rows(f"""
        SELECT row_fault, sum(n), min(example, {EXAMPLES}) FROM (
            SELECT row_fault, example, count(*) AS n FROM labels WHERE row_fault IS NOT NULL GROUP BY 1, 2)
        GROUP BY 1 ORDER BY 1"""):
        report.add("rows", "dropped", ROW_FAULTS[fault - 1], count, examples)
    if usable > kept:
        examples = work.column(f"""
            SELECT cell FROM cells WHERE id NOT IN (FROM kept_cells)
                AND id IN (SELECT cell FROM labels WHERE row_fault IS NULL)
            ORDER BY n DESC, cell LIMIT {EXAMPLES}""")
        report.add(
            "rows", "dropped", ALL_DROPPED, usable - kept, [cell.replace("\x1f", " ") for cell in examples]
        )


def _account_for_users(work: Workspace) -> None:
    report = work.report
    report.found["users"], kept = work.row("SELECT count(*), (SELECT count(*) FROM kept_users) FROM people")
    report.add("users", "kept", "", kept)
    if kept < report.found["users"]:
        # A faulty position is shown by its own text, the commonest first; other users by their ids.
        for rule, count, examples in work.rows(f"""
            SELECT rule, sum(n), min_by(example, (-n, example), {EXAMPLES}) FROM (
                SELECT coalesce(fault, if(id IN (SELECT labels.user FROM labels WHERE row_fault IS NULL),
                        '{ALL_DROPPED}', '{ROW_FAULTS[NO_TAG - 1]}')) AS rule,
                    if(fault IS NULL OR shown IS NULL, '{work.user_prefix}' || key, shown) AS example,
                    count(*) AS n
                FROM people ANTI JOIN kept_users USING (id) GROUP BY 1, 2)
            GROUP BY 1 ORDER BY 2 DESC, 1"""):
            report.add("users", "dropped", rule, count, examples)
    (nameless,) = work.row("SELECT sum(n) FROM sites WHERE key IS NULL")
    if nameless and nameless != sum(line.count for line in report.lines if line.rule == ROW_FAULTS[1]):
        work.note(f"Skipped {nameless:,} rows that have no user id.")


def _largest_loss(report: Report, kind: str) -> Line | None:
    lines = [line for line in report.lines if line.kind == kind and line.fate == "dropped"]
    return max(lines, key=lambda line: line.count, default=None)


def _main_cause(report: Report, roles: Roles) -> str:
    """The rule that took the most rows, traced to its root, and what would mend it."""
    rows = _largest_loss(report, "rows")
    if not rows:
        return "its cells hold only empty lists."
    root, remedy = rows, ""
    if rows.rule == ROW_FAULTS[NO_POSITION - 1]:
        faults = [line for line in report.lines if line.kind == "users" and line.fate == "dropped"]
        faults = [line for line in faults if line.rule not in (ALL_DROPPED, ROW_FAULTS[NO_TAG - 1])]
        root = max(faults, key=lambda line: line.count, default=rows)
        used = quoted(list(filter(None, (roles.lat, roles.lon, roles.position, *roles.place))) or roles.keep)
        remedy = (
            f" Positions were read from {used}. To use other columns, name a town, state or country with "
            f"{option('place_column')}, or coordinates with {option('position_column')}, or with "
            f"{option('lat_column')} and {option('lon_column')}."
        )
    elif rows.rule == ROW_FAULTS[NO_TAG - 1]:
        remedy = f" Tags were read from {quoted(roles.tag[:3])}; {option('tag_column')} names others."
        remedy += offer(roles.other_tags)
    elif rows.rule == ALL_DROPPED:
        root = _largest_loss(report, "tags") or _largest_loss(report, "raw tags") or rows
    elif "user" in rows.rule:
        remedy = f" Ids were read from {roles.label_user!r}; {option('user_column')} names another column."
    elif "count" in rows.rule:
        remedy = f" Counts were read from {roles.count!r}; {option('count_column', 'none')} ignores them."
    rule = f"{rows.rule}: {root.rule}" if rows.rule == ALL_DROPPED and root is not rows else root.rule
    examples = f" (as with {quoted(root.examples[:2])})" if root.examples else ""
    return f"{rule}{examples}.{remedy}"


def warn_of_losses(report: Report, roles: Roles) -> None:
    """Add a warning if over a fifth of the rows were dropped. A rare tag's row counts only with its user."""

    def share(kind: str, for_rare_tags: bool) -> float:
        lines = [line for line in report.lines if (line.kind, line.fate) == (kind, "dropped")]
        count = sum(line.count for line in lines if (line.rule == ALL_DROPPED) == for_rare_tags)
        return count / max(report.total(kind), 1)

    lost, rows = report.total("rows", "dropped"), report.total("rows")
    if lost > _LOUD_SHARE * rows and share("rows", False) + share("users", True) > _LOUD_SHARE:
        cause = _main_cause(report, roles)
        report.warnings.append(
            f"{lost:,} of {rows:,} rows ({lost / rows:.0%}) were dropped. The main cause: {cause}"
        )


def nothing_left(work: Workspace, name: str, roles: Roles) -> InputError:
    """The error for a source of which no row stays."""
    return InputError(f"No row of {name} can be used: {_main_cause(work.report, roles)}")
