"""The default model's evidence against a literal reading of its definitions."""

import math
from dataclasses import replace

import numpy as np
import pytest
from corpora import CITIES, load_all, random_labels
from profiles import profiles
from scipy.sparse import csr_array

from lsprof import Queries, Settings
from lsprof.profiling.boosted import BoostedModel, features, lengths, network
from lsprof.profiling.boosted.model import GLOBAL_FEATURES, LOCAL_FEATURES
from lsprof.profiling.boosted.neighbours import choose_lists, circles
from lsprof.profiling.boosted.regression import VARIANTS
from lsprof.profiling.boosted.votes import PAIR_SUMS, VOTE_SUMS

CORPUS = load_all(random_labels(1, users=90, tags=14, density=0.3))
SEEN, OWN = {"t1": 3, "t4": 1, "t6": 2}, "u5"


def untrained(corpus, settings=None):
    return BoostedModel(settings or Settings()).restore(
        corpus, {"users by length": np.bincount(corpus.tags_per_user)}
    )


def describe(model, place):
    seen = csr_array([[float(SEEN.get(tag, 0)) for tag in CORPUS.tags]])
    queries = Queries(seen, np.array([CORPUS.row(OWN)]), np.array([0.5]))
    return model.describe(model._where(place, queries), queries, len(CORPUS.tags) - len(SEEN))


def literal_votes(tags, weight, rarity, expected):
    shared, missed = len(tags & set(SEEN)), sum(rarity[tag] for tag in SEEN if tag not in tags)
    fullness, excess = min(len(tags) / expected, 1) ** 2, max(len(tags) / (expected + 2), 1)
    likeness = 1 - missed / sum(rarity.values())
    votes = {
        "mild": likeness**2 / math.sqrt(len(tags)),
        "broad": fullness * likeness**4 / excess,
        "sharp": fullness * math.exp(-0.8 * missed) / excess**2,
        "superset": fullness * (shared == len(SEEN)),
        "twin": likeness**4 / len(tags ^ set(SEEN)) ** 4 if tags - set(SEEN) else 0,
    }
    reaching = {f"regional {name}": math.sqrt(weight) * vote for name, vote in votes.items()}
    return {name: weight * vote for name, vote in votes.items()} | reaching if shared else {}


@pytest.mark.parametrize("at", [CITIES[0], "Texas"])
@pytest.mark.parametrize("settings", [Settings(), Settings(20, 0.5, "exponential")])
def test_sums_and_features_equal_their_literal_definitions(at, settings):
    model, place = untrained(CORPUS, settings), CORPUS.find_place(at)
    batch, shares, found = describe(model, place)
    names = features.global_features(batch, shares)
    names |= features.local_features(batch, batch.local, shares, names, settings.shrink)
    assert found.shape[1] == len(names) == GLOBAL_FEATURES + LOCAL_FEATURES
    found = dict(zip(names, found[0], strict=True))

    others = {user: set(tags) for user, tags in profiles(CORPUS).items() if user != OWN}
    zone = dict(zip(CORPUS.users["user"], place.weights(CORPUS.positions, settings), strict=True))
    fullness = {user: min(len(tags) / model.evidence.full_length, 1) ** 2 for user, tags in others.items()}
    rarity = {
        s: math.log((len(others) + 2) / (sum(s in t for t in others.values()) + 1)) + 0.02 for s in SEEN
    }
    expected_length = len(SEEN) + max(batch.hidden[0], 1)
    emphasis = {tag: math.log1p(n) / sum(map(math.log1p, SEEN.values())) for tag, n in SEEN.items()}

    def share(weight, tag, prior, strength, given=None):
        users = [user for user, tags in others.items() if given is None or given in tags]
        carriers = sum(weight(user) for user in users if tag in others[user])
        return (carriers + strength * prior) / (sum(map(weight, users)) + strength)

    def vote(name, local):
        return lambda user: literal_votes(
            others[user], zone[user] if local else 1, rarity, expected_length
        ).get(name, 0)

    def mean(values):
        return sum(emphasis[seen] * values[seen] for seen in SEEN)

    def logit(value):
        return math.log((value + 1e-5) / (1.01 - value))

    assert sorted(CORPUS.tags.named(batch.columns[0])) == sorted(set(CORPUS.tags) - set(SEEN))
    for position, tag in enumerate(CORPUS.tags.named(batch.columns[0])):
        common = share(lambda _: 1, tag, 0.3, 1)
        full = share(fullness.get, tag, common, 2)
        follows = {s: share(lambda _: 1, tag, common, 1, s) for s in SEEN}
        full_follows = {s: share(fullness.get, tag, min(follows[s] * full / common, 1), 2, s) for s in SEEN}
        local_follows = {s: share(zone.get, tag, follows[s], 5, s) for s in SEEN}
        regional = share(lambda user: math.sqrt(zone[user]) * fullness[user], tag, full, 5)
        expected = {
            "popularity": logit(common),
            "full popularity": logit(full),
            "mean follows": logit(mean(follows)),
            "most full follows": logit(max(full_follows.values())),
            "mean lift": mean({s: logit(full_follows[s]) - logit(full) for s in SEEN}),
            "local popularity": logit(share(zone.get, tag, common, 10)) - logit(common),
            "regional popularity": logit(regional) - logit(full),
            "local full popularity": logit(share(lambda u: zone[u] * fullness[u], tag, regional, 10))
            - logit(full),
            "local mean follows": logit(mean(local_follows)) - logit(mean(follows)),
        }
        for name in VOTE_SUMS:
            kind = name.removeprefix("regional ")
            prior = features.VOTE_PRIORS[kind]
            overall = share(vote(kind, False), tag, mean(full_follows), prior)
            expected[f"{kind} vote"] = logit(overall)
            expected[f"local {name} vote"] = logit(share(vote(name, True), tag, overall, 4 * prior)) - logit(
                overall
            )
        assert {name: found[name][position] for name in expected} == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("name", VARIANTS)
def test_a_regression_equals_one_fitted_without_the_user(name):
    model, variant = untrained(CORPUS), VARIANTS[name]
    batch, others = describe(model, None).batch, np.arange(len(CORPUS.users)) != CORPUS.row(OWN)
    fit = model.evidence.regressions[name].fit_of(
        batch.queries.seen, batch.queries.rows, batch.own, batch.columns
    )
    carried = np.column_stack([CORPUS.counts.toarray() > 0, np.ones(len(others))])[others]
    weights, query = (
        model.evidence.fullness[others] ** variant.power,
        np.append(batch.queries.seen.toarray() > 0, 1),
    )
    penalties = np.append(np.full(len(CORPUS.tags), variant.penalty + variant.penalty_per_user * 128), 1)
    for position, column in enumerate(batch.columns[0]):
        inputs = np.delete(carried, column, axis=1)
        normal = inputs.T * weights @ inputs + np.diag(np.delete(penalties, column))
        expected = np.delete(query, column) @ np.linalg.solve(normal, inputs.T * weights @ carried[:, column])
        assert fit.slopes[0, position] + fit.intercept[0, position] == pytest.approx(expected, abs=1e-5)


def test_a_sample_of_many_carriers_is_bounded_nearest_first_and_stands_for_them_all(demo):
    evidence, settings, place = untrained(demo).evidence, Settings(), demo.find_place("New York")
    tags = np.argsort(-demo.users_per_tag)[:20]
    lists = choose_lists(np.arange(21), tags, demo.users_per_tag[tags], len(demo.tags), len(demo.users))
    lists = lists._replace(sizes=np.full(40, 60))
    sampled, numbers = evidence.sampler.near(lists, *circles(place, settings, 20), settings)
    members, ratios = place.members(demo.positions, settings), []
    for tag, number in zip(tags, numbers[::2], strict=True):
        part = slice(*sampled.starts[number : number + 2])
        rows, local_carriers = (
            evidence.rows[sampled.users[part]],
            members @ (demo.counts[:, [tag]] > 0).astype(int),
        )
        assert len(rows) <= 90
        assert demo.counts[rows][:, [tag]].nnz == len(rows)
        assert members[rows].all() or local_carriers <= 60
        ratios.append(sampled.weights[part, PAIR_SUMS.index("any")][members[rows]].sum() / local_carriers)
    assert np.mean(ratios) == pytest.approx(1, abs=0.12)


@pytest.mark.parametrize("known", [0.25, 0.9, np.nan])
def test_the_expected_number_of_hidden_tags_equals_a_simulation(known):
    random = np.random.default_rng(0)
    whole = random.geometric(0.2, 200_000)
    shares = random.uniform(lengths.LEAST_SHARE, lengths.MOST_SHARE, len(whole)) if np.isnan(known) else known
    seen = lengths.draw_seen(whole, shares, random)
    hidden, _ = lengths.expected_hidden(np.bincount(whole), np.array([1, 2, 4]), np.full(3, known))
    assert hidden == pytest.approx([(whole - seen)[seen == n].mean() for n in (1, 2, 4)], rel=0.04)


def test_the_second_stage_learns_what_only_its_own_features_tell():
    random = np.random.default_rng(0)
    rows = random.normal(3, 2, (20_000, 3)).astype(np.float32)
    odds = np.abs(rows[:, 0] - 3) - 2 + (rows[:, 2] - 3)
    hits = random.random(len(rows)) < 1 / (1 + np.exp(-odds))
    learned = network.train_stages(network.Rows(rows, hits, np.ones(len(rows))), 2, 0.05, 0)
    first, both = network.staged_log_odds(learned, rows.T[None])[:, 0]
    assert np.abs(both - odds).mean() < 0.25 < 1 < np.abs(first - odds).mean()


def test_with_alpha_0_a_place_changes_no_score():
    model = untrained(CORPUS, replace(Settings(), alpha=0))
    np.testing.assert_array_equal(
        describe(model, CORPUS.find_place(CITIES[0])).features, describe(model, None).features
    )
