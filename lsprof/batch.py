"""Run the same jobs in this process or on a dask.distributed cluster."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from lsprof.errors import InputError
from lsprof.progress import Progress, report, reporting_to

Shared = TypeVar("Shared")
Job = TypeVar("Job")
Result = TypeVar("Result")


def run_jobs(
    work: Callable[[Shared, Job], Result],
    shared: Shared,
    jobs: Sequence[Job],
    scheduler: str | None = None,
    progress: Progress | None = None,
    what: str = "Working",
) -> Iterator[Result]:
    """Yield `work(shared, job)` for each job, in order. On a cluster, each worker receives `shared` once."""

    def run_here(job: Job) -> Result:
        # The steps of one job would hide how far all have come.
        with reporting_to(None):
            return work(shared, job)

    progress = progress or report
    results = _on_cluster(work, shared, jobs, scheduler) if scheduler else map(run_here, jobs)
    progress(0, what)
    for done, result in enumerate(results, start=1):
        progress(done / len(jobs), what)
        yield result


def _on_cluster(
    work: Callable[[Any, Job], Result], shared: Any, jobs: Sequence[Job], address: str
) -> Iterator[Result]:
    try:
        from distributed import Client, WorkerPlugin
    except ImportError:
        raise InputError("A scheduler needs dask: install lsprof with its 'cluster' extra.") from None

    # Unlike scattered data, a plugin also reaches workers that join or restart, and cannot be lost with one.
    class Delivery(WorkerPlugin):
        def __init__(self, payload: Any) -> None:
            self.payload = payload

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No dask scheduler answers at {address}: {error}") from None
    name = f"lsprof-{uuid.uuid4().hex}"
    with client:
        client.register_plugin(Delivery(shared), name=name)
        try:
            futures = client.map(_run_delivered, list(jobs), key=name, work=work, name=name, pure=False)[::-1]
            while futures:
                yield futures.pop().result()
        finally:
            client.unregister_worker_plugin(name)


def _run_delivered(job: Job, work: Callable[[Any, Job], Result], name: str) -> Result:
    from distributed import get_worker

    delivery: Any = get_worker().plugins[name]
    return work(delivery.payload, job)
