"""The command that completes profiles."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from lsprof.cli.folksonomy import note_evidence
from lsprof.cli.options import (
    FormatOption,
    OverwriteOption,
    SchedulerOption,
    SeedOption,
    option_groups,
    place_option,
    zone_options,
)
from lsprof.cli.output import note, write, write_table
from lsprof.cli.reading import corpus_options, query_options
from lsprof.errors import InputError
from lsprof.settings import Settings

commands = typer.Typer()


@commands.command()
@option_groups(at=place_option, reading=query_options, settings=zone_options, corpus=corpus_options)
def predict(
    corpus: Any,
    at: str | None,
    settings: Settings,
    reading: dict[str, Any],
    user: Annotated[str | None, typer.Option(metavar="ID", help="Complete a stored user's profile.")] = None,
    tags: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help='Seen tags; quote one with a comma: "a, b".')
    ] = None,
    queries: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table like DATA, to complete.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Complete every stored user's profile.")] = False,
    model: Annotated[Literal["boosted", "paper", "cf-knn", "popularity"], typer.Option()] = "boosted",
    top: Annotated[int, typer.Option(min=1, help="How many tags to predict for each profile.")] = 5,
    specificity: Annotated[
        float, typer.Option(help="0 for likely tags, up to 1 for informative ones.")
    ] = 0.0,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the fitted profiler.")] = None,
    load: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use a saved profiler and its settings.")
    ] = None,
    overwrite: OverwriteOption = False,
    seed: SeedOption = 0,
    scheduler: SchedulerOption = None,
    output_format: FormatOption = "text",
) -> None:
    """Predict the tags that profiles lack, and say why. Without --at, a stored user is at home."""
    from lsprof.folksonomy.locale import Locale
    from lsprof.profiling.profiler import Profiler

    in_bulk = queries is not None or everyone
    if (user is not None) + (tags is not None) + (queries is not None) + everyone != 1:
        raise InputError("Give exactly one of --user, --tags, --queries and --all.")
    if in_bulk and at is not None:
        raise InputError(
            "--at does not go with --queries or --all: each profile is completed at its own position."
        )
    if queries is None and any(reading.values()):
        raise InputError("The --query options describe the file of --queries, and there is none.")
    if load and (settings, model, seed) != (Settings(), "boosted", 0):
        raise InputError("A saved profiler brings its own model, seed and settings: leave those options out.")
    seen = None if tags is None else _split_tags(tags, corpus)
    if user is not None:
        corpus.row(user)
    profiler = Profiler.load(load, corpus) if load else Profiler(model, settings, seed=seed)
    if at is not None:
        note_evidence(Locale(corpus, at, profiler.settings))
    if not load:
        profiler.fit(corpus, cache=True)
    if save:
        profiler.save(save, overwrite)
    if in_bulk:
        parts = profiler.predict_batches(
            queries, top, specificity=specificity, scheduler=scheduler, **reading
        )
    else:
        parts = iter([profiler.predict(seen, at, top, user=user, specificity=specificity)])
    if not _write_parts(parts, output_format):
        note(f"The {profiler.model} model has no candidate tags for this.")


def _write_parts(parts: Iterable[Any], output_format: str) -> int:
    """Print tables as one, each as soon as it is made, and return the number of rows."""
    from lsprof import tables

    rows, part = 0, None
    for part in parts:
        if part.empty:
            continue
        if output_format == "json":
            write(("," if rows else "[") + tables.to_json(part)[1:-1])
        elif output_format == "csv":
            write(tables.to_csv(part, header=not rows))
        else:
            # Columns are aligned within a part, so each part has its own heading.
            write(tables.to_text(part))
        rows += len(part)
    if not rows and part is not None:
        write_table(part, output_format)
    elif output_format == "json":
        write("]")
    return rows


def _split_tags(texts: list[str], corpus: Any) -> list[str]:
    tags = []
    for text in texts:
        rows = [[text]] if text in corpus.tags else csv.reader(text.splitlines(), skipinitialspace=True)
        tags += [tag.strip() for row in rows for tag in row if tag.strip()]
    if tags and not any(map(corpus.tags.columns, tags)):
        raise InputError(corpus.tags.why_missing(tags[0]))
    return tags
