"""The commands that complete profiles and find experts."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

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
from lsprof.cli.reading import corpus_options, naming_query_options, query_options
from lsprof.errors import InputError
from lsprof.profiling.registry import DEFAULT_MODEL, MODELS
from lsprof.settings import BUILDERS, Measure, Settings

if TYPE_CHECKING:
    from lsprof.profiling.profiler import Profiler

    ModelName = str
    BuilderName = str
else:
    ModelName, BuilderName = Literal[*MODELS], Literal[*BUILDERS]

KnownOption = Annotated[
    float | None,
    typer.Option(
        metavar="SHARE",
        help="How much of each true profile is seen. By default 0.9 for a stored user, "
        "and judged from the number of tags otherwise.",
    ),
]
LoadOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Use a saved profiler and its settings.")
]

commands = typer.Typer()


def model_options(
    model: Annotated[ModelName, typer.Option(help="Only the default's scores are chances.")] = DEFAULT_MODEL,
    measure: Annotated[Measure | None, typer.Option(help="For the paper's model: its similarity.")] = None,
    builder: Annotated[BuilderName | None, typer.Option(help="For the paper's model: its tree.")] = None,
    seed: SeedOption = 0,
) -> dict[str, Any]:
    """The options of `Profiler` that differ from its defaults."""
    given = {"model": model if model != DEFAULT_MODEL else None, "measure": measure, "builder": builder}
    return {name: value for name, value in (given | {"seed": seed}).items() if value}


@commands.command()
@option_groups(
    at=place_option, reading=query_options, model=model_options, settings=zone_options, corpus=corpus_options
)
def predict(
    corpus: Any,
    at: str | None,
    settings: Settings,
    reading: dict[str, Any],
    model: dict[str, Any],
    user: Annotated[str | None, typer.Option(metavar="ID", help="Complete a stored user's profile.")] = None,
    tags: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help='Seen tags; quote one with a comma: "a, b".')
    ] = None,
    queries: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table like DATA, to complete.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Complete every stored user's profile.")] = False,
    top: Annotated[int, typer.Option(min=1, help="How many tags to predict for each profile.")] = 5,
    known: KnownOption = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="A,B", help="Tags never to predict.")] = None,
    min_score: Annotated[float | None, typer.Option(help="Leave out tags that score less.")] = None,
    specificity: Annotated[
        float, typer.Option(help="0 for likely tags, up to 1 for informative ones.")
    ] = 0.0,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the fitted profiler.")] = None,
    load: LoadOption = None,
    overwrite: OverwriteOption = False,
    scheduler: SchedulerOption = None,
    output_format: FormatOption = "text",
) -> None:
    """Predict the tags that profiles lack, and say why. Without --at, a stored user is at home."""
    from lsprof.geo import home_of

    in_bulk = queries is not None or everyone
    if (user is not None) + (tags is not None) + (queries is not None) + everyone != 1:
        raise InputError("Give exactly one of --user, --tags, --queries and --all.")
    if in_bulk and at is not None:
        raise InputError(
            "--at does not go with --queries or --all: each profile is completed at its own position."
        )
    if queries is None and any(reading.values()):
        raise InputError("The --query options describe the file of --queries, and there is none.")
    seen = None if tags is None else _split_tags(tags, corpus)
    if seen and not any(map(corpus.tags.columns, seen)):
        raise InputError(corpus.tags.why_missing(seen[0]))
    home = None if user is None else home_of(corpus.positions, corpus.row(user))
    profiler = _open_profiler(corpus, settings, model, load, home if at is None else at)
    if save:
        profiler.save(save, overwrite)
    wishes = {"known": known, "min_score": min_score, "specificity": specificity}
    options: dict[str, Any] = wishes | {"exclude": _split_tags(exclude or [], corpus)}
    if in_bulk:
        with naming_query_options():
            parts = profiler.predict_batches(queries, top, scheduler=scheduler, **options, **reading)
    else:
        parts = iter([profiler.predict(seen, at, top, user=user, **options)])
    if not _write_parts(parts, output_format):
        no_candidates = f"The {profiler.model} model has no candidate tags for this."
        note(no_candidates if min_score is None else f"No tag scores {min_score:g} or more.")


@commands.command()
@option_groups(at=place_option, settings=zone_options, corpus=corpus_options)
def experts(
    corpus: Any,
    tag: Annotated[str, typer.Argument(metavar="TAG")],
    at: str | None,
    settings: Settings,
    top: Annotated[int, typer.Option(min=1, help="How many users to list.")] = 20,
    carries: Annotated[
        bool | None, typer.Option("--carries/--lacks", help="List only those who have the tag, or lack it.")
    ] = None,
    known: KnownOption = None,
    load: LoadOption = None,
    seed: SeedOption = 0,
    output_format: FormatOption = "text",
) -> None:
    """List who is known for a tag in a place, and who lacks it but probably should have it."""
    corpus.tags.column(tag)
    profiler = _open_profiler(corpus, settings, model_options(seed=seed), load, at)
    found = profiler.experts(tag, at, top, known=known, carries=carries)
    # On a terminal, `why` stands for the columns that it puts into words.
    brief = ["rank", "user", "name", "carries", "score", "fit", "place", "why"]
    write_table(found[brief] if output_format == "text" else found, output_format)


def _open_profiler(
    corpus: Any, settings: Settings, options: dict[str, Any], load: Path | None, at: Any
) -> "Profiler":
    """A saved or a cached profiler. The place is reported, or refused, before any training."""
    from lsprof.folksonomy.locale import Locale
    from lsprof.profiling.profiler import Profiler

    if load and (options or settings not in (Settings(), corpus.settings)):
        raise InputError("A saved profiler brings its own model, seed and settings: leave those options out.")
    profiler = Profiler.load(load, corpus) if load else Profiler(settings=settings, **options)
    if at is not None:
        note_evidence(Locale(corpus, at, profiler.settings))
    return profiler if load else profiler.fit(corpus, cache=True)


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
    return tags
