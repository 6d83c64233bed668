"""Results go to stdout; notes and progress go to stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def note(message: str) -> None:
    print(message, file=sys.stderr)


def write(text: str) -> None:
    """Print a result as UTF-8, whatever the console's or the pipe's own encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode() if text.endswith("\n") else f"{text}\n".encode())


def write_table(frame: "pd.DataFrame", output_format: str) -> None:
    from lsprof import tables

    write({"text": tables.to_text, "csv": tables.to_csv, "json": tables.to_json}[output_format](frame))


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """A `progress(share_done, what)` callback that draws on stderr."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=1)

        def report(done: float, what: str) -> None:
            bar.update(task, completed=done, description=escape(what))
            if not console.is_terminal:
                note(f"{done:4.0%} {what}")

        yield report
