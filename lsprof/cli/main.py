"""The entry point: lists the commands, and turns bad input into one sentence and exit code 2."""

import sys
import warnings

import typer

from lsprof.cli import compare, dashboard, data, evaluate, folksonomy, predict, simulate, typical
from lsprof.cli.options import as_flag
from lsprof.cli.output import note, showing_progress
from lsprof.cli.signals import stopping_promptly
from lsprof.errors import InputError, options_named

app = typer.Typer(
    help="What labels mean in different places. Try: lsprof dashboard",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (dashboard, data, folksonomy, typical, compare, predict, evaluate, simulate):
    app.add_typer(module.commands)


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Note: {message}\n"
    try:
        with stopping_promptly(), options_named(as_flag), showing_progress():
            app(prog_name="lsprof")
    except (InputError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(2)
