"""Long work that outlives a page's run, so that the other pages stay usable meanwhile."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Lock, Thread
from typing import Any

import streamlit as st

from lsprof.batch import Progress

# One job at a time, however many visitors ask: the rest wait their turn, and clicks keep a core.
_turn = Lock()


class Job:
    """`work(progress)` on a thread that never holds up the server's exit."""

    nbytes = 10_000_000

    def __init__(self, work: Callable[[Progress], Any]) -> None:
        self.outcome: Future[Any] = Future()
        self.done, self.doing = 0.0, "Waiting for another run to finish"
        Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        with _turn:
            try:
                self._report(0.0, "Starting")
                self.outcome.set_result(work(self._report))
            except Exception as error:  # raised again on the page, by `outcome.result()`
                self.outcome.set_exception(error)

    def _report(self, done: float, doing: str) -> None:
        self.done, self.doing = done, doing


@st.fragment(run_every=1)
def watch(job: Job) -> None:
    """A progress bar, which reruns the page once the job has ended."""
    if job.outcome.done():
        st.rerun()
    st.progress(job.done, f"{job.doing}: {job.done:.0%}. The other pages work meanwhile.")
