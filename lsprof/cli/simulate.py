"""`lsprof simulate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from lsprof.cli.options import SeedOption
from lsprof.cli.output import note

commands = typer.Typer()


@commands.command()
def simulate(
    output: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder to write to.")],
    size: Annotated[
        Literal["demo", "paper"], typer.Option(help="30,000 users, or the paper's million.")
    ] = "demo",
    seed: SeedOption = 0,
    raw_lists: Annotated[
        bool, typer.Option("--raw-lists", help="Write messy list names in place of clean tags.")
    ] = False,
    users: Annotated[int | None, typer.Option(help="This many users, in place of the size's.")] = None,
    labels: Annotated[int | None, typer.Option(help="This many labels, in place of the size's.")] = None,
    tags: Annotated[int | None, typer.Option(help="This many tags, in place of the size's.")] = None,
    spread: Annotated[
        float | None, typer.Option(help="How unequal profiles are in length, from 0 to 3.")
    ] = None,
) -> None:
    """Write a simulated corpus of list labels, with the truth that was planted in it."""
    from lsprof import simulation
    from lsprof.simulation.writing import require_free

    require_free(output)
    made = simulation.simulate(size, seed, users=users, labels=labels, tags=tags, spread=spread)
    made.write(output, raw_lists)
    note(
        f"Wrote {len(made.corpus.users):,} simulated users, {len(made.applied_by):,} labels and "
        f"{len(made.corpus.tags):,} tags to {output}. The planted truth is in simulation.json."
    )
