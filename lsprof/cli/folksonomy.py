"""Commands about what tags mean at a place."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lsprof.cli.options import (
    BuilderOption,
    FormatOption,
    MeasureOption,
    OverwriteOption,
    PlacesOption,
    SchedulerOption,
    option_groups,
    place_option,
    zone_options,
)
from lsprof.cli.output import note, progress_bar, write, write_table
from lsprof.cli.reading import corpus_options
from lsprof.settings import Settings

if TYPE_CHECKING:
    from lsprof.folksonomy.locale import Locale

commands = typer.Typer()


def note_evidence(locale: "Locale") -> None:
    """Say which place was chosen, and how much of the result is local."""
    if locale.place:
        note(f"{locale.name} ({locale.place.lat:.2f}, {locale.place.lon:.2f}): {locale.describe_evidence()}")


@commands.command()
@option_groups(at=place_option, settings=zone_options, corpus=corpus_options)
def tree(
    corpus: Any,
    settings: Settings,
    at: str | None,
    measure: MeasureOption = "mconf",
    builder: BuilderOption = "sc",
    output_format: Annotated[
        Literal["text", "csv", "json", "graphml", "skos"],
        typer.Option("--format", help="How to print the tree."),
    ] = "text",
) -> None:
    """Print the tree of tags at a place."""
    from lsprof.folksonomy import export
    from lsprof.folksonomy.locale import Locale

    locale = Locale(corpus, at, settings)
    note_evidence(locale)
    folksonomy = locale.folksonomy(measure, builder)
    if output_format in ("graphml", "skos"):
        write((export.to_graphml if output_format == "graphml" else export.to_skos)(folksonomy))
    else:
        write_table(
            export.to_outline(folksonomy) if output_format == "text" else folksonomy.to_frame(), output_format
        )


@commands.command()
@option_groups(settings=zone_options, corpus=corpus_options)
def similar(
    corpus: Any,
    tag: Annotated[str, typer.Argument(metavar="TAG")],
    settings: Settings,
    other: Annotated[str | None, typer.Argument(metavar="[TAG]")] = None,
    at: PlacesOption = ["global"],  # noqa: B006 (typer copies it)
    measure: MeasureOption = "mconf",
    top: Annotated[int, typer.Option(help="How many neighbours to list.")] = 10,
    output_format: FormatOption = "text",
) -> None:
    """Print a tag's neighbours, or the similarity of two tags, in each place."""
    import pandas as pd

    from lsprof.contrast.intervals import similarity_intervals
    from lsprof.folksonomy.locale import Locale

    tag, frames = corpus.tags[corpus.tags.column(tag)], []
    for place in at:
        locale = Locale(corpus, place, settings)
        note_evidence(locale)
        partners = locale.neighbours(tag, measure, top)["tag"] if other is None else [other]
        frames.append(similarity_intervals([locale], [(tag, partner) for partner in partners], measure))
    write_table(pd.concat(frames), output_format)


@commands.command()
@option_groups(settings=zone_options, corpus=corpus_options)
def atlas(
    corpus: Any,
    output: Annotated[Path, typer.Option(metavar="FILE", help="The Parquet file to write.")],
    settings: Settings,
    at: PlacesOption = [],  # noqa: B006 (typer copies it)
    places: Annotated[int, typer.Option(help="Without --at: how many of the densest places.")] = 25,
    measure: MeasureOption = "mconf",
    builder: BuilderOption = "sc",
    overwrite: OverwriteOption = False,
    scheduler: SchedulerOption = None,
) -> None:
    """Write the trees of many places to Parquet."""
    from lsprof.folksonomy.atlas import write_atlas

    with progress_bar() as progress:
        how: dict[str, Any] = {"overwrite": overwrite, "scheduler": scheduler, "progress": progress}
        written = write_atlas(corpus, output, at or places, settings, measure=measure, builder=builder, **how)
    note(f"Wrote the trees of {len(written):,} places to {output}.")
