"""The very first start, when nothing is compiled yet: a second process takes half of the work.

numba compiles one function at a time in a process. So this one compiles and trains the ranker into the
cache, while the server compiles what draws the tree.
"""

import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread

from lsprof.cache import cache_folder
from lsprof.compiled import sources_digest, thread_count
from lsprof.corpus.corpus import Corpus
from lsprof.profiling.profiler import Profiler

# Beyond this, a second copy of the corpus costs more memory than the seconds are worth.
_MOST_LABELS = 3_000_000
_PATIENCE_SECONDS = 300


def _marker() -> Path:
    return cache_folder() / f"compiled-{sources_digest()}"


def is_first_start() -> bool:
    """Whether this version of the engine has yet to draw a whole page."""
    return not _marker().exists()


def note_first_start_done() -> None:
    with suppress(OSError):
        _marker().parent.mkdir(parents=True, exist_ok=True)
        _marker().touch()


def train_in_another_process(corpus: Corpus) -> Thread | None:
    """Start on the corpus's default ranker where that saves time, and return a thread that ends with it."""
    if not is_first_start() or thread_count() == 1 or corpus.counts.nnz > _MOST_LABELS:
        return None
    command = [sys.executable, "-P", "-c", f"from {__name__} import _train; _train()"]
    given = pickle.dumps(corpus)

    def run() -> None:
        # If it fails, the server does the same work, and reports what is wrong.
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(command, input=given, capture_output=True, timeout=_PATIENCE_SECONDS)

    thread = Thread(target=run, daemon=True)
    thread.start()
    return thread


def _train() -> None:
    corpus = pickle.load(sys.stdin.buffer)
    Profiler(settings=corpus.settings).fit(corpus, cache=True).predict(user=corpus.users["user"].iloc[0])
