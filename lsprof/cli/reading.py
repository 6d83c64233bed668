"""The DATA argument and the reading options, which every command that takes a corpus shares."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lsprof.cli.output import note

if TYPE_CHECKING:
    from lsprof.corpus.corpus import Corpus


def _column(help_text: str) -> Any:
    return typer.Option(metavar="NAME", help=help_text, show_default=False)


def corpus_options(
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="'demo' (simulated), a table, a folder or a saved corpus.")
    ],
    user_column: Annotated[str | None, _column("The column of user ids.")] = None,
    tag_column: Annotated[list[str] | None, _column("The column of tags. Repeatable.")] = None,
    lat_column: Annotated[str | None, _column("The column of latitudes.")] = None,
    lon_column: Annotated[str | None, _column("The column of longitudes.")] = None,
    position_column: Annotated[str | None, _column("The column that holds both coordinates.")] = None,
    place_column: Annotated[list[str] | None, _column("Repeatable: city, then state, then country.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The file's text encoding.")] = None,
    split: Annotated[str | None, typer.Option(help="What separates tags in a cell, or 'none'.")] = None,
    text: Annotated[Literal["tags", "lists"] | None, typer.Option(help="How labels become tags.")] = None,
    min_users: Annotated[int | None, typer.Option(min=1, help="Users that a tag needs.")] = None,
    min_labelers: Annotated[int | None, typer.Option(min=1, help="Labelers that a tag needs.")] = None,
) -> "Corpus":
    options = {name: value for name, value in locals().items() if name != "data" and value is not None}
    from lsprof.corpus.loading import load

    corpus = load(data, **options)
    if corpus.simulated:
        note("This corpus is simulated: it shows how the method works, not what is true of real places.")
    return corpus
