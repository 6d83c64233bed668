"""The topics and cities that every simulation shares, whatever its seed."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from lsprof.errors import InputError

SIBLING_ZIPF = 0.8
OWN_SHARE = 0.25  # of a topic's popularity; its children share the rest
FACET_SHARE = 0.6  # of what a topic keeps, where it has facets
PLANTED_SHARE = 0.014  # of all interests, for the tags of a local meaning: enough to compare any two cities
LEAST_SHARE = 0.00018  # keeps every topic above the vocabulary limits
FAVOURITE_BOOST = 2.5


@dataclass(frozen=True, eq=False)
class World:
    """Topics in depth-first order, so that those beneath topic `t` are the range `t` to `ends[t]`.

    `popularity` and `parents` have a row for each city, and a last row for everywhere else.
    """

    names: list[str]
    ends: np.ndarray
    popularity: np.ndarray
    parents: np.ndarray  # -1 at the top
    cities: pd.DataFrame
    roles: list[str]


@cache
def _description() -> dict[str, Any]:
    return tomllib.loads((files("lsprof.data") / "topics.toml").read_text(encoding="utf-8"))


def _zipf(count: int, exponent: float) -> np.ndarray:
    shares = np.arange(1.0, count + 1) ** -exponent
    return shares / shares.sum()


def _base_topics() -> pd.DataFrame:
    """Each topic's parent and its own share of all interests, in depth-first order."""
    children = _description()["topics"]
    rows = []

    def visit(names: list[str], parent: str, total: float) -> None:
        for name, share in zip(
            names, total * _zipf(len(names), SIBLING_ZIPF if parent else 0.4), strict=True
        ):
            rows.append((name, parent, share * (OWN_SHARE if name in children else 1), share))
            visit(children.get(name, []), name, share * (1 - OWN_SHARE))

    below = {name for names in children.values() for name in names}
    visit([name for name in children if name not in below], "", 1.0)
    return pd.DataFrame(rows, columns=["tag", "parent", "share", "branch_share"])


def _with_facets(topics: pd.DataFrame, extra: int) -> pd.DataFrame:
    """Add the `extra` most popular tags of the form "topic facet", each straight after its topic."""
    facets = _description()["facets"]
    added = topics.merge(pd.DataFrame({"facet": facets, "part": _zipf(len(facets), 1.0)}), how="cross")
    added = added.assign(
        parent=added["tag"],
        tag=added["tag"] + " " + added["facet"],
        share=added["share"] * added["part"] * FACET_SHARE / (1 - FACET_SHARE),
    ).set_index(topics.index.repeat(len(facets)))
    added = added[~added["tag"].isin(topics["tag"]) & ~added["tag"].duplicated()]
    if extra > len(added):
        raise InputError(f"The simulator has at most {len(topics) + len(added):,} tags.")
    chosen = added.nlargest(extra, "share")[topics.columns]
    return pd.concat([topics, chosen]).sort_index(kind="stable")


def build_world(tags: int | None = None) -> World:
    """The world with this many topics: the commonest of the data file's, or all of them and some facets."""
    cities = _description()["cities"]
    topics = _base_topics()
    ambiguous = topics["tag"].isin([tag for city in cities for tag in city["meanings"]])
    partners = topics["tag"].isin([tag for city in cities for tag in city["meanings"].values()])
    topics["share"] = np.maximum(topics["share"], np.where(ambiguous | partners, PLANTED_SHARE, LEAST_SHARE))
    if tags is not None and tags > len(topics):
        topics = _with_facets(topics, tags - len(topics))
    elif tags is not None:
        topics = topics.nlargest(tags, "branch_share").sort_index()

    names = topics["tag"].tolist()
    number = {name: topic for topic, name in enumerate(names)}
    usual = np.array([number.get(parent, -1) for parent in topics["parent"]])
    ends = np.arange(1, len(names) + 1)
    for topic in np.flatnonzero(usual >= 0)[::-1]:
        ends[usual[topic]] = max(ends[usual[topic]], ends[topic])

    popularity = np.tile(topics["share"].to_numpy(), (len(cities) + 1, 1))
    parents = np.tile(usual, (len(cities) + 1, 1))
    for row, city in enumerate(cities):
        for topic in (number[name] for name in city["favourites"] if name in number):
            popularity[row, topic : ends[topic]] *= FAVOURITE_BOOST
        for tag, partner in city["meanings"].items():
            if tag in number and partner in number:
                parents[row, number[tag]] = number[partner]
                popularity[row, number[tag]] *= city.get("emphasis", {}).get(tag, 2)
                # The partner has followers of its own, which keeps it the more general of the two.
                popularity[row, number[partner]] += 0.75 * popularity[row, number[tag]]
    popularity /= popularity.sum(axis=1, keepdims=True)
    table = pd.DataFrame(cities)[["name", "lat", "lon", "size"]]
    return World(names, ends, popularity, parents, table, _description()["roles"])
