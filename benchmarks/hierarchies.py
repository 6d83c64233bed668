"""The trees' figures in docs/evaluation.md, in about two minutes.

python benchmarks/hierarchies.py [FOLDER]

FOLDER, by default ../shared, holds corpora in data/ and their reference hierarchies in hierarchies/.
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from hierarchy_rivals import RIVALS

import lsprof
from lsprof.geo import dense_places

BUILDERS = ("subsumption", "ms", "sc")
PLACES = 5
Pairs = set[tuple[int, int]]


def shared_users(corpus: lsprof.Corpus) -> np.ndarray:
    carries = (corpus.counts > 0).astype(float)
    return (carries.T @ carries).toarray()


def global_trees(corpus: lsprof.Corpus) -> dict[str, np.ndarray]:
    locale, joint = lsprof.Locale(corpus), shared_users(corpus)
    trees = {name: locale.folksonomy(builder=name).parents for name in (*BUILDERS, "sc-exact")}
    return trees | {name: rival(joint, len(corpus.users)) for name, rival in RIVALS.items()}


def ancestor_pairs(parents: np.ndarray) -> Pairs:
    pairs = set()
    for tag, above in enumerate(parents.tolist()):
        while above >= 0:
            pairs.add((tag, above))
            above = int(parents[above])
    return pairs


def f1(parents: np.ndarray, listed: set[int], right: Pairs) -> float:
    claimed = {pair for pair in ancestor_pairs(parents) if listed.issuperset(pair)}
    return 2 * len(claimed & right) / (len(claimed) + len(right))


def reference(corpus: lsprof.Corpus, file: Path) -> tuple[set[int], Pairs]:
    """The columns that a reference knows, and its pairs. Spellings that were merged count once."""
    table, column = pd.read_csv(file, keep_default_na=False), corpus.tags.column
    pairs = {
        (column(row.tag), column(above))
        for row in table.itertuples()
        for above in row.ancestors.split("|")
        if above
    }
    return set(map(column, table["tag"])), {(tag, above) for tag, above in pairs if tag != above}


def unbacked(corpus: lsprof.Corpus, parents: np.ndarray) -> str:
    """The share of claimed ancestors that are no likelier than for anyone, and of tags with a parent."""
    joint, (tags, ancestors) = shared_users(corpus), np.array(list(ancestor_pairs(parents))).T
    sizes = joint.diagonal()
    no_likelier = joint[tags, ancestors] / sizes[tags] <= sizes[ancestors] / len(corpus.users)
    return f"{no_likelier.mean():.1%} ({np.mean(parents >= 0):.0%})"


def moved(corpus: lsprof.Corpus, builder: str) -> str:
    """The share of parents that differ from the global ones in the densest places: shuffled, and real."""
    places = dense_places(corpus.positions, corpus.settings.band, PLACES)
    usual = lsprof.Locale(corpus).folksonomy(builder=builder).parents
    shares = (
        np.mean([lsprof.Locale(each, place).folksonomy(builder=builder).parents != usual for place in places])
        for each in (corpus.shuffle_positions(), corpus)
    )
    return "{:.2%} ({:.2%})".format(*shares)


def planted_parents(simulation: lsprof.Simulation, builder: str) -> Iterator[bool]:
    cities = simulation.truth.cities.set_index("name")
    for city, rows in simulation.truth.associations.groupby("place"):
        tree = lsprof.Locale(simulation.corpus, tuple(cities.loc[city])).folksonomy(builder=builder)
        yield from (tree.parent(row.tag) == row.partner for row in rows.itertuples())


def show(title: str, columns: dict[str, dict[str, object]]) -> None:
    print(f"\n{title}\n{pd.DataFrame(columns).to_string(float_format='{:.3f}'.format)}", flush=True)


def main(folder: Path) -> None:
    simulation = lsprof.simulate()
    real = {path.name: lsprof.load(path) for path in sorted(folder.glob("data/*"))}
    corpora = real | {"demo (simulated)": simulation.corpus}
    trees = {name: global_trees(corpus) for name, corpus in corpora.items()}

    scores: dict[str, dict[str, object]] = {}
    for file in sorted(folder.glob("hierarchies/*.csv")):
        name = file.name.partition(".")[0]
        listed, right = reference(real[name], file)
        scores[file.stem] = {method: f1(parents, listed, right) for method, parents in trees[name].items()}
    scores["mean"] = pd.DataFrame(scores).mean(axis=1).to_dict()
    tags, truth = simulation.corpus.tags, simulation.truth.parents
    right = ancestor_pairs(np.array([tags.column(truth[tag]) if tag in truth else -1 for tag in tags]))
    demo_trees = trees["demo (simulated)"].items()
    scores["demo (simulated)"] = {
        method: f1(parents, set(range(len(tags))), right) for method, parents in demo_trees
    }
    show("Ancestor F1", scores)

    show(
        "Ancestors no likelier than for anyone (tags given a parent)",
        {name: {method: unbacked(real[name], each) for method, each in trees[name].items()} for name in real},
    )
    show(
        f"Parents that differ from the global ones in {PLACES} places, positions shuffled (and real)",
        {name: {builder: moved(corpus, builder) for builder in BUILDERS} for name, corpus in corpora.items()},
    )
    found = {builder: list(planted_parents(simulation, builder)) for builder in BUILDERS}
    show(
        "Planted local parents (simulated)",
        {"found": {name: f"{sum(hits)} of {len(hits)}" for name, hits in found.items()}},
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", lsprof.LostRowsWarning)
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared")
