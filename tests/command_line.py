"""Run the command line in this process, which saves a second of imports a call."""

import io
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from lsprof.cli.main import main


class Result(NamedTuple):
    code: int
    out: str
    err: str


def run(*words, check=True):
    out, err, code = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO(), 0
    no_progress = patch("lsprof.cli.output.QUIET_SECONDS", 3600)  # what is printed must not depend on timing
    with (
        patch("sys.argv", ["lsprof", *map(str, words)]),
        no_progress,
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    assert code == 0 or not check, err.getvalue()
    return Result(code, out.buffer.getvalue().decode(), err.getvalue())
