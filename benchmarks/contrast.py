"""The figures of docs/comparing.md: false alarms, coverage, recall and timings.

Run `python benchmarks/contrast.py [FOLDER]`, where FOLDER holds real corpora, one a sub-folder.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

import lsprof
from lsprof.contrast.differences import find_differences
from lsprof.contrast.groups import Sample
from lsprof.contrast.intervals import similarity_intervals
from lsprof.contrast.sides import Sides
from lsprof.contrast.tree_diff import moved_parents
from lsprof.contrast.typical import Typical
from lsprof.corpus.corpus import Corpus
from lsprof.geo import Place, dense_places
from lsprof.session import opening_example
from lsprof.settings import MEASURES, Settings
from lsprof.simulation import Truth
from lsprof.tables import to_text

REAL_CORPORA = Path(__file__).resolve().parents[2] / "shared" / "data"
SETTINGS = Settings()
CITIES = ["Houston", "San Francisco"]


def designs(corpus: Corpus) -> dict[str, list]:
    """Sets of places to compare: alike in size, twenty to one, overlapping, six, ten, and one alone."""
    hubs = dense_places(corpus.positions, SETTINGS.band, 60)
    sizes = np.bincount(corpus.positions.assign(hubs, SETTINGS) + 1)[1:]
    miles = hubs[0].miles(corpus.positions, SETTINGS)
    # The neighbour is a user's position, so that someone is nearer to it than to the hub.
    beside = corpus.users.iloc[np.where(miles > 2, np.abs(miles - 10), np.inf).argmin()]
    return {
        "equal": hubs[:2],
        "unequal": [hubs[0], hubs[np.abs(sizes - sizes[0] / 20).argmin()]],
        "overlapping": [hubs[0], (beside["lat"], beside["lon"])],
        "six": hubs[:6],
        "ten": hubs[:10],
        "elsewhere": hubs[:1],
    }


def with_copies(corpus: Corpus, places: list, rng: np.random.Generator, kind: str = "exact") -> Corpus:
    """Add three runs of 20 to 120 copies, each of a random user of these places and at that user's spot.

    "many" makes them 20 runs of 4 to 15. With "grouped" a run is a group, and each copy loses a fifth of its
    tags, so that few are alike.
    """
    regions = [corpus.find_place(place) for place in places]
    sizes = rng.integers(4, 16, 20) if kind == "many" else rng.integers(20, 121, 3)
    originals = rng.choice(np.flatnonzero(corpus.positions.assign(regions, SETTINGS) >= 0), len(sizes))
    rows = np.concatenate([np.arange(len(corpus.users)), np.repeat(originals, sizes)])
    users, counts = corpus.users.iloc[rows].reset_index(drop=True), corpus.counts[rows]
    users["user"] = [f"{row:08}" for row in range(len(rows))]
    if kind == "grouped":
        users["group"] = np.where(np.isin(rows, originals), rows.astype(str), "")
        copied = counts.data[counts.indptr[len(corpus.users)] :]
        copied[rng.random(len(copied)) < 0.2] = 0
        counts.eliminate_zeros()
    return replace(corpus, users=users, counts=counts, labelers=None).select(np.diff(counts.indptr) > 0)


def shuffled_runs(
    corpus: Corpus,
    runs: int = 20,
    copies: str | None = None,
    count_repeats: bool = False,
    trees: bool = False,
) -> dict[str, int]:
    """With positions shuffled, and perhaps a kind of copies: the runs that report anything."""
    plans = list(designs(corpus).values())
    alarms = Counter(typical=0, pairs=0)
    for run in range(runs):
        places, shuffled = plans[run % len(plans)], corpus.shuffle_positions(run)
        if copies:
            shuffled = with_copies(shuffled, places, np.random.default_rng(run), copies)
        result = lsprof.compare(shuffled, places, SETTINGS, count_repeats=count_repeats)
        alarms.update(typical=int(len(result.more_common) > 0), pairs=int(len(result.differences) > 0))
        alarms["tests"] += result.pairs_searched
        if trees:
            alarms["parents"] += bool(moved_parents(result.tree_locales()[0], corpus.tags)["moved"].any())
    return dict(alarms)


def planted_tags(corpus: Corpus, runs: int = 20) -> float:
    """The share of planted typical tags that is found, among shuffled positions and clusters of copies.

    In each run three tags that 1% to 30% of users carry go to 20% more of the densest of six places.
    """
    places, found = designs(corpus)["six"], []
    shares = corpus.users_per_tag / len(corpus.users)
    for run in range(runs):
        rng, shuffled = np.random.default_rng(run), corpus.shuffle_positions(run)
        tags = rng.choice(np.flatnonzero((shares > 0.01) & (shares < 0.3)), 3, replace=False)
        members = places[0].rows(shuffled.positions, SETTINGS)
        user, tag = np.nonzero(rng.random((len(members), 3)) < 0.2)
        added = csr_array((np.ones(len(user), np.float32), (members[user], tags[tag])), corpus.counts.shape)
        planted = with_copies(replace(shuffled, counts=shuffled.counts + added), places, rng)
        table = lsprof.typical(planted, places, SETTINGS).to_frame()
        found += np.isin(corpus.tags.named(tags), table["tag"][table["place"] == places[0].name]).tolist()
    return float(np.mean(found))


def split_by_length(corpus: Corpus, rng: np.random.Generator) -> tuple[Corpus, np.ndarray]:
    """Two sides that differ only in that the longer profiles mostly fall on one."""
    lengths = np.log(corpus.tags_per_user)
    return corpus, rng.random(len(lengths)) < 1 / (
        1 + np.exp(-2 * (lengths - lengths.mean()) / lengths.std())
    )


def split_by_labelling(corpus: Corpus, rng: np.random.Generator) -> tuple[Corpus, np.ndarray]:
    """Two random sides, one of which loses 60% of its labels."""
    side, counts = rng.random(len(corpus.users)) < 0.5, corpus.counts.copy()
    thinned = np.repeat(side, corpus.tags_per_user)
    counts.data[thinned] = rng.binomial(counts.data[thinned].astype(int), 0.4)
    counts.eliminate_zeros()
    left = np.diff(counts.indptr) > 0
    return replace(corpus, counts=counts).select(left), side[left]


def length_runs(corpus: Corpus, split: Callable, runs: int = 20, users: int = 6000) -> dict[str, int]:
    """Between sides that differ only in the length of their profiles: the runs that report anything."""
    alarms = Counter(typical=0, pairs=0)
    for run in range(runs):
        rng = np.random.default_rng(run)
        changed, side = split(corpus, rng)
        group = np.where(rng.random(len(side)) < users / len(side), side, -1)
        sample = Sample(changed, SETTINGS, [Place("a", 0, 0), Place("b", 1, 1)], None, group)
        alarms["typical"] += len(Typical(sample).to_frame()) > 0
        alarms["pairs"] += len(find_differences(changed, group, sample.names)[0]) > 0
    return dict(alarms)


def recall(every: int = 1) -> dict[str, float]:
    """The share of the demo's planted pairs that is found between two cities, among clusters of copies."""
    simulation, found = lsprof.simulate(), {}
    cities = [Place(*city) for city in simulation.truth.cities.itertuples(index=False)]
    for run, (first, second) in enumerate(list(combinations(cities, 2))[::every]):
        corpus = with_copies(simulation.corpus, [first, second], np.random.default_rng(run))
        table = lsprof.compare(corpus, [first, second]).differences
        reported = set(map(frozenset, zip(table["tag_a"], table["tag_b"], strict=True)))
        planted = simulation.truth.differences(first.name, second.name)
        found[first.name, second.name] = [frozenset(pair) in reported for pair in planted]
    return {
        "planted": sum(map(len, found.values())),
        "found": float(np.concatenate(list(found.values())).mean()),
    }


def _checked_pairs(truth: Truth) -> list[tuple[str, str]]:
    """Planted pairs, their tags' usual pairs, ordinary edges and unrelated tags, in about equal numbers."""
    planted, edges = truth.associations.drop_duplicates("tag"), list(truth.parents.items())[::25]
    unrelated = [(tag, parent) for (tag, _), (_, parent) in zip(edges, edges[9:] + edges[:9], strict=True)]
    local = [(row.tag, other) for row in planted.itertuples() for other in (row.partner, row.usual_partner)]
    return local + edges + unrelated


def coverage(samples: int = 30, times_larger: int = 30) -> dict[str, float]:
    """How often 95% intervals hold the truth, over independent samples of the demo's world.

    A shrunk similarity depends on the corpus's size, so its truth is its mean over the other samples. The
    truth of an unshrunk cosine, and of a difference, is its value in a far larger sample.
    """
    large = lsprof.simulate(seed=samples, users=30_000 * times_larger)
    pairs, places = _checked_pairs(large.truth), ["Houston", "Nashville", "Kansas City", None]
    cities = [lsprof.find_place(city) for city in CITIES]

    def measure(corpus: Corpus) -> Iterator[pd.DataFrame]:
        locales = [lsprof.Locale(corpus, place) for place in places]
        for name in MEASURES:
            yield similarity_intervals(locales, pairs, name).assign(kind=name)
        unshrunk = [lsprof.Locale(corpus, city, shrink=0) for city in cities]
        yield similarity_intervals(unshrunk, pairs, "cosine").assign(kind="unshrunk cosine")
        group = corpus.positions.assign(cities, SETTINGS)
        columns = np.array([[corpus.tags.column(tag) for tag in pair] for pair in pairs])
        tests = Sides(corpus, group == 0, group == 1).test(columns)
        tested = tests["both_0"] + tests["both_1"] >= 5
        yield tests.assign(kind="difference", similarity=tests["difference"].where(tested))

    tables = [pd.concat(measure(lsprof.simulate(seed=seed).corpus)) for seed in range(samples)]
    values, low, high = (
        np.array([table[name] for table in tables]) for name in ("similarity", "low", "high")
    )
    kind, in_large = pd.concat(measure(large.corpus))[["kind", "similarity"]].to_numpy().T
    truth = np.where(
        np.isin(kind, MEASURES), (values.sum(axis=0) - values) / (samples - 1), in_large.astype(float)
    )
    held = np.where(np.isnan(values + truth), np.nan, (low - 1e-9 <= truth) & (truth <= high + 1e-9))
    return {name: float(np.nanmean(held[:, kind == name])) for name in dict.fromkeys(kind)}


def timings(size: str) -> dict[str, float]:
    """Seconds for each job on a simulation: the least of three runs, or one run for the tree diff."""
    corpus = lsprof.simulate(size).corpus
    houston, pairs = lsprof.Locale(corpus, "Houston"), [("energy", "oil"), ("energy", "green")]
    on_screen = [corpus.tags[column] for column in np.argsort(-houston.weighted_users)[:40]]
    six = [*CITIES, "New York", "London", "Paris", "Tokyo"]
    jobs: dict[str, Callable] = {
        "typical, by state": lambda: lsprof.typical(corpus, by="state").to_frame(),
        "typical of one place": lambda: lsprof.typical(corpus, CITIES[0]).sentence(),
        "two places": lambda: lsprof.compare(corpus, CITIES).differences,
        "one place against everywhere else": lambda: lsprof.compare(corpus, CITIES[:1]).differences,
        "six places": lambda: lsprof.compare(corpus, six).differences,
        "tag map": lambda: lsprof.tag_surface(corpus, "energy"),
        "intervals for two pairs": lambda: similarity_intervals([houston], pairs),
        "marks for 40 tags": lambda: moved_parents(houston, on_screen),
        "opening example": lambda: opening_example(corpus),
    }
    first = {"typical, by state, the first call": _seconds(jobs["typical, by state"])}
    seconds = first | {name: min(_seconds(job) for _ in range(3)) for name, job in jobs.items()}
    return seconds | {
        "two places with the tree diff": _seconds(lambda: lsprof.compare(corpus, CITIES).tree_diff())
    }


def _seconds(job: Callable) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def false_alarms(folder: Path = REAL_CORPORA) -> pd.DataFrame:
    """For each corpus in the folder and each way to have no difference: how many of 20 runs report one."""
    rows = []
    for path in sorted(folder.glob("*/")):
        corpus = lsprof.load(path)
        trials = {
            "shuffled": shuffled_runs(corpus, trees=True),
            "copies": shuffled_runs(corpus, copies="exact"),
            "copies, all counted": shuffled_runs(corpus, copies="exact", count_repeats=True),
            "many small runs": shuffled_runs(corpus, copies="many"),
            "near copies in groups": shuffled_runs(corpus, copies="grouped"),
            "fewer labels": length_runs(corpus, split_by_labelling),
            "longer profiles": length_runs(corpus, split_by_length),
            "planted tags": {"found": planted_tags(corpus)},
        }
        rows += [{"corpus": path.name, "trial": trial} | counts for trial, counts in trials.items()]
    return pd.DataFrame(rows)


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else REAL_CORPORA
    print(to_text(false_alarms(folder)) if folder.is_dir() else f"No real corpora in {folder}: skipped.")
    print("\nRecall (simulated):", recall())
    print("Coverage (simulated):", {name: round(share, 3) for name, share in coverage().items()})
    seconds = pd.DataFrame({size: timings(size) for size in ("demo", "paper")})
    print(f"\n{to_text(seconds.reset_index(names='seconds (simulated)'))}")


if __name__ == "__main__":
    main()
