"""Floors under the default model's accuracy on real people."""

from lsprof.evaluation.metrics import over_places
from lsprof.evaluation.protocol import Protocol
from lsprof.evaluation.running import Study, fit_and_score
from lsprof.profiling.boosted import BoostedModel


def test_precision_with_a_quarter_seen_stays_well_above_the_usual_recommenders(wikidata):
    # The usual recommenders reach 0.52 at most, and one fold's standard error is about 0.012.
    study = Study.plan(wikidata, Protocol(more_than=6), 50)
    assert over_places(fit_and_score(study, (0, BoostedModel()))["P@5"]).mean > 0.54
