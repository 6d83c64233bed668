"""Simulated profiles: a user has a few interests, and is labelled with each and with what lies above it."""

import numpy as np
from scipy.sparse import csr_array

from lsprof.simulation.geography import draw_from_rows
from lsprof.simulation.world import World

FOCUS = 0.45  # the chance that a further interest comes from the same field as the first
MEANING_STRENGTH = 0.95  # the chance that a tag's local meaning is the one intended
PARENT_CHANCE = 0.85  # of being labelled with an interest's parent
ANCESTOR_CHANCE = 0.6  # and with each topic above that
PILOT_USERS = 4000


def interest_counts(users: int, mean: float, spread: float) -> np.ndarray:
    """Evenly spaced quantiles of a log-normal, so that the heavy tail weighs the same in every draw."""
    from scipy.special import ndtri

    sizes = np.exp(spread * ndtri((np.arange(users) + 0.5) / users))
    return 1 + np.diff(np.round(np.cumsum(sizes * (mean - 1) / sizes.mean())), prepend=0).astype(np.int64)


def _draw_interests(
    world: World, customs: np.ndarray, interests: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Every interest's user and topic; each user's first is the main one."""
    user = np.repeat(np.arange(len(customs)), interests)
    main = draw_from_rows(world.popularity, customs, rng.random(len(customs)))
    field = np.where(world.parents[-1, main] >= 0, world.parents[-1, main], main)
    # A local meaning brings its own field: Houston's followers of rockets follow other teams, not planets.
    meant = world.parents[customs, main]
    field = np.where(meant >= 0, meant, field)
    before = np.pad(np.cumsum(world.popularity, axis=1), ((0, 0), (1, 0)))
    low, high = before[customs, field][user], before[customs, world.ends[field]][user]
    quantiles = rng.random(len(user))
    focused = rng.random(len(user)) < FOCUS
    quantiles = np.where(focused, low + quantiles * (high - low), quantiles)
    topic = draw_from_rows(world.popularity, customs[user], quantiles)
    left_its_field = world.parents[customs[user], topic] != world.parents[-1, topic]
    topic = np.where(focused & left_its_field, field[user], topic)
    topic[np.cumsum(interests) - interests] = main
    return user, topic


def draw_profiles(
    world: World, customs: np.ndarray, interests: np.ndarray, rng: np.random.Generator
) -> tuple[csr_array, np.ndarray]:
    """How many of each user's interests led to each topic, and each user's main interest."""
    user, topic = _draw_interests(world, customs, interests, rng)
    main = topic[np.cumsum(interests) - interests]
    users, topics = [user], [topic]
    while len(user):
        local = rng.random(len(user)) < MEANING_STRENGTH
        topic = world.parents[np.where(local, customs[user], -1), topic]
        user, topic = user[topic >= 0], topic[topic >= 0]
        applied = rng.random(len(user)) < (PARENT_CHANCE if len(users) == 1 else ANCESTOR_CHANCE)
        users.append(user[applied])
        topics.append(topic[applied])
    cells = np.concatenate(users).astype(np.int32), np.concatenate(topics).astype(np.int32)
    return csr_array((np.ones(len(cells[0]), np.int32), cells), (len(customs), len(world.names))), main


def interests_for(world: World, tags_per_user: float, spread: float) -> float:
    """The mean number of interests that gives profiles of this mean length, found on a small pilot."""
    mean = max(tags_per_user / 2.2, 1.0)
    customs = np.arange(PILOT_USERS) % len(world.popularity)
    for _ in range(3):
        interests = interest_counts(PILOT_USERS, mean, spread)
        hits, _ = draw_profiles(world, customs, interests, np.random.default_rng(0))
        mean = max(mean * tags_per_user * PILOT_USERS / hits.nnz, 1.0)
    return mean


def draw_counts(hits: csr_array, labels: int, rng: np.random.Generator) -> csr_array:
    """Counts that sum to `labels`: one a cell, and the rest mostly for famous users' main topics."""
    fame = np.repeat(rng.lognormal(0, 0.8, hits.shape[0]), np.diff(hits.indptr))
    pull = fame * hits.data
    repeats = rng.multinomial(labels - hits.nnz, pull / pull.sum())
    return csr_array(((1 + repeats).astype(np.float32), hits.indices, hits.indptr), hits.shape)
