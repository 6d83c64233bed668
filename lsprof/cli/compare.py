"""`lsprof compare`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lsprof.cli.options import BuilderOption, MeasureOption, option_groups, zone_options
from lsprof.cli.output import note, write
from lsprof.cli.reading import corpus_options
from lsprof.cli.typical import (
    AtOption,
    ByOption,
    RateOption,
    RepeatsOption,
    ReportFormatOption,
    write_findings,
)
from lsprof.errors import InputError
from lsprof.settings import DEFAULT_BUILDER, Settings

if TYPE_CHECKING:
    import pandas as pd

    from lsprof.contrast.comparison import Comparison
    from lsprof.corpus.corpus import Corpus

commands = typer.Typer()

Table = Literal["pairs", "shifts", "common", "parents", "agreement", "tags", "cities"]
TABLE_HELP = (
    "pairs that differ; tags whose meaning shifts; tags more common in one place; changed parents; the "
    "trees' agreement. With no places: the most location-dependent tags, or how alike the main cities are."
)


@commands.command()
@option_groups(settings=zone_options, corpus=corpus_options)
def compare(
    corpus: "Corpus",
    settings: Settings,
    at: AtOption = None,
    by: ByOption = None,
    tag: Annotated[str | None, typer.Option(help="Keep only the pairs of this tag.")] = None,
    show: Annotated[Table | None, typer.Option(help=TABLE_HELP)] = None,
    output_format: ReportFormatOption = "text",
    fdr: RateOption = 0.05,
    count_repeats: RepeatsOption = False,
    resamples: Annotated[
        int | None, typer.Option(min=1, help="Rebuilds of each tree, for --show parents and agreement.")
    ] = None,
    measure: MeasureOption = "mconf",
    builder: BuilderOption = DEFAULT_BUILDER,
) -> None:
    """Find the pairs of tags that go together differently in some places, beyond chance."""
    import lsprof

    has_places = bool(at or by)
    if tag is not None and (not has_places or show not in (None, "pairs")):
        raise InputError(
            "--tag narrows the pairs that differ: give it with --at or --by, and without --show."
        )
    if show in ("tags", "cities") or not has_places:
        if has_places or output_format == "html" or show not in (None, "tags", "cities"):
            raise InputError(
                "--show tags and cities take no places; every other table, and html, needs --at or --by."
            )
        return _write_overview(corpus, settings, show == "cities", output_format)
    result = lsprof.compare(
        corpus, at, settings, by=by, measure=measure, builder=builder, fdr=fdr, count_repeats=count_repeats
    )
    result = result if tag is None else result.about(tag)
    if tag is None and show != "common" and len(result.typical.to_frame()):
        note(f"{result.typical.headline} `lsprof typical` lists all such tags.")
    if output_format == "html":
        return write(lsprof.charts.comparison_report(result))
    table, lead, if_none = _table(result, show or "pairs", resamples, output_format == "text")
    if len(table):
        note(lead)
    note("\n".join(result.notes))
    write_findings(table, output_format, if_none)


def _table(
    result: "Comparison", show: str, resamples: int | None, is_text: bool
) -> tuple["pd.DataFrame", str, str]:
    """The table, what to say before it, and what to say if it is empty."""
    from lsprof.contrast import wording

    if show == "common":
        typical = result.typical
        return result.more_common, f"{typical.headline}\n{typical.summary}", typical.headline
    if show in ("parents", "agreement"):
        diff = result.tree_diff(resamples)
        sentence = wording.describe_agreement(diff)
        return diff.changes if show == "parents" else diff.agreement, sentence, sentence
    table = result.shifts() if show == "shifts" else result.differences
    if show == "pairs" and is_text:
        table = wording.readable_pairs(table)
    return table, f"{result.headline}\n{result.summary}", result.headline


def _write_overview(corpus: "Corpus", settings: Settings, cities: bool, output_format: str) -> None:
    from lsprof.contrast.overview import Overview

    overview = Overview(corpus, settings)
    note(f"The corpus's main places: {'; '.join(map(str, overview.places)) or 'none has five users'}.")
    table = overview.likeness.reset_index(names="place") if cities else overview.location_dependent_tags
    write_findings(table, output_format, overview.why_none)
