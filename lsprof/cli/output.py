"""Results go to stdout; notes and progress go to stderr."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import TYPE_CHECKING

from lsprof import progress

if TYPE_CHECKING:
    import pandas as pd

QUIET_SECONDS = 2.0
_SECONDS_BETWEEN_LOG_LINES = 10.0


def note(message: str) -> None:
    print(message, file=sys.stderr)


def write(text: str) -> None:
    """Print a result as UTF-8, whatever the console's or the pipe's own encoding."""
    if sys.stdout.isatty():
        end_progress()
    sys.stdout.flush()
    rest = memoryview(text.encode() if text.endswith("\n") else f"{text}\n".encode())
    # An unbuffered stream may take only a part, and raises the cause when it is offered the rest.
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) or 0 :]
    sys.stdout.buffer.flush()


def write_table(frame: "pd.DataFrame", output_format: str) -> None:
    from lsprof import tables

    write({"text": tables.to_text, "csv": tables.to_csv, "json": tables.to_json}[output_format](frame))


class _Display(Thread):
    """The latest progress of a command that has run for a while: a bar on a terminal, and lines in a log."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.ended, self._began = Event(), time.monotonic()
        self._step: tuple[float | None, str] = None, "Working"

    def update(self, done: float, what: str) -> None:
        self._step = (done, what) if done < 1 else (None, "Working")

    def run(self) -> None:
        if self.ended.wait(QUIET_SECONDS):
            return
        if sys.stderr.isatty():
            return self._draw_bar()
        while not self.ended.is_set():
            note(self._describe())
            self.ended.wait(_SECONDS_BETWEEN_LOG_LINES)

    def _describe(self) -> str:
        done, what = self._step
        share = "" if done is None else f" {done:.0%}"
        return f"{what}{share} ({time.monotonic() - self._began:.0f} s)"

    def _draw_bar(self) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        def line() -> Table:
            done, grid = self._step[0], Table.grid(padding=(0, 1))
            grid.add_row(ProgressBar(1, done or 0, width=30, pulse=done is None), Text(self._describe()))
            return grid

        with Live(console=Console(stderr=True), get_renderable=line, transient=True, redirect_stdout=False):
            self.ended.wait()


_displays: list[_Display] = []


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show what the engine reports, once the block has run for two seconds."""
    display = _Display()
    display.start()
    _displays.append(display)
    try:
        with progress.reporting_to(display.update):
            yield
    finally:
        end_progress()


def end_progress() -> None:
    """Clear the bar for good, before results are printed over it or a server starts."""
    while _displays:
        display = _displays.pop()
        display.ended.set()
        display.join()
