"""Small corpora made for tests."""

import numpy as np
import pandas as pd

import lsprof

CITIES = [(29.76, -95.37), (37.77, -122.42), (30.27, -97.74), (51.5, -0.12)]


def random_labels(seed, users=40, tags=12, density=0.25, most_count=4):
    """Labels around four cities, some users in the band and some beyond it."""
    random = np.random.default_rng(seed)
    popularity = density * 2 * random.random(tags)
    rows = []
    for user in range(users):
        lat, lon = CITIES[random.integers(len(CITIES))] + random.normal(0, 0.6, 2)
        for tag in np.flatnonzero(random.random(tags) < popularity):
            rows.append((f"u{user}", f"t{tag}", lat, lon, int(random.integers(1, most_count + 1))))
    return pd.DataFrame(rows, columns=["user", "tag", "lat", "lon", "count"])


def load_all(labels):
    return lsprof.load(labels, min_users=1)


def from_profiles(profiles, at=CITIES[0]):
    """A corpus from {user: {tag: count}}, everyone in one spot."""
    rows = [(user, tag, count, *at) for user, tags in profiles.items() for tag, count in tags.items()]
    return load_all(pd.DataFrame(rows, columns=["user", "tag", "count", "lat", "lon"]))


def two_clubs(seed=0, users=400, local=False):
    """Everyone has most tags of one club, a0-a11 or b0-b11. If `local`, cities add x or y tags."""
    random = np.random.default_rng(seed)
    rows = []
    for user in range(users):
        city, club = user % 2, "ab"[random.integers(2)]
        tags = [f"{club}{n}" for n in range(12) if random.random() < 0.9]
        if local:
            tags = tags[:4] + [f"{'xy'[city]}{n}" for n in range(10) if random.random() < 0.9]
        rows += [(f"u{user:03}", tag, *CITIES[city]) for tag in tags]
    return load_all(pd.DataFrame(rows, columns=["user", "tag", "lat", "lon"]))
