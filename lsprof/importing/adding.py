"""Adding rows to a corpus. Only they and the labels held back earlier pass through the import's steps."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lsprof.corpus.corpus import Corpus
from lsprof.corpus.report import Report
from lsprof.corpus.vocabulary import Vocabulary
from lsprof.importing import added_report, restaging, state
from lsprof.importing.accounts import nothing_left, warn_of_losses
from lsprof.importing.combining import Growth
from lsprof.importing.files import source_name
from lsprof.importing.limiting import limit_tags, may_rise
from lsprof.importing.options import Allowance, Options, checked
from lsprof.importing.people import report_positions
from lsprof.importing.workspace import workspace


def add_source(corpus: Corpus, source: Path | pd.DataFrame, options: Options, allowance: Allowance) -> Corpus:
    earlier = corpus.import_state or state.implied_state(corpus)
    report = corpus.report or Report()
    limits = checked({name: report.options.get(name) for name in ("min_users", "min_labelers")})
    with workspace(source_name(source), allowance) as work:
        state.open_state(work, earlier)
        layout = restaging.stage_added(work, source, corpus, options)
        report_positions(work)

        work.begin(0.6, "Cleaning tags")
        names, terms = restaging.clean_all_tags(work, corpus)
        has_labelers = "labeler_spots" in earlier.tables
        restaging.join_held_labels(work, layout.roles, corpus, has_labelers)
        # While its limits may rise, a corpus has no settled tags, and all its labels are held.
        settled = corpus if earlier.options["is_final"] else corpus.select(np.empty(0, int))
        growth = Growth(work, settled, terms, len(names))
        counts_labelers = bool(layout.roles.labeler) or "min_labelers" in report.limits
        kept, dropped = limit_tags(work, names, limits, counts_labelers, growth.settled_users())
        added_report.account_for_added_rows(work, layout, kept)
        if not len(kept):
            raise nothing_left(work, source_name(source), layout.roles)

        work.begin(0.8, "Counting")
        users, counts = growth.users_and_counts(kept)
        labelers = growth.labelers() if has_labelers else None
        tags = Vocabulary([names[term] for term in kept], corpus.tags.cleaning, dropped)
        added_report.account_for_users(work, users)
        warn_of_losses(work.report, layout.roles)
        if layout.roles.locates_labelers and not has_labelers:
            work.report.warnings.append("The labelers' positions were left out, as the corpus has none.")
        if not corpus.import_state:
            tags = added_report.without_state(corpus, tags, work.report)
        elif earlier.options.get("lacks_rows"):
            added_report.warn_of_shortfall(corpus, work.report, ["the rows that it dropped then are gone"])

        is_final = earlier.options["is_final"] or not may_rise(work.report.limits, limits)
        state.list_terms(work, names, kept if is_final else kept[:0])
        return replace(
            corpus,
            users=users,
            tags=tags,
            counts=counts,
            labelers=labelers,
            simulated=corpus.simulated or work.is_simulated,
            report=added_report.combined(corpus, work.report, *work.row("SELECT count(*) FROM all_raw_tags")),
            import_state=state.next_state(work, earlier, is_final),
        )
