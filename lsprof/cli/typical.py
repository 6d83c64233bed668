"""`lsprof typical`, and the options that it shares with `lsprof compare`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lsprof.cli.options import option_groups, zone_options
from lsprof.cli.output import note, write, write_table
from lsprof.cli.reading import corpus_options
from lsprof.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from lsprof.corpus.corpus import Corpus

commands = typer.Typer()

AtOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PLACE",
        help="A town, state, country, union (A+B), COLUMN=VALUE or LAT,LON. Repeatable; one alone is "
        "compared with everywhere else.",
    ),
]
ByOption = Annotated[
    str | None,
    typer.Option(metavar="country|state|area|COLUMN", help="Take every place of this kind, without --at."),
]
ReportFormatOption = Annotated[
    Literal["text", "csv", "json", "html"],
    typer.Option("--format", help="How to print results; html is a whole report that opens offline."),
]
RateOption = Annotated[float, typer.Option(help="The share of findings that may be chance.")]
RepeatsOption = Annotated[
    bool, typer.Option("--count-repeats", help="Count every user, even of one group or a run of copies.")
]


def write_findings(table: "pd.DataFrame", output_format: str, if_none: str) -> None:
    """A reader gets a sentence in place of an empty table. A program still gets the table."""
    if table.empty and output_format == "text":
        return write(if_none)
    if table.empty:
        note(if_none)
    write_table(table, output_format)


@commands.command()
@option_groups(settings=zone_options, corpus=corpus_options)
def typical(
    corpus: "Corpus",
    settings: Settings,
    at: AtOption = None,
    by: ByOption = None,
    tag: Annotated[str | None, typer.Option(help="Give this tag's share in every place instead.")] = None,
    output_format: ReportFormatOption = "text",
    fdr: RateOption = 0.05,
    count_repeats: RepeatsOption = False,
) -> None:
    """Find the tags that are commoner in each place than in the others, beyond chance."""
    import lsprof
    from lsprof.contrast import typical_wording

    result = lsprof.typical(corpus, at, settings, by=by, fdr=fdr, count_repeats=count_repeats)
    table = result.to_frame() if tag is None else result.shares(tag)
    if tag is not None:
        note(typical_wording.describe_tag(table, result.sample.names))
    elif len(table):
        note(f"{result.headline}\n{result.summary}")
    note("\n".join(result.notes))
    if output_format == "html":
        return write(lsprof.charts.typical_report(result, tag))
    write_findings(table, output_format, result.headline)
