"""The fate of every row and user, for the report."""

from lsprof.corpus.report import EXAMPLES, quoted
from lsprof.errors import InputError, option
from lsprof.importing.people import report_positions
from lsprof.importing.staging import NO_TAG, ROW_FAULTS, Layout
from lsprof.importing.workspace import Workspace

_ALL_DROPPED = "every tag was dropped"
_KINDS = ("rows", "users", "positions", "raw tags", "tags")


def account(work: Workspace, layout: Layout) -> None:
    """Fill in the report, given `kept_tags` and `kept_users`."""
    _account_for_rows(work, layout)
    _account_for_users(work)
    report_positions(work)
    if work.row("SELECT max(tags) FROM kept_users")[0] == 1:
        work.note(
            f"Every user has just one tag from {quoted(layout.roles.tag)}, so no tags go together; "
            f"{option('tag_column')} adds other columns, and {option('split')} cuts cells."
        )
    work.report.columns = layout.roles.to_dict()
    work.report.lines.sort(key=lambda line: _KINDS.index(line.kind))


def _account_for_rows(work: Workspace, layout: Layout) -> None:
    report = work.report
    work.store("kept_cells", "SELECT DISTINCT cell FROM links SEMI JOIN kept_tags USING (term)")
    rows, kept, usable, *found = work.row("""
        SELECT count(*), count(kept_cells.cell) FILTER (row_fault IS NULL),
            count(*) FILTER (row_fault IS NULL), count(*) FILTER (placed),
            count(labels.cell), count(labels.cell) FILTER (placed)
        FROM labels LEFT JOIN kept_cells ON labels.cell = kept_cells.cell""")
    if layout.users is layout.labels:  # a row then has a position of its own, or not
        valid = "fault IS NULL" + (" AND NOT by_town" if layout.roles.has_coordinates else "")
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
            "rows", "dropped", _ALL_DROPPED, usable - kept, [cell.replace("\x1f", " ") for cell in examples]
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
                        '{_ALL_DROPPED}', '{ROW_FAULTS[NO_TAG - 1]}')) AS rule,
                    if(fault IS NULL OR shown IS NULL, '{work.user_prefix}' || key, shown) AS example,
                    count(*) AS n
                FROM people ANTI JOIN kept_users USING (id) GROUP BY 1, 2)
            GROUP BY 1 ORDER BY 2 DESC, 1"""):
            report.add("users", "dropped", rule, count, examples)
    (nameless,) = work.row("SELECT sum(n) FROM sites WHERE key IS NULL")
    if nameless and nameless != sum(line.count for line in report.lines if line.rule == ROW_FAULTS[1]):
        work.note(f"Skipped {nameless:,} rows that have no user id.")


def nothing_left(work: Workspace, name: str) -> InputError:
    """The error for a source of which no row stays: it names the rule that took the most."""

    def worst(kind: str) -> str:
        lines = [line for line in work.report.lines if line.kind == kind and line.fate == "dropped"]
        if not lines:
            return "its cells hold only empty lists"
        line = max(lines, key=lambda line: line.count)
        return line.rule + (f" (as with {quoted(line.examples[:2])})" if line.examples else "")

    cause = worst("rows")
    if cause.startswith(ROW_FAULTS[-1]):
        cause = worst("users")
    elif cause.startswith(_ALL_DROPPED):
        cause = f"{_ALL_DROPPED}: {worst('tags' if work.report.total('tags') else 'raw tags')}"
    return InputError(f"No row of {name} can be used: {cause}.")
