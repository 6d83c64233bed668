"""Trees and predictions through the Python API."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from implicit.nearest_neighbours import CosineRecommender
from scipy.sparse import csr_matrix

import lsprof
from lsprof.profiling.examples import hide_tags
from lsprof.settings import DEFAULT_BUILDER

CITIES = ("Houston", "London", "San Francisco", "Tokyo", "Chicago")
COUNTRIES = ("Germany", "UK", "Japan", "Brazil", "India")


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def tree_seconds(
    corpus: lsprof.Corpus,
    builder: str = DEFAULT_BUILDER,
    measure: str = "mconf",
    places: Sequence[str] = CITIES,
    with_table: bool = False,
) -> float:
    """The median over places never seen before: weights and tree, and perhaps all of its table."""

    def build(place: str) -> None:
        tree = lsprof.Locale(corpus, place).folksonomy(measure, builder)
        if with_table:
            tree.to_frame()

    build("France")
    return median(seconds(partial(build, place)) for place in places)


def peer_seconds(corpus: lsprof.Corpus) -> float:
    """`implicit` on the same weighted matrix, which is made beforehand."""
    matrices = (
        csr_matrix(corpus.counts * lsprof.Locale(corpus, city).weights[:, None]) for city in CITIES[:3]
    )
    with warnings.catch_warnings(action="ignore"):
        return median(
            seconds(partial(CosineRecommender(K=20).fit, each, show_progress=False)) for each in matrices
        )


def trees(folder: Path, shape: str) -> Iterator[tuple[str, str]]:
    lsprof.Locale(lsprof.demo(), "France").folksonomy().to_frame()  # loads the compiled code
    corpus = lsprof.load(folder)
    longest = corpus.tags_per_user.max()
    sizes = f"{len(corpus.users):,} users, {len(corpus.tags):,} tags, at most {longest:,} a user"
    yield f"{shape}: {sizes}", f"opens in {seconds(lambda: lsprof.load(folder)):.2f} s"
    yield (
        "  the first tree, with all that is done once",
        f"{seconds(lambda: lsprof.Locale(corpus, 'Paris').folksonomy()):.1f} s",
    )
    peer = peer_seconds(corpus)
    yield "  implicit's cosine kNN", f"{peer:.2f} s"
    jobs: dict[str, dict[str, Any]] = {"default tree": {}, "default tree and its table": {"with_table": True}}
    if shape == "paper":
        jobs |= {
            "default tree of a country": {"places": COUNTRIES},
            "that of the United States": {"places": ["US"]},
        }
    jobs |= {f"{builder} tree": {"builder": builder} for builder in ("ms", "sc")}
    for name, options in jobs.items():
        taken = tree_seconds(corpus, **options)
        yield f"  {name}", f"{taken:.3f} s, {peer / taken:.1f}x implicit's speed"


def random_corpus(tags: int) -> lsprof.Corpus:
    """Three users a tag, at the demo's positions. Each has four random tags and most of their ancestors."""
    random, users = np.random.default_rng(0), 3 * tags
    user, tag = np.repeat(np.arange(users), 4), random.integers(tags, size=4 * users)
    parts = [(user, tag)]
    while (tag >= 20).any():
        user, tag = user[tag >= 20], tag[tag >= 20] // 20
        applied = random.random(len(user)) < 0.8
        parts.append((user[applied], tag[applied]))
    user, tag = map(np.concatenate, zip(*parts, strict=True))
    homes = lsprof.demo().users.sample(users, replace=True, random_state=0)[["lat", "lon"]]
    labels = homes.iloc[user].assign(user=user, tag=np.char.add("t", tag.astype(str)))
    return lsprof.load(labels, min_users=1)


def wide_vocabularies() -> Iterator[tuple[str, str]]:
    for tags in (30_000, 150_000):
        corpus = random_corpus(tags)
        carries = (corpus.counts > 0).astype(np.float32)
        pairs = ((carries.T @ carries).nnz - len(corpus.tags)) // 2
        first = seconds(lsprof.Locale(corpus, "Paris").folksonomy)
        figures = f"the first tree {first:.1f} s, later ones {tree_seconds(corpus):.3f} s"
        yield f"{len(corpus.tags):,} random tags, {pairs:,} co-occurring pairs", figures


def growth(small: Path, large: Path) -> Iterator[tuple[str, str]]:
    before, after = (tree_seconds(lsprof.load(folder)) for folder in (small, large))
    yield "default tree at ten times the labels", f"{after:.2f} s, {after / before:.1f}x as long"


def typical(folder: Path) -> Iterator[tuple[str, str]]:
    corpus = lsprof.load(folder)
    for name in ("typical by state, the first", "typical by state, again"):
        yield name, f"{seconds(lambda: lsprof.typical(corpus, by='state').to_frame()):.2f} s"


def predictions(folder: Path) -> Iterator[tuple[str, str]]:
    """Queries are a quarter of the profiles of users with more than ten tags, in five cities."""
    corpus, profiler = lsprof.load(folder), lsprof.Profiler()
    lsprof.Profiler().fit(lsprof.demo().select(np.arange(500))).predict([])
    yield "fit", f"{seconds(lambda: profiler.fit(corpus)):.1f} s"
    parts = []
    for city in CITIES:
        locale = lsprof.Locale(corpus, city)
        rows = np.flatnonzero(locale.in_band & (corpus.tags_per_user > 10))[:2000]
        seen = hide_tags(corpus.counts[rows], np.random.default_rng(0)).seen.tocoo()
        labels = {"user": [f"{city} {row}" for row in seen.row], "tag": corpus.tags.named(seen.col)}
        parts.append(pd.DataFrame(labels).assign(lat=locale.place.lat, lon=locale.place.lon))
    place = corpus.find_place(CITIES[0])
    profiles = parts[0].groupby("user")["tag"].agg(list).head(300)
    yield "one prediction at a new place", f"{1000 * seconds(lambda: profiler.predict([], place)):.0f} ms"
    times = [seconds(partial(profiler.predict, tags, place)) for tags in profiles]
    yield "one prediction at a known place", f"{1000 * median(times):.1f} ms"
    queries = pd.concat(parts)
    profiler.predict_many(queries)
    rate = queries["user"].nunique() / seconds(lambda: profiler.predict_many(queries))
    yield "bulk predictions at known places", f"{rate:,.0f} a second"
    scattered = corpus.users.sample(20_000, random_state=0)[["lat", "lon"]].assign(
        user=range(20_000), tag="energy"
    )
    spread = seconds(lambda: profiler.predict_many(scattered))
    yield "20,000 queries spread as the users are", f"{spread:.1f} s"
    # Opened again, so that nothing is indexed yet.
    profiler.update(corpus.select(np.arange(len(corpus.users)) % 100 > 0))
    grown = lsprof.load(folder)
    yield "update with 1% more users", f"{seconds(lambda: profiler.update(grown)):.1f} s"
