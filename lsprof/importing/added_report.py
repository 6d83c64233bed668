"""The report of a corpus to which rows were added."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.report import EXAMPLES, Line, Report, counted, quoted
from lsprof.corpus.vocabulary import Vocabulary
from lsprof.importing.accounts import ALL_DROPPED, KINDS, account_for_rows
from lsprof.importing.limiting import SHRUNK
from lsprof.importing.staging import NO_POSITION, NO_TAG, ROW_FAULTS, Layout
from lsprof.importing.workspace import Workspace

_AS_READ = "Rows were added later. Each row is counted by what became of it when it was read."


def account_for_added_rows(work: Workspace, layout: Layout, kept: np.ndarray) -> None:
    """Book the added rows, of which those of known users need no position of their own."""
    work.db.register("kept_tags", pa.table({"term": kept}))
    work.store(
        "placed_rows",
        f"""SELECT cell, example, is_known AS placed, CASE
                WHEN is_known AND row_fault = {NO_POSITION} THEN NULL
                WHEN is_known AND stranger IS NOT NULL AND cell IS NULL THEN {NO_TAG}
                WHEN is_known AND stranger IS NOT NULL AND n IS NOT NULL THEN NULL
                ELSE row_fault END AS row_fault
            FROM (
                SELECT labels.*, coalesce(added_people.key, stranger) IN (
                    SELECT key FROM people WHERE fault IS NULL) AS is_known
                FROM labels LEFT JOIN added_people ON labels.user = id)""",
    )
    work.run(
        "CREATE OR REPLACE VIEW labels AS FROM placed_rows; CREATE OR REPLACE VIEW sites AS FROM added_sites"
    )
    account_for_rows(work, layout)
    work.report.columns = layout.roles.to_dict()


def account_for_users(work: Workspace, users: pd.DataFrame) -> None:
    """Book every user so far. `people` holds all who are not among the corpus's `users`."""
    work.report.add("users", "kept", "", len(users))
    work.db.register("final_users", pa.table({"key": users["user"]}))
    for rule, count, examples in work.rows(f"""
        SELECT coalesce(fault, if(key IN (SELECT key FROM all_labels), '{ALL_DROPPED}',
                '{ROW_FAULTS[NO_TAG - 1]}')) AS rule,
            count(*),
            min(DISTINCT if(fault IS NULL OR shown IS NULL, '{work.user_prefix}' || key, shown), {EXAMPLES})
        FROM people ANTI JOIN final_users USING (key) GROUP BY 1 ORDER BY 2 DESC, 1"""):
        work.report.add("users", "dropped", rule, count, examples)


def combined(corpus: Corpus, added: Report, raw_tags: int) -> Report:
    """The corpus's report with that of the added rows, in which users and tags were all counted anew."""
    old = corpus.report or Report()
    summed = ["rows", "positions"]
    if corpus.tags.cleaning.text == "lists":
        summed.append("raw tags")
    lines = [line for line in old.lines if line.kind in summed]
    if not corpus.import_state:  # those who were dropped are known only by their numbers
        lines += [line for line in old.lines if (line.kind, line.fate) == ("users", "dropped")]
    notes = [note for note in old.notes if not note.startswith(SHRUNK)]
    report = replace(
        old,
        lines=_summed(lines + added.lines),
        columns=old.columns or added.columns,
        notes=list(dict.fromkeys([*notes, *added.notes, _AS_READ])),
        limits=added.limits,
        warnings=added.warnings,
    )
    found = {name: old.found.get(name, 0) + count for name, count in added.found.items()}
    report.found = found | {
        "raw_tags": raw_tags,
        "tags": report.total("tags"),
        "users": report.total("users"),
    }
    return report


def _summed(lines: list[Line]) -> list[Line]:
    totals: dict[tuple[str, str, str], Line] = {}
    for line in lines:
        key = line.kind, line.fate, line.rule
        if first := totals.get(key):
            examples = list(dict.fromkeys(first.examples + line.examples))
            totals[key] = replace(first, count=first.count + line.count, examples=examples)
        else:
            totals[key] = line
    return sorted(totals.values(), key=lambda line: (KINDS.index(line.kind), line.fate != "kept"))


def without_state(corpus: Corpus, tags: Vocabulary, added: Report) -> Vocabulary:
    """Warn of each way in which a corpus that held nothing back now differs from one import of all rows.

    Returns `tags` with the earlier dropped tags among its dropped ones.
    """
    old, forgotten = corpus.report or Report(), corpus.tags.dropped
    met = set(map(tags.cleaning.key, [*tags, *tags.dropped["tag"]]))
    is_met = forgotten["tag"].map(tags.cleaning.key).isin(met)
    ways = []
    if again := forgotten["tag"][is_met].tolist():
        ways.append(
            f"the earlier labels of {counted(len(again), 'dropped tags')} ({quoted(again[:3])}) are gone"
        )
    if lost := old.dropped["users"]:
        ways.append(f"the earlier rows of {counted(lost, 'dropped users')} are gone")
    if corpus.labelers and "labeler" in added.columns:
        ways.append("its labelers have no ids, so those of the added rows count as others")
    if any(limit > old.limits.get(name, limit) for name, limit in added.limits.items()):
        ways.append("its tags all stay although the limits have risen")
    if ways:
        warn_of_shortfall(corpus, added, ways)
    dropped = pd.concat([tags.dropped, forgotten[~is_met]], ignore_index=True)
    return Vocabulary(tags.names, tags.cleaning, dropped)


def warn_of_shortfall(corpus: Corpus, added: Report, ways: list[str]) -> None:
    added.warnings.append(
        f"{corpus.title} was saved by an older lsprof, simulated or cut down, so the result may not be "
        f"what importing all rows at once would give: {'; '.join(ways)}. "
        "For that, import the sources again."
    )
