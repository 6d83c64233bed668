"""Commands that measure how well tags are predicted."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from lsprof.cli.options import (
    FormatOption,
    PlacesOption,
    SchedulerOption,
    SeedOption,
    option_groups,
    zone_options,
)
from lsprof.cli.output import note, write, write_table
from lsprof.cli.predict import ModelName
from lsprof.cli.reading import corpus_options
from lsprof.profiling.registry import DEFAULT_MODEL
from lsprof.settings import Settings

commands = typer.Typer()


def protocol_options(
    at: PlacesOption = [],  # noqa: B006 (typer copies it)
    places: Annotated[int, typer.Option(help="Without --at: how many of the densest places.")] = 9,
    more_than: Annotated[int, typer.Option(metavar="N", help="Test users with more than N tags.")] = 10,
    folds: Annotated[int, typer.Option(help="The folds of the cross-validation.")] = 4,
    most_users: Annotated[int, typer.Option(help="Test at most so many users in a place.")] = 1000,
    known: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="How much of a test profile is seen. By default 0.25."),
    ] = None,
    holdout: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Your own split: a CSV of user, and perhaps the tag to hide and fold."
        ),
    ] = None,
    seed: SeedOption = 0,
    scheduler: SchedulerOption = None,
) -> dict[str, Any]:
    limits = {
        "more_than": more_than,
        "folds": folds,
        "most_users": most_users,
        "known": known,
        "holdout": holdout,
    }
    return {"places": tuple(at) or places, "seed": seed, "scheduler": scheduler, **limits}


@commands.command()
@option_groups(settings=zone_options, protocol=protocol_options, corpus=corpus_options)
def evaluate(
    corpus: Any,
    settings: Settings,
    protocol: dict[str, Any],
    full: Annotated[bool, typer.Option("--full", help="Add every measure and builder, and BPR.")] = False,
    output_format: FormatOption = "text",
) -> None:
    """Run the paper's experiments, and say whether location helps."""
    from lsprof import tables
    from lsprof.evaluation import experiment

    found = experiment.evaluate(corpus, settings, full=full, **protocol)
    alphas = ", ".join(f"{alpha:g}" for alpha in found.paper_alphas)
    sections = {
        "models": (f"Models (Table 4); the paper's model had alpha {alphas} by fold", found.models()),
        "rankings": ("Ways to rank the tree's candidates (Table 2)", found.rankings()),
        "variants": ("Local against global trees (Table 3)", found.variants()),
        "places": ("P@5 by place, and our model's gain from location", found.by_place()),
        "calibration": (
            f"Calibration of our scores with {found.protocol.known:.0%} seen "
            f"(mean gap {found.calibration_error:.3f})",
            found.calibration(),
        ),
    }
    if found.labelling:
        sections["labelling"] = (f"Figure 2. {found.labelling.describe()}", found.labelling.bins)
    if output_format == "text":
        write(
            "\n\n".join(
                [found.verdict, *(f"{title}\n{tables.to_text(frame)}" for title, frame in sections.values())]
            )
        )
    elif output_format == "csv":
        note(found.verdict)
        write_table(found.to_frame(), "csv")
    else:
        frames = {name: frame for name, (_, frame) in sections.items()} | {"metrics": found.to_frame()}
        about = {"corpus": corpus.title, "verdict": found.verdict, "location_helps": found.location_helps}
        write(json.dumps(about | {name: json.loads(tables.to_json(frame)) for name, frame in frames.items()}))


@commands.command()
@option_groups(settings=zone_options, protocol=protocol_options, corpus=corpus_options)
def tune(
    corpus: Any,
    settings: Settings,
    protocol: dict[str, Any],
    model: Annotated[ModelName, typer.Option(help="The model to tune.")] = DEFAULT_MODEL,
    try_band: Annotated[list[str] | None, typer.Option(help="A band to try. Repeatable.")] = None,
    try_alpha: Annotated[list[float] | None, typer.Option(help="An alpha to try. Repeatable.")] = None,
    output_format: FormatOption = "text",
) -> None:
    """Find the best band and alpha, counting "ignore location" among the options."""
    from lsprof.evaluation import tuning

    bands, alphas = try_band or None, try_alpha or tuning.ALPHAS
    found = tuning.tune(corpus, settings, model=model, bands=bands, alphas=alphas, **protocol)
    (write if output_format == "text" else note)(found.verdict)
    write_table(found.curve, output_format)
