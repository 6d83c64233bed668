"""Draws a whole corpus from the simulated world."""

import os
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from lsprof.arguments import whole_number
from lsprof.corpus.corpus import Corpus, Labelers
from lsprof.corpus.vocabulary import Vocabulary
from lsprof.errors import InputError, require_choice
from lsprof.progress import report
from lsprof.simulation import geography, profiles
from lsprof.simulation.truth import Truth
from lsprof.simulation.world import World, build_world
from lsprof.simulation.writing import USERS_AT_ONCE, write_simulation

MIN_USERS, MIN_LABELS_PER_USER, MIN_TAGS = 100, 5, 20
BYTES_PER_LABEL = 42


@dataclass(frozen=True)
class Shape:
    users: int
    labels: int
    tags: int | None  # None is the topics of the data file
    distinct_share: float  # of labels that are a user's first of that tag
    spread: float  # of the logarithm of a user's number of interests


SIZES = {
    "demo": Shape(30_000, 600_000, None, distinct_share=0.6, spread=0.9),
    "paper": Shape(1_000_000, 15_000_000, 10_489, distinct_share=0.8, spread=1.47),
}


@dataclass(frozen=True, eq=False)
class Simulation:
    """A simulated corpus, and what was planted in it.

    Attributes
    ----------
    corpus : Corpus
    truth : Truth
        The planted tree and the local meanings.
    seed : int
    applied_by : array of int
        Each label's labeler, in the order of the corpus's cells.
    """

    corpus: Corpus
    truth: Truth
    seed: int
    applied_by: np.ndarray

    def write(self, folder: str | os.PathLike[str], raw_lists: bool = False) -> Path:
        """Write `users.parquet`, `labels.parquet` and `simulation.json`.

        Parameters
        ----------
        folder : path
            A new or empty folder.
        raw_lists : bool, default False
            Write messy list names such as "OilAndGas" in place of clean tags.

        Returns
        -------
        Path
            The folder, which `lsprof.load` reads.
        """
        record = {"simulated": True, "seed": self.seed, "raw_lists": raw_lists} | self.truth.to_dict()
        return write_simulation(self.corpus, self.applied_by, record, Path(folder).expanduser())


def simulate(
    size: str = "demo",
    seed: int = 0,
    *,
    users: int | None = None,
    labels: int | None = None,
    tags: int | None = None,
    spread: float | None = None,
) -> Simulation:
    """Simulate users around the world and the list labels that others give them.

    Parameters
    ----------
    size : {"demo", "paper"}
        30,000 users, or the paper's 1,000,000 users, 15 million labels and 10,489 tags.
    seed : int
        Seeds give independent samples of one and the same world.
    users, labels, tags : int, optional
        Replace that size's figures. Labels follow users unless given. Tags that nobody draws are left out.
    spread : float, optional
        The standard deviation of the logarithm of a user's number of interests: 0.9 for the demo and 1.47
        for the paper's size. At 2.5, a few users carry thousands of tags.

    Returns
    -------
    Simulation
        The `corpus`, and the `truth` that was planted in it.

    Examples
    --------
    >>> simulate(users=500).truth.parents["nba"]
    'basketball'
    """
    require_choice("size", size, SIZES)
    shape = SIZES[size]
    if users is not None:
        users = whole_number("users", users)
        shape = replace(shape, users=users, labels=users * shape.labels // shape.users)
    if labels is not None:
        shape = replace(shape, labels=whole_number("labels", labels))
    if tags is not None:
        shape = replace(shape, tags=whole_number("tags", tags))
    if spread is not None:
        shape = replace(shape, spread=spread)
    _check(shape)
    return _draw(shape, whole_number("seed", seed, least=0), name=size)


@cache
def demo() -> Corpus:
    """The built-in corpus.

    Returns
    -------
    Corpus
        30,000 simulated users in 28 cities and the country between.
    """
    return simulate("demo").corpus


def _physical_memory() -> float:
    """In bytes. Windows does not tell the standard library."""
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else np.inf


def _check(shape: Shape) -> None:
    if shape.users < MIN_USERS or (shape.tags is not None and shape.tags < MIN_TAGS):
        raise InputError(f"A simulation needs at least {MIN_USERS} users and {MIN_TAGS} tags.")
    if shape.labels < MIN_LABELS_PER_USER * shape.users:
        raise InputError(f"{shape.users:,} users need at least {MIN_LABELS_PER_USER * shape.users:,} labels.")
    if not 0 <= shape.spread <= 3:
        raise InputError(f"The spread must be between 0 and 3, not {shape.spread}.")
    needed, total = shape.labels * BYTES_PER_LABEL, _physical_memory()
    if needed > total:
        raise InputError(
            f"{shape.labels:,} labels need about {needed / 1e9:,.0f} GB of memory, and this machine has "
            f"{total / 1e9:.0f} GB. Ask for fewer."
        )


def _draw(shape: Shape, seed: int, name: str) -> Simulation:
    rng = np.random.default_rng(seed)
    world = build_world(shape.tags)
    sites = geography.build_sites(world.cities)
    residents = geography.settle(sites, geography.draw_sites(sites, shape.users, rng), rng)
    customs = geography.draw_customs(sites, residents.site, rng)
    pool = geography.LabelerPool(sites, shape.users // 2, rng)
    length = min(shape.distinct_share * shape.labels / shape.users, len(world.names) / 4)
    mean_interests = profiles.interests_for(world, length, shape.spread)
    by_name = np.argsort(np.array(world.names))

    blocks, main_topics, applied_by = [], [], []
    for rows in np.array_split(np.arange(shape.users), -(-shape.users // USERS_AT_ONCE)):
        report(rows[0] / shape.users, "Simulating users")
        interests = rng.permutation(profiles.interest_counts(len(rows), mean_interests, shape.spread))
        hits, main = profiles.draw_profiles(world, customs[rows], interests, rng)
        quota = shape.labels * (int(rows[-1]) + 1) // shape.users - shape.labels * int(rows[0]) // shape.users
        counts = profiles.draw_counts(hits[:, by_name].sorted_indices(), quota, rng)
        blocks.append(counts)
        main_topics.append(main)
        applied_by.append(pool.draw(np.repeat(residents.site[rows], counts.sum(axis=1).astype(int)), rng))

    counts = vstack(blocks, format="csr")
    blocks.clear()
    used = np.flatnonzero(np.bincount(counts.indices, minlength=len(by_name)))
    if len(used) < len(by_name):
        counts = counts[:, used]
    labeler = np.concatenate(applied_by)
    applied_by.clear()
    table = _user_table(world, np.concatenate(main_topics), rng).assign(
        place=sites["name"].array.take(residents.site), lat=residents.lat, lon=residents.lon
    )
    vocabulary = Vocabulary([world.names[topic] for topic in by_name[used]])
    corpus = Corpus(
        table, vocabulary, counts, name, simulated=True, labelers=_labelers(counts, labeler, pool)
    )
    return Simulation(corpus, Truth.of(world), seed, labeler)


def _user_table(world: World, main_topics: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """Ids, and handles that say what each user is mostly about."""
    numbers = pd.Series(np.arange(len(main_topics))).astype("str").str.zfill(len(str(len(main_topics) - 1)))
    topics = pd.Series(world.names).str.replace(" ", "_").array.take(main_topics)
    roles = pd.Series(world.roles).array.take(rng.integers(len(world.roles), size=len(main_topics)))
    return pd.DataFrame({"user": "u" + numbers, "name": pd.Series(topics) + "_" + roles + "_" + numbers})


def _labelers(counts: csr_array, labeler: np.ndarray, pool: geography.LabelerPool) -> Labelers:
    starts = np.concatenate([[0], np.cumsum(counts.sum(axis=1).astype(np.int64))]).astype(counts.indptr.dtype)
    shape = (counts.shape[0], len(pool.residents.lat))
    labelled = csr_array((np.ones(len(labeler), bool), labeler, starts), shape).T.tocsr()
    labelled.sum_duplicates()
    return Labelers(pool.residents.lat, pool.residents.lon, labelled)
