"""Floors under the default model on real people, whom it was not trained on."""

import numpy as np
import pytest

from lsprof import Profiler
from lsprof.evaluation.folds import Fold, Trial
from lsprof.evaluation.metrics import over_places
from lsprof.evaluation.protocol import Protocol
from lsprof.evaluation.running import score
from lsprof.profiling.examples import hide_tags


@pytest.fixture(scope="module")
def held_out(wikidata):
    """A fold of the paper's protocol, users of all lengths, and a profiler that has met neither."""
    fold = Protocol(more_than=6).make_folds(wikidata, wikidata.settings)[0]
    anyone = np.random.default_rng(0).permutation(len(wikidata.users))[:1000]
    training = Fold([*fold.trials, Trial(None, anyone, None, None)]).training_corpus(wikidata)
    return fold, anyone, Profiler().fit(training)


def test_precision_with_a_quarter_seen_stays_well_above_the_usual_recommenders(wikidata, held_out):
    # The usual recommenders reach 0.52 at most, and one fold's standard error is about 0.012.
    assert over_places(score(held_out[2].fitted, wikidata, held_out[0])["P@5"]).mean > 0.54


@pytest.mark.parametrize("known", [0.25, 0.5, 0.9, None])
def test_the_mean_score_is_within_three_points_of_the_share_right(wikidata, held_out, known):
    _, rows, profiler = held_out
    random = np.random.default_rng(0)
    split = hide_tags(wikidata.counts[rows], random, known or random.uniform(0.1, 0.95, len(rows)))
    found = score(profiler.fitted, wikidata, Fold([Trial(None, rows, split, known)]))
    assert np.stack(found["scores"]).mean() == pytest.approx(found["P@5"].mean(), abs=0.03)


def test_the_tag_given_as_the_reason_raises_the_score(wikidata, held_out):
    _, rows, profiler = held_out
    raised = []
    for row in rows[wikidata.tags_per_user[rows] > 2][:40]:
        tags = wikidata.profile(wikidata.users["user"][row])["tag"].tolist()
        best = profiler.predict(tags, "London", known=0.5).dropna().iloc[0]
        others = [tag for tag in tags if tag != best["because"]]
        without = profiler.predict(others, "London", 100, known=0.5).set_index("tag")["score"]
        raised.append(without.get(best["tag"], 0) < best["score"])
    assert np.mean(raised) >= 0.95
