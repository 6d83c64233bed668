"""The figures of docs/comparing.md: false alarms, coverage, recall and timings.

Run `python benchmarks/contrast.py [FOLDER]`, where FOLDER holds real corpora, one a sub-folder.
"""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

import lsprof
from lsprof.contrast.differences import find_differences
from lsprof.session import opening_example
from lsprof.contrast.groups import assign_users
from lsprof.contrast.intervals import similarity_intervals
from lsprof.contrast.sides import Sides
from lsprof.contrast.tree_diff import moved_parents
from lsprof.corpus.corpus import Corpus
from lsprof.geo.distance import miles_between, unit_vectors
from lsprof.geo.hubs import densest_places
from lsprof.geo.place import Place
from lsprof.settings import MEASURES, Settings
from lsprof.simulation import Truth
from lsprof.tables import to_text

REAL_CORPORA = Path(__file__).resolve().parents[2] / "shared" / "data"
BAND = Settings.band
CITIES = ["Houston", "San Francisco"]


def designs(corpus: Corpus) -> dict[str, list]:
    """Sets of places to compare: alike in size, twenty to one, overlapping, six at once, and one alone."""
    hubs = densest_places(corpus.points, BAND, 60)
    sizes = np.bincount(assign_users(corpus, hubs, BAND) + 1)[1:]
    miles = miles_between(corpus.points, unit_vectors(hubs[0].lat, hubs[0].lon))
    # The neighbour is a user's position, so that someone is nearer to it than to the hub.
    beside = corpus.users.iloc[np.where(miles > 2, np.abs(miles - 10), np.inf).argmin()]
    return {
        "equal": hubs[:2],
        "unequal": [hubs[0], hubs[np.abs(sizes - sizes[0] / 20).argmin()]],
        "overlapping": [hubs[0], (beside["lat"], beside["lon"])],
        "six": hubs[:6],
        "elsewhere": hubs[:1],
    }


def shuffled_runs(corpus: Corpus, runs: int = 40) -> dict[str, int]:
    """With positions shuffled: the runs that report any pair, and those that mark any parent as moved."""
    plans, pairs, marks, tests = list(designs(corpus).values()), 0, 0, 0
    for run in range(runs):
        result = lsprof.compare(corpus.shuffle_positions(run), plans[run % len(plans)])
        pairs += len(result.differences) > 0
        marks += bool(moved_parents(result.locales[0], corpus.tags)["moved"].any())
        tests += result.pairs_searched
    return {"runs": runs, "tests_per_run": tests // runs, "with_a_pair": pairs, "with_a_moved_parent": marks}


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


def length_runs(corpus: Corpus, split: Callable, runs: int = 40, users: int = 6000) -> int:
    """The runs that report any pair between sides that differ only in the length of their profiles."""
    alarms = 0
    for run in range(runs):
        rng = np.random.default_rng(run)
        changed, side = split(corpus, rng)
        group = np.where(rng.random(len(side)) < users / len(side), side, -1)
        alarms += len(find_differences(changed, group, ["a", "b"])[0]) > 0
    return alarms


def recall() -> dict[str, float]:
    """The share of the demo's planted differences that is found, between every two of its cities."""
    simulation, found = lsprof.simulate(), {}
    cities = [Place(*city) for city in simulation.truth.cities.itertuples(index=False)]
    for first, second in combinations(cities, 2):
        table = lsprof.compare(simulation.corpus, [first, second]).differences
        reported = set(map(frozenset, zip(table["tag_a"], table["tag_b"], strict=True)))
        planted = simulation.truth.differences(first.name, second.name)
        found[first.name, second.name] = [frozenset(pair) in reported for pair in planted]
    return {
        "planted": sum(map(len, found.values())),
        "found": float(np.concatenate(list(found.values())).mean()),
        "houston_san_francisco": float(np.mean(found["Houston", "San Francisco"])),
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
        group = assign_users(corpus, cities, BAND)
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
    jobs: dict[str, Callable] = {
        "two places": lambda: lsprof.compare(corpus, CITIES),
        "one place against everywhere else": lambda: lsprof.compare(corpus, CITIES[:1]),
        "six places": lambda: lsprof.compare(corpus, [*CITIES, "New York", "London", "Paris", "Tokyo"]),
        "tag map": lambda: lsprof.tag_surface(corpus, "energy"),
        "intervals for two pairs": lambda: similarity_intervals([houston], pairs),
        "marks for 40 tags": lambda: moved_parents(houston, on_screen),
        "opening example": lambda: opening_example(corpus),
    }
    seconds = {name: min(_seconds(job) for _ in range(3)) for name, job in jobs.items()}
    return seconds | {
        "two places with the tree diff": _seconds(lambda: lsprof.compare(corpus, CITIES).tree_diff())
    }


def _seconds(job: Callable) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def false_alarms(folder: Path = REAL_CORPORA) -> pd.DataFrame:
    """A row for each corpus in the folder: how many of 40 runs report a difference where there is none."""
    rows = []
    for path in sorted(folder.glob("*/")):
        corpus = lsprof.load(path)
        lengths = {"longer_profiles": split_by_length, "fewer_labels": split_by_labelling}
        alarms = {name: length_runs(corpus, split) for name, split in lengths.items()}
        rows.append({"corpus": path.name} | shuffled_runs(corpus) | alarms)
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
