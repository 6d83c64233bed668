"""How the hot loops are compiled and spread over cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import joblib
import numba

Item = TypeVar("Item")
Result = TypeVar("Result")


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that releases the GIL, to run on ordinary threads.

    numba's own `parallel=True` is avoided: its default threading layer aborts the process when two threads
    enter it, as dashboard visitors would.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # With neither the install nor the home folder writable, every run compiles afresh.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


@cache
def _cores() -> int:
    # Unlike os.cpu_count, this respects a container's quota.
    return joblib.cpu_count()


def thread_count() -> int:
    """`LSPROF_THREADS`, or the cores that this process may use. Results never depend on it."""
    return max(1, int(os.environ.get("LSPROF_THREADS") or _cores()))


def run_in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` applied to every item, with the results in the items' order."""
    items = list(items)
    threads = min(thread_count(), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
