"""lsprof's default model beside the usual recommenders, on held-out users of real corpora.

    python benchmarks/accuracy.py [--seed N] [--only PART] [FOLDER ...]   (default: all in ../shared/data)

"quarter" is the paper's protocol. "anyone" holds out users of all lengths, and asks each at home.
Every rival gets its best settings for each part, chosen on training users. The default model gets none.
"""

import argparse
import sys
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from contenders import OURS, contenders, measured, tag_scores, tuned
from sklearn.metrics import average_precision_score
from threadpoolctl import threadpool_limits

import lsprof
from lsprof.evaluation.folds import Fold, Trial
from lsprof.evaluation.metrics import over_places
from lsprof.evaluation.protocol import Protocol
from lsprof.evaluation.running import score
from lsprof.geo import dense_places
from lsprof.profiling.examples import hide_tags

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "data"
MORE_THAN = {"wikidata_people": 6}
MOST_HELD_OUT = 2000
FEWEST_HELD_OUT = 250
FEWEST_TESTED = 100
QUERIES = 2000  # a smaller sample has each user split several times
EXPERT_SEARCHES = 60
USERS_ADDED = 5

Line = tuple[str, str, str]


def against_ours(task: str, scores: dict[str, pd.Series], name: str) -> Line:
    mean, ours = over_places(scores[name]).mean, over_places(scores[OURS]).mean
    lead = over_places(scores[OURS] - scores[name])
    test = f"  ours x{ours / max(mean, 1e-9):.3f}, p = {lead.p_value:.2g}"
    return task, name, f"{mean:.4f}{test if name != OURS else ''}"


def repeated(rows: np.ndarray, queries: int) -> np.ndarray:
    return np.repeat(rows, max(queries // max(len(rows), 1), 1))


def quarter_seen(corpus: lsprof.Corpus, seed: int) -> Iterator[Line]:
    workable = partial(Protocol().largest_workable_threshold, corpus, corpus.settings.band)
    protocol = Protocol(
        more_than=MORE_THAN.get(corpus.name) or workable(places=3) or workable() or 1, seed=seed
    )
    folds, random = protocol.make_folds(corpus, corpus.settings), np.random.default_rng([seed, 1])
    tested = sum(len(trial.rows) for fold in folds for trial in fold.trials)
    yield (
        "P@5",
        "users",
        f"{tested:,} with more than {protocol.more_than} tags, in {len(folds[0].trials)} places",
    )

    if tested < FEWEST_TESTED:
        yield "P@5", "users", "too few to tell"
        return

    # Settings are chosen once, on other users of the first fold's places.
    training, trials = folds[0].training_corpus(corpus), []
    for trial in folds[0].trials:
        members = training.positions.members(trial.place, corpus.settings)
        rows = random.permutation(np.flatnonzero(members & (training.tags_per_user > protocol.more_than)))
        rows = repeated(rows[: min(len(trial.rows), len(rows) // 2)], QUERIES // 2 // len(folds[0].trials))
        trials.append(protocol.hold_out(training, trial.place, rows, random))
    scores, trainings = {}, [fold.training_corpus(corpus) for fold in folds]
    for name, (model, options) in contenders(corpus.settings, 0.25, protocol.more_than + 1).items():
        best = tuned(model, options, training, Fold(trials), "P@5")
        fitted = [(best().fit(rest), corpus, fold) for rest, fold in zip(trainings, folds, strict=True)]
        scores[name] = pd.concat(measured(*each) for each in fitted)["P@5"]
        if name == OURS:
            gain = over_places(scores[name] - pd.concat(score(*each, False) for each in fitted)["P@5"])
            yield "P@5", "gain from location", "{:+.4f} ({:+.4f} to {:+.4f}), p = {:.2g}".format(*gain)
        yield against_ours("P@5", scores, name)


def one_hidden(corpus: lsprof.Corpus, rows: np.ndarray, random: np.random.Generator) -> Fold:
    rows = repeated(rows[corpus.tags_per_user[rows] > 1], QUERIES)
    return Fold(
        [Trial(None, rows, hide_tags(corpus.counts[rows], random, 1 - 1 / corpus.tags_per_user[rows]), 0.9)]
    )


def expert_searches(
    corpus: lsprof.Corpus, rows: np.ndarray, random: np.random.Generator
) -> list[tuple[int, Trial]]:
    """Tags in dense places. Half the carriers have the tag hidden, and are sought among those who lack it."""
    is_tested, searches = np.isin(np.arange(len(corpus.users)), rows) & (corpus.tags_per_user > 1), []
    for place in dense_places(corpus.positions, corpus.settings.band, 9, 20, is_tested):
        members = np.flatnonzero(is_tested & place.members(corpus.positions, corpus.settings))
        carried = corpus.counts[members].toarray() > 0
        for tag in np.flatnonzero((carried.sum(axis=0) >= 6) & (carried.mean(axis=0) <= 0.5)):
            still_carrying = random.permutation(np.flatnonzero(carried[:, tag]))[1::2]
            searches.append((tag, np.delete(members, still_carrying)))
    trials = []
    for number in random.permutation(len(searches))[:EXPERT_SEARCHES]:
        tag, users = searches[number]
        profiles, is_tag = corpus.counts[users], np.arange(len(corpus.tags)) == tag
        split = hide_tags(profiles, random)._replace(
            seen=(profiles * ~is_tag).tocsr(), hidden=(profiles * is_tag).tocsr()
        )
        split.seen.eliminate_zeros()
        trials.append((int(tag), Trial(None, users, split, 0.9)))
    return trials


def calibration(model: lsprof.Model, corpus: lsprof.Corpus, rows: np.ndarray, seed: int) -> Iterator[Line]:
    rows, random = repeated(rows, QUERIES), np.random.default_rng([seed, 2])
    for known in (0.25, 0.5, 0.9, None):
        split = hide_tags(corpus.counts[rows], random, known or random.uniform(0.1, 0.95, len(rows)))
        found = measured(model, corpus, Fold([Trial(None, rows, split, known)]))
        claimed, right = np.stack(found["scores"]).mean(), found["P@5"].mean()
        yield (
            "top five",
            f"known {known}",
            f"score {claimed:.4f}, right {right:.4f}: {100 * (claimed - right):+.1f} points",
        )


def stability(profiler: lsprof.Profiler, corpus: lsprof.Corpus, held_out: np.ndarray) -> Line:
    """The ordered top five of 1,000 stored users, before and after each of a few users is added."""
    kept, training = ~np.isin(np.arange(len(corpus.users)), held_out), profiler.corpus
    users = training.users["user"][:: max(len(training.users) // 1000, 1)]
    labels = training.counts[users.index].tocoo()
    queries = {
        "user": users.array.take(labels.row),
        "tag": training.tags.named(labels.col),
        "count": labels.data,
    }

    def lists() -> pd.Series:
        return profiler.predict_many(pd.DataFrame(queries), known=0.9).groupby("user")["tag"].agg(tuple)

    before, changed = lists(), []
    for row in held_out[:USERS_ADDED]:
        profiler.update(corpus.select(kept | (np.arange(len(kept)) == row)))
        changed.append((lists() != before).mean())
    return "update", "lists changed", f"{np.mean(changed):.2%} on average, {max(changed):.2%} at most"


def anyone(corpus: lsprof.Corpus, seed: int) -> Iterator[Line]:
    rows = np.random.default_rng(seed).permutation(len(corpus.users))[
        : min(len(corpus.users) // 4, MOST_HELD_OUT)
    ]
    if len(rows) < FEWEST_HELD_OUT:
        yield "first guess", "users", "too few to tell"
        return
    random = np.random.default_rng([seed, 3])
    training = corpus.select(~np.isin(np.arange(len(corpus.users)), rows))
    fold, searches = one_hidden(corpus, rows, random), expert_searches(corpus, rows, random)
    validation = one_hidden(training, random.permutation(len(training.users))[: len(rows) // 2], random)
    yield "first guess", "users", f"{len(rows):,} held out; {len(searches)} searches for experts"
    profiler = lsprof.Profiler().fit(training)
    yield from calibration(profiler.fitted, corpus, rows, seed)
    guesses, precisions = {}, {}
    for name, (model, options) in contenders(corpus.settings, 0.99, None).items():
        fitted = (
            profiler.fitted
            if name == OURS
            else tuned(model, options, training, validation, "P@1")().fit(training)
        )
        guesses[name] = measured(fitted, corpus, fold)["P@1"].groupby(["place", "user"]).mean()
        yield against_ours("first guess", guesses, name)
        found = [
            average_precision_score(
                trial.split.hidden.sum(axis=1) > 0, tag_scores(fitted, corpus, trial, tag)
            )
            for tag, trial in searches
        ]
        precisions[name] = pd.Series(
            found, pd.MultiIndex.from_product([["all"], range(len(found))], names=["place", "search"])
        )
        yield against_ours("experts", precisions, name)
    yield stability(profiler, corpus, rows)


PARTS = {"quarter": quarter_seen, "anyone": anyone}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="of the test users and the hidden tags")
    parser.add_argument("--only", choices=PARTS)
    arguments = parser.parse_args()
    if not (folders := arguments.folders or sorted(CORPORA.glob("*/"))):
        sys.exit("Skipped: there are no corpora in ../shared/data. Name some folders.")
    with threadpool_limits(1, "blas"):
        for folder in folders:
            corpus = lsprof.load(folder)
            for part in [arguments.only] if arguments.only else PARTS:
                for task, name, result in PARTS[part](corpus, arguments.seed):
                    print(f"{corpus.name:22}{task:13}{name:22}{result}", flush=True)
