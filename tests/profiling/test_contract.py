"""What every model must do."""

import os
from functools import cache
from unittest.mock import patch

import numpy as np
import pytest
from corpora import CITIES, two_clubs
from scipy.sparse import csr_array

from lsprof import find_place
from lsprof.profiling.bpr import LocalBPR, LocationAwareBPR
from lsprof.profiling.model import NO_TAG, Queries
from lsprof.profiling.registry import MODELS, model_class

NAMED_MODELS = [*map(model_class, MODELS)]
ALL_MODELS = [*NAMED_MODELS, LocalBPR, LocationAwareBPR]
HOUSTON, SAN_FRANCISCO = find_place(CITIES[0]), find_place(CITIES[1])


@cache
def fitted(kind, local=False):
    with patch.dict(os.environ, LSPROF_THREADS="1"):
        return kind().fit(two_clubs(users=160, local=local))


def ask(model, place, *profiles, top=5):
    seen = csr_array([[float(tag in profile) for tag in model.corpus.tags] for profile in profiles])
    best = model.candidates(place, Queries.of_strangers(seen), top).best(top)
    return [[model.corpus.tags[column] for column in row if column != NO_TAG] for row in best.columns]


@pytest.mark.parametrize("kind", [kind for kind in ALL_MODELS if kind is not model_class("popularity")])
def test_a_club_member_gets_the_club_s_tags(kind):
    a, b = ask(fitted(kind), HOUSTON, ["a0", "a1", "a2"], ["b3", "b4", "b5"], top=3)
    assert [tag[0] for tag in a + b] == list("aaabbb")


@pytest.mark.parametrize("kind", ALL_MODELS)
def test_the_place_decides_between_local_tags(kind):
    texas, california = map(fitted(kind, local=True).corpus.find_place, ("Texas", "California"))
    for place, wrong in ((HOUSTON, "y"), (SAN_FRANCISCO, "x"), (texas, "y"), (california, "x")):
        (tags,) = ask(fitted(kind, local=True), place, ["a0", "a1", "a2", "a3"], top=3)
        assert tags
        assert wrong not in [tag[0] for tag in tags]


@pytest.mark.parametrize("kind", ALL_MODELS)
@pytest.mark.parametrize("place", [HOUSTON, None, find_place((-80, 0))])
def test_no_list_holds_a_seen_or_repeated_tag_or_depends_on_other_queries(kind, place):
    model = fitted(kind)
    profiles = [["a0"], [], ["a1", "b1"], list(model.corpus.tags)]
    lists = ask(model, place, *profiles, top=30)
    for profile, tags in zip(profiles, lists, strict=True):
        assert len(set(tags) - set(profile)) == len(tags)
    assert ask(model, place, profiles[2], top=30) == [lists[2]]


@pytest.mark.parametrize("kind", ALL_MODELS)
def test_training_is_the_same_on_any_number_of_threads(kind, monkeypatch):
    monkeypatch.setenv("LSPROF_THREADS", "3")
    again = kind().fit(fitted(kind).corpus)
    np.testing.assert_equal(again.learned, fitted(kind).learned)
    assert ask(again, HOUSTON, ["a0"]) == ask(fitted(kind), HOUSTON, ["a0"])


@pytest.mark.parametrize("kind", NAMED_MODELS)
def test_a_stored_user_s_own_labels_are_no_evidence(kind):
    model, row = fitted(kind), 8
    corpus, seen = model.corpus, model.corpus.counts[[row]]
    seen.data[3:] = 0
    seen.eliminate_zeros()
    # The user trades their hidden tags for the other club's, which must change nothing.
    counts = corpus.counts.tolil()
    counts[row] = seen.toarray() + 5 * (corpus.counts[[row]].toarray() == 0)
    changed = kind().restore(type(corpus)(corpus.users, corpus.tags, counts.tocsr()), model.learned)

    def scores(model, rows):
        found = model.candidates(HOUSTON, Queries(seen, np.array(rows), np.array([0.25])), 30)
        return dict(zip(found.columns[0], found.scores[0], strict=True))

    assert scores(changed, [row]) == pytest.approx(scores(model, [row]), abs=1e-5)
    assert scores(changed, [-1]) != pytest.approx(scores(model, [-1]), abs=1e-6)
