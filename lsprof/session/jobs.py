"""Long work on a background thread, shared by those who ask for it and cancelled when none still does."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import CancelledError
from contextvars import copy_context
from threading import Event, Lock, Thread
from typing import Any

from cachetools import LRUCache

from lsprof.progress import reporting_to

Step = Callable[[], Any]

_RESULTS_KEPT = 12
_OWNERS_KEPT = 200
_POLL_SECONDS = 0.2

# One job at a time in the whole process: the rest wait, and clicks keep a core.
_turn = Lock()


class Job:
    """Steps that run in order, on a thread that never holds up the process's exit.

    Parameters
    ----------
    steps : sequence of callables
    queued : bool, default True
        Wait until no other queued job is running.

    Attributes
    ----------
    results : list
        The result of each step that has ended.
    error : Exception or None
        What stopped it: a step's exception, or `CancelledError`.
    done, doing : float, str
        The share of the current step that is done, and its name.
    ended : threading.Event
    """

    def __init__(self, steps: Sequence[Step], queued: bool = True) -> None:
        self._turn = _turn if queued else Lock()
        self.results: list[Any] = []
        self.error: Exception | None = None
        self.done, self.doing = 0.0, "Waiting for another run to finish"
        self.ended, self._cancelled = Event(), Event()
        Thread(target=copy_context().run, args=[self._run, steps], daemon=True).start()

    @property
    def is_usable(self) -> bool:
        """Whether it has given all its results, or still may."""
        return self.error is None and not self._cancelled.is_set()

    def cancel(self) -> None:
        """Stop it at its next report of progress. A job that has ended keeps its results."""
        if not self.ended.is_set():
            self._cancelled.set()

    def _run(self, steps: Sequence[Step]) -> None:
        try:
            while not self._turn.acquire(timeout=_POLL_SECONDS):
                self._report(self.done, self.doing)
            try:
                for step in steps:
                    self._report(0.0, "Starting")
                    with reporting_to(self._report):
                        self.results.append(step())
            finally:
                self._turn.release()
        except Exception as error:
            self.error = error
        finally:
            self.ended.set()

    def _report(self, done: float, doing: str) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        self.done, self.doing = done, doing


class Jobs:
    """The jobs on one corpus. An owner, such as a visitor, has one at a time, so they never pile up."""

    def __init__(self) -> None:
        self._by_key: LRUCache[Hashable, Job] = LRUCache(_RESULTS_KEPT)
        self._by_owner: LRUCache[str, tuple[Hashable, Job]] = LRUCache(_OWNERS_KEPT)
        self._lock = Lock()

    def start(self, owner: str, key: Hashable, steps: Sequence[Step]) -> Job:
        """The job under `key`, started unless it is running or has succeeded. The owner leaves any other.

        Parameters
        ----------
        owner : str
            Who asks. A failed job stays with its owners until they `leave` it; anyone else starts afresh.
        key : hashable
            Equal for jobs that give the same results.
        steps : sequence of callables

        Returns
        -------
        Job
        """
        self.leave(owner, unless=key)
        with self._lock:
            if owner not in self._by_owner:
                if key not in self._by_key or not self._by_key[key].is_usable:
                    self._by_key[key] = Job(steps)
                self._by_owner[owner] = key, self._by_key[key]
            return self._by_owner[owner][1]

    def leave(self, owner: str, unless: Hashable = None) -> None:
        """Give up the owner's job, unless it has this key. It is cancelled if it has no other owner."""
        with self._lock:
            if owner not in self._by_owner or self._by_owner[owner][0] == unless:
                return
            _, job = self._by_owner.pop(owner)
            if all(other is not job for _, other in self._by_owner.values()):
                job.cancel()

    def cancel_all(self) -> None:
        """Cancel every job that has not ended."""
        for owner in list(self._by_owner):
            self.leave(owner)
