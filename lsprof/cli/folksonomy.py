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
from lsprof.cli.output import note, write, write_table
from lsprof.cli.reading import corpus_options
from lsprof.settings import DEFAULT_BUILDER, Settings

if TYPE_CHECKING:
    from lsprof.folksonomy.locale import Locale

commands = typer.Typer()


def note_evidence(locale: "Locale") -> None:
    """Say which place was chosen, and how much of the result is local."""
    if locale.place:
        centre = locale.place.centre(locale.corpus.positions)
        position = " ({:.2f}, {:.2f})".format(*centre) if centre else ""
        note(f"{locale.name}{position}: {locale.describe_evidence()} {locale.place.note}".rstrip())


@commands.command()
@option_groups(at=place_option, settings=zone_options, corpus=corpus_options)
def tree(
    corpus: Any,
    settings: Settings,
    at: str | None,
    measure: MeasureOption = "mconf",
    builder: BuilderOption = DEFAULT_BUILDER,
    output_format: Annotated[
        Literal["text", "csv", "json", "graphml", "skos", "svg"],
        typer.Option("--format", help="How to print the tree; svg is an overview for print."),
    ] = "text",
) -> None:
    """Print the tree of tags at a place."""
    from lsprof.folksonomy import export
    from lsprof.folksonomy.locale import Locale

    locale = Locale(corpus, at, settings)
    note_evidence(locale)
    folksonomy = locale.folksonomy(measure, builder)
    if output_format == "svg":
        from lsprof.charts import forest_svg

        write(forest_svg(locale, measure, builder))
    elif output_format == "graphml":
        write(export.to_graphml(folksonomy))
    elif output_format == "skos":
        write(export.to_skos(folksonomy))
    elif output_format == "text":
        write_table(export.to_outline(folksonomy), "text")
    else:
        write_table(folksonomy.to_frame(), output_format)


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
    builder: BuilderOption = DEFAULT_BUILDER,
    overwrite: OverwriteOption = False,
    scheduler: SchedulerOption = None,
) -> None:
    """Write the trees of many places to Parquet."""
    from lsprof.folksonomy.atlas import write_atlas

    how: dict[str, Any] = {"measure": measure, "builder": builder, "overwrite": overwrite}
    written = write_atlas(corpus, output, at or places, settings, scheduler=scheduler, **how)
    note(f"Wrote the trees of {len(written):,} places to {output}.")
