"""`lsprof compare`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lsprof.cli.options import BuilderOption, MeasureOption, option_groups, zone_options
from lsprof.cli.output import note, write, write_table
from lsprof.cli.reading import corpus_options
from lsprof.errors import InputError
from lsprof.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from lsprof.corpus.corpus import Corpus

commands = typer.Typer()

Table = Literal["pairs", "shifts", "common", "parents", "agreement", "tags", "cities"]
TABLE_HELP = (
    "pairs that differ; tags whose meaning shifts; tags more common in one place; changed parents; the "
    "trees' agreement. With no --at: the most location-dependent tags, or how alike the main cities are."
)


@commands.command()
@option_groups(settings=zone_options, corpus=corpus_options)
def compare(
    corpus: "Corpus",
    settings: Settings,
    at: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PLACE", help="A city or LAT,LON. Give two to six, or one against everywhere else."
        ),
    ] = None,
    tag: Annotated[str | None, typer.Option(help="Keep only the pairs of this tag.")] = None,
    show: Annotated[Table | None, typer.Option(help=TABLE_HELP)] = None,
    output_format: Annotated[
        Literal["text", "csv", "json", "html"],
        typer.Option("--format", help="How to print results; html is a whole report that opens offline."),
    ] = "text",
    fdr: Annotated[float, typer.Option(help="The share of findings that may be chance.")] = 0.05,
    resamples: Annotated[
        int | None, typer.Option(min=1, help="Rebuilds of each tree, for --show parents and agreement.")
    ] = None,
    measure: MeasureOption = "mconf",
    builder: BuilderOption = "sc",
) -> None:
    """Find the pairs of tags that go together differently in some places, beyond chance."""
    from lsprof.contrast import comparison, wording

    if tag is not None and (not at or show not in (None, "pairs")):
        raise InputError("--tag narrows the pairs that differ: give it with --at, and without --show.")
    if show in ("tags", "cities") or not at:
        if at or output_format == "html" or show not in (None, "tags", "cities"):
            raise InputError(
                "--show tags and cities take no --at; every other table, and html, needs --at PLACE."
            )
        return write_table(_overview(corpus, settings, show == "cities"), output_format)
    result = comparison.compare(corpus, at, settings, measure=measure, builder=builder, fdr=fdr)
    result = result if tag is None else result.about(tag)
    note(result.headline)
    if len(result.differences):
        note(result.summary)
    if output_format == "html":
        from lsprof.charts import comparison_report

        return write(comparison_report(result))
    tables = {
        "pairs": lambda: (
            wording.readable(result.differences) if output_format == "text" else result.differences
        ),
        "shifts": result.shifts,
        "common": lambda: result.more_common,
        "parents": lambda: result.tree_diff(resamples).changes,
        "agreement": lambda: result.tree_diff(resamples).agreement,
    }
    write_table(tables[show or "pairs"](), output_format)


def _overview(corpus: "Corpus", settings: Settings, cities: bool) -> "pd.DataFrame":
    from lsprof.contrast.overview import Overview

    overview = Overview(corpus, settings)
    note(f"The corpus's main places: {'; '.join(map(str, overview.places)) or 'none has five users'}.")
    return overview.likeness.reset_index(names="place") if cities else overview.location_dependent_tags
