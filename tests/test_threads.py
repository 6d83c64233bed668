"""Visitors of the dashboard share one corpus and one profiler, each on a thread."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

from corpora import CITIES, two_clubs

import lsprof


def test_eight_threads_get_what_one_gets():
    def answers(threads):
        corpus = two_clubs(local=True)  # new each time, so that its index is built under contention too
        profiler = lsprof.Profiler().fit(two_clubs(local=True))

        def visit(job):
            place, measure, builder = job
            tree = lsprof.Locale(corpus, place).folksonomy(measure, builder)
            return tree.to_frame().to_csv(), profiler.predict(["a0"], place).to_csv()

        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(visit, product(CITIES * 4, ("mconf", "cosine", "pmi"), ("ms", "sc"))))

    together = answers(8)
    assert together == answers(1)
    assert len(set(together)) > len(CITIES)
