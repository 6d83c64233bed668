"""How the hot loops are compiled and spread over cores."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import joblib
import numba

from lsprof import progress
from lsprof.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

# No kernel is passed as a C function, so that wrapper need not be compiled.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_DEFINES_KERNELS = re.compile(rb"\n(@kernel|@intrinsic|def kernel)\b")


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that releases the GIL, to run on ordinary threads.

    numba's own `parallel=True` is avoided: its default threading layer aborts the process when two threads
    enter it, as dashboard visitors would.
    """
    # numba files compiled code under this name, and by itself would miss a change in a kernel that is called.
    function.__qualname__ += f"_{sources_digest()}"
    compiled = numba.njit(**_OPTIONS)(function)
    # With neither the install nor the home folder writable, every run compiles afresh.
    with suppress(RuntimeError):
        compiled.enable_caching()
        _remove_outdated_code(compiled.stats.cache_path)
    return compiled


@cache
def sources_digest() -> str:
    """A digest of every file that defines a kernel."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    return hashlib.sha256(b"".join(filter(_DEFINES_KERNELS.search, sources))).hexdigest()[:12]


@cache
def _remove_outdated_code(folder: str) -> None:
    for file in Path(folder).glob("*.nb[ic]"):
        if sources_digest() not in file.name:
            with suppress(OSError):
                file.unlink()


@cache
def _cores() -> int:
    # Unlike os.cpu_count, this respects a container's quota.
    return joblib.cpu_count()


def thread_count() -> int:
    """`LSPROF_THREADS`, or the cores that this process may use. Results never depend on it."""
    given = os.environ.get("LSPROF_THREADS", "").strip()
    if given.lower() in ("", "auto"):
        return _cores()
    if not given.isdecimal():
        raise InputError(f"LSPROF_THREADS must be a whole number or 'auto', not {given!r}.")
    return max(1, int(given))


def run_in_threads(work: Callable[[Item], Result], items: Iterable[Item], what: str = "") -> list[Result]:
    """`work` applied to every item, with the results in the items' order. `what` names it in the progress.

    A kernel cannot be interrupted, so an item should take under a second: Ctrl-C drops those not yet begun.
    """
    items, context = list(items), copy_context()
    threads = min(thread_count(), len(items))
    pool = ThreadPoolExecutor(max(threads, 1))
    apply = pool.map if threads > 1 else map
    results = []
    try:
        for result in apply(lambda item: context.copy().run(work, item), items):
            results.append(result)
            if what:
                progress.report(len(results) / len(items), what)
    finally:
        pool.shutdown(cancel_futures=True)
    return results
