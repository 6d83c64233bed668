"""`lsprof info`, `lsprof synonyms`, `lsprof import` and `lsprof fetch`."""

import functools
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lsprof import progress
from lsprof.cli.options import option_groups
from lsprof.cli.output import note, write, write_table
from lsprof.cli.reading import corpus_options, load_options
from lsprof.errors import InputError

if TYPE_CHECKING:
    from lsprof.corpus.corpus import Corpus

commands = typer.Typer()
sources = typer.Typer(help="Download real data.", no_args_is_help=True, rich_markup_mode=None)
commands.add_typer(sources, name="fetch")

Format = Literal["text", "csv", "json"]


def _write_report(corpus: "Corpus", output_format: str) -> None:
    import pandas as pd

    from lsprof.corpus.report import Report, counted

    report, summary = corpus.report or Report(), corpus.summary()
    if output_format == "json":
        write(json.dumps({**summary, "report": report.to_dict()}, indent=2, ensure_ascii=False))
    elif output_format == "csv":
        sizes = [
            (kind, "in the corpus", corpus.title, summary[kind], "") for kind in ("users", "tags", "labels")
        ]
        found = [(kind.replace("_", " "), "found", "", count, "") for kind, count in report.found.items()]
        lines = report.to_frame()
        write_table(pd.DataFrame([*sizes, *found, *lines.to_numpy()], columns=lines.columns), "csv")
    else:
        sizes_text = ", ".join(counted(summary[kind], kind) for kind in ("users", "tags", "labels"))
        write(f"{corpus.title}: {sizes_text}\n\n{report}".rstrip())


@commands.command()
@option_groups(corpus=corpus_options)
def info(
    corpus: "Corpus",
    output_format: Annotated[
        Format | None, typer.Option("--format", help="By default text on a terminal, and JSON elsewhere.")
    ] = None,
) -> None:
    """Say what a corpus holds, and what became of every row and tag."""
    _write_report(corpus, output_format or ("text" if sys.stdout.isatty() else "json"))


@commands.command()
@option_groups(corpus=corpus_options)
def synonyms(
    corpus: "Corpus",
    output_format: Annotated[
        Literal["aliases", "text", "csv", "json"] | None,
        typer.Option("--format", help="By default text on a terminal, and an aliases file elsewhere."),
    ] = None,
) -> None:
    """Suggest tags that mean the same, such as brasil and brazil, for --aliases to merge."""
    from lsprof.corpus.synonyms import as_aliases, suggest_synonyms

    found = suggest_synonyms(corpus)
    output_format = output_format or ("text" if sys.stdout.isatty() else "aliases")
    if output_format == "aliases":
        write(as_aliases(found))
    elif len(found) or output_format != "text":
        write_table(found, output_format)
    if found.empty:
        note("No two tags are alike in both name and use.")
    else:
        note("Save these to a .txt file, delete the wrong ones, and give it to --aliases on import.")


@functools.wraps(corpus_options)
def _unread(**given: Any) -> dict[str, Any]:
    """DATA and its options, to be read only once the destination is known to be usable."""
    return given


@commands.command("import")
@option_groups(given=_unread)
def import_(
    given: dict[str, Any],
    output: Annotated[Path, typer.Option(metavar="DIR", help="The folder to save the corpus in.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a corpus that is there.")] = False,
    append: Annotated[bool, typer.Option("--append", help="Add DATA's rows to the corpus there.")] = False,
    output_format: Annotated[Format, typer.Option("--format", help="How to print the report.")] = "text",
) -> None:
    """Read and clean DATA once, save it as a corpus that opens quickly, and print the import report."""
    from lsprof.corpus.folder import require_room
    from lsprof.importing.appending import append_to

    output = output.expanduser()
    if append and overwrite:
        raise InputError("Choose --append to keep the saved corpus's rows, or --overwrite to replace them.")
    if append:
        corpus = append_to(output, given["data"], **load_options(given))
    else:
        require_room(output, overwrite)
        corpus = corpus_options(**given)
        corpus.save(output, overwrite)
    _write_report(corpus, output_format)
    note(f"Saved to {output}.")


@sources.command()
def wikidata(
    output: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the users and labels tables.")],
    contact: Annotated[
        str, typer.Option(metavar="EMAIL|URL", help="How Wikimedia can reach you; its policy asks for this.")
    ],
    city: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Repeatable. By default, nine large cities.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most people to take from each city.")] = 2000,
    endpoint: Annotated[str | None, typer.Option(metavar="URL", help="Another SPARQL service.")] = None,
) -> None:
    """Fetch people born in some cities, with their occupations, fields and genres. Run again to resume."""
    from lsprof.importing.sources.sparql import PUBLIC_ENDPOINT, QueryService
    from lsprof.importing.sources.wikidata import CITIES, fetch_people

    service = QueryService(contact, endpoint or PUBLIC_ENDPOINT)
    people = fetch_people(city or CITIES, output, service, limit, progress.report)
    for name, count in people.items():
        note(f"{count:>8,} people from {name}")
    note(f"Wrote {output} (Wikidata, CC0). Open it with: lsprof dashboard {output}")
