"""The DATA argument and the reading options, which every command that takes a corpus shares."""

import inspect
import re
import warnings
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lsprof.arguments import as_list
from lsprof.cli.options import as_flag
from lsprof.cli.output import note
from lsprof.errors import InputError, options_named

if TYPE_CHECKING:
    from lsprof.corpus.corpus import Corpus


def _option(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text, show_default=False)


def corpus_options(
    context: typer.Context,
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="'demo' (simulated), a table, a folder or a saved corpus.")
    ],
    user_column: Annotated[str | None, _option("NAME", "User ids; 'none' makes each row a user.")] = None,
    tag_column: Annotated[list[str] | None, _option("NAME", "Tags. Repeatable.")] = None,
    lat_column: Annotated[str | None, _option("NAME", "Latitudes.")] = None,
    lon_column: Annotated[str | None, _option("NAME", "Longitudes.")] = None,
    position_column: Annotated[str | None, _option("NAME", "Both coordinates in one cell.")] = None,
    place_column: Annotated[list[str] | None, _option("NAME", "Repeatable: city, state, country.")] = None,
    name_column: Annotated[str | None, _option("NAME", "The names to show for users.")] = None,
    count_column: Annotated[str | None, _option("NAME", "How often each tag was applied.")] = None,
    labeler_column: Annotated[str | None, _option("NAME", "Who applied each tag.")] = None,
    keep_column: Annotated[list[str] | None, _option("NAME", "Its values become places. Repeatable.")] = None,
    group_column: Annotated[
        str | None, _option("NAME", "Hosts or chains: each counts once in tests.")
    ] = None,
    areas: Annotated[str | None, _option("FILE", "Your own polygons, whose names become places.")] = None,
    area_name_column: Annotated[str | None, _option("NAME", "The property that names them.")] = None,
    encoding: Annotated[str | None, _option("NAME", "A text file's encoding, such as cp1251.")] = None,
    sheet: Annotated[str | None, _option("NAME", "A workbook's sheet or a map's layer.")] = None,
    split: Annotated[str | None, _option("TEXT", "What separates the tags in a cell, or 'none'.")] = None,
    text: Annotated[
        Literal["tags", "lists"] | None,
        typer.Option(help="Keep each value whole, or cut list names into words and bigrams."),
    ] = None,
    stop_words: Annotated[list[str] | None, _option("A,B|FILE.txt", "More words to drop.")] = None,
    aliases: Annotated[list[str] | None, _option("OLD=NEW,...|FILE.txt", "Tags to rename or merge.")] = None,
    protected: Annotated[list[str] | None, _option("A,B|FILE.txt", "Words to leave as they are.")] = None,
    keep_non_english: Annotated[
        bool, typer.Option("--keep-non-english", help="Keep list names in other languages.")
    ] = False,
    min_users: Annotated[int | None, _option("N", "Users that a tag needs: 10, or fewer if small.")] = None,
    min_labelers: Annotated[int | None, _option("N", "Labelers that it needs: 5, likewise.")] = None,
) -> "Corpus":
    given = dict(locals())
    from lsprof.importing.loading import LostRowsWarning, is_imported, load

    options, is_raw = load_options(given), not is_imported(data)
    if is_raw and not keep_column:
        options["keep_column"] = _columns_in_places(context.params)
    with warnings.catch_warnings(action="ignore", category=LostRowsWarning):
        corpus = load(data, **options)
    if corpus.simulated:
        note("This corpus is simulated: it shows how the method works, and nothing about real places.")
    elif corpus.report and is_raw:
        for remark in corpus.report.remarks():
            note(f"WARNING: {remark}" if remark in corpus.report.warnings else remark)
    return corpus


def load_options(given: dict[str, Any]) -> dict[str, Any]:
    """The values of the flags of `corpus_options`, as keywords of `lsprof.load`."""
    options = {name: value for name, value in given.items() if name not in ("context", "data")}
    words = {name: _words(given[name]) for name in ("stop_words", "protected")}
    return options | words | {"aliases": _pairs(given["aliases"])}


def _columns_in_places(parameters: dict[str, Any]) -> list[str]:
    """The columns that a command's `--by COLUMN` and `--at COLUMN=value` name."""
    columns = as_list(parameters.get("by") or [])
    for place in as_list(parameters.get("at") or []):
        columns += re.findall(r"(?:^|[+:])([^+:=]+)=", place)
    return [
        name for name in columns if name.strip().lower() not in ("country", "state", "area", "place", "group")
    ]


def query_options(
    query_user_column: Annotated[str | None, _option("NAME", "As --user-column, for --queries.")] = None,
    query_tag_column: Annotated[list[str] | None, _option("NAME", "Likewise.")] = None,
    query_lat_column: Annotated[str | None, _option("NAME", "Likewise.")] = None,
    query_lon_column: Annotated[str | None, _option("NAME", "Likewise.")] = None,
    query_position_column: Annotated[str | None, _option("NAME", "Likewise.")] = None,
    query_place_column: Annotated[list[str] | None, _option("NAME", "Likewise.")] = None,
    query_count_column: Annotated[str | None, _option("NAME", "Likewise.")] = None,
    query_encoding: Annotated[str | None, _option("NAME", "Likewise.")] = None,
    query_sheet: Annotated[str | None, _option("NAME", "Likewise.")] = None,
    query_split: Annotated[str | None, _option("TEXT", "Likewise.")] = None,
) -> dict[str, Any]:
    return {name.removeprefix("query_"): value for name, value in dict(locals()).items()}


def naming_query_options() -> AbstractContextManager[None]:
    """Within the block, advice on how to read a table names the options of --queries."""
    own = inspect.signature(query_options).parameters
    return options_named(
        lambda name, value: as_flag(f"query_{name}" if f"query_{name}" in own else name, value)
    )


def _words(values: list[str] | None) -> list[str]:
    """Each value is a list with commas, or a .txt file with an entry a line."""
    words = []
    for value in values or ():
        if value.lower().endswith(".txt"):
            words += Path(value).read_text(encoding="utf-8-sig", errors="replace").splitlines()
        else:
            words += value.split(",")
    return [word.strip() for word in words if word.strip()]


def _pairs(values: list[str] | None) -> dict[str, str]:
    pairs = {}
    for entry in _words(values):
        old, _, new = (part.strip() for part in entry.partition("="))
        if not (old and new):
            raise InputError(f"An alias is written OLD=NEW, which {entry!r} is not.")
        pairs[old] = new
    return pairs
