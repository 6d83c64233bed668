"""Staging added rows as a corpus's first rows were, and joining them to what its import held back."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.report import Report
from lsprof.errors import InputError, option
from lsprof.importing import state
from lsprof.importing.choosing import listing
from lsprof.importing.limiting import clean_labels, link_cells, total_applied
from lsprof.importing.options import Options, checked
from lsprof.importing.people import choose_positions
from lsprof.importing.repeating import open_as_before
from lsprof.importing.roles import Roles, find_roles
from lsprof.importing.staging import Layout, choose_labelers, stage
from lsprof.importing.workspace import Workspace


def stage_added(work: Workspace, source: Path | pd.DataFrame, corpus: Corpus, given: Options) -> Layout:
    """`stage` a source, with the corpus's reading options and guesses wherever they fit it."""
    report = corpus.report or Report()
    ids, columns = work.decided.get("ids"), work.decided["columns"]
    work.first_row = report.found.get("rows", 0)
    tables, fitting = open_as_before(work, source, report.options, given)
    # A column that only the added rows seem to have would leave every earlier user blank.
    unused = {f"{role}_column": "none" for role in ("keep", "group") if not columns.get(role)}
    options = checked(unused) | fitting | given
    layout = Layout(tables[0], tables[-1], find_roles(work, tables, options))
    work.begin(0.15, "Placing users")
    stage(work, layout, options, corpus.tags)
    if work.is_numbered and ids != "rows":  # a row's number could be the id of somebody else
        raise InputError(
            f"The corpus's users have ids, and none were found in {layout.users.name}: "
            f"name them with {option('user_column')}. {listing(layout.users)}"
        )
    work.decided["columns"] |= {role: names for role, names in columns.items() if names}
    return layout


def clean_all_tags(work: Workspace, corpus: Corpus) -> tuple[list[str], np.ndarray]:
    """All cleaned tags, and the term that each of the corpus's now is. Also makes `links` and `renamed`."""
    cleaning = corpus.tags.cleaning
    work.store(
        "all_raw_tags",
        "SELECT tag, sum(n)::BIGINT AS n FROM (FROM earlier_raw_tags UNION ALL FROM raw_tags) GROUP BY 1",
    )
    old = {*corpus.tags, *work.column("SELECT DISTINCT tag FROM earlier_held WHERE tag IS NOT NULL")}
    if cleaning.text == "tags":
        # A new spelling may rename or join old tags, so all are cleaned together.
        uses = dict.fromkeys(old, 0) | dict(work.rows("FROM all_raw_tags"))
        cleaned = clean_labels(work, cleaning, uses)
        now = {tag: next(iter(cleaned[tag]), tag) for tag in old}
    else:
        # Each list name is cleaned alone. Those met before are in the report already.
        unreported = "SELECT tag, if(tag IN (SELECT tag FROM earlier_raw_tags), 0, n) FROM raw_tags"
        cleaned = clean_labels(work, cleaning, dict(work.rows(unreported)))
        now = {tag: tag for tag in old.union(corpus.tags.dropped["tag"] if corpus.import_state else ())}
    names = link_cells(work, cleaned, now.values())
    terms = {name: term for term, name in enumerate(names)}
    renamed = {tag: terms[name] for tag, name in now.items()}
    table = {
        "tag": pa.array(list(renamed), pa.large_string()),
        "term": pa.array(renamed.values(), pa.int32()),
    }
    work.db.register("renamed", pa.table(table))
    return names, np.array([renamed[tag] for tag in corpus.tags], int)


def join_held_labels(work: Workspace, roles: Roles, corpus: Corpus, has_labelers: bool) -> None:
    """Make `people`, `labelers`, `applied` and `totals` anew, from the added and the held labels.

    `people` then holds every user but those of the corpus whom nothing here concerns.
    """
    work.store(
        "all_labels",
        f"""{state.staged_labels(roles)}
            UNION ALL SELECT key, term, labeler, n FROM earlier_held LEFT JOIN renamed USING (tag)""",
    )
    work.run("ALTER VIEW sites RENAME TO added_sites")
    work.store("added_people", "SELECT id, key FROM people")
    concerned = "key IN (SELECT key FROM all_labels UNION SELECT key FROM added_sites)"
    if corpus.report and corpus.report.dropped["users"]:
        work.db.register("corpus_users", pa.table({"key": corpus.users["user"]}))
        concerned += " OR key NOT IN (FROM corpus_users)"
    work.store("all_sites", f"FROM added_sites UNION ALL BY NAME FROM earlier_sites WHERE {concerned}")
    work.run("DROP VIEW people; CREATE OR REPLACE VIEW sites AS FROM all_sites")
    choose_positions(work)
    if has_labelers:
        added = "UNION ALL BY NAME FROM labeler_spots" if roles.locates_labelers else ""
        work.store("all_spots", f"FROM earlier_labeler_spots {added}")
        work.run("""
            DROP VIEW IF EXISTS labelers;
            CREATE OR REPLACE VIEW labeler_spots AS
            SELECT key, sum(n)::BIGINT AS n, lat, lon FROM all_spots GROUP BY ALL""")
        choose_labelers(work)
    state.place_labels(work, "FROM all_labels", has_labelers)
    work.run("""
        CREATE VIEW applied AS FROM placed_labels
        WHERE placed_labels.user IS NOT NULL AND term IS NOT NULL""")
    total_applied(work)
