"""The command that opens the dashboard."""

from functools import partial
from typing import Annotated, Any

import typer

from lsprof.cli.options import option_groups
from lsprof.cli.output import end_progress
from lsprof.cli.reading import corpus_options

commands = typer.Typer()


@commands.command()
@option_groups(corpus=partial(corpus_options, data="demo"))
def dashboard(
    corpus: Any,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next free one.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A host name that your proxy serves it under.")
    ] = None,
    street_map: Annotated[
        bool, typer.Option("--street-map", help="Draw streets, which browsers fetch from OpenStreetMap.")
    ] = False,
    map_style: Annotated[
        str | None, typer.Option(metavar="URL", help="Another street map: a style, or tiles as {z}/{x}/{y}.")
    ] = None,
    map_credit: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The attribution of those tiles, if not OpenStreetMap.")
    ] = None,
) -> None:
    """Open the map dashboard, on 127.0.0.1."""
    from lsprof.dashboard import basemap, launch

    if street_map or map_style:
        basemap.use_street_map(map_style or basemap.OPENSTREETMAP, map_credit)
    end_progress()
    launch.serve(corpus, port, not no_browser, allow_host or ())
