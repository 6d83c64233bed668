import math

import numpy as np
import pytest
from corpora import CITIES, load_all, random_labels
from oracle import Oracle

import lsprof
from lsprof.profiling.paper import grades
from lsprof.profiling.proposals import FEATURES, propose


def literal_features(oracle, parents, seen):
    def kin(tag):
        siblings = [t for t in parents if parents[t] == parents[tag] and parents[tag] and t != tag]
        return [parents[tag]], siblings, [t for t in parents if parents[t] == tag]

    def f(tag):
        return math.log1p(oracle.frequency(tag, oracle.weights))

    def fu(tag):
        return math.log1p(oracle.carriers(oracle.weights, tag))

    features = {}
    for tag in set(parents) - set(seen):
        if proposers := [s for s in seen if any(tag in group for group in kin(s))]:
            sims = {s: oracle.similarity(s, tag) for s in seen}
            seed = max(proposers, key=sims.get)
            features[tag] = [
                *(f(seed), f(tag), fu(seed), fu(tag), sims[seed], max(sims.values())),
                max(sims[s] * math.log1p(count) for s, count in seen.items()),
                *(sum(sims[s] * weight(s) for s in seen) for weight in (lambda s: 1, f, fu)),
                *(sum(tag in kin(s)[relation] for s in seen) for relation in range(3)),
            ]
    return features


@pytest.mark.parametrize("seed", range(4))
def test_candidates_and_features_equal_the_literal_table(seed):
    labels = random_labels(seed, users=70, tags=16, density=0.15)
    oracle, locale = (
        Oracle(labels, CITIES[0], "mconf", shrink=0),
        lsprof.Locale(load_all(labels), CITIES[0], shrink=0),
    )
    seen, tags = dict(zip(oracle.tags[seed::5], (3, 1, 2, 1), strict=False)), locale.corpus.tags
    columns = np.array([tags.column(tag) for tag in seen])
    found = propose(
        locale, locale.folksonomy(builder="ms"), locale.similarity_row, columns, np.array([*seen.values()])
    )
    expected = literal_features(oracle, oracle.parents("ms"), seen)
    assert [tags[column] for column in found.columns] == sorted(expected) != []
    assert found.features.shape[1] == len(FEATURES) == 13
    assert found.features == pytest.approx(np.array([expected[tag] for tag in sorted(expected)]))


def test_grades_split_at_the_hidden_profile_s_median():
    assert grades(np.arange(5), np.array([0, 1, 2, 9, 0])).tolist() == [1, 2, 2, 3, 1]


def test_the_profiler_takes_the_model_s_own_options_and_saves_them(tmp_path):
    corpus = load_all(random_labels(0, users=150))
    profiler = lsprof.Profiler("paper", builder="ms", measure="cosine").fit(corpus)
    profiler.save(tmp_path / "ranker")
    model = lsprof.Profiler.load(tmp_path / "ranker", corpus).fitted
    assert (model.builder, model.measure) == ("ms", "cosine")
    with pytest.raises(lsprof.InputError, match="builder= does not apply to the boosted model"):
        lsprof.Profiler(builder="ms")
    with pytest.raises(lsprof.InputError, match="Unknown builder"):
        lsprof.Profiler("paper", builder="oak")
