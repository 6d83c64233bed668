"""The entry point: lists the commands, and turns bad input into one sentence and exit code 2."""

import sys
import warnings

import typer

from lsprof.cli import compare, dashboard, data, evaluate, folksonomy, predict, simulate
from lsprof.errors import InputError

app = typer.Typer(
    help="What labels mean in different places. Try: lsprof dashboard",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (dashboard, data, folksonomy, compare, predict, evaluate, simulate):
    app.add_typer(module.commands)


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Note: {message}\n"
    try:
        app(prog_name="lsprof")
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
